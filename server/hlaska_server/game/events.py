"""Happenings as JSON, for the feed, the histories and other tools."""

import heapq
import operator
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, cast

from hlaska_core import records
from hlaska_core.players import may_be_same, number_of
from hlaska_server.game import actions
from hlaska_server.game.game import Game
from hlaska_server.game.happening import Happening
from hlaska_server.game.state import Conflict, Event
from hlaska_server.game.story import Story
from hlaska_server.texts import LANGUAGES, refusal_text, rule_of

SETTLED = "settled"  # the topic of the mark that settles a conflict, by its happening's id


def is_conflict(game: Game, happening: Happening) -> bool:
    """Refused by the rules, and not yet explained by a gap, an override or a person."""
    explained = happening.ahead or any(
        account.note and account.note["override"] for account in happening.accounts()
    )
    return bool(happening.refusal) and not explained and not game.marked(SETTLED, happening.id)


def event(game: Game, happening: Happening) -> Event:
    setup = game.setup
    game.story(happening.site).fold()
    record, note = happening.shown, happening.note or {}
    action = actions.of_kind(record.kind)
    result: Event = {
        "id": happening.id,
        "at": setup.iso(record.at),
        "stored_at": setup.iso(happening.stored_at),
        "site": setup.site_ids[happening.site],
        "kind": action.verb,
        "player": setup.player_id(record.player),
        "nation": setup.nation_id(record.player),
        "staff": setup.card_id(record.staff),
        "goods": dict(records.handed_over(record)),
        "source": "box" if happening.box else "hq",
        "twin": happening.twin.id if happening.twin else None,
        "counted": bool(happening.counted),
        "undone": happening.undone,
        "void": happening.void,
        "conflict": is_conflict(game, happening),
        "by": note.get("by", ""),
        "reason": note.get("reason", ""),
        "amendments": [
            {"at": setup.iso(a["stored_at"]), "by": a["by"], "reason": a["reason"]}
            for a in happening.amendments
        ],
    }
    return cast(Event, {**result, **action.fields_in(record), **action.facts(record, setup)})


def newest_first(stories: Iterable[Story[Any]]) -> Iterator[Happening]:
    """Each happening once: an entry that a box's record has absorbed is left out."""
    timelines = []
    for story in stories:
        story.fold()
        timelines.append(each for each in reversed(story.timeline) if not each.is_absorbed)
    return heapq.merge(*timelines, key=lambda happening: happening.order, reverse=True)


def feed(game: Game, limit: int, site: int | None = None, player: int | None = None) -> list[Event]:
    """The newest first. A player with no number stands for a whole nation."""
    found = newest_first([game.story(site)] if site is not None else game.stories().values())
    if player is not None:
        is_wanted = operator.eq if number_of(player) else may_be_same
        found = (each for each in found if is_wanted(each.shown.player, player))
    return [event(game, happening) for happening in islice(found, limit)]


def conflicts(game: Game) -> list[Conflict]:
    return [
        {
            **event(game, happening),
            "why": refusal.reason,
            "rule": rule_of(refusal),
            "words": {language: refusal_text(refusal).say(language) for language in LANGUAGES},
        }
        for story in game.stories().values()
        for happening in story.refused()
        if (refusal := happening.refusal) and is_conflict(game, happening)
    ]
