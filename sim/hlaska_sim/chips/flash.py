"""The 6 MiB of NOR flash that MicroPython gives to littlefs."""

import mmap
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import NamedTuple, cast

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


def _littlefs(image: bytearray | mmap.mmap) -> LittleFS:
    """With MicroPython's geometry; not yet mounted."""
    return LittleFS(
        UserContext(buffer=cast(bytearray, image)),
        mount=False,
        block_size=BLOCK,
        block_count=BLOCKS,
        read_size=32,
        prog_size=32,
        cache_size=128,
        lookahead_size=32,
    )


def image_of(
    files: Mapping[str, bytes], folder: str = "/", image: bytearray | None = None
) -> bytes:
    """With those files added to `image`, or to a blank flash."""
    blank = image is None
    image = image or bytearray(b"\xff") * (BLOCK * BLOCKS)
    littlefs = _littlefs(image)
    if blank:
        littlefs.format()
    littlefs.mount()
    for name, data in files.items():
        path = PurePosixPath(folder, name)
        if path.parent.name:
            littlefs.makedirs(str(path.parent), exist_ok=True)
        with littlefs.open(str(path), "wb") as file:
            file.write(data)
    littlefs.unmount()
    return bytes(image)


class Flash:
    """Kept in a file, which the MicroPython process reads directly and writes through us."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.writes: list[Write] = []
        self.worn_out = False  # the processor's writes and erases then fail
        if not path.exists():
            path.write_bytes(image_of({}))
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
        self.writes.append(write)
        self.apply(write)

    def files(self, folder: str = "/") -> dict[str, bytes]:
        """Every file below a top-level folder, by its path from there."""
        littlefs = _littlefs(self.cells)
        littlefs.mount()
        found = {}
        if folder != "/" and folder.strip("/") not in littlefs.listdir("/"):
            return {}
        for parent, _, names in littlefs.walk(folder):
            for path in (PurePosixPath(parent, name) for name in names):
                with littlefs.open(str(path), "rb") as file:
                    found[str(path.relative_to(folder))] = file.read()
        return found

    def put(self, files: Mapping[str, bytes], folder: str = "/") -> None:
        """Copies files in, as a flash programmer would: only while the box is off."""
        self.cells[:] = image_of(files, folder, bytearray(self.cells))
