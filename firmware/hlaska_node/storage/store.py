"""Named files on the box's flash. Every failure is an OSError."""

import errno
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Protocol

    class Store(Protocol):
        def read(self, name: str) -> bytes: ...
        def pieces(self, name: str) -> "Iterable[bytes]": ...
        def append(self, name: str, data: bytes) -> None: ...
        def write(self, name: str, data: bytes) -> None: ...
        def write_pieces(self, name: str, pieces: "Iterable[bytes]") -> None: ...
        def remove(self, name: str) -> None: ...
        def names(self) -> "list[str]": ...
        def free_bytes(self) -> int: ...


_PIECE_BYTES = 64


class FileStore:
    """littlefs commits a file when it is closed, whole or not at all."""

    def __init__(self, folder: str, on_progress: "Callable[[], None]" = lambda: None) -> None:
        """Work through a long journal can outlast the watchdog, so each file counts as progress."""
        self._folder = folder
        self._on_progress = on_progress
        try:
            os.mkdir(folder)
        except OSError:
            os.stat(folder)

    def _path(self, name: str) -> str:
        self._on_progress()
        return self._folder.rstrip("/") + "/" + name

    def read(self, name: str) -> bytes:
        """Empty if there is no such file."""
        return b"".join(self.pieces(name))

    def pieces(self, name: str) -> "Iterable[bytes]":
        """A heap that has run for hours has no gap for a whole journal file.

        If the reader stops early, the collector closes the file.
        """
        try:
            with open(self._path(name), "rb") as file:
                while piece := file.read(_PIECE_BYTES):
                    yield piece
        except OSError as error:
            if error.errno != errno.ENOENT:
                raise

    def append(self, name: str, data: bytes) -> None:
        with open(self._path(name), "ab") as file:
            file.write(data)

    def write(self, name: str, data: bytes) -> None:
        self.write_pieces(name, (data,))

    def write_pieces(self, name: str, pieces: "Iterable[bytes]") -> None:
        """A power cut leaves the old content or the new."""
        with open(self._path(name), "wb") as file:
            for piece in pieces:
                file.write(piece)

    def remove(self, name: str) -> None:
        os.remove(self._path(name))

    def names(self) -> "list[str]":
        return list(os.listdir(self._folder))

    def free_bytes(self) -> int:
        status = os.statvfs(self._folder)
        return int(status[0] * status[3])
