"""A town's state, and what each record does to it, whether or not the rules allowed it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from hlaska_core import schedule
from hlaska_core.records import Record
from hlaska_core.settings import Settings
from hlaska_server.setup.town_rules import (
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


def built(charter: Charter, town: Town, record: Record) -> Town:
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


def sold(charter: Charter, town: Town, record: Record) -> Town:
    ware, count = kinds.ware_of(record), record.arg("count")
    return replace(
        town,
        bought={**town.bought, ware: town.bought.get(ware, 0) + count},
        box=_plus(town.box, {ware: count}) if goes_in_box(charter, ware) else town.box,
    )


def handed_out(charter: Charter, town: Town, record: Record) -> Town:
    line, goods = kinds.line_of(record), kinds.handed_out(record)
    handed = Handed(line, record.player, record.arg("period"), goods, record.at)
    box = _plus(town.box, goods) if line == "box" else town.box
    return replace(town, handed=(*town.handed, handed), box=box)


def sold_from_box(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, box=_plus(town.box, {kinds.ware_of(record): -record.arg("count")}))


def consecrated(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, consecrated=True)


def tears_laid(charter: Charter, town: Town, record: Record) -> Town:
    period = schedule.periods_begun(charter.settings, record.at)
    return replace(town, tears=(*town.tears, (period, record.arg("count"))))


def awarded(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, awarded_xp=town.awarded_xp + record.arg("count"))


def dragon_tended(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, dragon=town.dragon.after(charter.rules, charter.settings, record))


def forged(charter: Charter, town: Town, record: Record) -> Town:
    made = (kinds.artefact_of(record), record.player, record.at)
    return replace(town, forged=(*town.forged, made))


def blood_brought(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, blood=town.blood + record.arg("count"))


def blood_read(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, readings=town.readings + 1)


def lair_beaten(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, lair_at=town.lair_at or record.at)


def king_captured(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, captive=Capture(record.player, record.arg("count"), record.at))


def king_freed(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, captive=None)


def treasure_counted(charter: Charter, town: Town, record: Record) -> Town:
    return replace(town, treasure=record.arg("count"))
