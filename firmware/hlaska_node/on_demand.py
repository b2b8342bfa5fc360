"""Loads the modules that the heap cannot hold all at once."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def load(name: str, keep: bool = False) -> "Any":
    """`hlaska_node.<name>`. Unless kept, its code is freed together with its last page."""
    path = "hlaska_node." + name
    module = __import__(path, None, None, [name])
    if not keep:
        forget(path)
    return module


def forget(path: str) -> None:
    if sys.implementation.name == "micropython" and path in sys.modules:
        package, member = path.rsplit(".", 1)
        del sys.modules[path]
        delattr(sys.modules[package], member)
