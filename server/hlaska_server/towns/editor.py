"""What the editor of the towns' tables is given, and how its changes are saved."""

from typing import TYPE_CHECKING, get_args

from hlaska_server import Json
from hlaska_server.setup import forms
from hlaska_server.setup.model import Setup
from hlaska_server.setup.town_rules import (
    ARTEFACTS,
    COSTS,
    GOODS,
    PLACEHOLDERS,
    RESOURCES,
    Stuff,
    TownRules,
)

if TYPE_CHECKING:
    from hlaska_server.hq import Hq


_PREFIX = "towns."  # of our placeholders in the set-up's list of confirmed ones


def unconfirmed(setup: Setup) -> list[str]:
    return [name for name in PLACEHOLDERS if _PREFIX + name not in setup.confirmed]


def _spelled_out(rules: TownRules, setup: Setup) -> Json:
    """With a row for every nation, building and artefact, whichever the set-up names."""
    full = {
        "makes": {id: rules.made_by(id, n.number - 1) for id, n in setup.nations.items()},
        "costs": {kind: rules.cost(kind) for kind in COSTS},
        "recipes": {artefact: rules.recipe(artefact) for artefact in ARTEFACTS},
    }
    return rules.model_copy(update=full).model_dump(mode="json")


def _current(setup: Setup) -> Json:
    confirmed = [name for name in PLACEHOLDERS if name not in unconfirmed(setup)]
    return _spelled_out(setup.towns, setup) | {"confirmed": confirmed}


def contents(hq: "Hq", language: str) -> Json:
    setup = hq.setup
    visited = [visit.site for visit in hq.game.story(0).state().visits]
    return {
        "tables": _current(setup),
        "defaults": _spelled_out(TownRules(), setup),
        "fields": forms.fields(TownRules),
        "placeholders": PLACEHOLDERS,
        "nations": {id: nation.called(language) for id, nation in setup.nations.items()},
        "lists": {
            "resources": RESOURCES,
            "goods": GOODS,
            "wares": (*RESOURCES, *GOODS),
            "costs": ["groschen", *(s for s in get_args(Stuff) if s not in ("groschen", "xp"))],
            "last_hobbit_site": max(visited, default=0),
        },
    }


def save(hq: "Hq", changed: Json, were: Json) -> Json:
    setup, current = hq.setup, _current(hq.setup)
    ticked = changed.pop("confirmed", None)
    forms.require_fresh(current, changed, were)
    patch: Json = {"towns": changed} if changed else {}
    if isinstance(ticked, list):
        others = [name for name in setup.confirmed if not name.startswith(_PREFIX)]
        patch["confirmed"] = others + [_PREFIX + name for name in PLACEHOLDERS if name in ticked]
    hq.change_setup(patch)
    return _current(hq.setup)
