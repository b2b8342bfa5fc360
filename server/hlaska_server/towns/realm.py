"""What belongs to no one town: the hobbits' sites (Q2) and the star water (Q4)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_server.towns import kinds


class Visit(NamedTuple):
    site: int
    group: int
    done: bool
    at: int


@dataclass(frozen=True)
class Realm:
    visits: tuple[Visit, ...] = ()
    star_water: int | None = None  # at the last count
    counted_at: int = 0

    def done(self, site: int) -> Visit | None:
        return next((visit for visit in self.visits if visit.site == site and visit.done), None)


def judge(sites: set[int], realm: Realm, record: Record) -> Refusal | None:
    if not kinds.is_readable(record) or record.kind not in kinds.OF_THE_REALM:
        return Refusal("unreadable")
    if record.kind == kinds.HOBBITS:
        if record.args[0] not in sites:
            return Refusal("no_such_site")
        if realm.done(record.args[0]):
            return Refusal("task_done")
    return None


def after(realm: Realm, record: Record) -> Realm:
    if not kinds.is_readable(record):
        return realm
    if record.kind == kinds.HOBBITS:
        visit = Visit(record.args[0], record.player, bool(record.args[1]), record.at)
        return replace(realm, visits=(*realm.visits, visit))
    if record.kind == kinds.STAR_WATER:
        return replace(realm, star_water=record.args[0], counted_at=record.at)
    return realm
