"""A small maze router: net by net, each pad joins its net by the cheapest free path on a grid.

It never rips up, which a board this roomy does not need. KiCad's design-rule check judges it.
"""

import heapq
import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from . import dimensions as d
from .circuit import PARTS, POWER_NETS
from .dimensions import Point
from .footprints import placed

FRONT, BACK = 0, 1
VIA, VIA_DRILL = 1.0, 0.5
_CLEARANCE = 0.23  # the rule is 0.2; the rest covers what lies between two samples
_EDGE = 2.0
_SCREW_HEAD = 7.5
# Paths step two cells at a time, so the cell halfway is checked too. The grid falls on the
# Heltec's pins, which lets a track pass between two of them.
_CELL = 2.54 / 8
_X = (d.HELTEC[0] + d.HELTEC_PIN_1) % (2 * _CELL) + np.arange(int(d.CARRIER[2] / _CELL)) * _CELL
_Y = np.arange(int(d.CARRIER[3] / _CELL)) * _CELL
_STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_VIA_COST, _TURN_COST, _CROSS_GRAIN_COST = 25, 2, 1.6

Node = tuple[int, int, int]  # layer, column, row


@dataclass(frozen=True)
class Copper:
    """A track, or with `layer` None a pad or a via."""

    net: str
    layer: int | None
    start: Point
    end: Point
    width: float


def _blocked(others: list[Copper], width: float) -> NDArray[np.bool_]:
    x, y = np.meshgrid(_X, _Y, indexing="ij")
    left, bottom, right, top = d.CARRIER
    outside = (x < left + _EDGE) | (x > right - _EDGE) | (y < bottom + _EDGE) | (y > top - _EDGE)
    blocked = np.stack([outside, outside])
    for copper in others:
        reach = (copper.width + width) / 2 + _CLEARANCE
        (x0, y0), (x1, y1) = copper.start, copper.end
        near = (
            slice(*np.searchsorted(_X, (min(x0, x1) - reach, max(x0, x1) + reach))),
            slice(*np.searchsorted(_Y, (min(y0, y1) - reach, max(y0, y1) + reach))),
        )
        px, py, dx, dy = x[near] - x0, y[near] - y0, x1 - x0, y1 - y0
        along = np.clip((px * dx + py * dy) / (dx * dx + dy * dy or 1), 0, 1)
        for layer in (FRONT, BACK) if copper.layer is None else (copper.layer,):
            blocked[layer][near] |= np.hypot(px - along * dx, py - along * dy) < reach
    return blocked


def _nodes(pad: Copper) -> set[Node]:
    column = 2 * int(np.abs(_X[::2] - pad.start[0]).argmin())
    row = 2 * int(np.abs(_Y[::2] - pad.start[1]).argmin())
    return {(FRONT, column, row), (BACK, column, row)}


def _point(node: Node) -> Point:
    return float(_X[node[1]]), float(_Y[node[2]])


def _search(
    tree: set[Node], pad: Copper, blocked: NDArray[np.bool_], no_via: NDArray[np.bool_]
) -> list[Node]:
    goals = _nodes(pad)
    _, goal_column, goal_row = min(goals)
    queue: list[tuple[float, float, Node, int, Node]] = [(0, 0, n, -1, n) for n in sorted(tree)]
    came_from: dict[Node, Node] = {}
    while queue:
        _, cost, node, heading, previous = heapq.heappop(queue)
        if node in came_from or blocked[node]:
            continue
        came_from[node] = previous
        if node in goals:
            path = [node]
            while came_from[path[-1]] != path[-1]:
                path.append(came_from[path[-1]])
            return path
        layer, column, row = node
        moves: list[tuple[Node, int, float]] = []
        if not no_via[column, row]:
            moves.append(((1 - layer, column, row), -1, _VIA_COST))
        for turn, (dx, dy) in enumerate(_STEPS):
            sharp = heading >= 0 and (turn - heading) % 8 not in (0, 1, 7)
            if sharp or blocked[layer, column + dx, row + dy]:
                continue
            # Across on the front and upright on the back, so that early nets wall nothing in.
            price = math.hypot(dx, dy) * (_CROSS_GRAIN_COST if (dy, dx)[layer] else 1)
            price += _TURN_COST * (turn != heading)
            moves.append(((layer, column + 2 * dx, row + 2 * dy), turn, price))
        for target, turn, price in moves:
            if target not in came_from:
                rest = math.hypot(target[1] - goal_column, target[2] - goal_row) / 2
                heapq.heappush(queue, (cost + price + rest, cost + price, target, turn, node))
    raise ValueError(f"no route for {pad.net} to the pad at {pad.start}: move a part")


def _copper(net: str, path: list[Node], width: float) -> list[Copper]:
    steps = [tuple(np.subtract(b, a)) for a, b in pairwise(path)]
    bends = [path[n] for n in range(1, len(steps)) if steps[n - 1] != steps[n]]
    return [
        Copper(net, a[0], _point(a), _point(b), width)
        if a[0] == b[0]
        else Copper(net, None, _point(a), _point(a), VIA)
        for a, b in pairwise([path[0], *bends, path[-1]])
    ]


def route() -> list[Copper]:
    """Every track and via of the carrier."""
    pads = [
        Copper(part.nets.get(pad.pin, ""), None, pad.at, pad.at, pad.diameter)
        for part in PARTS
        for pad in placed(part).pads
    ]
    pads += [Copper("", None, post, post, _SCREW_HEAD) for post in d.POSTS]
    laid: list[Copper] = []
    signals = sorted({pad.net for pad in pads} - {"", *POWER_NETS})
    for net in (*POWER_NETS, *signals):
        width = 1.0 if net in POWER_NETS else 0.4
        others = [copper for copper in pads + laid if copper.net != net]
        first, *waiting = own = [pad for pad in pads if pad.net == net]
        blocked = _blocked(others, width)
        no_via = np.logical_or(*_blocked(others + own, VIA))
        tree = _nodes(first)
        while waiting:
            points = [_point(node) for node in tree]
            pad = min(waiting, key=lambda p: min(math.dist(p.start, at) for at in points))
            waiting.remove(pad)
            path = _search(tree, pad, blocked, no_via)
            tree |= {*path, *_nodes(pad)}
            if len(path) > 1:
                laid += _copper(net, path, width)
    return laid
