"""The box's pixel art as editable text, and its compiler: `python -m hlaska.art`.

After a line of description, a file holds blocks: a row of names, then rows of `#` and `.`.
"""

import unicodedata
from pathlib import Path

SHEETS = ("letters", "digits", "large_digits", "small_icons", "large_icons")
# Look-alikes that Unicode's own decomposition does not give.
_STAND_INS = dict(zip("łŁøØđĐßæÆœŒıþð„“”‚‘’—−\u00a0", "lLoOdDsaAoOipd\"\"\"'''–- ", strict=True))
_HEAD = '''"""Made by `python -m hlaska.art` from the drawings beside that module. Do not edit.

A sheet is (names, height, starts, pixels). Picture i spans the columns from starts[i] to
starts[i + 1], two bytes each, high first. A column is a byte per 8 rows, lowest bit on top.
Only the letters are worth their room in the heap. Other sheets give their place in art.bin.
"""

# fmt: off
'''


def read_sheet(name: str) -> dict[str, list[str]]:
    """Each picture's rows, by its name."""
    text = (Path(__file__).parent / f"{name}.txt").read_text(encoding="utf-8")
    pictures = {}
    for block in text.strip().split("\n\n")[1:]:
        for label, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
            pictures[" " if label == "space" else label] = rows
    return pictures


def _literal(value: str | bytes, step: int) -> str:
    parts = [ascii(value[at : at + step]) for at in range(0, len(value), step)]
    return "".join(f"\n    {part}" for part in parts)


def _compile_sheet(name: str, on_flash: bytearray) -> str:
    pictures = read_sheet(name)
    height = len(next(iter(pictures.values())))
    starts, pixels, columns = bytes(2), b"", 0
    for rows in pictures.values():
        for column in zip(*rows, strict=True):
            bits = sum(1 << y for y, pixel in enumerate(column) if pixel == "#")
            pixels += bits.to_bytes((height + 7) // 8, "little")
        columns += len(rows[0])
        starts += columns.to_bytes(2, "big")
    if all(len(label) == 1 for label in pictures):
        names = _literal("".join(pictures), 15)
    else:
        names = "\n    (" + "".join(f"\n        {label!r}," for label in pictures) + "\n    )"
    parts = [names, f"\n    {height}", _literal(starts, 22)]
    if name == "letters":
        parts.append(_literal(pixels, 22))
    else:
        parts.append(f"\n    {len(on_flash)}")
        on_flash += pixels
    return f"{name.upper()} = ({','.join(parts)},\n)\n"


def compile_art() -> tuple[str, bytes]:
    """`hlaska_node/screens/art.py` and `art.bin`."""
    drawn = read_sheet("letters")
    stand_ins = dict(_STAND_INS)
    for letter in map(chr, [*range(0xC0, 0x180), *range(0x218, 0x21C)]):
        plain = unicodedata.normalize("NFD", letter)[0]
        if letter not in drawn and plain in drawn:
            stand_ins[letter] = plain
    tables = {"UNDRAWN": "".join(stand_ins), "STAND_INS": "".join(stand_ins.values())}
    tail = "".join(f"{name} = ({_literal(text, 15)}\n)\n" for name, text in tables.items())
    on_flash = bytearray()
    sheets = "".join(_compile_sheet(name, on_flash) for name in SHEETS)
    return _HEAD + sheets + tail, bytes(on_flash)
