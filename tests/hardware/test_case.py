"""The committed meshes can be printed, and the bounding shapes of the parts fit in them."""

import itertools
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from hlaska_hardware import case
from hlaska_hardware import dimensions as d
from hlaska_hardware.contents import contents, usb_plug
from hlaska_hardware.meshes import STL_TRIANGLE
from hlaska_hardware.shapes import circle, fused, grown, joined, rounded, slab

CASE = Path(__file__).parents[2] / "hardware/case"
each_mesh = pytest.mark.parametrize("name", ["base", "lid", "clamp", "caps"])
NOTHING = 0.01  # cubic millimetres: rounding, where two faces rest on each other


@pytest.fixture(scope="module")
def printed():
    return case.printed()


@pytest.fixture(scope="module")
def items():
    return contents()


def triangles(name):
    rows = np.frombuffer((CASE / f"{name}.stl").read_bytes(), STL_TRIANGLE, offset=84)
    return rows["corners"].astype(float)


def watertight(corners):
    """Each edge is walked exactly once in each direction."""
    faces = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3)
    edges = Counter(edge for a, b, c in faces.tolist() for edge in ((a, b), (b, c), (c, a)))
    return all(a != b and count == edges[b, a] == 1 for (a, b), count in edges.items())


@each_mesh
def test_the_mesh_is_watertight(name):
    assert watertight(triangles(name))


def test_a_missing_triangle_would_be_noticed():
    assert not watertight(triangles("clamp")[1:])


@each_mesh
def test_the_mesh_stands_on_a_180_mm_bed(name):
    corners = triangles(name).reshape(-1, 3)
    assert corners.min(axis=0) == pytest.approx([0, 0, 0], abs=0.01)
    assert corners.max() <= 180


@each_mesh
def test_the_mesh_is_the_one_that_the_sources_describe(name, printed):
    corners, solid = triangles(name), case.on_the_bed(name, printed[name])
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(solid.volume(), rel=2e-4)
    assert corners.max(axis=(0, 1)) == pytest.approx(solid.bounding_box()[3:], abs=0.01)
    assert len(solid.decompose()) == (9 if name == "caps" else 1)


@each_mesh
def test_nothing_overhangs_further_than_a_printer_can_bridge(name, printed):
    solid = case.on_the_bed(name, printed[name])
    corners = triangles(name)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    facing_down = normals[:, 2] < -0.8 * np.linalg.norm(normals, axis=1)
    for z in set(corners[facing_down, :, 2].mean(axis=1).round(1)) - {0}:
        assert (solid.slice(z + 0.1) - grown(solid.slice(z - 0.1), 7)).area() < 0.01, z


def test_the_printed_parts_do_not_collide(printed):
    for one, other in itertools.combinations(printed, 2):
        assert (printed[one] ^ printed[other]).volume() < NOTHING, (one, other)


def test_each_part_touches_only_what_it_rests_on(printed, items):
    solids = printed | {name: item.solid for name, item in items.items()}
    for name, other in itertools.combinations(solids, 2):
        if other not in items:
            continue
        one, two = solids[name], solids[other]
        assert (one ^ two).volume() < NOTHING, (name, other)
        if name not in items[other].rests_on and not (
            name in items and other in items[name].rests_on
        ):
            assert one.min_gap(two, 0.5) >= 0.5, (name, other)


def test_the_parts_are_inside_the_gasket(items):
    room = slab(case.INSIDE, -d.DEPTH, d.LID)
    outside = {name for name, item in items.items() if (item.solid - room).volume() > NOTHING}
    assert outside == {"case screws", "antenna socket"}


def test_the_shut_case_has_no_openings_but_those_that_get_a_seal(printed):
    def enclosed_rooms(seals):
        air = slab(grown(case.OUTSIDE, 30), -d.DEPTH - 20, d.LID + 20)
        air -= fused([printed["lid"], printed["base"], *seals])
        return sum(piece.volume() > 500_000 for piece in air.decompose()) - 1

    seals = [
        slab(grown(case.GROOVE, 0.1), -0.1, d.GROOVE_DEPTH + 0.1),
        slab(case.SHEET, d.CLAMP_Z, d.PAD_Z - 0.3),
        slab(rounded(d.WINDOW, d.PANE), d.PANE_Z, d.PANE_Z + d.PANE[2] + 0.3),
        slab(circle(d.ANTENNA, 9), d.LID - 0.1, d.LID + 1),
        slab(rounded((d.VENT_X, 0), (10, 0.4)), -d.DEPTH / 2 - 5, -d.DEPTH / 2 + 5),
    ]
    assert enclosed_rooms(seals) == 1
    assert enclosed_rooms(seals[:-1]) == 0


def test_a_key_clicks_before_its_stop_and_cannot_be_pulled_out(printed):
    def hits(part, by):
        return (printed["caps"].translate((0, 0, by)) ^ printed[part]).volume() > NOTHING

    stem_top = d.CARRIER_Z + d.SWITCH_HEIGHT
    click = case.CAP_Z - d.SHEET - stem_top + 0.3  # a tactile switch travels 0.3 at most
    # The sheet lies between the cap and its stop.
    assert not hits("clamp", -d.SHEET - click - 0.3) and hits("clamp", -d.SHEET - click - 0.7)
    assert not hits("lid", 0.4) and hits("lid", 0.7)


def test_no_copper_cell_or_screw_is_near_the_readers_coil(items):
    reader = items["reader"].solid
    for name, item in items.items():
        wanted = {"reader": 0, "case screws": 12}.get(name, 15)
        assert reader.min_gap(item.solid, 20) >= wanted, name


def test_a_usb_plug_fits_while_the_lid_is_off(printed, items):
    around = [printed["lid"], printed["clamp"], *(item.solid for item in items.values())]
    assert min(usb_plug().min_gap(solid, 1) for solid in around) >= 0.5


def test_a_screwdriver_reaches_each_screw_of_the_carrier(items):
    shafts = joined([circle(at, 6) for at in d.POSTS])
    reach = slab(shafts, -100, d.CARRIER_Z - d.BOARD)
    assert (reach ^ items["soldered parts"].solid).is_empty()
