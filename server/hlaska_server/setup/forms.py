"""What the editors of the towns' and the fights' tables share."""

from pydantic import BaseModel

from hlaska_server import Json
from hlaska_server.texts.problem import Problem


def fields(tables: type[BaseModel]) -> list[Json]:
    return [
        {
            "name": name,
            "rule": field["description"].partition(":")[0],
            "choices": field.get("enum"),
            "min": field.get("minimum"),
            "max": field.get("maximum"),
        }
        for name, field in tables.model_json_schema()["properties"].items()
    ]


def require_fresh(current: Json, changed: Json, were: Json) -> None:
    """`were` is what the editor started from: one organiser must not undo another unseen."""
    for name in changed.keys() & were.keys():
        if current.get(name) not in (were[name], changed[name]):
            raise Problem("towns.error.stale", status=409)
