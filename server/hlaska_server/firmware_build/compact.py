"""Makes the firmware small in the box's heap, so that its source can stay readable.

MicroPython copies all that it imports into the heap, and keeps every distinct name there for good.
No step here changes what the code does: the portable tests also run on the result.
"""

import ast
from collections.abc import Collection

from hlaska_server.firmware_build.names import share_names
from hlaska_server.firmware_build.numbers import inline_numbers
from hlaska_server.firmware_build.packed_texts import SharedTexts, pack_phrases
from hlaska_server.firmware_build.unused import Untyped, drop_unused


def compact(sources: dict[str, str], entries: Collection[str]) -> dict[str, str]:
    """Sources by module name. Whatever the modules in `entries` define or use is kept."""
    modules = {name: Untyped().visit(ast.parse(text)) for name, text in sources.items()}
    inline_numbers(modules)
    pack_phrases(modules)
    while drop_unused(modules, entries):
        pass
    share_names(modules, entries)
    return {
        name: ast.unparse(ast.fix_missing_locations(SharedTexts().visit(tree)))
        for name, tree in modules.items()
    }
