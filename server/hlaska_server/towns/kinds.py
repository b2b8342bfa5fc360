"""The kinds of town record, with their args. A kind's number is stored, so never reuse one."""

from collections.abc import Mapping
from typing import cast

from hlaska_core import records, town
from hlaska_core.records import Record
from hlaska_core.town import BUILD, BUILDINGS, CONSECRATE, FEED, HATCH, NEST, SELL, TEARS, WARES
from hlaska_core.wire import numbered
from hlaska_server.setup.town_rules import ARTEFACTS, ArtefactId, Basket, BuildingKind, Stuff, Ware

__all__ = ["BUILD", "CONSECRATE", "FEED", "HATCH", "NEST", "SELL", "TEARS"]

HAND_OUT = 64  # the player is the payee
BOX_SALE = 65
EGG = 66
FORGE = 67
AWARD = 68
BLOOD = 69
READING = 70
LAIR = 71
CAPTURE = 72  # its count is the ransom, and the player stands for the captors' nation
RANSOM = 73
TREASURE = 74
# These two belong to the realm, not to one town.
HOBBITS = 75  # the player stands for the group's nation
STAR_WATER = 76  # how much is at the site now

LINES = numbered({0: "output", 1: "box", 2: "taxes", 3: "shrine"})
# What a hand-out can hold. A new ware needs a number here as well as in WARES.
STUFF = cast(
    tuple[Stuff, ...],
    numbered(
        {
            0: "wood",
            1: "stone",
            2: "wine",
            3: "food",
            4: "furs",
            5: "jewellery",
            6: "toys",
            7: "clothes",
            8: "spice",
            9: "groschen",
            10: "xp",
        }
    ),
)

# As records.KINDS.
KINDS = town.KINDS | {
    HAND_OUT: ("hand-out", "line", "period", "stuff and amount..."),
    BOX_SALE: ("box-sale", "ware", "count"),
    EGG: ("egg",),
    FORGE: ("forge", "artefact"),
    AWARD: ("award", "count"),
    BLOOD: ("blood", "count"),
    READING: ("reading",),
    LAIR: ("lair",),
    CAPTURE: ("capture", "count"),
    RANSOM: ("ransom",),
    TREASURE: ("treasure", "count"),
    HOBBITS: ("hobbits", "site", "done"),
    STAR_WATER: ("star-water", "count"),
}
records.MORE_KINDS.update(KINDS)
_CHOICES = {"building": BUILDINGS, "ware": WARES, "line": LINES, "artefact": ARTEFACTS}


def is_readable(record: Record) -> bool:
    """False for what a newer or a tampered box might send. Further args are ignored."""
    names = [name for name in KINDS.get(record.kind, ())[1:] if not name.endswith("...")]
    if record.kind not in KINDS or len(record.args) < len(names):
        return False
    return all(0 <= record.arg(name) < len(_CHOICES.get(name, range(1 << 32))) for name in names)


def line_of(record: Record) -> str:
    return LINES[record.arg("line")]


def artefact_of(record: Record) -> ArtefactId:
    return ARTEFACTS[record.arg("artefact")]


def building_of(record: Record) -> BuildingKind:
    return cast(BuildingKind, BUILDINGS[record.arg("building")])


def ware_of(record: Record) -> Ware:
    return cast(Ware, WARES[record.arg("ware")])


def pack(basket: Mapping[Stuff, int]) -> tuple[int, ...]:
    return tuple(
        value for i, stuff in enumerate(STUFF) if basket.get(stuff) for value in (i, basket[stuff])
    )


def handed_out(record: Record) -> Basket:
    pairs = zip(record.rest()[::2], record.rest()[1::2], strict=False)
    return {STUFF[stuff]: amount for stuff, amount in pairs if stuff < len(STUFF)}
