"""Pairs HQ's entries with the boxes' records of the same happenings."""

from bisect import bisect_left
from collections.abc import Iterator

from hlaska_core import records
from hlaska_core.players import may_be_same, nation_of
from hlaska_core.records import Record
from hlaska_core.site import TWIN_S
from hlaska_server.game.happening import Happening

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


def pair(entries: list[Happening], timeline: list[Happening]) -> dict[Happening, Happening]:
    """Each paired happening's twin: one to one, nearest first.

    A record that was undone or voided still takes its entry with it, unless a standing one can.
    """
    candidates = [
        (record.undone or record.void, abs(record.record.at - entry.record.at), entry, record)
        for entry in entries
        if not entry.void
        for record in nearby(timeline, entry.record.kind, entry.record.at)
        if are_twins(entry.record, record.record)
    ]
    candidates.sort(key=lambda c: (c[0], c[1], c[2].order, c[3].order))
    twins: dict[Happening, Happening] = {}
    for _, _, entry, record in candidates:
        if entry not in twins and record not in twins:
            twins[entry], twins[record] = record, entry
    return twins
