"""The JSON API: the state, the feed, and entries made at HQ."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, ConfigDict, Field

from hlaska_server.game.actions import VERBS
from hlaska_server.game.chronicle import tell
from hlaska_server.game.view import TOLD
from hlaska_server.texts.problem import Problem
from hlaska_server.web import EVERY_ROLE, Context, Feature, RequestContext, Role, View, allow
from hlaska_server.web.overview import ALERTED
from hlaska_server.web.privacy import Json, events_for, state_for

router = APIRouter(prefix="/api")


def _live_state(context: RequestContext, _: str) -> Json:
    return state_for(context.live_state(), context.hq.setup, context.visitor)


feature = Feature(router, views=[View("state", _live_state, EVERY_ROLE)])


@router.get("/state", dependencies=[allow(*EVERY_ROLE)])
async def state(context: Context) -> Json:
    """The game as it stands, as far as the role may know it."""
    return state_for(context.hq.state(), context.hq.setup, context.visitor)


@router.get("/feed", dependencies=[allow(*EVERY_ROLE)])
async def feed(
    context: Context,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    site: str | None = None,
    player: str | None = None,
) -> list[Json]:
    """The newest events first, each with a `text` in the reader's language."""
    setup = context.hq.setup
    if player:
        # Even the answer to "is there such a child?" is for those who may know it.
        known = setup.players.get(player)
        context.visitor.require_nation((known.nation or "") if known else player)
    events = events_for(context.hq.feed(limit, site, player), setup, context.visitor)
    return [event | {"text": tell(event, setup, context.language)} for event in events]


class Entry(BaseModel):
    """A time with no offset is in the game's zone."""

    model_config = ConfigDict(extra="forbid")

    verb: str = Field(description=", ".join(verb for verbs in VERBS.values() for verb in verbs))
    site: str
    player: str | None = Field(None, description="A player's id, or a nation's if unnamed")
    at: datetime | None = Field(None, description="When it happened; by default now")
    outcome: Literal["", "captured", "held", "militia", "no-show", "later"] = ""
    building: str = ""
    battle_at: datetime | None = None
    to_owners: bool = False
    reason: str = ""
    override: bool = Field(False, description="Organisers only: record what the rules refuse")


@router.post("/entries", dependencies=[allow(Role.CP)], status_code=201)
async def enter(context: Context, entry: Entry) -> Json:
    """Enters an action at a village or dungeon. The box's own record of it is not counted again."""
    if entry.override or entry.verb == "owner":
        context.visitor.require((Role.ORGANISER,))
    return context.hq.enter(
        **entry.model_dump(exclude={"at", "battle_at"}),
        at=context.seconds(entry.at) if entry.at else None,
        battle_at=context.seconds(entry.battle_at) if entry.battle_at else 0,
        by=context.visitor.role,
        key=context.key,
    )


@router.post("/told", dependencies=[allow(*ALERTED)], status_code=204)
async def defenders_told(context: Context, siege: Annotated[str, Body(embed=True)]) -> None:
    """Silences a siege's alert. A king may do that for his own nation's villages."""
    for village in context.hq.state()["villages"].values():
        if village["siege"] and village["siege"]["id"] == siege:
            context.visitor.require_nation(village["nation"])
            context.hq.mark(TOLD, siege, by=context.visitor.role)
            return
    raise Problem("map.no_such_siege", status=404)
