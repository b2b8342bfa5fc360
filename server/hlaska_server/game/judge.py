"""Applies the table of actions to one site: what a record does, and what the rules say to it."""

from collections.abc import Callable
from typing import Any

from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_server.game import actions
from hlaska_server.game.actions.row import SiteKind


class Judge:
    def __init__(self, site_kind: SiteKind, terms: Callable[[int], Any] | None = None) -> None:
        self.site_kind = site_kind
        self._terms = terms
        self._actions = {each.kind: each for each in actions.every() if each.site == site_kind.name}

    def terms(self, at: int, settings: Settings) -> Any:
        return self._terms(at) if self._terms else settings

    def step(self, state: Any, record: Record, settings: Settings) -> tuple[Refusal | None, Any]:
        """Why the rules would have refused the record, and the state after it all the same."""
        action = self._actions.get(record.kind)
        if not action:
            return self.site_kind.misplaced, state
        terms = self.terms(record.at, settings)
        return action.verdict(terms, state, record), action.effect(terms, state, record)
