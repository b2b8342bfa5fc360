"""A virtual box's flash: in memory for plays, in a folder for the demo."""

import errno
import os
import shutil
from collections.abc import Iterable
from pathlib import Path

FLASH_BYTES = 6 * 1024 * 1024


class MemoryStore:
    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self.files = dict(files or {})
        self.capacity = FLASH_BYTES

    def read(self, name: str) -> bytes:
        return self.files.get(name, b"")

    def pieces(self, name: str) -> list[bytes]:
        return [self.read(name)]

    def append(self, name: str, data: bytes) -> None:
        self.write(name, self.read(name) + data)

    def write(self, name: str, data: bytes) -> None:
        if len(data) - len(self.read(name)) > self.free_bytes():
            raise OSError(errno.ENOSPC, "the flash is full")
        self.files[name] = data

    def write_pieces(self, name: str, pieces: Iterable[bytes]) -> None:
        self.write(name, b"".join(pieces))

    def remove(self, name: str) -> None:
        if self.files.pop(name, None) is None:
            raise OSError(errno.ENOENT, name)

    def names(self) -> list[str]:
        return list(self.files)

    def free_bytes(self) -> int:
        return self.capacity - sum(map(len, self.files.values()))


class FolderStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def read(self, name: str) -> bytes:
        path = self._folder / name
        return path.read_bytes() if path.exists() else b""

    def pieces(self, name: str) -> list[bytes]:
        return [self.read(name)]

    def append(self, name: str, data: bytes) -> None:
        with (self._folder / name).open("ab") as file:
            file.write(data)

    def write(self, name: str, data: bytes) -> None:
        draft = self._folder / ".draft"
        draft.write_bytes(data)
        draft.replace(self._folder / name)

    def write_pieces(self, name: str, pieces: Iterable[bytes]) -> None:
        self.write(name, b"".join(pieces))

    def remove(self, name: str) -> None:
        (self._folder / name).unlink()

    def names(self) -> list[str]:
        return os.listdir(self._folder)

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._folder).free
