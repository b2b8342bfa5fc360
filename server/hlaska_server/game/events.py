"""Happenings as JSON, for the feed, the histories and other tools."""

import heapq
from typing import cast

from hlaska_core import records
from hlaska_core.players import may_be_same
from hlaska_server.game import actions
from hlaska_server.game.game import Game
from hlaska_server.game.happening import Happening
from hlaska_server.game.state import Conflict, Event
from hlaska_server.texts import LANGUAGES, refusal_text, rule_of

SETTLED = "settled"  # the topic of the mark that settles a conflict, by its happening's id


def is_conflict(game: Game, happening: Happening) -> bool:
    """Refused by the rules, and not yet explained by a gap, an override or a person."""
    explained = happening.ahead or any(
        account and account.note and account.note["override"]
        for account in (happening, happening.twin)
    )
    return bool(happening.refusal) and not explained and not game.marked(SETTLED, happening.id)


def event(game: Game, happening: Happening) -> Event:
    setup = game.setup
    game.story(happening.site).fold()
    record, note = happening.counted or happening.record, happening.note or {}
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


def feed(game: Game, limit: int, site: int | None = None, player: int | None = None) -> list[Event]:
    """The newest happenings first. An entry that a box's record has absorbed is left out."""
    stories = [game.story(site)] if site is not None else list(game.stories().values())
    for story in stories:
        story.fold()
    newest = heapq.merge(
        *(reversed(story.timeline) for story in stories), key=lambda h: h.order, reverse=True
    )
    events: list[Event] = []
    for happening in newest:
        if len(events) >= limit:
            break
        who = (happening.counted or happening.record).player
        wanted = player is None or who == player or (player < 8 and may_be_same(who, player))
        if wanted and (happening.box or not happening.twin):
            events.append(event(game, happening))
    return events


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
