"""`PackedRows` as a plain dict, for HQ: it has the memory, and folds a whole game at each start."""

from hlaska_core.packed_rows import PackedRows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class PlainRows(PackedRows):
    def __init__(self, rows: "dict[int, tuple[int, ...]]") -> None:
        self._rows = rows

    def get(self, key: int) -> "tuple[int, ...]":
        return self._rows.get(key, ())

    def changed(self, key: int, values: "tuple[int, ...]") -> "PlainRows":
        rows = dict(self._rows)
        rows[key] = tuple(values)
        if not values:
            del rows[key]
        return PlainRows(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> "Iterator[tuple[int, tuple[int, ...]]]":
        return iter(sorted(self._rows.items()))
