"""Which boxes have yet to report. Results are provisional until all have, or are waived."""

from datetime import datetime
from typing import Any

from hlaska_core import schedule
from hlaska_core.settings import FOREVER
from hlaska_server.game.game import Game
from hlaska_server.game.view import WAIVED

Json = dict[str, Any]


def ends_at(game: Game) -> int:
    """The last day's end; or the start of a pause that still lasts, for a game cut short."""
    end = schedule.day_end(game.settings(), len(game.setup.days))
    return min([end, *(start for start, until in game.controls.pauses if until == FOREVER)])


def reports(game: Game, state: Json) -> dict[str, str]:
    """For each site that has had a box: "reported", "waived" or "awaited"."""
    end = ends_at(game)

    def standing(id: str, box: Json) -> str:
        through = datetime.fromisoformat(box["complete_through"] or "2000-01-01T00:00Z")
        if through.timestamp() >= end and not box["backlog"]:
            return "reported"
        return "waived" if game.marked(WAIVED, id) else "awaited"

    return {id: standing(id, box) for id, box in state["boxes"].items() if box["loaded"]}


def is_provisional(game: Game, state: Json) -> bool:
    return "awaited" in reports(game, state).values()
