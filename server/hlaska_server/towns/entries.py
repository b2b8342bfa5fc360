"""What a merchant, a king or an organiser enters, made into a record and put to the judge."""

import datetime
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from hlaska_core import schedule
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.town import BUILDINGS, WARES
from hlaska_server.entries import Refused
from hlaska_server.game.game import Game
from hlaska_server.game.happening import Happening
from hlaska_server.setup.model import REALM
from hlaska_server.setup.town_rules import ARTEFACTS, ArtefactId, Basket, BuildingKind, Stuff, Ware
from hlaska_server.texts.problem import Problem
from hlaska_server.towns import checks, income, kinds, market
from hlaska_server.towns.judges import charter_of, town_of

if TYPE_CHECKING:
    from hlaska_server.hq import Hq

_T = TypeVar("_T")
_MOST = 999_999
# A press reaches HQ within this, unless the link was down: then the time of the press counts.
_PROMPT_S = 10
# The same entry from another phone, this close in time, is taken for the same happening.
SAME_ENTRY_S = 120
_MAY_BE_ZERO = (kinds.CAPTURE, kinds.TREASURE, kinds.STAR_WATER)
# These replace a figure or are checked against what is owed, so a repeat can do no harm.
_NEVER_DOUBLED = (kinds.HAND_OUT, kinds.TREASURE, kinds.STAR_WATER)


class Entry(BaseModel):
    """docs/towns.md lists which fields each action takes."""

    model_config = ConfigDict(extra="forbid")

    action: str = Field(pattern="^(" + "|".join(kinds.KIND_OF) + ")$")
    building: BuildingKind | Literal["infirmary"] | None = None
    player: str | None = Field(None, max_length=80)  # a nation's id is an unnamed member of it
    nation: str | None = Field(None, max_length=80)
    ware: Ware | None = None
    count: int = Field(1, ge=0, le=_MOST, strict=True)
    line: Literal["output", "box", "taxes", "shrine"] | None = None
    payee: int = Field(0, ge=0, lt=1 << 19)  # as the town's list of dues gives it; 0 is the king
    period: int | None = Field(None, ge=1, le=999)
    goods: dict[Stuff, Annotated[int, Field(ge=0, le=_MOST)]] | None = None
    artefact: ArtefactId | None = None
    site: int | None = Field(None, ge=1, le=999)
    done: bool = True

    day: int | None = None  # with `time`, the true time of what is entered later
    time: datetime.time | None = None
    pressed: int | None = None  # the game's time, in Unix seconds, when the button was pressed
    phone: str = Field("", pattern=r"^[a-z0-9-]{0,40}$")
    again: bool = False  # not the one that another phone entered
    override: str | None = Field(None, max_length=500)  # an organiser's reason

    def needs(self, value: _T | None, field: str) -> _T:
        if value is None:
            raise Problem("towns.error.needs", action=self.action, field=field)
        return value


class Deal(NamedTuple):
    """What the merchant hands over and takes."""

    give: Basket = {}  # noqa: RUF012 (never changed)
    take: Basket = {}  # noqa: RUF012


class EnteredElsewhere(Problem):
    def __init__(self, time: str) -> None:
        super().__init__("towns.error.twin", status=409, time=time)


def require_town(game: Game, town: str, or_realm: bool = False) -> None:
    if town not in game.setup.nations and not (or_realm and town == REALM):
        raise Problem("towns.error.no_town", status=404, name=town)


def _true_time(game: Game, entry: Entry, now: int) -> int:
    if entry.time is None and entry.day is None:
        return now if entry.pressed is None or entry.pressed > now - _PROMPT_S else entry.pressed
    day, days = entry.needs(entry.day, "day"), game.setup.days
    if not 1 <= day <= len(days):
        raise Problem("towns.error.no_day", day=day)
    at = game.setup.time(days[day - 1], entry.needs(entry.time, "time"))
    if at > now:
        raise Problem("towns.error.future")
    return at


def _player(game: Game, id: str | None) -> int:
    if id is None:
        return 0
    card = game.setup.card(id)
    if card is None or card.staff:
        raise Problem("towns.error.no_player", name=id)
    return card.player


def _hand_out(game: Game, town: str, entry: Entry, at: int) -> tuple[int, ...]:
    line = entry.needs(entry.line, "line")
    period = entry.period or schedule.periods_begun(game.settings(), at)
    goods = entry.goods
    if goods is None:
        charter = charter_of(game, town).as_at(at)
        goods = income.owed(charter, town_of(game, town), period).get((line, entry.payee), {})
    return (kinds.LINES.index(line), period, *kinds.pack(goods))


