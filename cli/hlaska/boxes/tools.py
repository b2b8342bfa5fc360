"""What the cable commands need from outside the server: packages, the terminal, the firmware."""

import importlib.util
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

from hlaska_core.records import Record
from hlaska_server.texts.problem import Problem

_PACKAGES = {
    "mpremote": "mpremote",
    "mpy_cross": "mpy-cross",
    "esptool": "esptool",
    "littlefs": "littlefs-python",
}

Item = TypeVar("Item")


class Terminal(Protocol):
    def say(self, line: str) -> None: ...

    def track(self, label: str, items: Sequence[Item]) -> Iterable[Item]:
        """Yields the items, and shows how far it has got."""


class BoxStore(NamedTuple):
    """How the firmware keeps its files, which the server may not import."""

    folder: str
    table_file: str
    read_journals: Callable[[Any], dict[int, list[Record]]]

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"


class NotInstalled(Problem):
    pass


def require(*modules: str) -> None:
    """Those of the optional extra; all of them if none is named."""
    missing = [_PACKAGES[m] for m in modules or _PACKAGES if not importlib.util.find_spec(m)]
    if missing:
        raise NotInstalled("cable.error.not_installed", missing=", ".join(missing))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" + ("" if number == 1 else "es" if noun.endswith("x") else "s")
