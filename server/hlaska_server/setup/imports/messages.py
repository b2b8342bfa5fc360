"""What an import says to the organiser, in both languages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hlaska_server.texts.problem import Problem

_MOST_CAUSES = 20


class Words(NamedTuple):
    en: str
    cs: str

    def say(self, language: str) -> str:
        return self.cs if language == "cs" else self.en

    def at(self, place: "Words") -> "Words":
        return Words(f"{place.en}: {self.en}", f"{place.cs}: {self.cs}")


class BadInput(Problem):
    """Why the input was not taken. The command line shows the first cause; pages show all."""

    def __init__(self, en: str, cs: str, *more: Words) -> None:
        super().__init__(f"{en} (and {len(more)} more)" if more else en)
        self.causes = [Words(en, cs), *more]

    def say(self, language: str) -> str:
        return "\n".join(cause.say(language) for cause in self.causes)


class Causes:
    """Gathers the bad rows, so that the organiser can mend them all in one go."""

    def __init__(self) -> None:
        self._found: list[Words] = []

    @contextmanager
    def at(self, place: Words) -> Iterator[None]:
        try:
            yield
        except BadInput as bad:
            self._found += [cause.at(place) for cause in bad.causes]
            if len(self._found) >= _MOST_CAUSES:
                self.refuse_if_any()

    def refuse_if_any(self) -> None:
        if self._found:
            first, *more = self._found
            raise BadInput(first.en, first.cs, *more)


def row(number: int) -> Words:
    return Words(f"row {number}", f"řádek {number}")


def short(text: str) -> str:
    """A value as a message quotes it: on one line, and not a whole file."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text[:200]).split())
    return text if len(text) <= 50 else text[:49] + "…"
