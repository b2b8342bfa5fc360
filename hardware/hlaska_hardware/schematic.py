"""The schematic. It is laid out by coordinates, and refused if it differs from the circuit."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

import schemdraw
from schemdraw import elements

from .circuit import BY_REF, HELTEC_PINS, PARTS
from .dimensions import Point

_SYMBOLS = {
    "R": "ResistorIEC",
    "S": "Button",
    "D": "Schottky",
    "C": "Capacitor2",
    "B": "Crystal",
}


class _Sheet:
    def __init__(self) -> None:
        self.drawing = schemdraw.Drawing(canvas="svg", show=False)
        self.drawing.config(bgcolor="white", fontsize=11, lw=1.4, margin=0.6)
        self._pins: dict[tuple[str, str], Point] = {}
        self._tags: list[tuple[Point, str]] = []
        self._wires: list[tuple[Point, Point]] = []

    def text(self, at: Point, words: str, align: Any = "left", **style: Any) -> None:
        self.drawing.add(elements.Label().at(at).theta(0).label(words, halign=align, **style))

    def heading(self, at: Point, words: str) -> None:
        self.text(at, words, fontsize=16, color="#8a4b08")

    def line(self, start: Point, end: Point) -> None:
        self.drawing.add(elements.Line().endpoints(start, end))

    def wire(self, *points: Point) -> None:
        for start, end in pairwise(points):
            self.line(start, end)
            self._wires.append((start, end))

    def tag(self, at: Point, net: str, side: str = "top") -> None:
        self._tags.append((at, net))
        if net == "GND" and side == "top":
            self.drawing.add(elements.Ground().at(at).theta(0))
            return
        dx, dy, align = {"top": (0, 0.4, "center"), "left": (-0.2, 0, "right")}.get(
            side, (0.2, 0, "left")
        )
        self.text((at[0] + dx, at[1] + dy), net, align, color="#1747a0")

    def symbol(self, kind: str, words: str, start: Point, end: Point) -> None:
        self.drawing.add(getattr(elements, kind)().endpoints(start, end))
        x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if start[0] == end[0]:
            self.text((x + 0.5, y), words.replace(" ", "\n", 1))
        else:
            self.text((x, y + 0.7), words, "center")

    def part(self, ref: str, start: Point, end: Point, pins: str = "12") -> None:
        self.symbol(
            _SYMBOLS[ref[0]], f"{ref}{':' * (ref[0] == 'S')} {BY_REF[ref].value}", start, end
        )
        self._pins |= {(ref, pins[0]): start, (ref, pins[1]): end}

    def transistor(self, ref: str, base: Point) -> None:
        """The other two legs end 1 to the right of the base, 1 above it and 1 below."""
        value = BY_REF[ref].value
        symbol = elements.BjtPnp() if value == "BC327" else elements.BjtNpn()
        drawn = self.drawing.add(symbol.theta(0).at((base[0] + 0.248, base[1])).anchor("base"))
        self.line(base, drawn.base)
        self._pins[ref, "B"] = base
        for pin, leg in (("C", drawn.collector), ("E", drawn.emitter)):
            self._pins[ref, pin] = end = (base[0] + 1, base[1] + (1 if leg[1] > base[1] else -1))
            self.line(leg, end)
        self.text((base[0] + 1.2, base[1]), f"{ref}\n{value}")

    def block(self, ref: str, at: Point, names: dict[str, str], width: float = 1.6) -> None:
        """A connector or module, with a named net on each pin."""
        x, top = at
        bottom = top - 0.7 * (len(names) + 1)
        corners = [(x, top), (x + width, top), (x + width, bottom), (x, bottom), (x, top)]
        for start, end in pairwise(corners):
            self.line(start, end)
        self.text((x, top + 0.4), f"{ref} {BY_REF[ref].value}")
        for row, (pin, name) in enumerate(names.items(), 1):
            y = top - 0.7 * row
            self._pins[ref, pin] = end = (x + width + 0.6, y)
            self.text((x + width - 0.15, y), name, "right")
            self.line((x + width, y), end)
            self.tag(end, BY_REF[ref].nets[pin], "right")

    def finish(self) -> bytes:
        """Dot the junctions, and compare what is drawn with the circuit."""
        ends = [*self._pins.values(), *(end for wire in self._wires for end in wire)]
        for point in sorted({end for end in ends if ends.count(end) > 2}):
            self.drawing.add(elements.Dot().at(point))
        joints: dict[object, set[object]] = defaultdict(set)
        for one, other in (*self._wires, *self._tags, *self._pins.items()):
            merged = joints[one] | joints[other] | {one, other}
            joints.update(dict.fromkeys(merged, merged))
        nets = {(part.ref, pin): net for part in PARTS for pin, net in part.nets.items()}
        for pin, net in nets.items():
            wrong = [p for p in nets if (p in joints[pin]) != (nets[p] == net)]
            if wrong:
                raise ValueError(f"the schematic and the circuit differ on {net}: {pin}, {wrong}")
        return bytes(self.drawing.get_imagedata("svg"))


def _power(sheet: _Sheet) -> None:
    sheet.heading((0, 28), "Power: cells, fuses and switch are in the base")
    for x, number in ((0.5, 1), (4.5, 2)):
        sheet.symbol("BatteryCell", f"BT{number} 18650", (x, 24), (x, 22))
        sheet.text((x - 0.6, 23.5), "+")
        sheet.symbol("Fuse", f"F{number} PTC 0.9 A", (x, 24), (x, 26))
    sheet.wire((0.5, 26), (4.5, 26), (6, 26))
    sheet.symbol("Switch", "SW1", (6, 26), (9, 26))
    sheet.wire((0.5, 22), (4.5, 22), (9, 22))
    sheet.text((9.2, 26), "to X1 +")
    sheet.text((9.2, 22), "to X1 -")
    for ref, y in (("X1", 26.5), ("X2", 23.2)):
        sheet.block(ref, (12.5, y), {"+": "+", "-": "-"}, 1)
    sheet.text((12.5, 20.5), "X2 goes to the Heltec's battery socket")
    sheet.part("D1", (18, 23), (18, 26), "AK")
    sheet.part("C1", (22, 26), (22, 23), "+-")
    sheet.text((21.4, 25), "+")
    for x, net in ((18, "VBAT"), (22, "3V3")):
        sheet.tag((x, 26), net)
        sheet.tag((x, 23), "GND")


def _keys(sheet: _Sheet) -> None:
    sheet.heading((0, 9), "Keys")
    for column in range(3):
        x = 8.5 + 4 * column
        sheet.part(f"R{column + 1}", (x, 8), (x, 6))
        sheet.tag((x, 8), "3V3")
        sheet.wire((x, 6), *((x, 4 - 3 * row) for row in range(3)), (x, -3))
        sheet.tag((x, -3), f"COL{column + 1}", "right")
    for row in range(3):
        y = 4 - 3 * row
        sheet.tag((2, y + 1.5), f"ROW{row + 1}", "left")
        sheet.part(f"R{row + 4}", (2, y + 1.5), (4.5, y + 1.5))
        sheet.wire((4.5, y + 1.5), *((5.5 + 4 * column, y + 1.5) for column in range(3)))
        for column in range(3):
            x = 5.5 + 4 * column
            sheet.wire((x, y + 1.5), (x, y))
            sheet.part(f"S{3 * row + column + 1}", (x, y), (x + 3, y))


def _reader(sheet: _Sheet) -> None:
    sheet.heading((0, 19.5), "Reader: supply switch and UART")
    sheet.tag((3.5, 13), "READER_POWER", "left")
    sheet.wire((3.5, 13), (4, 13))
    sheet.part("R8", (4, 11), (4, 13))
    sheet.part("R7", (7, 13), (4, 13))
    sheet.transistor("Q2", (7, 13))
    sheet.part("R9", (8, 16), (8, 14))
    sheet.part("R10", (8, 18), (8, 16))
    sheet.wire((8, 16), (11, 16))
    sheet.transistor("Q1", (11, 16))
    sheet.wire((8, 18), (12, 18), (12, 17))
    sheet.tag((12, 18), "3V3")
    sheet.wire((12, 15), (12, 14), (13, 14))
    sheet.tag((13, 14), "READER_VCC", "right")
    sheet.part("R11", (12, 14), (12, 12))
    for at in ((4, 11), (8, 12), (12, 12)):
        sheet.tag(at, "GND")
    for ref, y in (("R12", 17.5), ("R13", 16)):
        sheet.part(ref, (18.5, y), (21, y))
        sheet.tag((18.5, y), BY_REF[ref].nets["1"], "left")
        sheet.tag((21, y), BY_REF[ref].nets["2"], "right")
    sheet.block("X3", (18.5, 14), {pin: pin for pin in BY_REF["X3"].nets})


def _buzzer(sheet: _Sheet) -> None:
    sheet.heading((20.5, 5), "Buzzer")
    sheet.tag((22.5, 0), "BUZZER", "left")
    sheet.wire((22.5, 0), (23, 0))
    sheet.part("R15", (23, 0), (23, -2))
    sheet.part("R14", (23, 0), (26, 0))
    sheet.transistor("Q3", (26, 0))
    sheet.part("R16", (27, 3.5), (27, 1))
    sheet.part("BZ1", (29.5, 3.5), (29.5, 1))
    for y in (1, 3.5):
        sheet.wire((27, y), (29.5, y))
    sheet.tag((27, 3.5), "3V3")
    sheet.tag((23, -2), "GND")
    sheet.tag((27, -1), "GND")


def _heltec_and_clock(sheet: _Sheet) -> None:
    labels = {pin: HELTEC_PINS[pin] for pin in BY_REF["U1"].nets}
    names = {pin: f"{pin}: {'GPIO' * label.isdigit()}{label}" for pin, label in labels.items()}
    sheet.block("U1", (27, 27), names, 3.8)
    sheet.heading((26, 13), "Clock")
    sheet.block("X4", (26, 11.5), {pin: pin for pin in BY_REF["X4"].nets})
    for ref, x in (("R17", 31), ("R18", 33.5)):
        sheet.part(ref, (x, 8.5), (x, 11))
        sheet.tag((x, 11), "3V3")
        sheet.tag((x, 8.5), BY_REF[ref].nets["1"], "right")


def schematic() -> bytes:
    sheet = _Sheet()
    for draw in (_power, _reader, _keys, _buzzer, _heltec_and_clock):
        draw(sheet)
    return sheet.finish()
