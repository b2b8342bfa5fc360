"""The live map, and the public board: the same page with only what everyone may know."""

import heapq
from datetime import datetime

from fastapi import APIRouter, Response

from hlaska_server.chronicle import tell
from hlaska_server.web import EVERY_ROLE, Feature, Nav, Role, View, Visit, Visiting, Visitor, allow
from hlaska_server.web.overview import overview
from hlaska_server.web.privacy import Json, events_for

FEED_LINES = 30

router = APIRouter(include_in_schema=False)


def _reader(visit: Visit, audience: str) -> Visitor:
    """The board is public whoever opens it: the organiser's laptop may drive the projector."""
    return Visitor(Role.BOARD) if audience else visit.visitor


def _map(visit: Visit, audience: str) -> Json:
    speed = visit.web.demo.speed if visit.web.demo else 1
    reader = _reader(visit, audience)
    return overview(visit.live_state(), visit.hq.setup, reader, visit.language, speed)


def _field_events(visit: Visit) -> list[Json]:
    """Villages and dungeons only, or the towns' tills would drown them."""
    hq = visit.hq
    sites = hq.game.stories("village", "dungeon")
    events = (event for site in sites for event in hq.feed(FEED_LINES, site))
    return heapq.nlargest(3 * FEED_LINES, events, key=lambda e: datetime.fromisoformat(e["at"]))


def _feed(visit: Visit, audience: str) -> list[Json]:
    setup = visit.hq.setup
    events = visit.web.live.shared("field events", lambda: _field_events(visit))
    return [
        {
            "at": event["at"],
            "site": setup.sites[event["site"]].called(visit.language),
            "nation": event["nation"],
            "text": tell(event, setup, visit.language),
            "void": event.get("void") or event.get("undone", False),
        }
        for event in events_for(events, setup, _reader(visit, audience))[:FEED_LINES]
    ]


feature = Feature(
    router,
    nav=[Nav("/map", "map.title", "map", order=10), Nav("/board", "map.board", "flag", order=90)],
    views=[View("map", _map, EVERY_ROLE), View("feed", _feed, EVERY_ROLE)],
)


@router.get("/map", dependencies=[allow(Role.CP, Role.KING, Role.MERCHANT)])
async def map_page(visit: Visiting) -> Response:
    scripts = [
        script
        for each in visit.web.features
        for script, roles in each.map_scripts
        if visit.visitor.may(roles)
    ]
    demo = visit.web.demo is not None and visit.visitor.role is Role.ORGANISER
    return visit.page("map.html", public=False, scripts=scripts, demo=demo)


@router.get("/board", dependencies=[allow(*EVERY_ROLE)])
async def board_page(visit: Visiting) -> Response:
    return visit.page("map.html", public=True, scripts=[], demo=False)
