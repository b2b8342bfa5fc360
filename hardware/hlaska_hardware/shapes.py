"""Flat shapes, the symbols on the keys and on the card's spot, and ways to give them depth."""

from itertools import pairwise

from manifold3d import CrossSection, Manifold, OpType

from .dimensions import Point
from .footprints import Box, arc

_PIPS = {
    "1": [(0, 0)],
    "2": [(-1, -1), (1, 1)],
    "3": [(-1, -1), (0, 0), (1, 1)],
    "4": [(x, y) for x in (-1, 1) for y in (-1, 1)],
    "5": [(0, 0), *((x, y) for x in (-1, 1) for y in (-1, 1))],
    "6": [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}
_STROKES: dict[str, list[list[Point]]] = {
    "ok": [[(-4.5, 0), (-1.5, -3.5), (4.5, 4)]],
    "back": [[(4.5, 0), (-4.5, 0)], [(-1, 3.8), (-4.5, 0), (-1, -3.8)]],
    "menu": [[(-4.2, y), (4.2, y)] for y in (-3.8, 0, 3.8)],
}


def circle(at: Point, diameter: float, sides: int = 24) -> CrossSection:
    return CrossSection.circle(diameter / 2, sides).translate(at)


def rounded(at: Point, size: tuple[float, ...], radius: float = 0) -> CrossSection:
    core = CrossSection.square((size[0] - 2 * radius, size[1] - 2 * radius), center=True)
    return grown(core, radius).translate(at)


def spanning(box: Box, radius: float = 0) -> CrossSection:
    left, bottom, right, top = box
    return rounded(((left + right) / 2, (bottom + top) / 2), (right - left, top - bottom), radius)


def grown(shape: CrossSection, by: float) -> CrossSection:
    return shape.offset(by, quality=32) if by else shape


def joined(shapes: list[CrossSection]) -> CrossSection:
    return CrossSection.batch_boolean(shapes, OpType.Add)


def stroke(points: list[Point], width: float) -> CrossSection:
    ends = [circle(point, width, 12) for point in points]
    return joined([(a + b).hull() for a, b in pairwise(ends)])


def slab(shape: CrossSection, low: float, high: float) -> Manifold:
    return Manifold.extrude(shape, high - low).translate((0, 0, low))


def fused(solids: list[Manifold]) -> Manifold:
    return Manifold.batch_boolean(solids, OpType.Add)


def key_symbol(name: str) -> CrossSection:
    if name in _PIPS:
        return joined([circle((4.2 * x, 4.2 * y), 3.2, 20) for x, y in _PIPS[name]])
    return joined([stroke(line, 2) for line in _STROKES[name]])


def card_symbol() -> CrossSection:
    """A card that sends out waves, in a ring."""
    ring = circle((0, 0), 46, 64) - circle((0, 0), 42, 64)
    card = rounded((-7, 0), (15, 23), 2.5)
    emblem = circle((-7, 3), 6)
    waves = [stroke(arc((-1, 0), radius, -45, 45), 1.8) for radius in (6.5, 11, 15.5)]
    return joined([ring, card - grown(card, -1.8), emblem, *waves])
