"""The app of `hlaska table`: the page, the virtual box, and the steps that are easier typed."""

import hashlib
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Request, Response
from pydantic import BaseModel, Field, StringConstraints

from hlaska.table import aids
from hlaska.table.army_cards import ArmyCards, TypedCard
from hlaska.table.revisions import Press, Revisions
from hlaska.table.shared_box import SharedBox, monotonic_ms
from hlaska.table.view import display, public_view
from hlaska_core.table import Refused
from hlaska_core.table.soumrak import MOST_MANA, Soumrak
from hlaska_server.texts.problem import Problem
from hlaska_server.web import ANYONE, Context, Feature, Nav, RequestContext, View, allow
from hlaska_server.web.app import create_app
from hlaska_server.web.errors import refuse
from hlaska_server.web.request_context import context_of

HAND_COOKIE = "hlaska_hand"
_HAND_S = 30 * 24 * 3600

Nickname = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=30)]
Key = Literal["1", "2", "3", "4", "5", "6", "ok", "back", "menu"]
Seat = Annotated[int, Body()]


class Opening(BaseModel):
    game: Literal["soumrak", "heroscape"]
    full: bool = True
    players: list[Nickname]
    mana: int = Field(0, ge=0, le=MOST_MANA)
    limit: int = Field(0, ge=0, le=9999)
    rounds: int = Field(0, ge=0, le=99)
    draft: Literal["first", "draw", "brought"] = "first"

    def steps(self) -> list[list[Any]]:
        if self.game == "soumrak":
            return [["stock", self.mana]] if self.mana else []
        if not self.full:
            return []
        numbers = {"limit": self.limit, "rounds": self.rounds}
        steps: list[list[Any]] = [["set", name, value] for name, value in numbers.items() if value]
        others: dict[str, list[Any]] = {"draw": [["draw"]], "brought": [["set", "draft", 0]]}
        return steps + others.get(self.draft, [])


def _know_browser(request: Request, response: Response) -> str:
    cookie = request.cookies.get(HAND_COOKIE) or secrets.token_hex(16)
    response.set_cookie(HAND_COOKIE, cookie, _HAND_S, httponly=True, samesite="lax")
    return cookie


async def _hand(request: Request, response: Response) -> str:
    """What tells one browser from another. The saved game keeps this, never the cookie."""
    cookie = _know_browser(request, response)
    return hashlib.sha256(cookie.encode(errors="replace")).hexdigest()[:16]


Hand = Annotated[str, Depends(_hand)]


async def _press(request: Request, hand: Hand, seen: int | None = None) -> Press:
    return Press(hand, request.url.path, seen)


Pressed = Annotated[Press, Depends(_press)]


async def _refuse_step(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refused)
    context = await context_of(request)
    return await refuse(request, Problem.relayed(error.text(context.language)))


def table_app(folder: Path, lan: bool = False, now_ms: Callable[[], int] = monotonic_ms) -> FastAPI:
    box, library = SharedBox(folder, now_ms=now_ms), ArmyCards(folder / "army-cards.json")
    revisions = Revisions(box, now_ms)

    def view(context: RequestContext, _: str = "") -> dict[str, Any]:
        saved = [card.model_dump() for card in library.cards]
        return public_view(box, context.language) | {
            "army_cards": saved,
            "revision": revisions.newest,
        }

    async def announce(context: Context) -> None:
        """Pages are woken on a later turn of the loop, when the route has done its work."""
        context.web.live.changed("table")

    pages = APIRouter(dependencies=[allow(*ANYONE)])

    @pages.get("/table")
    async def page(request: Request, context: Context) -> Response:
        response = context.page("table.html")
        _know_browser(request, response)
        return response

    @pages.get("/api/table")
    async def state(context: Context) -> dict[str, Any]:
        return view(context)

    @pages.get("/api/table/box")
    async def own_screen(hand: Hand, context: Context) -> dict[str, Any]:
        return _own_screen(box, revisions, hand, context.language)

    actions = APIRouter(prefix="/api/table", dependencies=[allow(*ANYONE), Depends(announce)])
    _add_box(actions, box, revisions)
    _add_steps(actions, box, revisions)
    _add_armies(actions, box, revisions, library)
    nav, views = [Nav("/table", "table.title", "die")], [View("table", view, ANYONE)]
    own = Feature(pages, nav, views, templates=Path(__file__).with_name("templates"))
    features = [own, Feature(actions), Feature(aids.router)]
    app = create_app(None, extra=features, lan=lan)
    app.add_exception_handler(Refused, _refuse_step)
    return app


