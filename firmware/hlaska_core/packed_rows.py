"""A map from a number to a few numbers, held as bytes: an eighth of a dict of tuples.

Neighbouring keys share one short piece. So the map needs no wide gap in a box's heap, and a
changed copy shares all its other pieces with the original.
"""

import sys

from hlaska_core.wire import Reader, counted, varints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Begins each row. No varint ends in a zero byte after its first, so this never occurs inside one.
_MARK = b"\x80\x00"


class PackedRows:
    """Never changed in place. Keys that differ only in their `low_bits` share a piece."""

    def __init__(self, low_bits: int, pieces: "dict[int, bytes] | None" = None) -> None:
        self._low_bits = low_bits
        self._pieces = pieces or {}

    def get(self, key: int) -> "tuple[int, ...]":
        """Empty if there is no such row."""
        piece, head = self._pieces.get(key >> self._low_bits, b""), _MARK + varints(key)
        start = piece.find(head)
        return Reader(piece, start + len(head)).varints() if start >= 0 else ()

    def changed(self, key: int, values: "tuple[int, ...]") -> "PackedRows":
        """A copy with that row, or without it if there are no values."""
        pieces, place, head = dict(self._pieces), key >> self._low_bits, _MARK + varints(key)
        piece = pieces.pop(place, b"")
        start = piece.find(head)
        if start >= 0:
            end = piece.find(_MARK, start + 1)
            piece = piece[:start] + (piece[end:] if end >= 0 else b"")
        if values:
            piece += head + counted(values)
        if piece:
            pieces[place] = piece
        return PackedRows(self._low_bits, pieces)

    def __len__(self) -> int:
        return sum([piece.count(_MARK) for piece in self._pieces.values()])

    def __iter__(self) -> "Iterator[tuple[int, tuple[int, ...]]]":
        """By rising key."""
        for place in sorted(self._pieces):
            readers = map(Reader, self._pieces[place].split(_MARK)[1:])
            yield from sorted([(reader.varint(), reader.varints()) for reader in readers])


def no_rows(low_bits: int) -> PackedRows:
    """An empty map: packed on a box, and quick anywhere else."""
    if sys.implementation.name == "micropython":
        return PackedRows(low_bits)
    from hlaska_core.plain_rows import PlainRows

    return PlainRows({})
