"""A box that is only ever in table mode, shared by every browser that has the page open.

It runs the firmware's own table mode. A browser stands in for a hand. While one answers a question
the others cannot press anything, nor see the screen if it is private. A hand whose question was
taken away gets a cover of its own, and the others play on.
"""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hlaska_core.table.table import Table
from hlaska_node.modes.table.cover import Cover
from hlaska_node.modes.table.mode import PRIVATE_MS, TableMode
from hlaska_node.modes.table.prompter import Tap
from hlaska_node.screens.screen import Screen
from hlaska_server.texts import translate
from hlaska_server.texts.problem import Problem
from hlaska_sim.forest.stores import FolderStore

# The cards that lie by the box until a game has seats of its own.
GUESTS = ("Sova", "Liška", "Jezevec", "Rys", "Vydra", "Havran")
_CHANGED = "The game changed while you were keying.|Hra se během zadávání změnila."
_TAKEN = "Someone else took the box meanwhile.|Krabičku si mezitím vzal někdo jiný."


def monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class SharedBox:
    def __init__(
        self,
        folder: Path,
        language: str = "en",
        now_ms: Callable[[], int] = monotonic_ms,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    ) -> None:
        self.store = FolderStore(folder)
        self._now_ms = now_ms
        self._language = language
        self._hand = ""
        self._covers: dict[str, Cover] = {}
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
        return self._is_private(self._now_ms())

    def is_asking(self, hand: str) -> bool:
        """Whether that hand's next key answers a question, and not the game's own screen."""
        self.is_private()
        return hand in self._covers or (hand == self._hand and self._mode.is_asking())

    def screen(self, hand: str | None, language: str = "") -> Screen:
        """What that browser may see; with None, what anyone may."""
        language, now_ms = language or self._language, self._now_ms()
        private = self._is_private(now_ms)
        if hand in self._covers:
            return self._covers[hand].screen(language)
        if private and hand != self._hand:
            return Screen("Hláska", [translate(language, "table.error.secret")], "hourglass")
        self._speak(language)
        return self._mode.screen(now_ms)

    def press(self, hand: str, key: str, language: str = "") -> None:
        self.is_private()
        if hand not in self._covers:
            self._answer(hand, key, language)
            return
        self._mode.beep("tap" if key == "back" else "no")
        if self._covers[hand].lifts(key):
            del self._covers[hand]

    def tap(self, hand: str, number: int, language: str = "") -> None:
        if number not in self.cards():
            raise Problem("table.error.no_card")
        self._answer(hand, Tap(number, self.cards()[number], hand), language)

    def start(
        self, hand: str, game: str, full: bool, players: list[str], steps: list[list[Any]]
    ) -> None:
        self._mode.start(game, full, players, list(range(1, len(players) + 1)))
        self._interrupt(hand)
        for step in steps:
            self.do(hand, step)

    def do(self, hand: str, step: list[Any]) -> None:
        """A step from the page. Whoever is keying on the box meanwhile may go on.

        The rules refuse an answer that no longer fits. Only a secret that comes too late is
        stopped at once, because its screen would hide the reveal from everyone.
        """
        table = self._playing()
        phase = table.game.phase
        table.do(step)
        if (self.is_private() and table.game.phase != phase) or not self._mode.is_asking():
            self._interrupt(hand)

    def undo(self, hand: str) -> None:
        self._playing().undo()
        self._interrupt(hand)

    def _playing(self) -> Table:
        if self.table is None:
            raise Problem("table.error.no_game")
        return self.table

    def _is_private(self, now_ms: int) -> bool:
        """Also moves the box's cover to the one hand that it concerns."""
        private = self._mode.is_private(now_ms)
        if self._mode.cover:
            self._covers[self._hand], self._mode.cover = self._mode.cover, None
        return private

    def _speak(self, language: str) -> None:
        """The game's own screen suits each reader. A question keeps the language it began in."""
        if language != self._mode.prompter.language and not self._mode.is_asking():
            self._mode.prompter.language = language
            self._mode.restart()

    def _interrupt(self, hand: str) -> None:
        if self._mode.is_asking() and self._hand not in ("", hand):
            self._covers[self._hand] = Cover(_CHANGED)
        self._mode.restart()

    def _answer(self, hand: str, answer: str | Tap, language: str) -> None:
        mode, now_ms = self._mode, self._now_ms()
        self._is_private(now_ms)
        # Before a game, everyone taps in from their own phone.
        if self._hand not in ("", hand) and mode.playing and mode.is_asking():
            if now_ms < mode.touched_ms + PRIVATE_MS:
                raise Problem("table.error.box_taken")
            self._covers[self._hand] = Cover(_TAKEN)
        self._covers.pop(hand, None)
        self._hand = hand
        self._speak(language or self._language)
        mode.answer(now_ms, answer)
