"""A part of the set-up as a form, read from its model so that no setting can be left out."""

import re
from typing import NamedTuple

from pydantic import BaseModel

_INPUTS = {"boolean": "checkbox", "integer": "number", "string": "text"}


class Setting(NamedTuple):
    name: str
    rule: str  # such as "S2"; empty if it belongs to no rule
    kind: str  # an <input>'s type
    value: object
    default: object
    least: int | None
    most: int | None


def settings_of(part: BaseModel) -> list[Setting]:
    values = part.model_dump(mode="json")
    settings = []
    for name, field in part.model_json_schema()["properties"].items():
        kind = field.get("format") or _INPUTS[field["type"]]
        value, default = values[name], field["default"]
        if kind == "time":
            value, default = value[:5], default[:5]
        rule = "".join(re.findall(r"^([A-Z]\d+):", field.get("description", "")))
        limits = field.get("minimum"), field.get("maximum")
        settings.append(Setting(name, rule, kind, value, default, *limits))
    return settings
