"""What an organiser does to the timetable in mid-game."""

from hlaska_server.hq import Hq
from hlaska_sim.forest.forest import Forest
from hlaska_sim.plays.actor import Declined
from hlaska_sim.plays.verbs import MINUTES, Verb
from hlaska_sim.plays.verbs.sites import at_hq


def _shift(forest: Forest, minutes: int) -> None:
    def shift_today(hq: Hq) -> None:
        today = (hq.setup.iso(hq.now()) or "")[:10]
        dates = [day.date.isoformat() for day in hq.setup.days]
        if today not in dates:
            raise Declined("no_play_today")
        hq.shift_day(dates.index(today), minutes)

    at_hq(forest, shift_today)


VERBS = [
    Verb("shift", (MINUTES,), _shift),
    Verb("pause", (), lambda forest: at_hq(forest, lambda hq: hq.pause(True))),
    Verb("resume", (), lambda forest: at_hq(forest, lambda hq: hq.pause(False))),
]
