"""Where an entry may or may not repeat a box's record, a person is asked.

If HQ holds the record already, the question comes with the entry (`held`). If the record comes
later, the question is a conflict (`doubts`). Either answer can be changed (`answers`).
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from hlaska_core.players import may_be_same
from hlaska_core.records import Record
from hlaska_core.site import TWIN_S
from hlaska_server.game import actions, twins
from hlaska_server.game.actions import FIELD_SITES
from hlaska_server.game.affairs import affair, opener_of
from hlaska_server.game.happening import Happening
from hlaska_server.game.story import Story

ANOTHER = "another"  # the answer that an entry is none of its look-alikes
ASK_WITHIN_S = 1800


class LookAlike(NamedTuple):
    record: Happening  # a box's
    told: Record  # the entry's record, if it tells of that one
    pairs: bool  # whether the two would be twins with no answer


def _looks_like(told: Record, record: Record) -> bool:
    """As twins do, but too far apart in time."""
    sameness = actions.of_kind(told.kind).sameness
    by_time = sameness.reach_s == TWIN_S and not sameness.harmless_twice
    return by_time and twins.are_twins(told.shifted(record.at - told.at), record)


def is_asked(story: Story[Any]) -> bool:
    """A town's merchant sells the same all day, so a likeness proves nothing there."""
    return story.judge.site_kind.name in FIELD_SITES


def held(
    story: Story[Any], kind: int, at: int, retell: Callable[[Record], Record | None]
) -> list[LookAlike]:
    """The records with no twin that a new entry may repeat, the nearest first.

    `retell` gives the entry's record, were it of the same happening as the given one.
    """
    story.fold()
    found = []
    for each in twins.nearby(story.timeline, kind, at, ASK_WITHIN_S if is_asked(story) else 0):
        if each.counted and not each.twin and (told := retell(each.record)):
            pairs = twins.would_pair(told, each)
            if pairs or _looks_like(told, each.record):
                found.append(LookAlike(each, told, pairs))
    return sorted(found, key=lambda one: (abs(one.record.record.at - at), one.record.order))


def is_over(story: Story[Any], state: Any, alike: LookAlike) -> bool:
    """Whether what has happened since the box's record proves the entry to be a new happening."""
    record, told = alike.record, alike.told
    action = actions.of_kind(told.kind)
    if record.record.at > told.at:
        return False
    reopened = (
        entry.counted
        and entry.record.kind == action.part_of
        and may_be_same(entry.record.player, told.player)
        and record.record.at <= entry.record.at <= told.at
        for entry in story.entries
    )
    return action.sameness.is_new(state, told, record.record) or any(reopened)


def _records(story: Story[Any]) -> list[Happening]:
    return [h for h in story.timeline if h.box and not (h.void or h.undone)]


def _is_open_to_doubt(entry: Happening) -> bool:
    return not (entry.void or "same_as" in entry.answer or (entry.note and "guessed" in entry.note))


def _had_ended(records: list[Happening], opener: Happening, at: int) -> bool:
    ends = [part for part in affair(records, opener) if actions.of_kind(part.record.kind).ends]
    return any(end.record.at < at for end in ends)


def _late_look_alike(entry: Happening, free: list[Happening]) -> Happening | None:
    """The nearest record that was waiting in its box while the entry was made."""
    told, ruled_out = entry.record, entry.answer.get("other_than", ())
    alike = [
        record
        for record in free
        if record.record.kind == told.kind
        and record.record.at < told.at
        and record.stored_at > entry.stored_at
        and record.id not in ruled_out
        and _looks_like(told, record.record)
    ]
    return alike[-1] if alike else None


def _find_doubts(story: Story[Any]) -> dict[Happening, Happening]:
    entries = [entry for entry in story.entries if _is_open_to_doubt(entry)]
    records = _records(story) if entries else []
    free = [h for h in records if h.counted and not h.twin and h.stored_at > h.record.at + 60]
    found = {}
    for entry in sorted(entries, key=lambda each: each.order):
        if twin := entry.twin:
            late = twin.counted and twin.stored_at > entry.stored_at
            opens = opener_of(twin.record.kind) == twin.record.kind
            if late and opens and _had_ended(records, twin, entry.record.at):
                found[entry] = twin
        elif record := _late_look_alike(entry, free):
            found[entry] = record
            free.remove(record)
    return found


_doubts: WeakKeyDictionary[Story[Any], tuple[int, dict[Happening, Happening]]] = WeakKeyDictionary()


def doubts(story: Story[Any]) -> dict[Happening, Happening]:
    """For each entry that a late record may repeat, that record; the oldest entry first."""
    story.fold()
    if story not in _doubts or _doubts[story][0] != story.version:
        _doubts[story] = (story.version, _find_doubts(story) if is_asked(story) else {})
    return _doubts[story][1]


def entries_with(story: Story[Any], entry: Happening) -> list[Happening]:
    """The entries that tell of its siege or run."""
    standing = sorted((each for each in story.entries if not each.void), key=lambda h: h.order)
    return affair(standing, entry)


def entry_in(happening: Happening) -> Happening | None:
    return next((account for account in happening.accounts() if not account.box), None)


def counterpart(story: Story[Any], entry: Happening) -> Happening | None:
    """The box's record that the entry is, may be, or was said not to be."""
    if known := entry.twin or doubts(story).get(entry):
        return known
    ruled_out = entry.answer.get("other_than", ())
    records = _records(story) if ruled_out else []
    free = (record for record in records if record.id in ruled_out and not record.twin)
    return min(free, key=lambda record: abs(record.record.at - entry.record.at), default=None)


def answers(
    story: Story[Any], entry: Happening, record: Happening, same: bool
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The amendments, by target, that give one answer for the entry's whole siege or run."""
    records = _records(story)
    theirs = affair(records, record)
    for part in entries_with(story, entry):
        kind = part.record.kind
        if not same:
            # Every record that HQ holds by now, or the next look-alike would take its place.
            alike = (h for h in records if h.record.kind == kind)
            ids = [h.id for h in alike if may_be_same(h.record.player, part.record.player)]
            yield part.id, {"other_than": ids}
            continue
        mates = [record] if part is entry else [h for h in theirs if h.record.kind == kind]
        if mates and (part is entry or not actions.of_kind(kind).sameness.harmless_twice):
            yield part.id, {"same_as": mates[0].id}
