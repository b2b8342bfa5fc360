"""Refuses a press that was meant for a table which has changed since.

Every change of the game makes a new revision, and a page names the revision that it showed. A
press is stale if its subject has changed since then. A bid does not go stale by a rival's bid, nor
a scoring sheet by a rival's sheet, so each of those is a subject of its own.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from hlaska.table.shared_box import SharedBox
from hlaska_core.table.soumrak import Soumrak
from hlaska_core.table.table import Table
from hlaska_server.texts.problem import Problem

# Pages are live, so the second half of a double click already names the revision that the first
# half made. Nobody reads a new revision and decides on it this quickly.
DOUBLE_CLICK_MS = 400

Subject = tuple[str, int | None]  # what a press depends on, and whose that is
WHOLE_TABLE: Subject = ("table", None)


@dataclass(frozen=True)
class Press:
    """A script may name no revision, and is then taken at its word."""

    hand: str
    route: str
    seen: int | None


def _facts(table: Table | None) -> dict[Subject, object]:
    """For each subject, a value that changes whenever the subject does."""
    if table is None:
        return {WHOLE_TABLE: None}
    game = table.game
    facts: dict[Subject, object] = {WHOLE_TABLE: (table, table.count)}
    for seat in game.seats:
        region = game.region if isinstance(game, Soumrak) else 0
        facts["choice", seat] = (table, game.phase, game.round, region)
        if isinstance(game, Soumrak):
            facts["sheet", seat] = (table, game.counters["points"][seat], vars(game.sheets[seat]))
    return facts


class Revisions:
    def __init__(self, box: SharedBox, now_ms: Callable[[], int]) -> None:
        self._box, self._now_ms = box, now_ms
        # A page that outlived a restart must not find its number in use.
        self.newest = secrets.randbits(48)
        self._facts = _facts(box.table)
        self._changed_in = dict.fromkeys(self._facts, self.newest)
        self._pressed_ms: dict[tuple[str, Subject], int] = {}
        # Who made the newest revision, and the revision that their unbroken run began from.
        self._hand, self._run_from = "", self.newest

    @contextmanager
    def step(
        self, press: Press, subject: Subject = WHOLE_TABLE, stale: Problem | None = None
    ) -> Iterator[None]:
        """Guards what a button of the page does."""
        now_ms, before_ms = self._now_ms(), self._pressed_ms.get((press.route, subject))
        if press.seen is not None:
            if before_ms is not None and now_ms < before_ms + DOUBLE_CLICK_MS:
                raise Problem("table.error.double_click", status=409)
            self._check(press, self._changed_in.get(subject, self.newest), stale)
        try:
            yield
            self._pressed_ms[press.route, subject] = now_ms
        finally:
            self._note(press.hand)

    @contextmanager
    def key(self, press: Press) -> Iterator[None]:
        """Guards a key or a card. Fingers may run ahead of the screen that their own keys make."""
        if not self._box.is_asking(press.hand):
            self._check(press, self._run_from if press.hand == self._hand else self.newest)
        try:
            yield
        finally:
            self._note(press.hand)

    def _check(self, press: Press, oldest: int, stale: Problem | None = None) -> None:
        if press.seen is not None and not oldest <= press.seen <= self.newest:
            raise stale or Problem("table.error.stale", status=409)

    def _note(self, hand: str) -> None:
        facts = _facts(self._box.table)
        if facts[WHOLE_TABLE] == self._facts[WHOLE_TABLE]:
            return
        if hand != self._hand:
            self._hand, self._run_from = hand, self.newest
        self.newest += 1
        self._changed_in = {
            subject: self._changed_in[subject]
            if self._facts.get(subject, ()) == fact
            else self.newest
            for subject, fact in facts.items()
        }
        self._facts = facts
