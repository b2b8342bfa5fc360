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
from hlaska_server.setup.imports.messages import BadInput, Words, row, short
from hlaska_server.setup.imports.text import decode, tidy

Facts = dict[str, str]
"""A point's properties, under the names that its file gives them."""


class Overlay(NamedTuple):
    picture: bytes
    south_west: Position
    north_east: Position
    turn_degrees: float  # anticlockwise, about the middle


def parse(text: str) -> Element:
    if text.count("<") > limits.XML_TAGS:
        raise BadInput(
            "the XML has more than the limit of a million tags; export the points without tracks",
            "XML má víc než povolený milion značek; vyexportuj body bez tras",
        )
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
        raise BadInput(
            "the file defines XML entities, which are not accepted; export it again",
            "soubor definuje entity XML, které nepřijímáme; vyexportuj ho znovu",
        ) from None
    except ParseError as error:
        cause = Words("the XML is damaged or cut short", "XML je poškozené nebo neúplné")
        raise BadInput(*cause.at(row(error.position[0]))) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if root.tag not in ("gpx", "kml", "Document", "Folder"):
        raise BadInput("this XML is neither GPX nor KML", "tohle XML není GPX ani KML")
    return root


def documents(archive: Archive) -> dict[str, Element]:
    """Every KML inside a KMZ: the main one may hold only links to the others."""
    return {name: parse(decode(archive.read(name))) for name in archive.kml_names()}


def points(roots: list[Element], notes: list[Words]) -> list[Facts]:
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


def _placemarks(root: Element, notes: list[Words]) -> Iterator[Facts]:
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


def note_shapes(count: int, notes: list[Words]) -> None:
    if count:
        notes.append(
            Words(f"Lines and areas left out: {count}.", f"Vynechané čáry a plochy: {count}.")
        )


def _no_points(tags: set[str]) -> BadInput:
    if "GroundOverlay" in tags:
        return BadInput(
            "the file holds a map overlay and no points; add it on the set-up page “Map”",
            "soubor obsahuje mapový podklad, ale žádné body; nahraj ho v přípravě na stránce "
            "„Mapa“",
        )
    if tags & {"trk", "rte", "LineString", "Polygon", "Track"}:
        return BadInput(
            "the file holds only a track or an area, and no points; export your own points "
            "(waypoints) instead",
            "soubor obsahuje jen trasu nebo plochu, ale žádné body; vyexportuj vlastní body",
        )
    if "NetworkLink" in tags:
        return BadInput(
            "the file holds no points, only a link to an online map, and nothing is fetched; "
            "export it again without “keep data up to date”",
            "soubor neobsahuje body, jen odkaz na mapu na internetu, a nic se nestahuje; "
            "vyexportuj ho znovu bez volby průběžné aktualizace",
        )
    return BadInput("the file holds no points", "soubor neobsahuje žádné body")


def overlays(roots: dict[str, Element], archive: Archive | None) -> list[Overlay]:
    found = [(name, part) for name, root in roots.items() for part in root.iter("GroundOverlay")]
    if not found:
        raise BadInput(
            "the file holds no map overlay; if it holds points, import it as sites",
            "soubor neobsahuje mapový podklad; pokud jsou v něm body, nahraj ho jako lokace",
        )
    limits.check_rows(len(found))
    files = {name.casefold(): name for name in archive.names} if archive else {}
    pictures: dict[str, bytes] = {}
    result = []
    for document, part in found:
        link = _text(part, "Icon/href")
        path = posixpath.join(posixpath.dirname(document), unquote(link).replace("\\", "/"))
        name = files.get(posixpath.normpath(path).casefold())
        if not archive or not name:
            raise BadInput(
                f"the overlay's picture “{short(link)}” is not inside the file, and nothing is "
                "fetched; save the map as KMZ with its picture, or add the picture itself",
                f"obrázek podkladu „{short(link)}“ není uvnitř souboru a nic se nestahuje; "
                "ulož mapu jako KMZ i s obrázkem, nebo nahraj samotný obrázek",
            )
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
    raise BadInput(
        "an overlay has no usable LatLonBox; add the picture itself and place it by known points",
        "podklad nemá použitelný LatLonBox; nahraj jen obrázek a usaď ho podle známých bodů",
    )