def record_of(game: Game, town: str, entry: Entry, at: int) -> Record:
    kind, player = kinds.KIND_OF[entry.action], 0
    if (kind in kinds.OF_THE_REALM) != (town == REALM):
        raise Problem("towns.error.not_here", action=entry.action, name=town)
    if not entry.count and kind not in _MAY_BE_ZERO:
        raise Problem("towns.error.zero")
    if kind in (kinds.BUILD, kinds.FORGE):
        player = _player(game, entry.player)
    elif kind in (kinds.CAPTURE, kinds.HOBBITS):
        player = _player(game, entry.needs(entry.nation, "nation"))
    args: tuple[int, ...] = (entry.count,) * len(kinds.SHAPES[kind][1])
    if kind == kinds.BUILD:
        if entry.building == "infirmary":
            raise Refused(Refusal("village_only"))
        args = (BUILDINGS.index(entry.needs(entry.building, "building")),)
    elif kind in (kinds.SELL, kinds.BOX_SALE):
        args = (WARES.index(entry.needs(entry.ware, "ware")), entry.count)
    elif kind == kinds.HAND_OUT:
        player, args = entry.payee, _hand_out(game, town, entry, at)
    elif kind == kinds.FORGE:
        args = (ARTEFACTS.index(entry.needs(entry.artefact, "artefact")),)
    elif kind == kinds.HOBBITS:
        args = (entry.needs(entry.site, "site"), int(entry.done))
    return Record(kind, at, player, 0, args)


def deal(game: Game, town: str, record: Record) -> Deal:
    if town == REALM or not kinds.is_readable(record):
        return Deal()
    charter = charter_of(game, town).as_at(record.at)
    rules, args = charter.rules, record.args
    match record.kind:
        case kinds.BUILD:
            building = kinds.building_of(record)
            return Deal(market.bonus(rules, building), rules.cost(building))
        case kinds.SELL | kinds.BOX_SALE:
            ware, count = kinds.ware_of(record), args[1]
            price = market.prices(charter, record.at)[ware]
            if record.kind == kinds.SELL:
                return Deal({"groschen": price.pays * count}, {ware: count})
            return Deal({ware: count}, {"groschen": (price.charges or 0) * count})
        case kinds.HAND_OUT:
            return Deal(kinds.handed_out(record))
        case kinds.AWARD:
            return Deal({"xp": args[0]})
        case kinds.CONSECRATE:
            return Deal(take={"groschen": rules.consecration_groschen})
        case kinds.NEST:
            return Deal(take=rules.nest_cost)
        case kinds.FEED:
            return Deal(take={"food": args[0]})
        case kinds.FORGE:
            return Deal(take={"groschen": rules.recipe(ARTEFACTS[args[0]]).groschen})
    return Deal()


def forged_by(game: Game, artefact: ArtefactId) -> list[str]:
    return [
        nation
        for nation in game.setup.nations
        if any(forged == artefact for forged, _, _ in town_of(game, nation).forged)
    ]


def _check_across_towns(game: Game, record: Record) -> None:
    """Each artefact is unique, and a town's judge sees only that town."""
    unique = record.kind == kinds.FORGE and game.setup.towns.artefacts_unique
    if unique and forged_by(game, ARTEFACTS[record.args[0]]):
        raise Refused(Refusal("forged"))


def _check_later_entries(game: Game, town: str, record: Record) -> None:
    """A line is judged at its own time, and so would not see that it was ticked off since."""
    if record.kind != kinds.HAND_OUT:
        return
    if refusal := checks.judge(charter_of(game, town), town_of(game, town), record):
        raise Refused(refusal)


def _check_other_phones(game: Game, town: str, record: Record, by: str) -> None:
    for other in game.story(game.site_number(town)).entries:
        same = other.record.shifted(record.at - other.record.at) == record
        near = abs(other.record.at - record.at) <= SAME_ENTRY_S
        if same and near and not other.void and (other.note or {}).get("by") != by:
            raise EnteredElsewhere(schedule.clock_text(game.settings(), other.record.at))


def enter(hq: "Hq", town: str, entry: Entry, by: str = "", key: str | None = None) -> Happening:
    """Raises `Refused` if the rules say no. A repeated key gives the first entry back."""
    game = hq.game
    require_town(game, town, or_realm=True)
    if entry.override is not None and not entry.override.strip():
        raise Problem("towns.error.reason")
    record = record_of(game, town, entry, _true_time(game, entry, hq.now()))
    by = f"{by} {entry.phone[:6]}".strip()
    if entry.override is None and hq.store.log.id_of(key) is None:
        _check_across_towns(game, record)
        _check_later_entries(game, town, record)
        if entry.phone and not entry.again and record.kind not in _NEVER_DOUBLED:
            _check_other_phones(game, town, record, by)
    event = hq.enter_record(
        town, record, by=by, reason=entry.override or "", override=bool(entry.override), key=key
    )
    happening = hq.game.happening(event["id"])
    assert happening
    return happening


def undo(hq: "Hq", happening: Happening, by: str = "") -> None:
    """With its twin, which would otherwise count in its place."""
    for account in (happening, happening.twin):
        if account and not account.void:
            hq.amend(account.id, void=True, reason="undo", by=by)
