"""The settings form, wherever a page has one."""

import json
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException

from hlaska_server import Json
from hlaska_server.setup import forms
from hlaska_server.web import Context, Feature, RequestContext, allow

router = APIRouter(dependencies=[allow()], include_in_schema=False)
feature = Feature(router)


def editor_of(context: RequestContext, form: str, **lists: object) -> str:
    """For editor.html. Jinja's own `tojson` would sort the rows."""
    contents = forms.contents(context.hq.setup, form, context.language)
    contents["lists"] |= lists
    return json.dumps(contents)


@router.patch("/api/settings/{form}")
async def save(
    context: Context, form: str, values: Annotated[Json, Body()], were: Annotated[Json, Body()]
) -> Json:
    if form not in forms.FORMS:
        raise HTTPException(404)
    hq = context.hq
    hq.change_setup(forms.saving(hq.setup, form, values, were), context.ask)
    return forms.values(hq.setup, form)
