import io
import struct
import zlib

import pytest
from PIL import Image

from hlaska_server.setup.imports.pictures import place, read_map
from hlaska_server.setup.imports.placing import KnownPoint
from hlaska_server.texts.problem import Problem
from support.brought_files import BLUE, GREEN, RED, WHITE, quartered, zipped

OVERLAY = """<kml><GroundOverlay><Icon><href>files/a b.png</href></Icon><LatLonBox>
<north>0.01</north><south>0</south><east>0.01</east><west>0</west><rotation>{}</rotation>
</LatLonBox></GroundOverlay></kml>"""


def quarters(result):
    picture = Image.open(io.BytesIO(result.webp)).convert("RGB")
    at = [(picture.width * x // 4, picture.height * y // 4) for y in (1, 3) for x in (1, 3)]
    return [tuple(255 * (part > 127) for part in picture.getpixel(point)) for point in at]


def edges(result):
    return [number for corner in result.bounds for number in corner]


def test_a_phone_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "Photographer"
    result = read_map(quartered(format="JPEG", exif=exif))
    assert (result.width, result.height, result.bounds) == (100, 200, None)
    assert quarters(result) == [BLUE, RED, WHITE, GREEN]
    assert b"Photographer" not in result.webp


def test_two_points_turn_a_picture_whose_top_is_east():
    result = place(quartered(), [KnownPoint(0, 0, 49.51, 15.0), KnownPoint(1, 0, 49.5, 15.0)])
    assert quarters(result) == [BLUE, RED, WHITE, GREEN]
    # Half of 0.01° of latitude is 0.0077° of longitude here.
    assert edges(result) == pytest.approx([49.5, 14.9923, 49.51, 15.0], abs=1e-4)


def test_three_points_also_stretch():
    points = [(0, 0, 49.51, 15.0), (1, 0, 49.51, 15.02), (0, 1, 49.5, 15.0)]
    result = place(quartered(), [KnownPoint(*point) for point in points])
    assert quarters(result) == [RED, GREEN, BLUE, WHITE]
    assert edges(result) == pytest.approx([49.5, 15.0, 49.51, 15.02], abs=1e-4)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(0, 0, 49.5, 15)], "two or three"),
        ([(0, 0, 49.5, 15), (1, 1, 49.5, 15)], "too close"),
        ([(0, 0, 49.5, 15), (1, 1, 15, 49.5)], "hundreds of kilometres"),
        ([(0, 0, 49.5, 15), (1, 1, 49.4, 15.1), (0.5, 0.5, 49.4, 15)], "one line"),
        ([(0, 0, 49.5, 15), (1, 0, 49.5, 15.02), (0, 1, 49.51, 15)], "mirror"),
    ],
)
def test_points_that_cannot_place_a_picture_are_refused(points, cause):
    with pytest.raises(Problem, match=cause):
        place(quartered(), [KnownPoint(*point) for point in points])


def test_a_kmz_overlay_turns_anticlockwise():
    result = read_map(zipped({"doc.kml": OVERLAY.format(90), "files/a b.png": quartered()}))
    assert quarters(result) == [GREEN, WHITE, RED, BLUE]
    assert edges(result) == pytest.approx([0, 0, 0.01, 0.01], abs=1e-4)


def test_too_many_pixels_are_refused_from_the_header_alone():
    png = quartered()
    header = b"IHDR" + struct.pack(">II", 12_000, 12_000) + png[24:29]
    with pytest.raises(Problem, match="100 megapixels"):
        read_map(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize("data", [b"%PDF-1.7", b"<svg/>", quartered()[:80], b"\xff\xd8\xff"])
def test_what_is_no_picture_is_refused(data):
    with pytest.raises(Problem, match="not a readable JPEG"):
        read_map(data)


def test_public_overlays_are_joined_or_refused_without_fetching(shared):
    result = read_map((shared / "geo/openorienteering-overlay.kmz").read_bytes())
    assert edges(result) == pytest.approx([48.248276, 11.649557, 48.251395, 11.651892], abs=1e-5)
    with pytest.raises(Problem, match="nothing is fetched"):
        read_map((shared / "geo/rotated-overlay.kml").read_bytes())
