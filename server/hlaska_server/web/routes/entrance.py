"""What every app has: the first page, joining and leaving, texts, the stream and OpenAPI."""

import json
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Request, Response
from fastapi.responses import RedirectResponse, StreamingResponse

from hlaska_server.texts import PLURAL_FORMS, TextProblem, catalogue
from hlaska_server.web.access import ANYONE, EVERY_ROLE, Role, allow
from hlaska_server.web.feature import Feature
from hlaska_server.web.gate import identify
from hlaska_server.web.visit import INVITE_COOKIE, Visiting

JOINED_FOR_S = 30 * 24 * 3600

router = APIRouter()
feature = Feature(router, needs_hq=False)


@router.get("/", dependencies=[allow(*ANYONE)], include_in_schema=False)
async def first_page(visit: Visiting) -> Response:
    hq = visit.web.hq
    if hq is not None and not hq.setup.players and visit.visitor.role is Role.ORGANISER:
        return RedirectResponse("/setup")  # a new game has nothing else to show
    return RedirectResponse(visit.nav[0].path if visit.nav else "/join")


@router.get("/join", dependencies=[allow(*ANYONE)], include_in_schema=False)
async def join_page(visit: Visiting) -> Response:
    """A QR code's secret follows the `#`, which no browser sends and so no log can hold."""
    return visit.page("join.html")


@router.post("/api/join", dependencies=[allow(*ANYONE)])
async def join(
    visit: Visiting, response: Response, secret: Annotated[str, Body(embed=True)]
) -> dict[str, str | None]:
    """Trades a QR code's secret for a cookie."""
    visitor = visit.web.invites.holder(secret)
    if visitor is None:
        raise TextProblem("join.bad_code", status=400)
    response.set_cookie(INVITE_COOKIE, secret, JOINED_FOR_S, httponly=True, samesite="lax")
    return {"role": visitor.role, "nation": visitor.nation}


@router.post("/api/leave", dependencies=[allow(*ANYONE)], status_code=204)
async def leave(response: Response) -> None:
    """Forgets the cookie."""
    response.delete_cookie(INVITE_COOKIE)


@cache
def _texts_module(language: str) -> str:
    texts = {key: forms[language] for key, forms in catalogue().items()}
    content = {"language": language, "forms": PLURAL_FORMS[language], "texts": texts}
    return f"export default {json.dumps(content, ensure_ascii=False)};"


@router.get("/texts.js", dependencies=[allow(*ANYONE)], include_in_schema=False)
async def texts(visit: Visiting) -> Response:
    return Response(_texts_module(visit.language), media_type="text/javascript")


@router.get("/api/stream", dependencies=[allow(*ANYONE)], response_class=StreamingResponse)
async def stream(
    request: Request,
    visit: Visiting,
    view: Annotated[list[str], Query(max_length=16)] = ["state"],  # noqa: B006
) -> Response:
    """Server-sent events: each view whole, at once and after every change. Each checks the role."""
    events = visit.web.live.open(visit, view, lambda: identify(request) == visit.visitor)
    return StreamingResponse(events, media_type="text/event-stream")


@router.get("/openapi.json", dependencies=[allow(*EVERY_ROLE)], include_in_schema=False)
async def openapi(request: Request) -> dict[str, Any]:
    schema: dict[str, Any] = request.app.openapi()
    return schema
