"""Pairs HQ's entries with the boxes' records of the same happenings (sameness.py)."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from hlaska_core.records import Record
from hlaska_server.game import actions
from hlaska_server.game.happening import Happening, Order

if TYPE_CHECKING:
    from hlaska_server.game.story import Story


def are_twins(one: Record, other: Record) -> bool:
    return one.kind == other.kind and actions.of_kind(one.kind).sameness.same(one, other)


def nearby(timeline: list[Happening], kind: int, at: int) -> Iterator[Happening]:
    """The boxes' records of that kind that are near enough in time to be a twin."""
    reach = actions.of_kind(kind).sameness.reach_s
    start = bisect_left(timeline, at - reach, key=lambda happening: happening.order[0])
    for index in range(start, len(timeline)):
        happening = timeline[index]
        if happening.order[0] > at + reach:
            return
        if happening.box and happening.record.kind == kind:
            yield happening


def nearest(
    story: "Story[Any]", kind: int, at: int, retell: Callable[[Record], Record | None]
) -> Record | None:
    """An entry as the twin of the nearest record that has none yet, if it can be one.

    `retell` gives the entry's record, were it of the same happening as the given one.
    """
    story.fold()
    free = (each for each in nearby(story.timeline, kind, at) if each.counted and not each.twin)
    for happening in sorted(free, key=lambda each: (abs(each.record.at - at), each.order)):
        if (told := retell(happening.record)) and are_twins(told, happening.record):
            return told
    return None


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
