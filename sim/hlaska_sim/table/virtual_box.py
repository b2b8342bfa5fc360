"""A box that is only ever in table mode, shared by every browser that has the page open.

It runs the firmware's own table mode. A browser stands in for a hand: while one has a private
screen, the others see a cover and cannot press anything.
"""

import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hlaska_core.table import Refused, say
from hlaska_core.table.table import Table, opening
from hlaska_node.screen import Screen
from hlaska_node.store import FileStore
from hlaska_node.table.desk import Tap
from hlaska_node.table.mode import TableMode

if TYPE_CHECKING:
    from hlaska_node.store import Store

# The cards that lie by the box until a game has seats of its own.
GUESTS = ("Sova", "Liška", "Jezevec", "Rys", "Vydra", "Havran")


def _monotonic_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class VirtualBox:
    def __init__(
        self,
        folder: Path,
        language: str = "en",
        now_ms: Callable[[], int] = _monotonic_ms,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    ) -> None:
        self.store: Store = FileStore(str(folder))
        self.language = language
        self.random_bytes = random_bytes
        self.last_beep = ""
        self._now_ms = now_ms
        self._touched_ms = now_ms()
        self._hand = ""
        self._mode = TableMode(self)

    def beep(self, kind: str) -> None:
        self.last_beep = kind

    def go_home(self, now_ms: int) -> None:
        """There is no village to go back to."""

    @property
    def table(self) -> Table | None:
        return self._mode.desk.table if self._mode.playing else None

    def cards(self) -> dict[int, str]:
        if self.table is None:
            return dict(enumerate(GUESTS, 1))
        seats = zip(self.table.cards, self.table.game.players, strict=True)
        return {number: name for number, name in seats if number}

    def is_private(self) -> bool:
        mode = self._mode
        if mode.desk.holder is not None and self._now_ms() >= self._touched_ms + mode.timeout_ms:
            mode.time_out(self._now_ms())
        return mode.desk.holder is not None

    def screen(self, hand: str | None) -> Screen:
        """What that browser may see; with None, what anyone may."""
        if self.is_private() and hand != self._hand:
            words = "Someone is choosing in secret.|Někdo právě tajně volí."
            return Screen("Hláska", [say(self.language, words)], "hourglass")
        return self._mode.screen(self._now_ms())

    def speak(self, language: str) -> None:
        if language != self.language and not self.is_private():
            self.language = self._mode.desk.language = language
            self._mode.restart()

    def press(self, hand: str, key: str) -> None:
        self._answer(hand, key)

    def tap(self, hand: str, number: int) -> None:
        if number not in self.cards():
            raise Refused("There is no such card.|Taková karta tu není.")
        self._answer(hand, Tap(number, self.cards()[number], hand))

    def start(self, game: str, full: bool, players: list[str], steps: list[list[Any]]) -> None:
        cards = list(range(1, len(players) + 1))
        self._mode.start(opening(game, full, players, cards, self._mode.new_seed()))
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
            raise Refused("Start a game first.|Nejdřív začni hru.")
        return self.table

    def _answer(self, hand: str, answer: str | Tap) -> None:
        if self.is_private() and hand != self._hand:
            raise Refused("Someone else is holding the box.|Krabičku teď drží někdo jiný.")
        self._hand, self._touched_ms, self.last_beep = hand, self._now_ms(), "tap"
        self._mode.answer(self._touched_ms, answer)
