"""A judge folds one kind of site, and says what the rules would have refused."""

from typing import Any, NamedTuple, Protocol

from hlaska_core import dungeon, economy, records, sieges
from hlaska_core.card import Card
from hlaska_core.dungeon import Dungeon
from hlaska_core.players import may_be_same, nation_of, number_of
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_core.village import Village

# A restored HQ takes over what a box knows. The args are what `Site.corrected` takes.
ADOPTED = 63


class Judge(Protocol):
    """Both methods are pure, and never change a state in place."""

    @property
    def start(self) -> Any: ...

    def judge(self, state: Any, record: Record, settings: Settings) -> Refusal | None: ...

    def apply(self, state: Any, record: Record) -> Any:
        """Called for a refused record too: the goods were handed over."""


def _refusal(outcome: Record | Refusal) -> Refusal | None:
    return outcome if isinstance(outcome, Refusal) else None


class VillageJudge:
    start = Village()

    def judge(self, state: Village, record: Record, settings: Settings) -> Refusal | None:
        player, at = record.player, record.at
        match record.kind:
            case records.FOUND:
                return _refusal(economy.found(settings, state, player, at))
            case records.PAYOUT:
                due = economy.payout(settings, state, player, at)
                if isinstance(due, Record) and record.args[1] & ~due.args[1]:
                    return Refusal("collected")
                return _refusal(due)
            case records.BUILD:
                return _refusal(economy.build(settings, state, player, at, record.args[0]))
            case records.SHARE:
                return _refusal(economy.share(state, player, at, bool(record.args[0])))
            case records.SIEGE:
                # Only the card says who is a hobbit, and whoever made the record has read it.
                attacker = Card(number_of(player), nation_of(player))
                return _refusal(sieges.declare(settings, state, attacker, at))
            case records.BATTLE | records.MOVE | records.CANCEL:
                # A battle fought early by HQ's reckoning is no clash: the CP fixes the time.
                return None if may_be_same(state.attacker, player) else Refusal("no_siege")
        return None

    def apply(self, state: Village, record: Record) -> Village:
        if record.kind != ADOPTED:
            return state.after(record)
        adopted = Village(record.args)
        if state.paid_through > adopted.paid_through:  # what was handed over stays handed over
            adopted.paid_through = state.paid_through
            adopted.collector, adopted.collected_at = state.collector, state.collected_at
        return adopted


class Visits(NamedTuple):
    """One hero's dealings with one dungeon."""

    dungeon: Dungeon = Dungeon()
    xp: int = 0
    passes: int = 0
    caught: int = 0
    first_pass_at: int = 0


class DungeonJudge:
    start = Visits()

    def judge(self, state: Visits, record: Record, settings: Settings) -> Refusal | None:
        if record.kind == records.ENTER:
            return _refusal(dungeon.enter(settings, state.dungeon, record.player, record.at))
        if record.kind in (records.PASS, records.CAUGHT):
            return _refusal(dungeon.leave(settings, state.dungeon, record.player, record.at, False))
        return None

    def apply(self, state: Visits, record: Record) -> Visits:
        before, xp, passes, caught, first_pass_at = state
        if record.kind == records.PASS:
            xp, passes = xp + record.args[0], passes + 1
            first_pass_at = first_pass_at or record.at
        after = before.corrected(record.args) if record.kind == ADOPTED else before.after(record)
        return Visits(after, xp, passes, caught + (record.kind == records.CAUGHT), first_pass_at)
