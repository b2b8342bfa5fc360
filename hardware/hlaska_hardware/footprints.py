"""Through-hole footprints, drawn from the parts' dimensions and placed in the case's frame."""

import math
from dataclasses import dataclass, field, replace

from . import dimensions as d
from .circuit import HELTEC_PINS, Part
from .dimensions import Point

Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Pad:
    pin: str
    at: Point
    drill: float = 0.9
    diameter: float = 1.8


@dataclass(frozen=True)
class Text:
    words: str
    at: Point
    size: float = 1.0
    upright: bool = False


@dataclass(frozen=True)
class Footprint:
    pads: list[Pad]
    bodies: list[Box]  # the room that it takes on the board
    height: float
    label: Text
    lines: list[list[Point]] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    back: bool = False


def rectangle(box: Box) -> list[Point]:
    left, bottom, right, top = box
    return [(left, bottom), (right, bottom), (right, top), (left, top), (left, bottom)]


def arc(centre: Point, radius: float, start: int = 0, end: int = 360) -> list[Point]:
    angles = map(math.radians, range(start, end + 1, 15))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]


def _heltec(label: str) -> Footprint:
    pads, texts = [], [Text("< USB", (4.5, 0), 1.3)]
    for pin, name in HELTEC_PINS.items():
        side = 1 if pin.startswith("J3") else -1
        x = d.HELTEC_PIN_1 + 2.54 * (int(pin[3:]) - 1)
        pads.append(Pad(pin, (x, side * d.HELTEC_ROWS / 2), 1.1, 1.65))
        texts.append(Text(name, (x, side * 8.3), 0.9, upright=True))
    left, right = d.HELTEC_PIN_1 - 1.3, d.HELTEC_PIN_1 + 17 * 2.54 + 1.3
    strips = [(left, y - 1.3, right, y + 1.3) for y in (-d.HELTEC_ROWS / 2, d.HELTEC_ROWS / 2)]
    title = Text(label, (25, 15), 1.3)
    return Footprint(pads, strips, d.SOCKET, title, [rectangle(s) for s in strips], texts)


def _connector(part: Part, label: str) -> Footprint:
    half = 1.25 * (len(part.nets) - 1)
    pads = [Pad(pin, (2.5 * n - half, 0), 1.0) for n, pin in enumerate(part.nets)]
    body = (-half - 2.45, -2.9, half + 2.45, 2.9)
    texts = [Text(pad.pin, (pad.at[0], 3.8 + 0.4 * len(pad.pin)), upright=True) for pad in pads]
    title = Text(label, (0, -3.9))
    # The height includes the plug and the bend of its wires.
    return Footprint(pads, [body], 17, title, [rectangle(body)], texts, back=True)


def _drawn(part: Part) -> Footprint:
    label = f"{part.ref} {part.value}"
    match part.footprint:
        case "heltec":
            return _heltec(label)
        case "xh":
            return _connector(part, label)
        case "resistor":
            pads = [Pad("1", (-5.08, 0)), Pad("2", (5.08, 0))]
            lines = [rectangle((-3.3, -1.2, 3.3, 1.2))]
            return Footprint(pads, [(-6.1, -1.4, 6.1, 1.4)], 3.5, Text(label, (0, 2.2)), lines)
        case "key":
            # Diagonal legs are never joined inside, whichever pairs the maker joins.
            legs = {(-6.25, 2.5): "1", (6.25, -2.5): "2", (6.25, 2.5): "", (-6.25, -2.5): ""}
            pads = [Pad(pin, at, 1.3, 2.3) for at, pin in legs.items()]
            lines = [[(-6, 4 * s), (-6, 6 * s), (6, 6 * s), (6, 4 * s)] for s in (-1, 1)]
            title = Text(f"{part.ref}: {part.value}", (0, -7.4), 1.3)
            return Footprint(pads, [(-7.5, -6.1, 7.5, 6.1)], 4, title, [*lines, arc((0, 0), 3.4)])
        case "to92":
            pads = [Pad(pin, (2.54 * (n - 1), 0), 0.8, 1.6) for n, pin in enumerate("CBE")]
            lines = [[(-2.2, -1.4), (2.2, -1.4)], arc((0, 0), 2.5, 30, 150)]
            texts = [Text(pad.pin, (pad.at[0], -2.4), 0.9) for pad in pads]
            title = Text(label, (0, 3.5))
            return Footprint(pads, [(-3.5, -1.6, 3.5, 2.6)], 9, title, lines, texts)
        case "do201":
            pads = [Pad("K", (-7.62, 0), 1.6, 3), Pad("A", (7.62, 0), 1.6, 3)]
            lines = [rectangle((-4.8, -2.7, 4.8, 2.7)), rectangle((-3.8, -2.7, -3.4, 2.7))]
            return Footprint(pads, [(-9.2, -2.8, 9.2, 2.8)], 6, Text(label, (0, 3.8)), lines)
        case "radial":
            pads = [Pad("+", (-1.25, 0), 0.8, 1.6), Pad("-", (1.25, 0), 0.8, 1.6)]
            lines, texts = [arc((0, 0), 3.2)], [Text("+", (-4.4, 0), 1.3)]
            title = Text(label, (7.4, 0))
            return Footprint(pads, [(-3.3, -3.3, 3.3, 3.3)], 12, title, lines, texts)
        case "piezo":
            pads = [Pad("1", (-2.5, 0)), Pad("2", (2.5, 0))]
            title = Text(label, (0, -7.4))
            return Footprint(pads, [(-6.3, -6.3, 6.3, 6.3)], 7, title, [arc((0, 0), 6.2)])
        case "lead":
            pads = [Pad("+", (-2, 0), 1, 2.2), Pad("-", (2, 0), 1, 2.2)]
            texts = [Text(pad.pin, (pad.at[0], -2.6), 1.3, upright=True) for pad in pads]
            return Footprint(pads, [(-3.2, -1.2, 3.2, 1.2)], 5, Text(label, (0, 2.6)), [], texts)
    raise ValueError(f"{part.ref} has the unknown footprint {part.footprint!r}")


def placed(part: Part) -> Footprint:
    def move(point: Point) -> Point:
        x, y = (-point[1], point[0]) if part.upright else point
        return part.at[0] + x, part.at[1] + y

    def move_text(text: Text) -> Text:
        return replace(text, at=move(text.at), upright=text.upright != part.upright)

    def move_box(box: Box) -> Box:
        (x0, y0), (x1, y1) = move(box[:2]), move(box[2:])
        return min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)

    drawn = _drawn(part)
    return replace(
        drawn,
        pads=[replace(pad, at=move(pad.at)) for pad in drawn.pads],
        bodies=[move_box(box) for box in drawn.bodies],
        label=move_text(drawn.label),
        lines=[[move(point) for point in line] for line in drawn.lines],
        texts=[move_text(text) for text in drawn.texts],
    )
