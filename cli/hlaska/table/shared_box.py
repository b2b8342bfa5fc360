"""A box that is only ever in table mode, shared by every browser that has the page open.

It runs the firmware's own table mode. A browser stands in for a hand: while one has a private
screen, the others see a cover and cannot press anything.
"""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hlaska_core.table.table import Table
from hlaska_node.modes.table.mode import TableMode
from hlaska_node.modes.table.prompter import Tap
from hlaska_node.screens.screen import Screen
from hlaska_server.texts import translate
from hlaska_server.texts.problem import Problem
from hlaska_sim.forest.stores import FolderStore

# The cards that lie by the box until a game has seats of its own.
GUESTS = ("Sova", "Liška", "Jezevec", "Rys", "Vydra", "Havran")


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class SharedBox:
    def __init__(
        self,
        folder: Path,
        language: str = "en",
        now_ms: Callable[[], int] = _monotonic_ms,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    ) -> None:
        self.store = FolderStore(folder)
        self._now_ms = now_ms
        self._hand = ""
        self._mode = TableMode(self.store, language, random_bytes, now_ms())
        self.take_beep = self._mode.take_beep

    @property
    def table(self) -> Table | None:
        return self._mode.prompter.table if self._mode.playing else None

    def cards(self) -> dict[int, str]:
        if self.table is None:
            return dict(enumerate(GUESTS, 1))
        seats = zip(self.table.cards, self.table.game.players, strict=True)
        return {number: name for number, name in seats if number}

    def is_private(self) -> bool:
        return self._mode.is_private(self._now_ms())

    def screen(self, hand: str | None) -> Screen:
        """What that browser may see; with None, what anyone may."""
        if self.is_private() and hand != self._hand:
            words = translate(self._mode.prompter.language, "table.error.secret")
            return Screen("Hláska", [words], "hourglass")
        return self._mode.screen(self._now_ms())

    def speak(self, language: str) -> None:
        if language != self._mode.prompter.language and not self.is_private():
            self._mode.prompter.language = language
            self._mode.restart()

    def press(self, hand: str, key: str) -> None:
        self._answer(hand, key)

    def tap(self, hand: str, number: int) -> None:
        if number not in self.cards():
            raise Problem("table.error.no_card")
        self._answer(hand, Tap(number, self.cards()[number], hand))

    def start(self, game: str, full: bool, players: list[str], steps: list[list[Any]]) -> None:
        self._mode.start(game, full, players, list(range(1, len(players) + 1)))
        self._mode.restart()
        for step in steps:
            self.do(step)

    def do(self, step: list[Any]) -> None:
        """A step from the page. Whoever is keying in a secret meanwhile may go on with it."""
        table = self._playing()
        phase = table.game.phase
        table.do(step)
        if not self.is_private() or table.game.phase != phase:
            self._mode.restart()

    def undo(self) -> None:
        self._playing().undo()
        self._mode.restart()

    def _playing(self) -> Table:
        if self.table is None:
            raise Problem("table.error.no_game")
        return self.table

    def _answer(self, hand: str, answer: str | Tap) -> None:
        if self.is_private() and hand != self._hand:
            raise Problem("table.error.box_taken")
        self._hand = hand
        self._mode.answer(self._now_ms(), answer)
