"""The merchant's and the king's pages, HQ's page of the nations, and the tables' editor."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import JSONResponse, RedirectResponse

from hlaska_core import schedule
from hlaska_server.entries import Refused
from hlaska_server.texts import TextProblem
from hlaska_server.towns import desk, editor, entries, kinds, market, words
from hlaska_server.towns.entries import EnteredElsewhere, Entry
from hlaska_server.towns.view import PUBLIC
from hlaska_server.web import Feature, Nav, Role, View, Visit, Visiting, allow

Json = dict[str, Any]
Coins = Annotated[int, Query(ge=0, le=9999)]

_TOWNSFOLK = (Role.KING, Role.MERCHANT)
_SHARED = (kinds.CONSECRATE, kinds.TEARS, kinds.EGG, kinds.NEST, kinds.HATCH, kinds.FEED)
# Who may make and undo which entries, besides the organiser.
_DUTIES = {
    Role.MERCHANT: (*_SHARED, kinds.BUILD, kinds.SELL, kinds.BOX_SALE, kinds.HAND_OUT, kinds.FORGE),
    Role.KING: (*_SHARED, kinds.AWARD, kinds.BLOOD, kinds.READING),
    Role.CP: (*kinds.OF_THE_REALM, kinds.READING, kinds.LAIR),
}

router = APIRouter()


def _require_town(visit: Visit, town: str) -> None:
    visit.visitor.require_nation(town)
    entries.require_town(visit.hq.game, town)


def _is_duty(visit: Visit, kind: int) -> bool:
    return visit.visitor.may(tuple(role for role, own in _DUTIES.items() if kind in own))


def _require_duty(visit: Visit, town: str, kind: int) -> None:
    visit.visitor.require_nation(town)
    if not _is_duty(visit, kind):
        raise TextProblem("common.error.role", status=403)


def _desk(visit: Visit, town: str, state: Json | None) -> Json:
    view = desk.Desk(visit.hq, town, visit.language, visit.visitor.sees).view(state)
    for row in view["entries"]:
        row["may_undo"] = _is_duty(visit, kinds.KIND_OF[row["action"]])
    return view


def _live_desk(visit: Visit, town: str) -> Json:
    _require_town(visit, town)
    return _desk(visit, town, visit.live_state() if visit.visitor.may((Role.KING,)) else None)


def _nations(visit: Visit, _: str) -> Json:
    state, setup = visit.live_state(), visit.hq.setup
    owners = [village["nation"] for village in state["villages"].values()]
    return {name: state[name] for name in ("now", "towns", "quests", "treasure")} | {
        "now_s": visit.hq.now(),
        "nations": desk.nations(setup, visit.language),
        "villages": {nation: owners.count(nation) for nation in setup.nations},
    }


def _town_pins(visit: Visit, _: str) -> Json:
    return {
        id: {name: town[name] for name in PUBLIC}
        | ({"dragon": town["dragon"]["meals"]} if visit.visitor.sees(id) else {})
        for id, town in visit.live_state()["towns"].items()
    }


feature = Feature(
    router,
    nav=[
        Nav("/town", "towns.mine", "town", order=5, only=_TOWNSFOLK),
        Nav("/towns", "towns.title", "town", order=40),
    ],
    views=[
        View("town", _live_desk, _TOWNSFOLK),
        View("nations", _nations, (Role.CP,)),
        View("town-pins", _town_pins, (*_TOWNSFOLK, Role.CP)),
    ],
    map_scripts=[("/static/towns/pins.js", (*_TOWNSFOLK, Role.CP))],
)


def _desk_page(visit: Visit, town: str, role: Role) -> Response:
    _require_town(visit, town)
    hq = visit.hq
    return visit.page(
        f"towns/{role}.html",
        role=role,
        town=town,
        nation=desk.nations(hq.setup, visit.language)[town],
        run=hq.run.id,
        days=len(hq.setup.days),
        day=schedule.day_at(hq.game.settings(), hq.now()) or 1,
        coins=market.COINS,
    )


@router.get("/town", dependencies=[allow(*_TOWNSFOLK)], include_in_schema=False)
async def own_town_page(visit: Visiting) -> Response:
    if visit.visitor.nation is None:
        return RedirectResponse("/towns")
    return _desk_page(visit, visit.visitor.nation, visit.visitor.role)


@router.get("/towns", dependencies=[allow(Role.CP)], include_in_schema=False)
async def nations_page(visit: Visiting) -> Response:
    nations = desk.nations(visit.hq.setup, visit.language)
    return visit.page("towns/nations.html", nations=nations, run=visit.hq.run.id)


@router.get("/towns/tables", dependencies=[allow()], include_in_schema=False)
async def tables_page(visit: Visiting) -> Response:
    # Jinja's own `tojson` would sort the tables' rows.
    contents = json.dumps(editor.contents(visit.hq, visit.language))
    return visit.page("towns/tables.html", editor=contents)


@router.get("/towns/{town}/merchant", dependencies=[allow(Role.MERCHANT)], include_in_schema=False)
async def merchant_page(visit: Visiting, town: str) -> Response:
    return _desk_page(visit, town, Role.MERCHANT)


@router.get("/towns/{town}/king", dependencies=[allow(Role.KING)], include_in_schema=False)
async def king_page(visit: Visiting, town: str) -> Response:
    return _desk_page(visit, town, Role.KING)


@router.get("/api/towns/{town}", dependencies=[allow(*_TOWNSFOLK)])
async def town_desk(visit: Visiting, town: str) -> Json:
    """What the town's merchant and king see: dues, prices, offers, artefacts and the log."""
    _require_town(visit, town)
    return _desk(visit, town, visit.hq.state())


