"""The carrier as the text of a KiCad 6 board: outline, footprints, tracks and ground pour."""

import itertools
import uuid
from itertools import pairwise

from . import dimensions as d
from .circuit import PARTS, Part
from .dimensions import Point
from .footprints import Text, arc, placed, rectangle
from .router import VIA_DRILL, route

ORIGIN = (20.0, 150.0)  # where the case's origin lies on KiCad's page, whose y runs down
_NETS = ["", *sorted({net for part in PARTS for net in part.nets.values()})]
_HEAD = """(kicad_pcb (version 20211014) (generator hlaska)
(general (thickness 1.6)) (paper "A4") (title_block (title "Hlaska carrier") (rev "1"))
(layers (0 "F.Cu" signal) (31 "B.Cu" signal) (36 "B.SilkS" user) (37 "F.SilkS" user)
 (38 "B.Mask" user) (39 "F.Mask" user) (44 "Edge.Cuts" user) (46 "B.CrtYd" user)
 (47 "F.CrtYd" user) (48 "B.Fab" user) (49 "F.Fab" user))
(setup (pad_to_mask_clearance 0.05))"""
_NOTES = (
    ("F", Text("Hláska carrier 1", (45, 5.6), 2)),
    ("F", Text("X1, X3, X4 go on the back", (82, 40), 1.3, upright=True)),
    ("B", Text("Hláska carrier 1", (45, 5.6), 2)),
    ("B", Text("Meter + and - before plugging in", (45, 57.5), 1.6)),
    ("B", Text("Antenna on before power on", (45, 34.5), 1.6)),
)


def outline() -> list[Point]:
    radius = d.CARRIER_CORNER
    left, bottom, right, top = d.CARRIER
    left, bottom, right, top = left + radius, bottom + radius, right - radius, top - radius
    centres = ((right, top), (left, top), (left, bottom), (right, bottom))
    points = [p for n, at in enumerate(centres) for p in arc(at, radius, 90 * n, 90 * n + 90)]
    return [*points, points[0]]


def _xy(point: Point, within: Point | None = None) -> str:
    x, y = (-within[0], within[1]) if within else ORIGIN
    return f"{x + point[0]:.4f} {y - point[1]:.4f}"


def _text(head: str, text: Text, layer: str, within: Point | None = None) -> str:
    mirror = "(justify mirror)" if layer.startswith("B") else ""
    return (
        f'({head} "{text.words}" (at {_xy(text.at, within)} {90 * text.upright}) (layer "{layer}")'
        f" (effects (font (size {text.size} {text.size}) (thickness 0.16)) {mirror}) @)"
    )


def _lines(head: str, points: list[Point], layer: str, within: Point | None = None) -> list[str]:
    return [
        f'({head} (start {_xy(a, within)}) (end {_xy(b, within)}) (layer "{layer}") (width 0.16) @)'
        for a, b in pairwise(points)
    ]


def _footprint(part: Part) -> list[str]:
    shape = placed(part)
    side = "B" if shape.back else "F"
    silk = f"{side}.SilkS"
    rows = [
        f'(footprint "{part.footprint}" (layer "{side}.Cu") (tedit 0) @ (at {_xy(part.at)})',
        "(attr through_hole)",
        _text("fp_text reference", Text(part.ref, part.at), f"{side}.Fab", part.at),
        _text("fp_text value", Text(part.value, shape.label.at), f"{side}.Fab", part.at),
        *(_text("fp_text user", text, silk, part.at) for text in (shape.label, *shape.texts)),
    ]
    for line in shape.lines:
        rows += _lines("fp_line", line, silk, part.at)
    for body in shape.bodies:
        rows += _lines("fp_line", rectangle(body), f"{side}.CrtYd", part.at)
    for pad in shape.pads:
        name = part.nets.get(pad.pin)
        net = f'(net {_NETS.index(name)} "{name}")' if name else ""
        rows.append(
            f'(pad "{pad.pin}" thru_hole circle (at {_xy(pad.at, part.at)}) (drill {pad.drill})'
            f" (size {pad.diameter} {pad.diameter}) (layers *.Cu *.Mask) {net} @)"
        )
    return [*rows, ")"]


def _mounting_hole(number: int, at: Point) -> str:
    # The clearance keeps the pour from under the screw's head.
    return (
        f'(footprint "hole" (layer "F.Cu") (tedit 0) @ (at {_xy(at)}) (attr exclude_from_bom)'
        f" {_text('fp_text reference', Text(f'H{number}', at), 'F.Fab', at)}"
        f" {_text('fp_text value', Text('M3', at), 'F.Fab', at)}"
        ' (pad "" np_thru_hole circle (at 0 0) (size 3.4 3.4) (drill 3.4) (layers *.Cu *.Mask)'
        " (clearance 1.8) @))"
    )


def board_text() -> str:
    rows = [_HEAD, *(f'(net {number} "{net}")' for number, net in enumerate(_NETS))]
    for part in PARTS:
        rows += _footprint(part)
    rows += [_mounting_hole(number, at) for number, at in enumerate(d.POSTS, 1)]
    rows += _lines("gr_line", outline(), "Edge.Cuts")
    rows += [_text("gr_text", text, f"{side}.SilkS") for side, text in _NOTES]
    for copper in route():
        start, net = _xy(copper.start), _NETS.index(copper.net)
        rows.append(
            f'(via (at {start}) (size {copper.width}) (drill {VIA_DRILL}) (layers "F.Cu" "B.Cu")'
            f" (net {net}) @)"
            if copper.layer is None
            else f"(segment (start {start}) (end {_xy(copper.end)}) (width {copper.width})"
            f' (layer "{"FB"[copper.layer]}.Cu") (net {net}) @)'
        )
    corners = " ".join(f"(xy {_xy(point)})" for point in rectangle(d.CARRIER)[:4])
    rows.append(
        f'(zone (net {_NETS.index("GND")}) (net_name "GND") (layer "B.Cu") @ (hatch edge 0.5)'
        " (connect_pads (clearance 0.5)) (min_thickness 0.4) (filled_areas_thickness no)"
        f" (fill yes (thermal_gap 0.5) (thermal_bridge_width 0.5)) (polygon (pts {corners}))))"
    )
    # KiCad gives an item without an id a random one, and saves items in the order of their ids.
    pieces, ids = "\n".join(rows).split("@"), itertools.count(1)
    return pieces[0] + "".join(f"(tstamp {uuid.UUID(int=next(ids))}){p}" for p in pieces[1:])
