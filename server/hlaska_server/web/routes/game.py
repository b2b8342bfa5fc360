"""The JSON API: the state, the feed, and entries made at HQ."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query
from pydantic import BaseModel, ConfigDict, Field

from hlaska_server.chronicle import tell
from hlaska_server.game.actions import VERBS
from hlaska_server.game.view import TOLD
from hlaska_server.texts import TextProblem
from hlaska_server.web import EVERY_ROLE, Feature, Role, View, Visit, Visiting, allow
from hlaska_server.web.overview import ALERTED
from hlaska_server.web.privacy import Json, events_for, state_for

router = APIRouter(prefix="/api")


def _live_state(visit: Visit, _: str) -> Json:
    return state_for(visit.live_state(), visit.hq.setup, visit.visitor)


feature = Feature(router, views=[View("state", _live_state, EVERY_ROLE)])


@router.get("/state", dependencies=[allow(*EVERY_ROLE)])
async def state(visit: Visiting) -> Json:
    """The game as it stands, as far as the role may know it."""
    return state_for(visit.hq.state(), visit.hq.setup, visit.visitor)


@router.get("/feed", dependencies=[allow(*EVERY_ROLE)])
async def feed(
    visit: Visiting,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 50,
    site: str | None = None,
    player: str | None = None,
) -> list[Json]:
    """The newest events first, each with a `text` in the reader's language."""
    setup = visit.hq.setup
    if player:
        # Even the answer to "is there such a child?" is for those who may know it.
        known = setup.players.get(player)
        visit.visitor.require_nation((known.nation or "") if known else player)
    events = events_for(visit.hq.feed(limit, site, player), setup, visit.visitor)
    return [event | {"text": tell(event, setup, visit.language)} for event in events]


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
async def enter(visit: Visiting, entry: Entry) -> Json:
    """Enters an action at a village or dungeon. The box's own record of it is not counted again."""
    if entry.override or entry.verb == "owner":
        visit.visitor.require((Role.ORGANISER,))
    return visit.hq.enter(
        **entry.model_dump(exclude={"at", "battle_at"}),
        at=visit.seconds(entry.at) if entry.at else None,
        battle_at=visit.seconds(entry.battle_at) if entry.battle_at else 0,
        by=visit.visitor.role,
        key=visit.key,
    )


@router.post("/told", dependencies=[allow(*ALERTED)], status_code=204)
async def defenders_told(visit: Visiting, siege: Annotated[str, Body(embed=True)]) -> None:
    """Silences a siege's alert. A king may do that for his own nation's villages."""
    for village in visit.hq.state()["villages"].values():
        if village["siege"] and village["siege"]["id"] == siege:
            visit.visitor.require_nation(village["nation"])
            visit.hq.mark(TOLD, siege, by=visit.visitor.role)
            return
    raise TextProblem("map.no_such_siege", status=404)
