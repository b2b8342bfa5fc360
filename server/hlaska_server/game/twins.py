"""Pairs HQ's entries with the boxes' records of the same happenings."""

from bisect import bisect_left
from collections.abc import Iterator

from hlaska_core import records
from hlaska_core.players import may_be_same, nation_of
from hlaska_core.records import Record
from hlaska_core.site import TWIN_S
from hlaska_server.game.happening import Happening, Order

_MATCHED_BY_CONTENT = (records.PAYOUT, records.BATTLE)
_CONTENT_REACH_S = 2 * 86_400


def are_twins(one: Record, other: Record) -> bool:
    if one.kind != other.kind:
        return False
    same_nation = nation_of(one.player) == nation_of(other.player)
    if one.kind == records.PAYOUT:  # the same period, and some part in common
        return same_nation and one.args[0] == other.args[0] and bool(one.args[1] & other.args[1])
    if one.kind == records.BATTLE:  # of the same siege
        return same_nation and abs((one.at - one.args[1]) - (other.at - other.args[1])) <= TWIN_S
    if one.kind == records.BUILD and one.args[0] != other.args[0]:
        return False
    if (one.kind in records.TOWN_KINDS or one.kind == records.SHARE) and one.args != other.args:
        return False
    return abs(one.at - other.at) <= TWIN_S and may_be_same(one.player, other.player)


def nearby(timeline: list[Happening], kind: int, at: int) -> Iterator[Happening]:
    """The boxes' records of that kind that are near enough in time to be a twin."""
    reach = _CONTENT_REACH_S if kind in _MATCHED_BY_CONTENT else TWIN_S
    start = bisect_left(timeline, at - reach, key=lambda happening: happening.order[0])
    for index in range(start, len(timeline)):
        happening = timeline[index]
        if happening.order[0] > at + reach:
            return
        if happening.box and happening.record.kind == kind:
            yield happening


class Pairing:
    """One site's entries, and the records that each could be a twin of."""

    def __init__(self, timeline: list[Happening]) -> None:
        self._timeline = timeline
        self._candidates: dict[Happening, list[Happening]] = {}
        self._stale: set[Happening] = set()
        self._twins: dict[Happening, Happening] = {}

    def notice(self, happening: Happening) -> None:
        """It is new, or has changed."""
        if not happening.box:
            self._stale.add(happening)
            return
        for entry, candidates in self._candidates.items():
            if happening in candidates or are_twins(entry.record, happening.record):
                self._stale.add(entry)

    def update(self) -> list[Happening]:
        """Sets each happening's `twin`, and gives those for which that changed."""
        if not self._stale:
            return []
        while self._stale:
            entry = self._stale.pop()
            near = () if entry.void else nearby(self._timeline, entry.record.kind, entry.record.at)
            self._candidates[entry] = [h for h in near if _may_pair(entry, h)]
        old, self._twins = self._twins, self._pair()
        changed = [h for h in old.keys() | self._twins.keys() if h.twin is not self._twins.get(h)]
        for happening in changed:
            happening.twin = self._twins.get(happening)
        return changed

    def _pair(self) -> dict[Happening, Happening]:
        """One to one, nearest first.

        A record that was undone or voided still takes its entry with it, unless a standing one can.
        """
        ranked = sorted(
            ((entry, record) for entry, near in self._candidates.items() for record in near),
            key=lambda pair: _rank(*pair),
        )
        twins: dict[Happening, Happening] = {}
        for entry, record in ranked:
            if entry not in twins and record not in twins:
                twins[entry], twins[record] = record, entry
        return twins


def _may_pair(entry: Happening, record: Happening) -> bool:
    """What was done again after its first account had been struck out is a happening of its own."""
    after_s = record.undone_after_s
    if after_s is not None and entry.record.at >= record.record.at + after_s:
        return False
    if record.void and record.id in (entry.note or {}).get("apart", ()):
        return False
    return are_twins(entry.record, record.record)


def _rank(entry: Happening, record: Happening) -> tuple[bool, int, Order, Order]:
    distance = abs(record.record.at - entry.record.at)
    return record.undone or record.void, distance, entry.order, record.order
