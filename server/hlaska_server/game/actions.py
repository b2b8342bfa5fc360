"""An action entered at HQ, put through the same rules as on a box."""

from collections.abc import Callable
from typing import NamedTuple

from hlaska_core import dungeon, economy, records, schedule, sieges
from hlaska_core.card import Card
from hlaska_core.dungeon import Dungeon
from hlaska_core.players import may_be_same, nation_of
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import FOREVER, Settings
from hlaska_core.site import TWIN_S
from hlaska_core.village import BUILDINGS, MAX_BUILDINGS, OUTCOMES, Village
from hlaska_server.game import twins
from hlaska_server.game.story import Story
from hlaska_server.texts.problem import Problem

Outcome = Record | Refusal


class Action(NamedTuple):
    verb: str
    at: int
    card: Card | None = None
    outcome: str = ""  # of a battle
    building: str = ""
    battle_at: int = 0
    to_owners: bool = False

    @property
    def who(self) -> Card:
        if not self.card or self.card.staff:
            raise Problem("entry.error.needs_player", verb=self.verb)
        return self.card


def _battle(settings: Settings, village: Village, action: Action) -> Outcome:
    if action.outcome == "later":
        return sieges.later(settings, village, action.at)
    if action.outcome not in OUTCOMES:
        raise Problem("entry.error.outcome", outcomes=", ".join(OUTCOMES))
    return sieges.decide(settings, village, action.at, OUTCOMES.index(action.outcome))


def _build(settings: Settings, village: Village, action: Action) -> Outcome:
    kind = BUILDINGS.index(action.building) if action.building in BUILDINGS else len(BUILDINGS)
    return economy.build(settings, village, action.who.player, action.at, kind)


def _move(settings: Settings, village: Village, action: Action) -> Outcome:
    if not action.battle_at:
        raise Problem("entry.error.needs_battle_time")
    return sieges.move(village, action.at, action.battle_at)


# verb: the kind of record that it makes, and its rule
_VILLAGE: dict[str, tuple[int, Callable[[Settings, Village, Action], Outcome]]] = {
    "found": (records.FOUND, lambda s, v, a: economy.found(s, v, a.who.player, a.at)),
    "owner": (
        records.OWNER,
        lambda s, v, a: economy.appoint(s, a.who.player if a.card else 0, a.at),
    ),
    "payout": (records.PAYOUT, lambda s, v, a: economy.payout(s, v, a.who.player, a.at)),
    "build": (records.BUILD, _build),
    "share": (records.SHARE, lambda s, v, a: economy.share(v, a.who.player, a.at, a.to_owners)),
    "siege": (records.SIEGE, lambda s, v, a: sieges.declare(s, v, a.who, a.at, a.battle_at)),
    "battle": (records.BATTLE, _battle),
    "move": (records.MOVE, _move),
    "cancel": (records.CANCEL, lambda s, v, a: sieges.cancel(s, v, a.at)),
}
_DUNGEON: dict[str, tuple[int, Callable[[Settings, Dungeon, Action], Outcome]]] = {
    "enter": (records.ENTER, lambda s, d, a: dungeon.enter(s, d, a.who.player, a.at)),
    "pass": (records.PASS, lambda s, d, a: dungeon.leave(s, d, a.who.player, a.at, True)),
    "caught": (records.CAUGHT, lambda s, d, a: dungeon.leave(s, d, a.who.player, a.at, False)),
}
VERBS = {"village": tuple(_VILLAGE), "dungeon": tuple(_DUNGEON)}


def _lenient(settings: Settings) -> Settings:
    """The same prices, with every "may not" lifted."""
    values = dict(vars(settings))
    values.update(days=(0, FOREVER), pauses=(), periods=(0, *settings.periods[1:]))
    values.update(pvp_override=schedule.PVP_OPEN, village_slots=MAX_BUILDINGS)
    values.update(hobbits_besiege=1, siege_needs_sash=0, siege_cooldown_minutes=0)
    values.update(sieges_until=0, nations_at_limit=0, passes_per_period=0)
    values.update(payout_under_siege=1, only_steward_collects=0, one_producer=0)
    return Settings(values)


def _overridden(story: Story, settings: Settings, action: Action) -> Outcome:
    """What is still refused has no meaning, such as a second siege or a result with no siege."""
    settings = _lenient(settings)
    if action.verb in _DUNGEON:
        empty = Dungeon()
        inside = empty.corrected((action.who.player, 0, 0, action.at))
        return _DUNGEON[action.verb][1](
            settings, empty if action.verb == "enter" else inside, action
        )
    village = Village(story.state(at=action.at).ints())
    if action.verb == "battle":
        village.battle_at = min(village.battle_at, action.at)
    if action.verb in ("payout", "build", "share"):
        village.steward = action.who.player
        village.paid_through = min(
            village.paid_through, schedule.period_at(settings, action.at) - 1
        )
    return _VILLAGE[action.verb][1](settings, village, action)


def _echo(story: Story, settings: Settings, action: Action, kind: int) -> Record | None:
    """The box's own record has come first: the entry repeats it, so that they pair up."""
    story.fold()
    found = []
    for happening in twins.nearby(story.timeline, kind, action.at):
        record = happening.record
        if happening.twin or not happening.counted:
            continue
        distance = abs(record.at - action.at)
        player, args = record.player, record.args
        if kind == records.PAYOUT:
            same = nation_of(player) == action.who.nation
            same = same and args[0] == schedule.periods_begun(settings, action.at)
        elif kind == records.BATTLE:
            village = story.state(at=action.at)
            # Of the last siege, unless a newer one is already due.
            same = record.at == village.last_battle_at or distance <= TWIN_S
            same = same and not (
                village.declared_at > record.at and sieges.is_due(settings, village, action.at)
            )
            since_s = max(0, args[1] + action.at - record.at)
            args = (OUTCOMES.index(action.outcome), since_s, *args[2:])
        else:
            same = distance <= TWIN_S and (
                not action.card or may_be_same(player, action.card.player)
            )
            if kind == records.BUILD:
                same = same and action.building in BUILDINGS[args[0] : args[0] + 1]
            elif kind in (records.SIEGE, records.MOVE):
                args = (*args[:-1], max(0, record.at + args[-1] - action.at))
        if same:
            player = action.card.player if action.card else player
            found.append((distance, happening.order, Record(kind, action.at, player, 0, args)))
    return min(found)[2] if found else None


def decide(
    story: Story, site_kind: str, settings: Settings, action: Action, override: bool
) -> Outcome:
    if action.verb not in VERBS.get(site_kind, ()):
        raise Problem("entry.error.no_action", kind=site_kind, verb=repr(action.verb))
    if site_kind == "village":
        kind, village_rule = _VILLAGE[action.verb]
        outcome = village_rule(settings, story.state(at=action.at), action)
    else:
        kind, dungeon_rule = _DUNGEON[action.verb]
        outcome = dungeon_rule(settings, story.state(action.who.player, action.at).dungeon, action)
    if isinstance(outcome, Record):
        return outcome
    if override:
        return _overridden(story, settings, action)
    if action.verb == "battle" and action.outcome == "later":
        kind = records.MOVE
    return _echo(story, settings, action, kind) or outcome
