"""Loads the modules that the heap cannot hold all at once."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(name: str, keep: bool = False) -> "Any":
    """`hlaska_node.<name>`. Unless kept, its code is freed together with its last page."""
    path = "hlaska_node." + name
    module = __import__(path, None, None, [name])
    if not keep and sys.implementation.name == "micropython":
        package, member = path.rsplit(".", 1)
        del sys.modules[path]
        delattr(sys.modules[package], member)
    return module
