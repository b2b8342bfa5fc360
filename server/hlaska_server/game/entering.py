"""The one way from an entry to its record, for every kind of site."""

from hlaska_core import schedule
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_server.game import actions, sameness, twins
from hlaska_server.game.entry import Entry, Refused
from hlaska_server.game.game import Game
from hlaska_server.texts.problem import Problem


def _refuse_if_anothers(game: Game, site: int, record: Record, by: str) -> None:
    for other in game.story(site).entries:
        by_another = other.note and other.note["by"] != by
        if by_another and not other.void and sameness.is_same_press(record, other.record):
            time = schedule.clock_text(game.settings(), other.record.at)
            problem = Problem("entry.error.entered_elsewhere", 409, time=time)
            problem.details = {"twin": True}
            raise problem


def record_for(game: Game, site: int, entry: Entry) -> Record:
    """Raises `Refused` if the rules say no, unless the entry repeats what a box has reported."""
    story, settings = game.story(site), game.live_settings(site)
    site_kind, terms = story.judge.site_kind, story.judge.terms(entry.at, settings)
    action = actions.find(site_kind.name, entry.verb)
    state = story.state(entry.card.player if entry.card else 0, entry.at)
    assert action.rule
    made = action.rule(terms, state, entry)
    if entry.override:
        if isinstance(made, Refusal):
            terms = site_kind.lenient(terms)
            made = action.rule(terms, action.waive(terms, state, entry), entry)
        if isinstance(made, Refusal):
            raise Refused(made)
        return made

    if isinstance(made, Refusal):
        kind = action.kind_for(entry) if action.kind_for else action.kind
        retell = actions.of_kind(kind).sameness.retell
        told = twins.nearest(story, kind, entry.at, lambda box: retell(terms, state, box, entry))
        if not told:
            raise Refused(made)
        return told

    if refusal := action.guard(game, game.setup.site_ids[site], made):
        raise Refused(refusal)
    if entry.may_be_anothers and not action.sameness.harmless_twice:
        _refuse_if_anothers(game, site, made, entry.by)
    refusal, _ = story.judge.step(state, made, settings)
    if refusal and not twins.nearest(story, made.kind, made.at, lambda box: made):
        raise Refused(refusal)
    return made
