"""The kinds of town record, with their args. A kind's number is stored, so never reuse one."""

from collections.abc import Mapping
from typing import cast

from hlaska_core.records import Record
from hlaska_core.town import BUILD, BUILDINGS, CONSECRATE, FEED, HATCH, NEST, SELL, TEARS, WARES
from hlaska_core.wire import numbered
from hlaska_server.setup.town_rules import ARTEFACTS, Basket, BuildingKind, Stuff, Ware

__all__ = ["BUILD", "CONSECRATE", "FEED", "HATCH", "NEST", "SELL", "TEARS"]

HAND_OUT = 64  # (line, period, stuff, amount, stuff, amount, ...); the player is the payee
BOX_SALE = 65  # (ware, count)
EGG = 66
FORGE = 67  # (artefact,)
AWARD = 68  # (xp,)
BLOOD = 69  # (count,)
READING = 70
LAIR = 71
CAPTURE = 72  # (ransom,); the player stands for the captors' nation
RANSOM = 73
TREASURE = 74  # (amount,)
# These two belong to the realm, not to one town.
HOBBITS = 75  # (site, whether done); the player stands for the group's nation
STAR_WATER = 76  # (how much is at the site now,)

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

_ANY = 1 << 32
# kind: (name, the first value too large for each arg)
SHAPES: dict[int, tuple[str, tuple[int, ...]]] = {
    BUILD: ("build", (len(BUILDINGS),)),
    SELL: ("sell", (len(WARES), _ANY)),
    TEARS: ("tears", (_ANY,)),
    FEED: ("feed", (_ANY,)),
    CONSECRATE: ("consecrate", ()),
    NEST: ("nest", ()),
    HATCH: ("hatch", ()),
    HAND_OUT: ("hand-out", (len(LINES), _ANY)),
    BOX_SALE: ("box-sale", (len(WARES), _ANY)),
    EGG: ("egg", ()),
    FORGE: ("forge", (len(ARTEFACTS),)),
    AWARD: ("award", (_ANY,)),
    BLOOD: ("blood", (_ANY,)),
    READING: ("reading", ()),
    LAIR: ("lair", ()),
    CAPTURE: ("capture", (_ANY,)),
    RANSOM: ("ransom", ()),
    TREASURE: ("treasure", (_ANY,)),
    HOBBITS: ("hobbits", (_ANY, 2)),
    STAR_WATER: ("star-water", (_ANY,)),
}
KIND_OF = {name: kind for kind, (name, _) in SHAPES.items()}
OF_THE_REALM = (HOBBITS, STAR_WATER)


def is_readable(record: Record) -> bool:
    """False for what a newer or a tampered box might send. Further args are ignored."""
    if record.kind not in SHAPES:
        return False
    limits = SHAPES[record.kind][1]
    return len(record.args) >= len(limits) and all(
        0 <= arg < limit for arg, limit in zip(record.args, limits, strict=False)
    )


def building_of(record: Record) -> BuildingKind:
    return cast(BuildingKind, BUILDINGS[record.args[0]])


def ware_of(record: Record) -> Ware:
    return cast(Ware, WARES[record.args[0]])


def pack(basket: Mapping[Stuff, int]) -> tuple[int, ...]:
    return tuple(
        value for i, stuff in enumerate(STUFF) if basket.get(stuff) for value in (i, basket[stuff])
    )


def handed_out(record: Record) -> Basket:
    pairs = zip(record.args[2::2], record.args[3::2], strict=False)
    return {STUFF[stuff]: amount for stuff, amount in pairs if stuff < len(STUFF)}
