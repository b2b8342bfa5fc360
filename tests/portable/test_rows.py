"""A box and HQ hold a dungeon's heroes in different ways, which must behave alike."""

from hlaska_core.packed_rows import PackedRows
from hlaska_core.plain_rows import PlainRows


def test_packed_and_plain_rows_agree_after_any_changes():
    packed, plain, seed = PackedRows(3), PlainRows({}), 1
    for _ in range(600):
        seed = (seed * 1103515245 + 12345) % (1 << 31)
        key, values = (seed >> 8) % 40 * 9, (0, 128, seed)[: (seed >> 20) % 4]
        packed, plain = packed.changed(key, values), plain.changed(key, values)
        assert packed.get(key) == plain.get(key) == values
        assert (len(packed), list(iter(packed))) == (len(plain), list(iter(plain)))
    assert len(plain) > 20
