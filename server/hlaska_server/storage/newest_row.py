"""A note beside the log of the newest row that no box can send again.

SQLite drops a damaged or missing write-ahead log in silence. The note shows that it has.
"""

import contextlib
import os
import struct
import zlib
from pathlib import Path
from typing import NamedTuple

from hlaska_server.storage import database

ENDING = "-newest"
_FORMAT = 1
_LAYOUT = struct.Struct("<Bqq")


class Newest(NamedTuple):
    id: int
    stored_at: int


def _sealed(body: bytes) -> bytes:
    return body + zlib.crc32(body).to_bytes(4, "little")


def write(log: Path, newest: Newest) -> None:
    """Only after the row's commit, so a note that fails can be behind the log but never ahead."""

    def in_place(name: str, flags: int) -> int:
        return os.open(name, flags & ~os.O_TRUNC, 0o600)

    path = database.beside(log, ENDING)
    with contextlib.suppress(OSError), open(path, "wb", 0, opener=in_place) as file:
        file.write(_sealed(_LAYOUT.pack(_FORMAT, *newest)))
        os.fsync(file.fileno())


def read(log: Path) -> Newest | None:
    try:
        note = database.beside(log, ENDING).read_bytes()
        version, id, stored_at = _LAYOUT.unpack(note[:-4])
    except (OSError, struct.error):
        return None
    return Newest(id, stored_at) if version == _FORMAT and note == _sealed(note[:-4]) else None
