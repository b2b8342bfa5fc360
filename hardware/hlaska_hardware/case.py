"""The four printed parts, where they sit in the shut box. None needs supports.

The lid is a flat plate that carries all the electronics, so opening the box strains only the
cable to the cells, never the antenna's fragile plug. No screw hole goes through to the inside.
"""

import math

from manifold3d import CrossSection, Manifold

from . import dimensions as d
from .dimensions import Point
from .shapes import card_symbol, circle, fused, grown, joined, key_symbol, rounded, slab, spanning

INSIDE = spanning((0, 0, d.WIDTH, d.HEIGHT), d.CORNER)
OUTSIDE = grown(INSIDE, d.WALL)
GROOVE = grown(INSIDE, (d.WALL + d.GROOVE_WIDTH) / 2) - grown(INSIDE, (d.WALL - d.GROOVE_WIDTH) / 2)
SHEET = rounded(d.KEYPAD, (d.SHEET_SIZE, d.SHEET_SIZE), d.SHEET_CORNER)
CAP_Z = d.CLAMP_Z + d.SHEET

_CAP = rounded((0, 0), (d.CAP, d.CAP), 4)  # square, so that its symbol cannot turn
_SLIDING_FIT = 0.35
_M3_PILOT, _M3_FREE, _M4_FREE = 2.6, 3.4, 4.5
_M4_NUT, _M4_NUT_HEIGHT = 7.1, 3.4
_POST = 7.0
_LUG_HEIGHT = 15.0
_BOTTOM = -d.DEPTH - d.FLOOR


def _at_keys(shape: CrossSection) -> CrossSection:
    return joined([shape.translate(at) for at in d.KEYS.values()])


def _circles(points: tuple[Point, ...], diameter: float) -> CrossSection:
    return joined([circle(at, diameter) for at in points])


def _root(screw: Point) -> CrossSection:
    """The stretch of wall that carries a lug."""
    return OUTSIDE ^ circle(screw, 22)


def _lug(screw: Point) -> CrossSection:
    return (circle(screw, 11) + _root(screw)).hull()


def _outwards(screw: Point) -> float:
    x, y = screw
    return math.degrees(math.atan2((y > d.HEIGHT) - (y < 0), (x > d.WIDTH) - (x < 0)))


def lid() -> Manifold:
    plate = slab(joined([OUTSIDE, *map(_lug, d.CASE_SCREWS)]), 0, d.LID)
    pad = grown(SHEET, 0.6) + _circles(d.CLAMP_SCREWS, 8)
    raised = [
        slab(pad, d.PAD_Z, 1),
        # The ridge bites into the silicone sheet; the bosses stop the screws from cutting it.
        slab(grown(SHEET, -1.4) - grown(SHEET, -2.6), d.PAD_Z - 0.4, 0),
        slab(_circles(d.CLAMP_SCREWS, 6), d.CLAMP_Z, 0),
        slab(_circles(d.POSTS, _POST), d.CARRIER_Z, 1),
    ]
    window = rounded(d.WINDOW, d.WINDOW_SIZE, 2)
    bevel = slab(window, d.LID - 1.2, d.LID - 1.1) + slab(grown(window, 1.2), d.LID, d.LID + 1)
    cuts = [
        slab(GROOVE, -1, d.GROOVE_DEPTH),
        slab(_circles(d.CASE_SCREWS, _M4_FREE), -1, d.LID + 1),
        slab(_circles(d.CLAMP_SCREWS, _M3_PILOT), d.CLAMP_Z - 1, d.LID - 2),
        slab(_circles(d.POSTS, _M3_PILOT), d.CARRIER_Z - 1, d.CARRIER_Z + 10),
        slab(_at_keys(grown(_CAP, _SLIDING_FIT)), d.PAD_Z - 1, d.LID + 1),
        slab(
            _at_keys(grown(_CAP, 1 + _SLIDING_FIT)), d.PAD_Z - 1, CAP_Z + d.CAP_FLANGE + d.CAP_PLAY
        ),
        slab(window, -1, d.LID + 1),
        bevel.hull(),
        # 0.2 deeper than the pane, for the sealant.
        slab(grown(rounded(d.WINDOW, d.PANE), 0.6), d.CLAMP_Z - 1, d.PANE_Z + d.PANE[2] + 0.2),
        slab(grown(rounded(d.READER, d.READER_SIZE), 1), -1, d.LID - d.READER_SKIN),
        slab(card_symbol().translate(d.READER), d.LID - 0.6, d.LID + 1),
        slab(grown(rounded(d.CLOCK, d.CLOCK_SIZE), 1), -1, 1),
        slab(circle(d.ANTENNA, 6.6), -1, d.LID + 1),
        # Holds the socket's hexagon while the antenna is screwed on.
        slab(circle(d.ANTENNA, 8.3 / math.cos(math.pi / 6), 6), -1, d.LID - 2.6),
    ]
    return fused([plate, *raised]) - fused(cuts)


