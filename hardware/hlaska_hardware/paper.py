"""A4 sheets at 1:1: the check before ordering, and the template and label for a bought box."""

import json

import typst
from manifold3d import CrossSection

from . import case
from . import dimensions as d
from .circuit import PARTS
from .dimensions import Point
from .footprints import placed
from .shapes import card_symbol, circle, grown, key_symbol, rounded, spanning, stroke

_WIDTH, _HEIGHT = 297, 210
_DOCUMENT = b"""#set document(date: none)
#set page(paper: "a4", flipped: true, margin: 0pt)
#for svg in json(bytes(sys.inputs.pages)) { page(image(bytes(svg), width: 100%)) }
"""

# The front of a bought box, from the label's lower left corner. Panel buttons need more room
# than the carrier's keys, and their symbols stand beside them.
_LABEL = spanning((0, 0, 170, 120), 10)
_TILES = {
    name: (53 + (x - d.KEYPAD[0]) / d.KEY_PITCH * 33, 45 + (y - d.KEYPAD[1]) / d.KEY_PITCH * 26)
    for name, (x, y) in d.KEYS.items()
}
_BUTTONS = {name: (x + 5.5, y) for name, (x, y) in _TILES.items()}
_WINDOW, _READER, _ANTENNA = (53, 103), (138, 42), (152, 104)
_KEY_COLOURS = {"ok": "#bfe3b4", "back": "#f3c1b5", "menu": "#c5d8f0"}


class _Page:
    def __init__(self, title: str, advice: str, origin: Point) -> None:
        self._origin: Point = (0, 0)
        self._marks: list[str] = []
        self.write(title, (_WIDTH / 2, 192), 6)
        self.write(advice, (_WIDTH / 2, 185))
        self.draw(spanning((98.5, 18, 198.5, 20)), "black", "none")
        self.write("Print at 100 %, not to fit. This bar must measure 100 mm.", (_WIDTH / 2, 13))
        self._origin = origin

    def _xy(self, x: float, y: float) -> tuple[str, str]:
        return f"{self._origin[0] + x:.2f}", f"{_HEIGHT - self._origin[1] - y:.2f}"

    def draw(self, shape: CrossSection, fill: str = "none", line: str = "black") -> None:
        rings = (" ".join(",".join(self._xy(*p)) for p in ring) for ring in shape.to_polygons())
        path = "".join(f"M{ring}Z" for ring in rings)
        self._marks.append(f'<path d="{path}" fill="{fill}" stroke="{line}" stroke-width="0.15"/>')

    def write(self, words: str, at: Point, size: float = 3.6) -> None:
        x, y = self._xy(*at)
        self._marks.append(f'<text x="{x}" y="{y}" font-size="{size}">{words}</text>')

    def drill(self, at: Point, diameter: float, name: str) -> None:
        x, y = at
        self.draw(circle(at, diameter, 48))
        for line in ([(x - 4, y), (x + 4, y)], [(x, y - 4), (x, y + 4)]):
            self.draw(stroke(line, 0.15), "black", "none")
        self.write(f"{name}: Ø {diameter}", (x, y - diameter / 2 - 5))

    def svg(self) -> str:
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}"'
            f' text-anchor="middle" font-family="Libertinus Serif">{"".join(self._marks)}</svg>'
        )


def _pdf(*pages: _Page) -> bytes:
    inputs = {"pages": json.dumps([page.svg() for page in pages])}
    return bytes(typst.compile(_DOCUMENT, sys_inputs=inputs, ignore_system_fonts=True))


def fit_check() -> bytes:
    advice = "Lay the sheet on foam and push each part's legs through its dots."
    page = _Page("Check your parts before ordering boards", advice, (20, 38))
    page.draw(spanning(d.CARRIER, d.CARRIER_CORNER))
    for post in d.POSTS:
        page.draw(circle(post, 3.4))
    for part in PARTS:
        shape = placed(part)
        for body in shape.bodies:
            page.draw(spanning(body), line="#888888")
        for pad in shape.pads:
            page.draw(circle(pad.at, pad.drill), "black", "none")
        page.write(part.ref, (shape.label.at[0], shape.label.at[1] - 0.6), 2.2)
    page.draw(rounded(d.WINDOW, d.WINDOW_SIZE, 2), line="#2457a6")
    page.write("window", (d.WINDOW[0], d.WINDOW[1] + 7), 2.8)
    outlines: list[tuple[str, Point, tuple[float, ...]]] = [
        ("PN532 must fit", (123, 108), (d.READER_SIZE[0] + 2, d.READER_SIZE[1] + 2)),
        ("DS3231 must fit", (178, 117), (d.CLOCK_SIZE[0] + 2, d.CLOCK_SIZE[1] + 2)),
        ("Cut the pane to this", (232, 112), d.PANE),
        ("A holder with its cell must fit", (140, 66), d.HOLDER_SIZE),
    ]
    for name, at, size in outlines:
        page.draw(rounded(at, size))
        page.write(name, at)
    page.draw(rounded((130, 35), d.POWER_SWITCH_HOLE))
    page.write("The power switch's body", (130, 25))
    page.draw(case.SHEET.translate((222 - d.KEYPAD[0], 42 - d.KEYPAD[1])))
    page.write("Cut the silicone sheet to this", (222, 42))
    return _pdf(page)


def bought_box() -> bytes:
    origin = (63.5, 42)
    advice = "Tape it to the outside of a clear lid of at least 190 × 140 mm. Use a step drill."
    template = _Page("Drilling template", advice, origin)
    template.draw(_LABEL)
    for name, at in _BUTTONS.items():
        template.drill(at, 12, name.upper())
    template.drill(_ANTENNA, 6.5, "Antenna")
    for name, at, size in (("Display", _WINDOW, d.WINDOW_SIZE), ("Reader", _READER, d.READER_SIZE)):
        template.draw(rounded(at, size), line="#2457a6")
        template.write(f"{name}: do not cut", at)

    advice = "Cut out the white shapes. It goes inside the clear lid, held by the buttons' nuts."
    label = _Page("Front label", advice, origin)
    label.draw(_LABEL, "#f0d9a8")
    label.draw(rounded(_WINDOW, (d.WINDOW_SIZE[0] + 4, d.WINDOW_SIZE[1] + 4), 4), "#4a2f17")
    label.draw(rounded(_WINDOW, d.WINDOW_SIZE, 2), "white")
    for name, (x, y) in _TILES.items():
        label.draw(rounded((x, y), (31, 24), 4), _KEY_COLOURS.get(name, "#fbf3df"))
        label.draw(key_symbol(name).scale((0.75, 0.75)).translate((x - 9.3, y)), "black")
        label.draw(circle(_BUTTONS[name], 12, 48), "white")
    label.draw(circle(_ANTENNA, 6.5, 48), "white")
    label.draw(grown(circle(_READER, 46, 64), 2), "#fbf3df", "none")
    label.draw(card_symbol().translate(_READER), "#4a2f17", "none")
    label.write("Hláska", (112, 99), 12)
    label.write("Přilož kartu", (_READER[0], 76), 8)
    label.write("Tap your card", (_READER[0], 70), 5)
    return _pdf(template, label)
