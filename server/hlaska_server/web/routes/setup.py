"""The set-up pages, and the edits that they make."""

import datetime
import zoneinfo
from collections import Counter
from typing import Annotated, Any

from fastapi import APIRouter, Body, Path
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from hlaska_core.lora import PRESETS, REGIONS
from hlaska_server.imports.pasted import read_position
from hlaska_server.preparing import days, editing, progress
from hlaska_server.preparing.channel_link import channel_link
from hlaska_server.preparing.editing import Part, change
from hlaska_server.preparing.settings import settings_of
from hlaska_server.setup import MAX_DAYS, Nation
from hlaska_server.texts import TextProblem
from hlaska_server.web import Feature, Nav, Visit, Visiting, allow

router = APIRouter(dependencies=[allow()])
feature = Feature(router, nav=[Nav("/setup", "setup.title", "quill", order=60)])

DayIndex = Annotated[int, Path(ge=0, lt=MAX_DAYS)]


class Shift(BaseModel):
    start: datetime.time  # as the organiser saw it, so that a second tab does not shift twice
    minutes: int = Field(ge=-720, le=720)
    end_too: bool = False


def setup_page(visit: Visit, name: str, **context: Any) -> HTMLResponse:
    setup = visit.hq.setup
    flagged = editing.unconfirmed(setup)
    return visit.page(f"setup/{name}.html", tab=name, setup=setup, flagged=flagged, **context)


@router.get("/setup")
async def game_page(visit: Visiting) -> HTMLResponse:
    zones = sorted(zoneinfo.available_timezones())
    return setup_page(visit, "game", steps=progress.steps(visit.hq.setup), zones=zones)


@router.get("/setup/days")
async def days_page(visit: Visiting) -> HTMLResponse:
    setup = visit.hq.setup
    starts = [[str(setup.iso(at))[11:16] for at in setup.period_starts(d)] for d in setup.days]
    next_date = setup.days[-1].date + datetime.timedelta(days=1)
    return setup_page(visit, "days", starts=starts, next_date=next_date, most=MAX_DAYS)


@router.get("/setup/nations")
async def nations_page(visit: Visiting) -> HTMLResponse:
    sizes = Counter(player.nation for player in visit.hq.setup.players.values())
    emblems = Nation.model_json_schema()["properties"]["emblem"]["enum"]
    return setup_page(visit, "nations", sizes=sizes, emblems=emblems)


@router.get("/setup/players")
async def players_page(visit: Visiting) -> HTMLResponse:
    return setup_page(visit, "players")


@router.get("/setup/sites")
async def sites_page(visit: Visiting) -> HTMLResponse:
    return setup_page(visit, "sites")


@router.get("/setup/rules")
async def rules_page(visit: Visiting) -> HTMLResponse:
    return setup_page(visit, "rules", settings=settings_of(visit.hq.setup.rules))


@router.get("/setup/radio")
async def radio_page(visit: Visiting) -> HTMLResponse:
    import segno

    radio = visit.hq.setup.radio
    link = channel_link(*visit.hq.keys.staff_channel, radio.modem(), radio.hop_limit)
    return setup_page(
        visit,
        "radio",
        regions=list(REGIONS),
        presets=list(PRESETS),
        settings=[each for each in settings_of(radio) if each.kind == "number"],
        link=link,
        code=segno.make(link, error="m").svg_data_uri(scale=6, light="#fff"),
    )


@router.get("/api/setup")
async def read_setup(visit: Visiting) -> dict[str, Any]:
    return visit.hq.setup.model_dump(mode="json")


@router.patch("/api/setup")
async def patch_setup(visit: Visiting, patch: dict[str, Any]) -> None:
    change(visit.hq, patch)


@router.post("/api/setup/confirm")
async def confirm(visit: Visiting, name: Annotated[str, Body(embed=True, max_length=60)]) -> None:
    change(visit.hq, editing.confirming(visit.hq.setup, [name]))


@router.post("/api/setup/rules")
async def save_rules(visit: Visiting, fields: dict[str, Any]) -> None:
    """A placeholder that the organiser has changed is no longer one."""
    typed = [name for name in editing.PLACEHOLDERS if name.removeprefix("rules.") in fields]
    change(visit.hq, {"rules": fields} | editing.confirming(visit.hq.setup, typed))


@router.put("/api/setup/days/{index}")
async def save_day(visit: Visiting, index: DayIndex, form: days.DayForm) -> None:
    setup = visit.hq.setup
    change(visit.hq, days.saving(setup, index, form) | editing.confirming(setup, ["days"]))


@router.delete("/api/setup/days/{date}")
async def remove_day(visit: Visiting, date: datetime.date) -> None:
    kept = [day.model_dump() for day in visit.hq.setup.days if day.date != date]
    change(visit.hq, {"days": kept})


@router.post("/api/setup/days/{index}/shift")
async def shift_day(visit: Visiting, index: DayIndex, shift: Shift) -> None:
    setup = visit.hq.setup
    if index >= len(setup.days) or setup.days[index].start != shift.start:
        raise TextProblem("setup.days.moved_already", status=409)
    change(visit.hq, days.shift(setup, index, shift.minutes, shift.end_too))


@router.post("/api/setup/list/{part}")
async def add_item(visit: Visiting, part: Part, fields: dict[str, Any]) -> None:
    change(visit.hq, editing.saving(visit.hq.setup, part, None, _with_position(fields)))


@router.patch("/api/setup/list/{part}/{id}")
async def edit_item(visit: Visiting, part: Part, id: str, fields: dict[str, Any]) -> None:
    change(visit.hq, editing.saving(visit.hq.setup, part, id, _with_position(fields)))


@router.delete("/api/setup/list/{part}/{id}")
async def remove_item(visit: Visiting, part: Part, id: str) -> None:
    change(visit.hq, editing.removing(visit.hq.setup, part, id))


@router.post("/api/setup/list/players/{id}/block")
async def block_card(
    visit: Visiting, id: str, generation: Annotated[int, Body(embed=True)]
) -> None:
    if patch := editing.blocking(visit.hq.setup, id, generation):
        change(visit.hq, patch)


def _with_position(fields: dict[str, Any]) -> dict[str, Any]:
    """A site's form has one field for coordinates or a link."""
    if "position" in fields:
        written = fields.pop("position")
        fields["lat"], fields["lon"] = read_position(str(written), []) if written else (None, None)
    return fields