def _own_screen(box: SharedBox, revisions: Revisions, hand: str, language: str) -> dict[str, Any]:
    return display(box.screen(hand, language)) | {"revision": revisions.newest}


def _add_box(router: APIRouter, box: SharedBox, revisions: Revisions) -> None:
    def answer(hand: str, language: str) -> dict[str, Any]:
        return _own_screen(box, revisions, hand, language) | {"beep": box.take_beep()}

    @router.post("/key")
    async def press_key(
        press: Pressed, context: Context, key: Annotated[Key, Body(embed=True)]
    ) -> dict[str, Any]:
        with revisions.key(press):
            box.press(press.hand, key, context.language)
        return answer(press.hand, context.language)

    @router.post("/tap")
    async def tap(
        press: Pressed, context: Context, card: Annotated[int, Body(embed=True)]
    ) -> dict[str, Any]:
        with revisions.key(press):
            box.tap(press.hand, card, context.language)
        return answer(press.hand, context.language)


def _add_steps(router: APIRouter, box: SharedBox, revisions: Revisions) -> None:
    @router.post("/start", status_code=204)
    async def start(press: Pressed, opening: Opening) -> None:
        if len({name.casefold() for name in opening.players}) < len(opening.players):
            raise Problem("table.error.same_name")
        with revisions.step(press):
            box.start(press.hand, opening.game, opening.full, opening.players, opening.steps())

    @router.post("/undo", status_code=204)
    async def undo(press: Pressed) -> None:
        with revisions.step(press):
            box.undo(press.hand)

    @router.post("/bid", status_code=204)
    async def bid(
        press: Pressed,
        seat: Seat,
        mana: Annotated[int, Body()],
        witches: Annotated[int, Body()] = 0,
    ) -> None:
        with revisions.step(press, ("choice", seat)):
            box.do(press.hand, ["bid", seat, press.hand, mana, witches])

    @router.post("/markers", status_code=204)
    async def markers(
        press: Pressed, seat: Seat, armies: Annotated[tuple[int, int, int, int], Body()]
    ) -> None:
        with revisions.step(press, ("choice", seat)):
            box.do(press.hand, ["markers", seat, press.hand, *armies])

    @router.post("/sheet", status_code=204)
    async def sheet(press: Pressed, seat: Seat, sheet: aids.TypedSheet) -> None:
        game, stale, change = box.table and box.table.game, None, 0
        if isinstance(game, Soumrak) and seat in game.seats:
            stale = _stale_sheet(game, seat)
            if "track" in sheet.model_fields_set:
                change = sheet.track - game.counters["points"][seat]
        with revisions.step(press, ("sheet", seat), stale):
            box.do(press.hand, ["sheet", seat, sheet.places, sheet.stones, sheet.council, change])


def _stale_sheet(game: Soumrak, seat: int) -> Problem:
    name, track, total = game.players[seat], game.counters["points"][seat], game.totals()[seat]
    return Problem("table.error.stale_sheet", status=409, name=name, track=track, total=total)


def _add_armies(
    router: APIRouter, box: SharedBox, revisions: Revisions, library: ArmyCards
) -> None:
    @router.post("/army-cards", status_code=204)
    async def save(card: TypedCard) -> None:
        library.save(card)

    @router.post("/army-cards/forget", status_code=204)
    async def forget(name: Annotated[str, Body(embed=True)]) -> None:
        library.forget(name)

    @router.post("/pick", status_code=204)
    async def pick(press: Pressed, seat: Seat, name: Annotated[str, Body()]) -> None:
        with revisions.step(press):
            box.do(press.hand, ["pick", seat, *library.named(name).fields()])

    @router.post("/done", status_code=204)
    async def done(press: Pressed, seat: Annotated[int, Body(embed=True)]) -> None:
        with revisions.step(press):
            box.do(press.hand, ["done", seat])
