"""Czech and English texts: one catalogue file per feature, in this folder.

`title = { en = "Map", cs = "Mapa" }` in `map.toml` is the key `map.title`; tables add further
dots. A text that depends on a number `n` is a list: English [1, other], Czech [1, 2-4, other].
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale

from hlaska_server.texts.problem import Problem

LANGUAGES = ("cs", "en")
PLURAL_FORMS = {"cs": ("one", "few", "other"), "en": ("one", "other")}

Text = str | list[str]


def _entries(prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, dict[str, Text]]]:
    for name, value in table.items():
        if not isinstance(value, dict):
            raise ValueError(f"the text {prefix}.{name} needs an `en` and a `cs` form")
        if any(isinstance(value.get(language), str | list) for language in LANGUAGES):
            yield f"{prefix}.{name}", value
        else:
            yield from _entries(f"{prefix}.{name}", value)


@cache
def catalogue() -> dict[str, dict[str, Text]]:
    """Every key with its text in each language."""
    texts: dict[str, dict[str, Text]] = {}
    for path in sorted(Path(__file__).parent.glob("*.toml")):
        texts.update(_entries(path.stem, tomllib.loads(path.read_text(encoding="utf-8"))))
    return texts


@cache
def _plural_index(language: str, number: float) -> int:
    forms = PLURAL_FORMS[language]
    form = Locale(language).plural_form(number)
    return forms.index(form if form in forms else "other")


def translate(language: str, key: str, /, **values: object) -> str:
    """The text with its `{placeholders}` filled in. `n` chooses the plural form."""
    text = catalogue()[key][language]
    if isinstance(text, list):
        text = text[_plural_index(language, values["n"])]
    return text.format_map(values)


class TextProblem(Problem):
    """A problem that pages show in the reader's language. As a string it is English."""

    def __init__(self, key: str, /, status: int = 400, **values: object) -> None:
        super().__init__(translate("en", key, **values))
        self.key = key
        self.status = status
        self.values = values

    def say(self, language: str) -> str:
        return translate(language, self.key, **self.values)
