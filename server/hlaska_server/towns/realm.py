"""What belongs to no one town: the hobbits' sites (Q2) and the star water (Q4)."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hlaska_core.records import Record
from hlaska_core.refusals import Refusal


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


def check_visit(sites: set[int], realm: Realm, record: Record) -> Refusal | None:
    if record.arg("site") not in sites:
        return Refusal("no_such_site")
    return Refusal("task_done") if realm.done(record.arg("site")) else None


def visited(sites: set[int], realm: Realm, record: Record) -> Realm:
    visit = Visit(record.arg("site"), record.player, bool(record.arg("done")), record.at)
    return replace(realm, visits=(*realm.visits, visit))


def water_counted(sites: set[int], realm: Realm, record: Record) -> Realm:
    return replace(realm, star_water=record.arg("count"), counted_at=record.at)
