"""Sheets to print: card labels, a guide for each role, and paper logs for when a box is dead."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from hlaska_server.preparing.guides import GUIDES
from hlaska_server.web import Feature, Visiting, allow
from hlaska_server.web.routes.setup import setup_page

router = APIRouter(dependencies=[allow()])
feature = Feature(router)


@router.get("/setup/cards")
async def cards_page(visit: Visiting) -> HTMLResponse:
    return setup_page(visit, "cards", folder=visit.hq.folder.resolve())


@router.get("/print/labels")
async def labels(visit: Visiting, unwritten: bool = False) -> HTMLResponse:
    setup = visit.hq.setup
    players = [player for player in setup.players.values() if not (unwritten and player.cards)]
    return visit.page("sheets/labels.html", setup=setup, players=players)


@router.get("/print/guides")
async def guides(visit: Visiting) -> HTMLResponse:
    return visit.page("sheets/guides.html", setup=visit.hq.setup, guides=GUIDES)


@router.get("/print/logs")
async def logs(visit: Visiting) -> HTMLResponse:
    setup = visit.hq.setup
    starts = [str(setup.iso(at))[11:16] for day in setup.days for at in setup.period_starts(day)]
    return visit.page("sheets/logs.html", setup=setup, starts=starts)
