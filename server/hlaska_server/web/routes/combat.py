"""The monster's and the referee's page, and the editor of the fights' tables."""

import json
import secrets
from datetime import datetime
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import JSONResponse

from hlaska_core import schedule
from hlaska_server import table_editor
from hlaska_server.combat import referee, spoils, threat, view
from hlaska_server.combat.fight import Foul
from hlaska_server.combat.sheet import Calling, Sheet, Slot, Terms
from hlaska_server.combat.tables import Category, Combat, EncounterCard
from hlaska_server.towns.tables import ARTEFACTS
from hlaska_server.web import Feature, Nav, Role, View, Visit, Visiting, allow

Json = dict[str, Any]
Count = Annotated[int, Query(ge=0, le=9999)]

_REFEREES = (Role.CP, Role.KING)

router = APIRouter()


def _threat(visit: Visit, _: str = "") -> Json:
    hq, tables, rules = visit.hq, visit.hq.setup.combat, visit.hq.setup.rules
    settings, now = hq.game.settings(), hq.now()
    phase, timed = schedule.threat_phase(settings, now), schedule.threat_at(settings, now)
    starts = settings.threat[::2]
    upcoming = next((start for start in starts if start > now), 0)
    return {
        "phase": phase,
        "bonus": {"timed": timed, "hope": threat.hope_bonus(tables, timed), "none": 0},
        "cards": threat.encounter_cards(tables, phase),
        "hope_cards": tables.hope_cards,
        "categories": tables.card_categories,
        "next": {"at": hq.setup.iso(upcoming), "bonus": schedule.threat_at(settings, upcoming)},
        "rewards": _spelled_out(tables)["rewards"],
        "safe": threat.safe_zones(rules, datetime.fromtimestamp(now, hq.setup.timezone).time()),
        "lunch": f"{rules.lunch:%H:%M}",
        "pvp": schedule.pvp_at(settings, now),
        "lootable": rules.production_lootable,
    }


feature = Feature(
    router,
    nav=[Nav("/fight", "fight.title", "swords", order=45)],
    views=[View("threat", _threat, _REFEREES)],
)


def _nations(visit: Visit) -> dict[str, str]:
    return {id: nation.called(visit.language) for id, nation in visit.hq.setup.nations.items()}


def _spelled_out(tables: Combat) -> Json:
    """With a row for every artefact and category, whichever the set-up names."""
    full = {
        "artefacts": {artefact: tables.artefact(artefact) for artefact in ARTEFACTS},
        "rewards": {category: tables.reward(category) for category in get_args(Category)},
    }
    return tables.model_copy(update=full).model_dump(mode="json")


@router.get("/fight", dependencies=[allow(*_REFEREES)], include_in_schema=False)
async def fight_page(visit: Visiting) -> Response:
    lists = {
        "nations": list(_nations(visit).items()),
        "callings": get_args(Calling),
        "categories": get_args(Category),
        "slots": get_args(Slot),
        "artefacts": ARTEFACTS,
    }
    return visit.page("combat/fight.html", lists=lists, run=visit.hq.run.id)


@router.get("/fight/tables", dependencies=[allow()], include_in_schema=False)
async def tables_page(visit: Visiting) -> Response:
    contents = {
        "tables": _spelled_out(visit.hq.setup.combat),
        "defaults": _spelled_out(Combat()),
        "fields": table_editor.fields(Combat),
        "nations": _nations(visit),
        "cards": get_args(EncounterCard),
    }
    # Jinja's own `tojson` would sort the tables' rows.
    return visit.page("combat/tables.html", editor=json.dumps(contents))


@router.post("/api/fight", dependencies=[allow(*_REFEREES)], include_in_schema=False)
async def judge(visit: Visiting, sheet: Sheet) -> Response:
    """Replays a fight, and stores nothing. A refusal is a 409 with its `rule`."""
    terms = sheet.terms or Terms(
        tables=visit.hq.setup.combat,
        bonus=_threat(visit)["bonus"][sheet.lineup.threat],
        seed=secrets.token_hex(16),
    )
    try:
        fight = referee.replay(sheet.lineup, terms, sheet.moves)
    except Foul as foul:
        refusal = {"detail": foul.say(visit.language), "reason": foul.why, "rule": foul.rule}
        return JSONResponse(refusal | {"may_override": not foul.firm}, 409)
    return JSONResponse({"terms": terms.model_dump(), "fight": view.view(fight, visit.language)})


@router.get("/api/fight/reward", dependencies=[allow(*_REFEREES)], include_in_schema=False)
async def reward(
    visit: Visiting, first: Count = 0, second: Count = 0, third: Count = 0, heroes: Count = 1
) -> list[str]:
    slain = dict(zip(get_args(Category), (first, second, third), strict=True))
    share = spoils.share(visit.hq.setup.combat, slain, max(1, heroes))
    return view.share_words(share, visit.language)


@router.get("/api/fight/loss", dependencies=[allow(*_REFEREES)], include_in_schema=False)
async def loss(visit: Visiting, groschen: Count = 0) -> list[str]:
    lost = spoils.loss(visit.hq.setup.combat, groschen)
    return [visit.t("fight.loss.pays", n=lost), visit.t("fight.loss.keeps", n=groschen - lost)]


@router.patch("/api/fight/tables", dependencies=[allow()], include_in_schema=False)
async def change_tables(
    visit: Visiting, tables: Annotated[Json, Body()], were: Annotated[Json, Body()]
) -> Json:
    table_editor.require_fresh(_spelled_out(visit.hq.setup.combat), tables, were)
    visit.hq.change_setup({"combat": tables} if tables else {})
    return _spelled_out(visit.hq.setup.combat)
