"""The guide's pictures of the case and of the carrier."""

import io
import re
from pathlib import Path

import typst
from manifold3d import Manifold
from PIL import Image

from . import case
from . import dimensions as d
from .carrier import ORIGIN
from .contents import contents
from .meshes import picture
from .shapes import card_symbol, joined, key_symbol, slab

_COLOURS = {"base": "#c98f4e", "lid": "#e8b86d", "clamp": "#6fb3a8", "caps": "#fbf7ec"}
_PAGE = b"""#set page(width: auto, height: auto, margin: 0pt)
#image(bytes(sys.inputs.svg), width: 1456pt)"""
_IN_THE_BASE = ("base", "cells", "power switch")


def case_pictures() -> dict[str, Image.Image]:
    printed = case.printed()
    parts = {name: (solid, _COLOURS[name]) for name, solid in printed.items()}
    parts |= {name: (item.solid, item.colour) for name, item in contents().items()}
    parts["sheet"] = (slab(case.SHEET, d.CLAMP_Z, case.CAP_Z), "#e9657f")
    parts["gasket"] = (slab(case.GROOVE, 0, d.GROOVE_DEPTH), "#e9657f")
    paint = [key_symbol(name).translate(at) for name, at in d.KEYS.items()]
    parts["paint"] = (slab(joined(paint), d.LID + 2, d.LID + 2.6), "#222222")
    parts["mark"] = (slab(card_symbol().translate(d.READER), d.LID - 0.6, d.LID - 0.2), "#4a2f17")

    def tilted(solid: Manifold, turn: float = -12, tilt: float = -28) -> Manifold:
        return solid.rotate((0, 0, turn)).rotate((tilt, 0, 0))

    def opened(name: str, solid: Manifold) -> Manifold:
        return solid if name in _IN_THE_BASE else solid.rotate((0, 180, 0)).translate((-40, 0, -50))

    lifts = {
        "case screws": 225,
        "lid": 205,
        "mark": 205,
        "antenna socket": 205,
        "gasket": 165,
        "reader": 150,
    }
    lifts |= {"clock": 150, "pane": 145, "caps": 145, "paint": 145, "sheet": 112, "clamp": 85}
    lifts |= dict.fromkeys(_IN_THE_BASE, -25) | {"clamp screws": 85}
    exploded = [(s.translate((0, 0, lifts.get(n, 38))), c) for n, (s, c) in parts.items()]
    cut = [(s.trim_by_plane((-1, 0, 0), -d.KEYPAD[0]), c) for s, c in parts.values()]
    bed = [
        (case.on_the_bed(name, printed[name]).translate((x, 0, 0)), _COLOURS[name])
        for name, x in (("lid", 0), ("clamp", 190), ("caps", 292))
    ]
    shown_open = [(opened(n, s), c) for n, (s, c) in parts.items() if n != "case screws"]
    return {
        "case": picture([(tilted(s), c) for s, c in parts.values()]),
        "case-open": picture([(tilted(s, -5), c) for s, c in shown_open], 3),
        "case-exploded": picture([(tilted(s, -20, -70), c) for s, c in exploded], 3),
        "case-section": picture(
            [(s.rotate((0, 0, -90)).rotate((-90, 0, 0)), c) for s, c in cut if not s.is_empty()], 7
        ),
        "case-printed": picture([(tilted(s, -5), c) for s, c in bed], 3),
    }


def carrier_picture(plots: Path) -> Image.Image:
    """Front and back, coloured in from KiCad's own plots of each layer."""

    def layer(name: str, colour: str) -> str:
        svg = (plots / f"carrier-{name}.svg").read_text(encoding="utf-8")
        drawing = svg[svg.index("<g ") : svg.rindex("</svg>")]
        # KiCad plots in nanometres.
        drawing = re.sub(r"(?<![#\d.])\d{5,}\.?\d*", lambda n: str(float(n[0]) / 1e6), drawing)
        return drawing.replace("#000000", colour).replace("stroke-width:1.000000", "stroke-width:0")

    left, bottom, right, top = d.CARRIER
    x, y, width, height = ORIGIN[0] + left, ORIGIN[1] - top, right - left, top - bottom
    holes = "".join(
        f'<circle cx="{ORIGIN[0] + a}" cy="{ORIGIN[1] - b}" r="1.7" fill="white"/>'
        for a, b in d.POSTS
    )
    sides = [
        f'<g transform="{place}"><rect x="{x}" y="{y}" width="{width}" height="{height}"'
        f' rx="{d.CARRIER_CORNER}" fill="#124d2e"/>{layer(f"{side}_Cu", "#23804d")}'
        f"{layer(f'{side}_Mask', '#d9b85c')}{layer(f'{side}_SilkS', '#ffffff')}{holes}</g>"
        for side, place in (("F", ""), ("B", f"translate({2 * (x + width) + 6} 0) scale(-1 1)"))
    ]
    box = f"{x - 2} {y - 2} {2 * width + 10} {height + 4}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}">{"".join(sides)}</svg>'
    png = typst.compile(_PAGE, format="png", ppi=72, sys_inputs={"svg": svg})
    return Image.open(io.BytesIO(png)).convert("RGB")
