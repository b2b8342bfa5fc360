"""Reads rows straight from the pages of a damaged SQLite file.

SQLite finds a row by way of the pages above it, so one bad page can hide all of them. Here each
leaf is read by itself. The layout is that of SQLite's file format, version 3.
"""

import contextlib
import struct
from collections.abc import Iterator
from pathlib import Path

from hlaska_server.storage import database

Value = int | str | bytes | None
Pages = dict[int, bytes]  # by number, from 1

_PAGE = 4096  # SQLite's default, and so that of every log. The header that says so may be gone
_TABLE_LEAF = 13
_MOST_IN_LEAF = _PAGE - 35
_LEAST_IN_LEAF = (_PAGE - 12) * 32 // 255 - 23
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_WAL_HEADER, _FRAME_HEADER = 32, 24


def _file_pages(path: Path) -> Pages:
    pages = {}
    with open(path, "rb", 0) as file:
        for index in range(path.stat().st_size // _PAGE):
            with contextlib.suppress(OSError):  # a bad sector
                file.seek(index * _PAGE)
                pages[index + 1] = file.read(_PAGE)
    return pages


def _checksum(data: bytes, order: str, sums: tuple[int, int]) -> tuple[int, int]:
    first, second = sums
    for one, other in struct.iter_unpack(order + "II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second


def _wal_pages(wal: bytes) -> Pages:
    """Those of the transactions that are whole."""
    committed: Pages = {}
    pending: Pages = {}
    if len(wal) < _WAL_HEADER:
        return committed
    order = ">" if wal[3] & 1 else "<"
    sums = _checksum(wal[:24], order, (0, 0))
    size = _FRAME_HEADER + _PAGE
    for at in range(_WAL_HEADER, len(wal) - size + 1, size):
        number, is_commit, _, *stated = struct.unpack_from(">IIQII", wal, at)
        page = wal[at + _FRAME_HEADER : at + size]
        sums = _checksum(wal[at : at + 8] + page, order, sums)
        if list(sums) != stated:
            break
        pending[number] = page
        if is_commit:
            committed |= pending
            pending = {}
    return committed


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where the next thing begins."""
    number = 0
    for index in range(at, at + 8):
        number = number << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return number, index + 1
    raise ValueError("no size or id in a log is that large")


def _payload(pages: Pages, page: bytes, at: int, size: int) -> bytes:
    if size <= _MOST_IN_LEAF:
        return page[at : at + size]
    if size > len(pages) * _PAGE:
        raise ValueError("a row larger than its file")
    here = _LEAST_IN_LEAF + (size - _LEAST_IN_LEAF) % (_PAGE - 4)
    here = here if here <= _MOST_IN_LEAF else _LEAST_IN_LEAF
    payload, link = bytearray(page[at : at + here]), page[at + here : at + here + 4]
    while len(payload) < size:
        overflow = pages[int.from_bytes(link)]
        payload += overflow[4:]
        link = overflow[:4]
    return bytes(payload[:size])


def _values(payload: bytes) -> list[Value]:
    header_end, at = _varint(payload, 0)
    values: list[Value] = []
    start = header_end
    while at < header_end:
        kind, at = _varint(payload, at)
        if kind in _CONSTANTS:
            values.append(_CONSTANTS[kind])
            continue
        size = _INTEGER_BYTES[kind] if kind < 12 else (kind - 12) // 2
        data, start = payload[start : start + size], start + size
        if kind < 12:
            values.append(int.from_bytes(data, signed=True))
        else:
            values.append(data.decode() if kind % 2 else data)
    if start != len(payload):
        raise ValueError("the values do not fill the row")
    return values


def _cells(pages: Pages, leaves: Pages) -> Iterator[tuple[int, list[Value]]]:
    for page in leaves.values():
        if page[0] != _TABLE_LEAF:
            continue
        for index in range(min(int.from_bytes(page[3:5]), _PAGE // 2)):
            with contextlib.suppress(ValueError, LookupError):
                size, at = _varint(page, int.from_bytes(page[8 + 2 * index : 10 + 2 * index]))
                id, at = _varint(page, at)
                yield id, _values(_payload(pages, page, at, size))


def rows(path: Path) -> Iterator[tuple[int, list[Value]]]:
    """The id and values of every row that can be read, of any table. A later one is the newer.

    This process must not have the file open in SQLite.
    """
    pages, wal = _file_pages(path), database.beside(path, database.WAL)
    newer = _wal_pages(wal.read_bytes()) if wal.exists() else {}
    yield from _cells(pages, pages)
    yield from _cells(pages | newer, newer)
