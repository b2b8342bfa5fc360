"""The towns' rules in the shape that the game folds a site with."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_server.setup.town_rules import TownRules
from hlaska_server.towns import checks, realm, town
from hlaska_server.towns.realm import Realm
from hlaska_server.towns.town import Charter, Town

if TYPE_CHECKING:
    from hlaska_server.game.game import Game
    from hlaska_server.setup.model import Setup


class TownJudge:
    """It goes by HQ's schedule, not by a box's: a town's box decides nothing."""

    start = Town()

    def __init__(self, charter: Charter) -> None:
        self._charter = charter

    def judge(self, state: Town, record: Record, settings: Settings) -> Refusal | None:
        return checks.judge(self._charter.as_at(record.at), state, record)

    def apply(self, state: Town, record: Record) -> Town:
        return town.after(self._charter.as_at(record.at), state, record)


class RealmJudge:
    start = Realm()

    def __init__(self, all_rules: Sequence[TownRules]) -> None:
        # A site that was visited and then taken off the list is no conflict.
        self._sites = {site.number for rules in all_rules for site in rules.hobbit_sites}

    def judge(self, state: Realm, record: Record, settings: Settings) -> Refusal | None:
        return realm.judge(self._sites, state, record)

    def apply(self, state: Realm, record: Record) -> Realm:
        return realm.after(state, record)


def judge_for(
    setup: "Setup", site: str, settings: Settings, edits: Sequence[tuple[int, TownRules]] = ()
) -> TownJudge | RealmJudge:
    if site not in setup.nations:
        return RealmJudge([setup.towns, *(before for _, before in edits)])
    position = setup.nations[site].number - 1
    return TownJudge(Charter(site, position, setup.towns, settings, tuple(edits)))


def charter_of(game: "Game", nation: str) -> Charter:
    setup = game.setup
    edits = tuple(game.past_towns)
    return Charter(nation, setup.nations[nation].number - 1, setup.towns, game.settings(), edits)


def town_of(game: "Game", nation: str, at: int | None = None) -> Town:
    state: Town = game.story(game.site_number(nation)).state(at=at)
    return state
