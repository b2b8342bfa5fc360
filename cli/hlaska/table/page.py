"""The app of `hlaska table`: the page, the virtual box, and the steps that are easier typed."""

import hashlib
import secrets
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, FastAPI, Request, Response
from pydantic import BaseModel, Field, StringConstraints

from hlaska.table import aids
from hlaska.table.army_cards import ArmyCards, TypedCard
from hlaska.table.shared_box import SharedBox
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


async def _refuse_step(request: Request, error: Exception) -> Response:
    assert isinstance(error, Refused)
    context = await context_of(request)
    return await refuse(request, Problem.relayed(error.text(context.language)))


def table_app(folder: Path, lan: bool = False) -> FastAPI:
    box, library = SharedBox(folder), ArmyCards(folder / "army-cards.json")

    def view(context: RequestContext, _: str = "") -> dict[str, Any]:
        saved = [card.model_dump() for card in library.cards]
        return public_view(box, context.language) | {"army_cards": saved}

    async def announce(context: Context) -> None:
        """Pages are woken on a later turn of the loop, when the route has done its work."""
        context.web.live.changed("table")

    pages = APIRouter(dependencies=[allow(*ANYONE)])

    @pages.get("/table")
    async def page(request: Request, context: Context) -> Response:
        box.speak(context.language)
        context.web.live.changed("table")
        response = context.page("table.html")
        _know_browser(request, response)
        return response

    @pages.get("/api/table")
    async def state(context: Context) -> dict[str, Any]:
        return view(context)

    @pages.get("/api/table/box")
    async def own_screen(hand: Hand) -> dict[str, Any]:
        return display(box.screen(hand))

    actions = APIRouter(prefix="/api/table", dependencies=[allow(*ANYONE), Depends(announce)])
    _add_box(actions, box)
    _add_steps(actions, box)
    _add_armies(actions, box, library)
    nav, views = [Nav("/table", "table.title", "die")], [View("table", view, ANYONE)]
    own = Feature(pages, nav, views, templates=Path(__file__).with_name("templates"))
    features = [own, Feature(actions), Feature(aids.router)]
    app = create_app(None, extra=features, lan=lan)
    app.add_exception_handler(Refused, _refuse_step)
    return app


def _add_box(router: APIRouter, box: SharedBox) -> None:
    @router.post("/key")
    async def press(hand: Hand, key: Annotated[Key, Body(embed=True)]) -> dict[str, Any]:
        box.press(hand, key)
        return display(box.screen(hand)) | {"beep": box.take_beep()}

    @router.post("/tap")
    async def tap(hand: Hand, card: Annotated[int, Body(embed=True)]) -> dict[str, Any]:
        box.tap(hand, card)
        return display(box.screen(hand)) | {"beep": box.take_beep()}


def _add_steps(router: APIRouter, box: SharedBox) -> None:
    @router.post("/start", status_code=204)
    async def start(opening: Opening) -> None:
        if len({name.casefold() for name in opening.players}) < len(opening.players):
            raise Problem("table.error.same_name")
        box.start(opening.game, opening.full, opening.players, opening.steps())

    @router.post("/undo", status_code=204)
    async def undo() -> None:
        box.undo()

    @router.post("/bid", status_code=204)
    async def bid(
        hand: Hand, seat: Seat, mana: Annotated[int, Body()], witches: Annotated[int, Body()] = 0
    ) -> None:
        box.do(["bid", seat, hand, mana, witches])

    @router.post("/markers", status_code=204)
    async def markers(
        hand: Hand, seat: Seat, armies: Annotated[tuple[int, int, int, int], Body()]
    ) -> None:
        box.do(["markers", seat, hand, *armies])

    @router.post("/sheet", status_code=204)
    async def sheet(seat: Seat, sheet: aids.TypedSheet) -> None:
        box.do(["sheet", seat, sheet.places, sheet.stones, sheet.council])
        game = box.table and box.table.game
        assert isinstance(game, Soumrak), "no other game takes a sheet"
        if change := sheet.track - game.counters["points"][seat]:
            box.do(["adjust", "points", seat, change])


def _add_armies(router: APIRouter, box: SharedBox, library: ArmyCards) -> None:
    @router.post("/army-cards", status_code=204)
    async def save(card: TypedCard) -> None:
        library.save(card)

    @router.post("/army-cards/forget", status_code=204)
    async def forget(name: Annotated[str, Body(embed=True)]) -> None:
        library.forget(name)

    @router.post("/pick", status_code=204)
    async def pick(seat: Seat, name: Annotated[str, Body()]) -> None:
        box.do(["pick", seat, *library.named(name).fields()])

    @router.post("/done", status_code=204)
    async def done(seat: Annotated[int, Body(embed=True)]) -> None:
        box.do(["done", seat])
