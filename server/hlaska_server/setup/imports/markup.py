"""GPX and KML. Namespaces are ignored, because writers get them wrong or leave them out."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from hlaska_server.setup.imports import limits
from hlaska_server.setup.imports.archive import Archive
from hlaska_server.setup.imports.coordinates import Position, from_cells
from hlaska_server.setup.imports.messages import row, short
from hlaska_server.setup.imports.text import decode, tidy
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem

Facts = dict[str, str]
"""A point's properties, under the names that its file gives them."""


class Overlay(NamedTuple):
    picture: bytes
    south_west: Position
    north_east: Position
    turn_degrees: float  # anticlockwise, about the middle


def parse(text: str) -> Element:
    if text.count("<") > limits.XML_TAGS:
        raise Problem("import.xml_too_large")
    # The text is decoded already, and a declaration often lies about the encoding.
    text = re.sub(r"^(\s*)<\?xml[^>]*\?>", r"\1", text)
    text = (
        re.sub(r"&(?!#?\w+;)(?![^<]{0,2000}\]\]>)", "&amp;", text)
        if text.count("&") < 1000
        else text
    )
    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException:
        raise Problem("import.xml_entities") from None
    except ParseError as error:
        cause = Text("import.xml_damaged")
        raise Problem.of(cause.at(row(error.position[0]))) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("gpx", "kml", "Document", "Folder"):
        raise Problem("import.xml_unknown")
    return root


def documents(archive: Archive) -> dict[str, Element]:
    """Every KML inside a KMZ: the main one may hold only links to the others."""
    return {name: parse(decode(archive.read(name))) for name in archive.kml_names()}


def points(roots: list[Element], notes: list[Text]) -> list[Facts]:
    found: list[Facts] = []
    for root in roots:
        for facts in _waypoints(root) if root.tag == "gpx" else _placemarks(root, notes):
            found.append(facts)
            limits.check_rows(len(found))
    if not found:
        raise _no_points({element.tag for root in roots for element in root.iter()})
    return found


def _text(element: Element, path: str) -> str:
    return tidy(element.findtext(path) or "")


def _waypoints(root: Element) -> Iterator[Facts]:
    for point in root.iter("wpt"):
        yield {
            "name": _text(point, "name"),
            "lat": point.get("lat", "").strip(),
            "lon": point.get("lon", "").strip(),
            "group": _text(point, "type"),
        }


def _placemarks(root: Element, notes: list[Text]) -> Iterator[Facts]:
    layers = {
        mark: name
        for folder in root.iter("Folder")
        for name in [_text(folder, "name")]
        for mark in folder.findall("Placemark")
    }
    shapes = 0
    for mark in root.iter("Placemark"):
        facts = {data.get("name", ""): _text(data, "value") for data in mark.iter("Data")}
        facts |= {data.get("name", ""): tidy(data.text or "") for data in mark.iter("SimpleData")}
        facts |= {"name": _text(mark, "name"), "group": layers.get(mark, "")}
        if mark.find(".//Point") is not None:
            lon, lat, *height = [*_text(mark, ".//Point/coordinates").split(","), ""]
            if len(height) > 2:  # decimal commas: nothing tells where one number ends
                lat = lon = _text(mark, ".//Point/coordinates")
            yield facts | {"lat": lat.strip(), "lon": lon.strip()}
        elif any(part.tag in ("coordinates", "coord") for part in mark.iter()):
            shapes += 1
        else:
            yield facts | {"lat": "", "lon": ""}  # My Maps exports a pin made from an address so
    note_shapes(shapes, notes)


def note_shapes(count: int, notes: list[Text]) -> None:
    if count:
        notes.append(Text("import.shapes_left_out", count=count))


def _no_points(tags: set[str]) -> Problem:
    if "GroundOverlay" in tags:
        return Problem("import.only_overlay")
    if tags & {"trk", "rte", "LineString", "Polygon", "Track"}:
        return Problem("import.only_track")
    if "NetworkLink" in tags:
        return Problem("import.only_link")
    return Problem("import.no_points")


def overlays(roots: dict[str, Element], archive: Archive | None) -> list[Overlay]:
    found = [(name, part) for name, root in roots.items() for part in root.iter("GroundOverlay")]
    if not found:
        raise Problem("import.no_overlay")
    limits.check_rows(len(found))
    files = {name.casefold(): name for name in archive.names} if archive else {}
    pictures: dict[str, bytes] = {}
    result = []
    for document, part in found:
        link = _text(part, "Icon/href")
        path = posixpath.join(posixpath.dirname(document), unquote(link).replace("\\", "/"))
        name = files.get(posixpath.normpath(path).casefold())
        if not archive or not name:
            raise Problem("import.overlay_no_picture", link=short(link))
        if name not in pictures:
            pictures[name] = archive.read(name)
        result.append(_overlay(part, pictures[name]))
    return result


def _overlay(part: Element, picture: bytes) -> Overlay:
    south, west, north, east, turn = (
        _text(part, f"LatLonBox/{side}") for side in ("south", "west", "north", "east", "rotation")
    )
    if south and west and north and east and re.fullmatch(r"([-+]?\d+(\.\d*)?(e-\d+)?)?", turn):
        low, high = from_cells(south, west), from_cells(north, east)
        if -85 < low.lat < high.lat < 85 and low.lon < high.lon:
            return Overlay(picture, low, high, float(turn or 0))
    raise Problem("import.overlay_no_box")
