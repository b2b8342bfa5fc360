"""Ids for new nations, sites and players."""

import re
from collections import Counter
from collections.abc import Iterable

from hlaska_server.setup.imports.text import keyword
from hlaska_server.setup.model import REALM, Setup


class Ids:
    def __init__(self, setup: Setup) -> None:
        # Plays and the API take a nation where they take a player or a site, so all differ.
        self._taken = {REALM, *setup.nations, *setup.sites, *setup.players}
        self._last: Counter[str] = Counter()

    def for_player(self, nation: str | None) -> str:
        """Never made from the nickname, which must be erasable."""
        return self._numbered((nation or "staff")[:50])

    def for_name(self, name: str, otherwise: str) -> str:
        stem = "-".join(re.findall("[a-z0-9]+", keyword(name)))[:50]
        if not stem or stem in self._taken:
            return self._numbered(stem or otherwise)
        self._taken.add(stem)
        return stem

    def _numbered(self, stem: str) -> str:
        while (id := f"{stem}-{self._last[stem] + 1}") in self._taken:
            self._last[stem] += 1
        self._taken.add(id)
        return id


def by_name(items: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Each name, whatever its case, with the ids that bear it."""
    found: dict[str, list[str]] = {}
    for id, name in items:
        found.setdefault(name.casefold(), []).append(id)
    return found
