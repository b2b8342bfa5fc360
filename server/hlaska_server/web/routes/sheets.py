"""Sheets to print: card labels, a guide for each role, and paper logs for when a box is dead."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from hlaska_server.setup.guides import GUIDES
from hlaska_server.texts.times import clock_time
from hlaska_server.web import Context, Feature, allow
from hlaska_server.web.routes.setup import setup_page

router = APIRouter(dependencies=[allow()])
feature = Feature(router)


@router.get("/setup/cards")
async def cards_page(context: Context) -> HTMLResponse:
    return setup_page(context, "cards", folder=context.hq.folder.resolve())


@router.get("/print/labels")
async def labels(context: Context, unwritten: bool = False) -> HTMLResponse:
    setup = context.hq.setup
    players = [
        player for player in setup.active_players.values() if not (unwritten and player.cards)
    ]
    return context.page("sheets/labels.html", setup=setup, players=players)


@router.get("/print/guides")
async def guides(context: Context) -> HTMLResponse:
    return context.page("sheets/guides.html", setup=context.hq.setup, guides=GUIDES)


@router.get("/print/logs")
async def logs(context: Context) -> HTMLResponse:
    setup = context.hq.setup
    starts = [clock_time(setup.iso(at)) for day in setup.days for at in setup.period_starts(day)]
    return context.page("sheets/logs.html", setup=setup, starts=starts)