@router.get(
    "/api/towns/{town}/owners", dependencies=[allow(Role.MERCHANT)], include_in_schema=False
)
async def owners(visit: Visiting, town: str) -> list[Json]:
    """The nation's own players by name, then an unnamed member of each nation."""
    _require_town(visit, town)
    setup = visit.hq.setup
    own = [
        {"id": id, "name": player.name}
        for id, player in setup.players.items()
        if player.nation == town and not player.staff
    ]
    return own + [
        {"id": id, "name": words.who(setup, nation.number, visit.language), "unnamed": True}
        for id, nation in setup.nations.items()
    ]


@router.post("/api/towns/{town}/entries", dependencies=[allow(*_DUTIES)], status_code=201)
async def enter(visit: Visiting, town: str, entry: Entry) -> Response:
    """Enters what happened in a town, or in the `realm`. A refusal is a 409 with its `rule`."""
    _require_duty(visit, town, kinds.KIND_OF[entry.action])
    if entry.override is not None:
        visit.visitor.require((Role.ORGANISER,))
    hq, language = visit.hq, visit.language
    try:
        record = (made := entries.enter(hq, town, entry, visit.visitor.role, visit.key)).record
    except EnteredElsewhere as twin:
        return JSONResponse({"detail": twin.say(language), "twin": True}, 409)
    except Refused as error:
        refusal = error.refusal
        detail = words.refusal(hq.game.settings(), refusal, language)
        return JSONResponse({"detail": detail, "reason": refusal.reason, "rule": refusal.rule}, 409)
    named = visit.visitor.sees(hq.setup.nation_id(record.player))
    answer = {"id": made.id, "text": words.tell(hq.setup, record, language, named)}
    return JSONResponse(answer | entries.deal(hq.game, town, record)._asdict(), 201)


@router.post("/api/towns/{town}/entries/{id}/undo", dependencies=[allow(*_DUTIES)], status_code=204)
async def undo(visit: Visiting, town: str, id: str) -> None:
    """Takes an entry back, or a record of the town's box. It stays in the history."""
    visit.visitor.require_nation(town)
    happening = visit.hq.game.happening(id)
    if not happening or visit.hq.setup.site_ids[happening.site] != town:
        raise TextProblem("towns.error.no_entry", status=404)
    _require_duty(visit, town, happening.record.kind)
    entries.undo(visit.hq, happening, visit.visitor.role)


@router.get("/api/school", dependencies=[allow(Role.MERCHANT)], include_in_schema=False)
async def school(visit: Visiting, gold: Coins = 0, silver: Coins = 0, copper: Coins = 0) -> Json:
    groschen = market.worth({"gold": gold, "silver": silver, "copper": copper})
    xp, left = market.school_exchange(visit.hq.setup.towns, groschen)
    crystals = market.fewest_pieces(xp, market.CRYSTALS)
    return {"groschen": groschen, "xp": xp, "left": left, "crystals": crystals}


@router.patch("/api/town-tables", dependencies=[allow()], include_in_schema=False)
async def change_tables(
    visit: Visiting, tables: Annotated[Json, Body()], were: Annotated[Json, Body()]
) -> Json:
    return editor.save(visit.hq, tables, were)
