"""Pasted lines, each a position or a link, with a name before or after it."""

import re

from hlaska_server.setup.imports import coordinates, limits
from hlaska_server.setup.imports.coordinates import Position
from hlaska_server.setup.imports.links import LINK, from_link
from hlaska_server.setup.imports.messages import Causes, row
from hlaska_server.setup.imports.text import tidy
from hlaska_server.texts import Text

_EDGES = " ,;:|–-"
_PIECE_OF_POSITION = re.compile(r"\d[.,]\d|\d ?[°º′’´'″]")


def read_lines(text: str, notes: list[Text]) -> list[tuple[Text, str, Position]]:
    lines = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    limits.check_rows(len(lines))
    causes = Causes()
    found = []
    for number, line in lines:
        with causes.at(row(number)):
            found += [(row(number), *pin) for pin in read_line(tidy(line), notes)]
        limits.check_rows(len(found))
    causes.refuse_if_any()
    return found


def read_line(line: str, notes: list[Text]) -> list[tuple[str, Position]]:
    if link := LINK.search(line):
        name = tidy(f"{line[: link.start()]} {line[link.end() :]}").strip(_EDGES)
        return [(name or tidy(own), at) for own, at in from_link(link[0], notes)]
    # A name may hold numbers too, so the longest end of the line that is a position wins.
    cuts = [0, len(line), *(gap.end() for gap in re.finditer(r"[ ,;:|]+", line[:300]))]
    splits = [(line[:cut], line[cut:]) for cut in cuts] + [(line[cut:], line[:cut]) for cut in cuts]
    for name, rest in sorted(splits, key=lambda split: len(split[0])):
        if not _PIECE_OF_POSITION.search(name) and (at := coordinates.from_text(rest)):
            return [(name.strip(_EDGES).strip('"'), at)]
    raise coordinates.unreadable(line)


def read_position(text: str, notes: list[Text]) -> Position:
    """One position, from a cell or a form's field."""
    pins = read_line(tidy(text), notes)
    if len(pins) > 1:
        raise coordinates.unreadable(text)
    return pins[0][1]
