"""Draws pictures and text into the display's memory: 8 pages of 128 columns, top bit lowest."""

from hlaska_node.screens.art import LETTERS, STAND_INS, UNDRAWN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import BinaryIO

    Pixels = bytearray | memoryview
    Sheet = tuple[Sequence[str], int, bytes, bytes | int]

WIDTH = 128
HEIGHT = 64
ART_FILE = __file__[: __file__.rfind("canvas")] + "art.bin"


def picture_width(sheet: "Sheet", index: int) -> int:
    starts = sheet[2]
    return (starts[2 * index + 3] - starts[2 * index + 1]) & 0xFF


def draw_picture(
    pixels: "Pixels", sheet: "Sheet", index: int, x: int, y: int, art: "BinaryIO | None" = None
) -> int:
    """Returns the picture's width. What falls off the right or the bottom is left out.

    All but letters need `art`, the open ART_FILE.
    """
    _, height, starts, columns = sheet
    pages = (height + 7) >> 3
    width = picture_width(sheet, index)
    first = (starts[2 * index] << 8 | starts[2 * index + 1]) * pages
    if isinstance(columns, int):
        assert art
        art.seek(columns + first)
        columns, first = art.read(width * pages), 0
    shift = y & 7
    for page in range(pages):
        source = first + page
        row = ((y >> 3) + page) * WIDTH
        if row >= 1024:
            break
        for at in range(row + x, row + min(x + width, WIDTH)):
            bits = columns[source] << shift
            source += pages
            if bits:
                pixels[at] |= bits & 0xFF
                if at < 1024 - WIDTH:
                    pixels[at + WIDTH] |= bits >> 8
    return width


def _letter(character: str) -> int:
    """Its place in the font, or -1 for a loose accent, which takes no room."""
    code = ord(character)
    if code < 127:
        return max(code - 32, 0)
    if 0x300 <= code < 0x370:
        return -1
    index = LETTERS[0].find(character)
    if index < 0:
        like = UNDRAWN.find(character)
        index = LETTERS[0].find(STAND_INS[like] if like >= 0 else "?")
    return index


def text_width(text: str) -> int:
    """With the blank column that follows each letter."""
    width = 0
    for character in text:
        index = _letter(character)
        if index >= 0:
            width += picture_width(LETTERS, index) + 1
    return width


def draw_text(pixels: "Pixels", text: str, x: int, y: int) -> None:
    for character in text:
        index = _letter(character)
        if index >= 0:
            x += draw_picture(pixels, LETTERS, index, x, y) + 1


def _fitting(text: str, width: int) -> int:
    """How many of the first letters fit."""
    for count, character in enumerate(text):
        width -= text_width(character)
        if width < -1:
            return count
    return len(text)


def cut(text: str, width: int) -> str:
    if text_width(text) <= width + 1:
        return text
    return text[: _fitting(text, width - text_width("…"))].rstrip() + "…"


def first_row(text: str, width: int) -> "tuple[str, str]":
    """What goes on one row, broken at a space if there is one, and the rest."""
    count = max(_fitting(text, width), 1)
    if count < len(text):
        space = text[: count + 1].rfind(" ")
        if space > 0:
            count = space
    return text[:count], text[count:].lstrip()
