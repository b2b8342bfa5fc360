"""Positions inside map links. A link is only read, never opened."""

import re
from urllib.parse import parse_qs, unquote, unquote_plus, urlsplit

from hlaska_server.setup.imports.coordinates import Position, from_text, position
from hlaska_server.setup.imports.messages import short
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem

LINK = re.compile(
    r"(?:https?://|geo:|(?:www\.)?(?:mapy\.(?:cz|com)|google\.\w+|maps\.app\.goo\.gl)/)\S+", re.I
)
_NUMBER = r"(-?\d{1,3}(?:\.\d+)?)"
_PAIR = f"{_NUMBER}, ?{_NUMBER}"
# Mapy.com's own order of the 64 digits in which it packs a list of points.
_DIGITS = "0ABCD2EFGH4IJKLMN6OPQRST8UVWXYZ-1abcd3efgh5ijklmn7opqrst9uvwxyz."


def from_link(link: str, notes: list[Text]) -> list[tuple[str, Position]]:
    """Each pin of the link, with its name if it has one."""
    try:
        parts = urlsplit(link)
        pins = _pins(link, parse_qs(parts.query, keep_blank_values=True), notes)
    except ValueError:
        pins = []
    if not pins:
        raise Problem("import.link_no_position", link=short(link))
    return pins


def _pins(link: str, query: dict[str, list[str]], notes: list[Text]) -> list[tuple[str, Position]]:
    def value(name: str) -> str:
        return query.get(name, [""])[0]

    if packed := value("uc"):
        points = _unpack(packed)
        return list(zip(query.get("ut", []) + [""] * len(points), points, strict=False))
    if value("source") == "coor":
        pin = re.fullmatch(_PAIR, value("id"))
        return [("", position(float(pin[2]), float(pin[1])))] if pin else []
    if value("source") and value("id"):
        return []  # a place in Mapy.com's database; x and y are only where the view was
    plain = unquote(link)
    place = re.search(r"/maps/(?:place|search)/([^/?]+)", link)
    label = unquote_plus(place[1]) if place else ""
    pins = re.findall(f"!3d{_NUMBER}!4d{_NUMBER}", plain) or re.findall(f"^geo:{_PAIR}", plain)
    if "mlat" in query:
        pins = [(value("mlat"), value("mlon"))]
    if pins and "q" not in query:
        lat, lon = pins[-1]
        return [("" if from_text(label) else label, position(float(lat), float(lon)))]
    for text in (*map(value, ("q", "query", "destination", "daddr")), label):
        if found := from_text(text.removeprefix("loc:")):
            return [("", found)]
    centre = re.search(f"(?:/@|[?&]ll=){_PAIR}", plain) or re.fullmatch(
        _PAIR, f"{value('y')},{value('x')}"
    )
    if not centre:
        return []
    notes.append(Text("import.link_no_pin", link=short(link)))
    return [("", position(float(centre[1]), float(centre[2])))]


def _unpack(packed: str) -> list[Position]:
    """Longitudes and latitudes in turn, as 28-bit fractions of their range.

    A number's first digit tells its form: five digits are a value, and three or two are a step
    from the point before.
    """
    digits = [_DIGITS.index(letter) for letter in packed]
    values = [0, 0]
    at = 0
    while at < len(digits):
        length = 5 if digits[at] >= 48 else 3 if digits[at] >= 32 else 2
        if at + length > len(digits):
            return []
        number = sum(d << 6 * i for i, d in enumerate(reversed(digits[at : at + length])))
        bits = {5: 28, 3: 16, 2: 11}[length]
        number %= 1 << bits
        values.append(number if length == 5 else values[-2] + number - (1 << bits - 1))
        at += length
    return [
        position(y * 180 / 2**28 - 90, x * 360 / 2**28 - 180)
        for x, y in zip(values[2::2], values[3::2], strict=True)
    ]
