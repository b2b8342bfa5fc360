"""A town's state, and what each record does to it, whether or not the rules allowed it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hlaska_core import schedule
from hlaska_core.records import Record
from hlaska_core.settings import Settings
from hlaska_server.setup.town_rules import (
    ARTEFACTS,
    RESOURCES,
    ArtefactId,
    BuildingKind,
    Makes,
    Stuff,
    TownRules,
    Ware,
)
from hlaska_server.towns import kinds
from hlaska_server.towns.dragon import Dragon

KING = 0  # in place of a player
PRODUCES: dict[BuildingKind, Stuff] = {
    "sawmill": "wood",
    "mine": "stone",
    "vineyard": "wine",
    "farm": "food",
}
REPLACES: dict[BuildingKind, BuildingKind] = {
    "great-forge": "small-forge",
    "great-spring": "small-spring",
}


@dataclass(frozen=True)
class Charter:
    """All that a town's rules depend on, apart from its own history."""

    nation: str
    position: int  # among the game's nations, from 0
    rules: TownRules
    settings: Settings
    # Each edit during play: its time, and the rules before it. An edit never changes the past.
    edits: tuple[tuple[int, TownRules], ...] = ()

    @property
    def makes(self) -> Makes:
        return self.rules.made_by(self.nation, self.position)

    def as_at(self, at: int) -> "Charter":
        for index, (edited_at, before) in enumerate(self.edits):
            if edited_at > at:
                return replace(self, rules=before, edits=self.edits[:index])
        return self

    def in_period(self, period: int) -> "Charter":
        """An edit counts for the whole of the period in which it is made."""
        end = schedule.period_start(self.settings, period + 1)
        return self.as_at(end - 1) if end else self


class Building(NamedTuple):
    kind: BuildingKind
    owner: int
    at: int
    period: int  # in which its slot was first filled


class Handed(NamedTuple):
    line: str
    payee: int
    period: int
    goods: Mapping[Stuff, int]
    at: int


class Capture(NamedTuple):
    captor: int
    ransom: int
    at: int


@dataclass(frozen=True)
class Town:
    buildings: tuple[Building, ...] = ()
    bought: Mapping[Ware, int] = field(default_factory=dict)
    box: Mapping[Stuff, int] = field(default_factory=dict)
    handed: tuple[Handed, ...] = ()
    consecrated: bool = False
    tears: tuple[tuple[int, int], ...] = ()  # (period, count)
    awarded_xp: int = 0
    dragon: Dragon = field(default_factory=Dragon)
    forged: tuple[tuple[ArtefactId, int, int], ...] = ()  # (artefact, for whom, when)
    star_water: tuple[tuple[int, int], ...] = ()  # (when, how much) for each use in building
    blood: int = 0
    readings: int = 0
    lair_at: int = 0
    captive: Capture | None = None
    treasure: int | None = None

    def has(self, *wanted: BuildingKind) -> bool:
        return any(building.kind in wanted for building in self.buildings)

    def tears_before(self, period: int) -> int:
        return sum(count for deposited, count in self.tears if deposited < period)


def produces(kind: BuildingKind) -> bool:
    return kind in PRODUCES or kind == "manufactory"


def goes_in_box(charter: Charter, ware: Ware) -> bool:
    """M3, M4: another nation's goods go in the bag, for good."""
    return ware in RESOURCES or ware == charter.makes.good


def _plus(stock: Mapping[Stuff, int], change: Mapping[Stuff, int]) -> dict[Stuff, int]:
    """Never below nothing: a merchant need not enter all that goes in the box."""
    total = dict(stock)
    for stuff, amount in change.items():
        total[stuff] = max(0, total.get(stuff, 0) + amount)
    return {stuff: amount for stuff, amount in total.items() if amount}


def _built(charter: Charter, town: Town, record: Record) -> Town:
    kind = kinds.building_of(record)
    new = Building(
        kind, record.player, record.at, schedule.periods_begun(charter.settings, record.at)
    )
    buildings = list(town.buildings)
    for slot, old in enumerate(buildings):
        if old.kind == REPLACES.get(kind):
            buildings[slot] = new._replace(period=old.period)
            break
    else:
        buildings.append(new)
    goods = charter.rules.manufactory_goods if kind == "manufactory" else 0
    box = _plus(town.box, {charter.makes.good: goods})
    water = charter.rules.cost(kind).get("star-water", 0)
    uses = (*town.star_water, (record.at, water)) if water else town.star_water
    return replace(town, buildings=tuple(buildings), box=box, star_water=uses)


def _sold(charter: Charter, town: Town, record: Record) -> Town:
    ware, count = kinds.ware_of(record), record.args[1]
    return replace(
        town,
        bought={**town.bought, ware: town.bought.get(ware, 0) + count},
        box=_plus(town.box, {ware: count}) if goes_in_box(charter, ware) else town.box,
    )


def _handed_out(town: Town, record: Record) -> Town:
    line, goods = kinds.LINES[record.args[0]], kinds.handed_out(record)
    handed = Handed(line, record.player, record.args[1], goods, record.at)
    box = _plus(town.box, goods) if line == "box" else town.box
    return replace(town, handed=(*town.handed, handed), box=box)


def after(charter: Charter, town: Town, record: Record) -> Town:
    if not kinds.is_readable(record):
        return town
    args = record.args
    match record.kind:
        case kinds.BUILD:
            return _built(charter, town, record)
        case kinds.SELL:
            return _sold(charter, town, record)
        case kinds.BOX_SALE:
            return replace(town, box=_plus(town.box, {kinds.ware_of(record): -args[1]}))
        case kinds.HAND_OUT:
            return _handed_out(town, record)
        case kinds.CONSECRATE:
            return replace(town, consecrated=True)
        case kinds.TEARS:
            period = schedule.periods_begun(charter.settings, record.at)
            return replace(town, tears=(*town.tears, (period, args[0])))
        case kinds.AWARD:
            return replace(town, awarded_xp=town.awarded_xp + args[0])
        case kinds.EGG | kinds.NEST | kinds.HATCH | kinds.FEED:
            return replace(town, dragon=town.dragon.after(charter.rules, charter.settings, record))
        case kinds.FORGE:
            forged = (ARTEFACTS[args[0]], record.player, record.at)
            return replace(town, forged=(*town.forged, forged))
        case kinds.BLOOD:
            return replace(town, blood=town.blood + args[0])
        case kinds.READING:
            return replace(town, readings=town.readings + 1)
        case kinds.LAIR:
            return replace(town, lair_at=town.lair_at or record.at)
        case kinds.CAPTURE:
            return replace(town, captive=Capture(record.player, args[0], record.at))
        case kinds.RANSOM:
            return replace(town, captive=None)
        case kinds.TREASURE:
            return replace(town, treasure=args[0])
    return town
