"""Where a picture lies on the ground.

The ground is the web map's Mercator plane, and its points are complex numbers: east is real and
south is imaginary, just as x and y run on a picture. Turning and scaling is then a multiplication.
"""

import cmath
import math
from typing import NamedTuple

from hlaska_server.setup.imports.coordinates import Position
from hlaska_server.texts.problem import Problem

Bounds = tuple[Position, Position]
"""The south-west and north-east corners."""

_EARTH_M = 6_378_137
_WIDEST_M = 500_000


class KnownPoint(NamedTuple):
    x: float  # fractions of the picture, from its top left corner
    y: float
    lat: float
    lon: float


class Fit(NamedTuple):
    top_left: complex
    across: complex
    down: complex

    def on_ground(self, x: float, y: float) -> complex:
        return self.top_left + x * self.across + y * self.down

    def on_picture(self, point: complex) -> tuple[float, float]:
        area, offset = _cross(self.across, self.down), point - self.top_left
        return _cross(offset, self.down) / area, _cross(self.across, offset) / area

    def corners(self) -> list[complex]:
        return [self.on_ground(x, y) for x in (0, 1) for y in (0, 1)]


def project(lat: float, lon: float) -> complex:
    return complex(math.radians(lon), -math.asinh(math.tan(math.radians(lat)))) * _EARTH_M


def unproject(point: complex) -> Position:
    point /= _EARTH_M
    return Position(math.degrees(math.atan(math.sinh(-point.imag))), math.degrees(point.real))


def _cross(one: complex, other: complex) -> float:
    return (one.conjugate() * other).imag


def overlay_fit(south_west: Position, north_east: Position, turn_degrees: float) -> Fit:
    low, high = project(*south_west), project(*north_east)
    turn = cmath.rect(1, -math.radians(turn_degrees))
    across, down = (high - low).real * turn, 1j * (low - high).imag * turn
    return Fit((low + high - across - down) / 2, across, down)


def fit(points: list[KnownPoint], width: int, height: int) -> Fit:
    """Two points fix scale and rotation; a third also fixes stretch and skew."""
    if len(points) not in (2, 3):
        raise Problem("import.needs_points")
    pixels = [complex(point.x * width, point.y * height) for point in points]
    ground = [project(point.lat, point.lon) for point in points]
    p, g = pixels[1] - pixels[0], ground[1] - ground[0]
    if abs(p) < max(width, height) / 50 or abs(g) < 5:
        raise Problem("import.points_too_close")
    right, down = g / p, 1j * g / p
    if len(points) == 3:
        q, h = pixels[2] - pixels[0], ground[2] - ground[0]
        area = _cross(p, q)
        if abs(area) < max(abs(p), abs(q)) ** 2 / 20:
            raise Problem("import.points_in_line")
        right, down = (g * q.imag - h * p.imag) / area, (h * p.real - g * q.real) / area
        if _cross(right, down) < (abs(right) ** 2 + abs(down) ** 2) / 6:
            raise Problem("import.points_mirrored")
    if max(abs(right) * width, abs(down) * height) > _WIDEST_M:
        raise Problem("import.picture_too_wide")
    top_left = ground[0] - pixels[0].real * right - pixels[0].imag * down
    return Fit(top_left, right * width, down * height)
