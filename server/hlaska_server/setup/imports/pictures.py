"""The organisers' map: a picture or a KMZ overlay, made small enough for a phone."""

import io
import math
import warnings
from typing import NamedTuple

from PIL import Image, ImageOps, JpegImagePlugin

from hlaska_server.setup.imports import archive, limits, markup
from hlaska_server.setup.imports.placing import Bounds, Fit, KnownPoint, fit, overlay_fit, unproject
from hlaska_server.setup.imports.text import decode
from hlaska_server.texts.problem import Problem

LONGEST_SIDE = 4096
_FORMATS = ("PNG", "WEBP", "TIFF", "GIF", "BMP")


class MapPicture(NamedTuple):
    """A WebP picture. With bounds it is north up, in the web map's projection."""

    webp: bytes
    width: int
    height: int
    bounds: Bounds | None


def read_map(data: bytes) -> MapPicture:
    limits.check_size(len(data), limits.MAP_BYTES)
    if archive.is_archive(data):
        kmz = archive.Archive(data)
        return _mosaic(markup.overlays(markup.documents(kmz), kmz))
    if data[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<") and b"<svg" not in data[:2000]:
        limits.check_size(len(data), limits.LIST_BYTES)
        return _mosaic(markup.overlays({"": markup.parse(decode(data))}, None))
    return _encode(_pixels(_open(data)), None)


def place(data: bytes, points: list[KnownPoint]) -> MapPicture:
    """Turns and stretches the picture so that the known points lie where they belong."""
    picture = _pixels(_open(data))
    placed = fit(points, picture.width, picture.height)
    canvas = _Canvas([(placed, picture.size)])
    canvas.draw(picture, placed)
    return _encode(canvas.picture, canvas.bounds)


def size(data: bytes) -> tuple[int, int]:
    return _open(data).size


def _mosaic(overlays: list[markup.Overlay]) -> MapPicture:
    sizes = [_open(overlay.picture).size for overlay in overlays]
    _check_pixels(sum(width * height for width, height in sizes), limits.JPEG_PIXELS)
    fits = [overlay_fit(o.south_west, o.north_east, o.turn_degrees) for o in overlays]
    canvas = _Canvas(list(zip(fits, sizes, strict=True)))
    for overlay, placed in zip(overlays, fits, strict=True):
        canvas.draw(_pixels(_open(overlay.picture)), placed)
    return _encode(canvas.picture, canvas.bounds)


class _Canvas:
    def __init__(self, parts: list[tuple[Fit, tuple[int, int]]]) -> None:
        corners = [corner for placed, _ in parts for corner in placed.corners()]
        self._west, east = min(c.real for c in corners), max(c.real for c in corners)
        self._north, south = min(c.imag for c in corners), max(c.imag for c in corners)
        finest = min(abs(placed.across) / width for placed, (width, _) in parts)
        self._step = max(finest, max(east - self._west, south - self._north) / LONGEST_SIDE)
        sides = (east - self._west, south - self._north)
        width, height = (max(1, round(side / self._step)) for side in sides)
        self.picture = Image.new("RGBA", (width, height))
        self._corner = complex(self._west, self._north)
        self.bounds = (
            unproject(self._corner + 1j * height * self._step),
            unproject(self._corner + width * self._step),
        )

    def draw(self, picture: Image.Image, placed: Fit) -> None:
        corners = [(corner - self._corner) / self._step for corner in placed.corners()]
        left, top = (max(0, math.floor(min(v))) for v in _axes(corners))
        right, bottom = (math.ceil(max(v)) for v in _axes(corners))
        shrink = int(picture.width * self._step / abs(placed.across))
        if shrink > 1:  # a transform only samples, so thin lines would break up
            picture = picture.reduce(min(shrink, *picture.size))
        start = self._corner + complex(left, top) * self._step
        (x, y), (xa, ya), (xd, yd) = (
            placed.on_picture(start + step) for step in (0, self._step, 1j * self._step)
        )
        w, h = picture.size
        matrix = (w * (xa - x), w * (xd - x), w * x, h * (ya - y), h * (yd - y), h * y)
        size = (max(1, right - left), max(1, bottom - top))
        part = picture.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
        self.picture.alpha_composite(part, (left, top))


def _axes(points: list[complex]) -> tuple[list[float], list[float]]:
    return [point.real for point in points], [point.imag for point in points]


def _open(data: bytes) -> Image.Image:
    """Reads only the header."""
    jpeg = data.startswith(b"\xff\xd8")
    try:
        with warnings.catch_warnings(action="ignore"):
            file = io.BytesIO(data)
            # Image.open has a lower limit of its own, which is global and so not ours to lift.
            picture = (
                JpegImagePlugin.JpegImageFile(file) if jpeg else Image.open(file, "r", _FORMATS)
            )
    except Image.DecompressionBombError:
        raise _too_large(limits.PIXELS) from None
    except (OSError, SyntaxError, ValueError):
        raise _not_a_picture() from None
    _check_pixels(picture.width * picture.height, limits.JPEG_PIXELS if jpeg else limits.PIXELS)
    return picture


def _pixels(picture: Image.Image) -> Image.Image:
    try:
        scale = min(1, LONGEST_SIDE / max(picture.size))
        picture.draft("RGB", (math.ceil(picture.width * scale), math.ceil(picture.height * scale)))
        ImageOps.exif_transpose(picture, in_place=True)
        if picture.mode.startswith("I;16"):  # a scanner's 16-bit grey would clip to white
            picture = picture.point(lambda value: value / 256)
        picture = picture.convert("RGBA")
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    except (OSError, SyntaxError, ValueError):
        raise _not_a_picture() from None
    return picture


def _encode(picture: Image.Image, bounds: Bounds | None) -> MapPicture:
    """Encoding anew also drops a photo's metadata, such as where and by whom it was taken."""
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=85, method=1, exif=b"", xmp=b"")
    return MapPicture(file.getvalue(), picture.width, picture.height, bounds)


def _check_pixels(pixels: int, most: int) -> None:
    if pixels > most:
        raise _too_large(most)


def _too_large(most: int) -> Problem:
    return Problem("import.too_many_pixels", most=most // 10**6)


def _not_a_picture() -> Problem:
    return Problem("import.no_picture")
