"""What can happen at a dungeon. The rules are those of its box, in hlaska_core."""

from functools import partial
from typing import NamedTuple

from hlaska_core import dungeon, records
from hlaska_core.dungeon import Dungeon
from hlaska_core.records import Record
from hlaska_core.settings import Settings
from hlaska_server.game.actions.override import lenient
from hlaska_server.game.actions.row import ADOPTED, PLAYER, Action, Outcome, SiteKind
from hlaska_server.game.entry import Entry


class Visits(NamedTuple):
    """One hero's dealings with one dungeon."""

    dungeon: Dungeon = Dungeon()
    xp: int = 0
    passes: int = 0
    caught: int = 0
    first_pass_at: int = 0

    def after(self, record: Record) -> "Visits":
        before, xp, passes, caught, first_pass_at = self
        if record.kind == records.PASS:
            xp, passes = xp + record.arg("xp"), passes + 1
            first_pass_at = first_pass_at or record.at
        caught += record.kind == records.CAUGHT
        return Visits(before.after(record), xp, passes, caught, first_pass_at)


def _leave(passed: bool, settings: Settings, visits: Visits, entry: Entry) -> Outcome:
    return dungeon.leave(settings, visits.dungeon, entry.player, entry.at, passed)


def _hero_is_inside(settings: Settings, visits: Visits, entry: Entry) -> Visits:
    return Visits(Dungeon().corrected((entry.player, 0, 0, entry.at)))


_row = partial(Action, site="dungeon")
_way_out = partial(_row, fields=(PLAYER,), waive=_hero_is_inside, part_of=records.ENTER, ends=True)

SITE_KINDS = [SiteKind("dungeon", Visits(), lane_per_player=True, lenient=lenient)]
# In the order of the form.
ACTIONS = [
    _row(
        "enter",
        records.ENTER,
        rule=lambda s, visits, entry: dungeon.enter(s, visits.dungeon, entry.player, entry.at),
        fields=(PLAYER,),
        waive=lambda s, visits, entry: Visits(),
        pays=True,
    ),
    _way_out(
        "pass",
        records.PASS,
        rule=partial(_leave, True),
        seen_by="everyone",
        wording=lambda event: "pass" if event["goods"] else "pass-unpaid",
    ),
    _way_out("caught", records.CAUGHT, rule=partial(_leave, False)),
    _row(
        "adopted",
        ADOPTED,
        asks_for_name=False,
        effect=lambda s, visits, record: visits._replace(
            dungeon=visits.dungeon.corrected(record.args)
        ),
    ),
]
