"""The shape of the towns' part of the state."""

from typing import Literal

from typing_extensions import TypedDict

from hlaska_server.setup.town_rules import ArtefactId, BuildingKind, Stuff, Ware

DragonStage = Literal["none", "egg", "nest", "ready", "fed", "hungry", "hibernating"]


class TownBuilding(TypedDict):
    kind: BuildingKind
    owner_nation: str | None  # None for the king
    owner: str | None
    at: str | None


class ShrineReward(TypedDict):
    xp: int
    groschen: int


class PeriodIncome(TypedDict):
    period: int | None
    taxes: int
    xp: int
    shrine: ShrineReward
    manufactory_groschen: int


class DragonState(TypedDict):
    stage: DragonStage
    meals: int
    hunger: int
    incubated_minutes: int
    hatches_at: str | None
    next_meal_at: str | None


class Captivity(TypedDict):
    by: str | None
    ransom: int


class PublicTown(TypedDict):
    """What anyone who walks into a town can see. The rest is its own nation's business."""

    limit: int
    slots_used: int
    consecrated: bool
    tears: int
    artefacts: list[ArtefactId]


class TownState(PublicTown):
    buildings: list[TownBuilding]
    bought: dict[Ware, int]
    growth: dict[Ware, int]
    box: dict[Stuff, int]
    this_period: PeriodIncome
    next_period: PeriodIncome | None
    unpaid_lines: int
    xp_to_award: int
    dragon: DragonState
    blood: int
    readings: int
    next_reading: int | None
    lair_at: str | None
    captive: Captivity | None


class StarWater(TypedDict):
    left: int | None
    used: int
    counted_at: str | None
    restock: bool


class HobbitSiteState(TypedDict):
    number: int
    name: str
    done_by: str | None
    declined_by: list[str | None]


class Quests(TypedDict):
    readings: int
    first_in_lair: str | None
    forged_twice: list[ArtefactId]
    hobbit_sites: list[HobbitSiteState]
    star_water: StarWater


class Treasure(TypedDict):
    amounts: dict[str, int | None]
    winners: list[str]


class TownsState(TypedDict):
    towns: dict[str, TownState]
    quests: Quests
    treasure: Treasure