def clamp() -> Manifold:
    """Presses the silicone sheet to the lid, stops the keys, and backs the window's pane."""
    x, y = d.WINDOW
    keypad = rounded(d.KEYPAD, (87.6, 87.6), 16)
    frame = spanning((x - 33, d.KEYPAD[1], x + 33, y + 21.8), 3)
    # Open to the left, for the USB plug.
    heltec = spanning((0, y - 14.3, d.HELTEC[0] + d.HELTEC_SIZE[0] + 6, y + 14.3))
    plate = keypad + frame - heltec - _circles(d.POSTS, _POST + 1.5)
    plate -= _circles(d.CLAMP_SCREWS, _M3_FREE) + _at_keys(circle((0, 0), 9))
    rails = joined([rounded((x, y + side * 16.2), (d.PANE[0] - 2, 3)) for side in (-1, 1)])
    pockets = slab(_at_keys(grown(_CAP, 2.8)), d.CLAMP_Z - d.KEY_STOP, 0)
    body = slab(plate, d.CLAMP_Z - d.CLAMP, d.CLAMP_Z) - pockets
    return body + slab(rails, d.CLAMP_Z - 1, d.PANE_Z)


def caps() -> Manifold:
    top = d.LID + 3
    flange = slab(grown(_CAP, 1), CAP_Z, CAP_Z + d.CAP_FLANGE)
    cap = flange + (slab(_CAP, CAP_Z, top - 0.8) + slab(grown(_CAP, -0.8), top - 1, top)).hull()
    return fused(
        [
            (cap - slab(key_symbol(name), top - 1, top + 1)).translate((*at, 0))
            for name, at in d.KEYS.items()
        ]
    )


def base() -> Manifold:
    body, cuts = [slab(OUTSIDE, _BOTTOM, 0)], [slab(INSIDE, -d.DEPTH, 1)]
    for screw in d.CASE_SCREWS:
        foot = slab(_root(screw), -_LUG_HEIGHT - 14, -_LUG_HEIGHT)
        body.append((slab(_lug(screw), -_LUG_HEIGHT, 0) + foot).hull())
        nut = circle((0, 0), _M4_NUT / math.cos(math.pi / 6), 6)
        slot = (nut + nut.translate((10, 0))).hull().rotate(_outwards(screw)).translate(screw)
        cuts.append(slab(slot, -5 - _M4_NUT_HEIGHT, -5))
        cuts.append(slab(circle(screw, _M4_FREE), -_LUG_HEIGHT - 15, 1))
    for wall, side in ((-d.WALL, -1), (d.WIDTH + d.WALL, 1)):
        for y in (30, d.HEIGHT - 30):
            ear = rounded((wall, y), (21, d.STRAP + 16), 5)
            slot = rounded((wall + side * 3, y), (3.6, d.STRAP + 2), 1.5)
            body.append(slab(ear - slot, _BOTTOM, _BOTTOM + 8))
    vent = slab(circle((0, 0), 5), -1, d.WALL + 1).rotate((90, 0, 0))
    cuts.append(vent.translate((d.VENT_X, 0, -d.DEPTH / 2)))
    return fused(body) - fused(cuts) + _plinth() + _tower()


def _plinth() -> Manifold:
    """A tie runs through the tunnel and round the cells, so that a knock cannot unseat them."""
    seat = joined([rounded(at, d.HOLDER_SIZE) for at in d.HOLDERS]).hull()
    tunnel = rounded(d.HOLDERS[0], (13, 2 * d.HEIGHT))
    floor = -d.DEPTH
    return slab(seat, floor - 1, floor + d.PLINTH) - slab(tunnel, floor - 2, floor + 2.4)


def _tower() -> Manifold:
    """The power switch is inside, where no child can reach it. Its wires leave at the foot."""
    hole = rounded(d.POWER_SWITCH, d.POWER_SWITCH_HOLE)
    floor = -d.DEPTH
    doors = slab(rounded(d.POWER_SWITCH, (9, 30)), floor - 2, floor + 8)
    return slab(grown(hole, 1.6) - hole, floor - 1, floor + d.TOWER) - doors


def printed() -> dict[str, Manifold]:
    return {"base": base(), "lid": lid(), "clamp": clamp(), "caps": caps()}


def on_the_bed(name: str, solid: Manifold) -> Manifold:
    """The lid is printed face down, the rest as it sits in the box."""
    turned = solid.rotate((0, 180, 0)) if name == "lid" else solid
    x, y, z = turned.bounding_box()[:3]
    return turned.translate((-x, -y, -z))
