"""Bounding shapes of everything that goes into the case, for the fit tests and the pictures."""

from dataclasses import dataclass

from manifold3d import Manifold

from . import dimensions as d
from .circuit import PARTS
from .footprints import placed
from .shapes import circle, fused, joined, rounded, slab, spanning

_TAPE = 1.0
_LEADS = 2.5  # clipped, behind the board


@dataclass(frozen=True)
class Item:
    solid: Manifold
    colour: str
    rests_on: tuple[str, ...] = ()  # the only things that it may touch


def _carrier() -> dict[str, Item]:
    front, back = d.CARRIER_Z, d.CARRIER_Z - d.BOARD
    holes = joined([circle(at, 3.4) for at in d.POSTS])
    board = slab(spanning(d.CARRIER, d.CARRIER_CORNER) - holes, back, front)
    bodies, leads = [], []
    for part in PARTS:
        shape = placed(part)
        low, high = (back - shape.height, back) if shape.back else (front, front + shape.height)
        bodies += [slab(spanning(body), low, high) for body in shape.bodies]
        leads += [circle(pad.at, pad.diameter, 6) for pad in shape.pads]
    stems = joined([circle(at, 7) for at in d.KEYS.values()])
    bodies.append(slab(stems, front, front + d.SWITCH_HEIGHT))
    bodies.append(slab(joined(leads), back - _LEADS, back))
    heads = slab(joined([circle(at, 6) for at in d.POSTS]), back - 2.5, back)
    return {
        "carrier": Item(board, "#1d7044", ("lid",)),
        "soldered parts": Item(fused(bodies), "#55585e", ("carrier", "heltec")),
        "carrier screws": Item(heads, "#b9bec4", ("carrier",)),
    }


def _heltec() -> dict[str, Item]:
    x, y = d.HELTEC
    low = d.CARRIER_Z + d.SOCKET
    top = low + d.BOARD
    length, width = d.HELTEC_SIZE

    def block(start: float, end: float, across: float, z0: float, z1: float) -> Manifold:
        return slab(spanning((x + start, y - across / 2, x + end, y + across / 2)), z0, z1)

    board = block(0, length, width, low, top)
    usb = block(-0.8, 7, 9, top, top + 3.3)
    # Heltec's drawing omits the Wi-Fi coil. A case that presses on it resets the board.
    coil = block(7, 14.6, 22, top, top + 6)
    battery_plug = block(-1, 6, 9, low - 3.6, low) + block(-6, 0, 4, low - 3.6, low - 1.2)
    pigtail = block(47.9, length + 4, 4, top, top + 3)
    heltec = fused([board, usb, coil, battery_plug, pigtail])
    return {
        "heltec": Item(heltec, "#f1f1ec"),
        "display": Item(block(14.6, 47.9, 18.6, top, top + 5), "#16202e", ("heltec",)),
    }


def usb_plug() -> Manifold:
    """In use only while the lid is off the base."""
    middle = d.CARRIER_Z + d.SOCKET + d.BOARD + 1.6
    x, y = d.HELTEC
    return slab(spanning((x - 45, y - 6.5, x - 1.5, y + 6.5)), middle - 3.75, middle + 3.75)


def contents() -> dict[str, Item]:
    under_clamp = d.CLAMP_Z - d.CLAMP
    heads = slab(joined([circle(at, 6) for at in d.CLAMP_SCREWS]), under_clamp - 2.5, under_clamp)
    reader_top = d.LID - d.READER_SKIN - _TAPE
    reader = slab(rounded(d.READER, d.READER_SIZE, 3.4), reader_top - 4, reader_top)
    clock = slab(rounded(d.CLOCK, d.CLOCK_SIZE), -d.CLOCK_SIZE[2], 1 - _TAPE)
    seat = d.PLINTH + _TAPE - d.DEPTH
    holders = joined([rounded(at, d.HOLDER_SIZE) for at in d.HOLDERS])
    tower = d.TOWER - d.DEPTH
    pane = slab(rounded(d.WINDOW, d.PANE), d.PANE_Z, d.PANE_Z + d.PANE[2])
    screws = slab(joined([circle(at, 4) for at in d.CASE_SCREWS]), d.LID - 20, d.LID)
    screws += slab(joined([circle(at, 7.6) for at in d.CASE_SCREWS]), d.LID, d.LID + 2.2)
    socket = slab(circle(d.ANTENNA, 6.35), -25, d.LID + 8)
    return {
        **_carrier(),
        **_heltec(),
        "clamp screws": Item(heads, "#b9bec4", ("clamp",)),
        "case screws": Item(screws, "#b9bec4", ("lid", "base")),
        "pane": Item(pane, "#a9d5ea", ("lid", "clamp")),
        "reader": Item(reader, "#c4302b"),
        "clock": Item(clock, "#2457a6"),
        "antenna socket": Item(socket, "#d4a933", ("lid",)),
        "cells": Item(slab(holders, seat, seat + d.HOLDER_SIZE[2]), "#7a4fb0"),
        "power switch": Item(
            slab(rounded(d.POWER_SWITCH, (15, 10.5)), tower, tower + 6), "#222222", ("base",)
        ),
    }
