"""The 6 MiB of NOR flash that MicroPython gives to littlefs."""

import mmap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from littlefs import LittleFS, UserContext

from hlaska_sim.chips import ChipError

BLOCK = 4096
BLOCKS = 1536
ERASE_US = 70_000
PROGRAM_US = 800  # per page of up to 256 bytes
READ_US = 60  # per call, on top of 10 bytes per µs


class Write(NamedTuple):
    at_us: int
    address: int
    data: bytes


def _littlefs(image: bytearray) -> LittleFS:
    """With MicroPython's geometry. A blank image is formatted."""
    return LittleFS(
        UserContext(buffer=image),
        block_size=BLOCK,
        block_count=BLOCKS,
        read_size=32,
        prog_size=32,
        cache_size=128,
        lookahead_size=32,
    )


class Flash:
    """Kept in a file, which the MicroPython process reads directly and writes through us."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.writes: list[Write] = []
        self.worn_out = False
        if not path.exists():
            image = bytearray(b"\xff") * (BLOCK * BLOCKS)
            _littlefs(image).unmount()
            path.write_bytes(image)
        with path.open("r+b") as file:
            self.cells = mmap.mmap(file.fileno(), 0)

    def close(self) -> None:
        self.cells.close()

    def erase(self, now_us: int, block: int) -> int:
        """Returns the time taken, as `program` does."""
        self._change(Write(now_us, block * BLOCK, b"\xff" * BLOCK))
        return ERASE_US

    def program(self, now_us: int, address: int, data: bytes) -> int:
        before = self.cells[address : address + len(data)]
        if int.from_bytes(data) & ~int.from_bytes(before):
            raise ChipError(f"flash at {address:#x} was programmed without an erase")
        self._change(Write(now_us, address, data))
        return PROGRAM_US * -(-len(data) // 256)

    def apply(self, write: Write, torn: bool = False) -> None:
        """A write that loses power gets halfway."""
        data = write.data[: len(write.data) // 2] if torn else write.data
        self.cells[write.address : write.address + len(data)] = data

    def _change(self, write: Write) -> None:
        if self.worn_out:
            raise OSError("the flash takes no more writes")
        self.writes.append(write)
        self.apply(write)

    def files(self, folder: str = "/") -> dict[str, bytes]:
        """Every file below `folder`, by its path from there."""
        littlefs = _littlefs(bytearray(self.cells))
        found = {}
        for parent, _, names in littlefs.walk("/"):
            for path in (PurePosixPath(parent, name) for name in names):
                if path.is_relative_to(folder):
                    with littlefs.open(str(path), "rb") as file:
                        found[str(path.relative_to(folder))] = file.read()
        return found

    def put(self, files: Mapping[str, bytes], folder: str = "/") -> None:
        """Copies files in, as a flash programmer would: only while the box is off."""
        with self._mounted() as littlefs:
            for name, data in files.items():
                path = PurePosixPath(folder, name)
                if path.parent.name:
                    littlefs.makedirs(str(path.parent), exist_ok=True)
                with littlefs.open(str(path), "wb") as file:
                    file.write(data)

    @contextmanager
    def _mounted(self) -> Iterator[LittleFS]:
        image = bytearray(self.cells)
        littlefs = _littlefs(image)
        yield littlefs
        littlefs.unmount()
        self.cells[:] = image
