"""A table game's log on flash, in small files: a long game must never be in the heap at once."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hlaska_node.storage.store import Store

PREFIX = "table-"
_FILE_BYTES = 1024


class SavedGame:
    def __init__(self, store: "Store") -> None:
        self._store = store
        self._file = self._size = 0

    def exists(self) -> bool:
        return bool(self._store.read(PREFIX + "0"))

    def lines(self) -> "Iterator[bytes]":
        number = 0
        while data := self._store.read(PREFIX + str(number)):
            self._file, self._size = number, len(data)
            number += 1
            for line in data.split(b"\n"):
                if line:
                    yield line

    def append(self, line: bytes) -> None:
        if self._size > _FILE_BYTES:
            self._file, self._size = self._file + 1, 0
        # The line break comes first, so that a torn line cannot swallow the next one.
        self._store.append(PREFIX + str(self._file), b"\n" + line)
        self._size += 1 + len(line)

    def erase(self) -> None:
        """The first file goes first: a power cut leaves the whole game or none."""
        for name in sorted(self._store.names()):
            if name.startswith(PREFIX):
                self._store.remove(name)
        self._file = self._size = 0
