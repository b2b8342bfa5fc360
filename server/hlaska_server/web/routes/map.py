"""The live map, and the public board: the same page with only what everyone may know."""

from itertools import islice

from fastapi import APIRouter, Response

from hlaska_server import Json
from hlaska_server.game import events
from hlaska_server.game.actions import FIELD_SITES
from hlaska_server.game.chronicle import tell
from hlaska_server.game.state import Event
from hlaska_server.web import (
    EVERY_ROLE,
    Context,
    Feature,
    Nav,
    RequestContext,
    Role,
    View,
    Visitor,
    allow,
)
from hlaska_server.web.overview import overview
from hlaska_server.web.privacy import events_for, state_for

FEED_LINES = 30

router = APIRouter(include_in_schema=False)


def _reader(context: RequestContext, audience: str) -> Visitor:
    """The board is public whoever opens it: the organiser's laptop may drive the projector."""
    return Visitor(Role.BOARD) if audience else context.visitor


def _map(context: RequestContext, audience: str) -> Json:
    speed = context.web.demo.speed if context.web.demo else 1
    reader = _reader(context, audience)
    state = state_for(context.live_state(), context.hq.setup, reader)
    return overview(state, context.hq.setup, reader, context.language, speed)


def _field_events(context: RequestContext) -> list[Event]:
    """Villages and dungeons only, or the towns' tills would drown them."""
    game = context.hq.game
    newest = events.newest_first(game.stories(*FIELD_SITES).values())
    return [events.event(game, happening) for happening in islice(newest, 3 * FEED_LINES)]


def _feed(context: RequestContext, audience: str) -> list[Json]:
    setup = context.hq.setup
    newest = context.web.live.shared("field events", lambda: _field_events(context))
    return [
        {
            "at": event["at"],
            "site": setup.sites[event["site"]].called(context.language),
            "nation": event["nation"],
            "text": tell(event, setup, context.language),
            "void": event.get("void") or event.get("undone", False),
        }
        for event in events_for(newest, setup, _reader(context, audience))[:FEED_LINES]
    ]


feature = Feature(
    router,
    nav=[Nav("/map", "map.title", "map", order=10), Nav("/board", "map.board", "flag", order=90)],
    views=[View("map", _map, EVERY_ROLE), View("feed", _feed, EVERY_ROLE)],
)


@router.get("/map", dependencies=[allow(Role.CP, Role.KING, Role.MERCHANT)])
async def map_page(context: Context) -> Response:
    scripts = [
        script
        for each in context.web.features
        for script, roles in each.map_scripts
        if context.visitor.may(roles)
    ]
    demo = context.web.demo is not None and context.visitor.role is Role.ORGANISER
    return context.page("map.html", public=False, scripts=scripts, demo=demo)


@router.get("/board", dependencies=[allow(*EVERY_ROLE)])
async def board_page(context: Context) -> Response:
    return context.page("map.html", public=True, scripts=[], demo=False)
