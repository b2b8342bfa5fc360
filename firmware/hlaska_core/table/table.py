"""A game and its log: every step is stored before it counts, and any step can be undone.

The log is lines of `checksum JSON`. The first names the game, the others are steps. An undo is
one more line, naming the line that it cancels, so nothing is ever rewritten. Each checksum also
covers the line before: a line torn by a power cut is passed over, and so is all that followed a
damaged one. Secrets are stored masked, so that a glance at the file gives none away.
"""

import binascii
import json

from hlaska_core.table import Refused
from hlaska_core.table.dice import roll

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from hlaska_core.table.game import Game

    class Log(Protocol):
        def lines(self) -> "Iterator[bytes]": ...
        def append(self, line: bytes) -> None: ...


VERSION = 1


def new_game(name: str, players: "list[str]", full: bool, seed: str) -> "Game":
    """Imports only the game in play."""
    if name == "soumrak":
        from hlaska_core.table.soumrak import Soumrak

        return Soumrak(players, full, seed)
    if name == "heroscape":
        from hlaska_core.table.heroscape import Heroscape

        return Heroscape(players, full, seed)
    raise Refused("There is no such game.|Takovou hru neznám.")


def opening(name: str, full: bool, players: "list[str]", cards: "list[int]", seed: str) -> bytes:
    """A log's first line. `cards` holds each seat's card number, or 0 for a player with none."""
    new_game(name, players, full, seed)
    return _line([VERSION, name, full, players, cards, seed], 0)


def _line(entry: "list[Any]", checksum: int) -> bytes:
    body = json.dumps(entry, separators=(",", ":")).encode()
    return f"{binascii.crc32(body, checksum):08x} ".encode() + body


class Table:
    """`last` is the newest step in force, less its secret; `undone` counts the undos.

    `damaged` is true if more than a torn last line had to be passed over.
    """

    def __init__(self, log: "Log") -> None:
        self._log = log
        self.last: "list[Any]" = []
        self._count = 0
        self._replay()

    def do(self, step: "list[Any]") -> None:
        """Raises `Refused`, or the log's OSError; either way the game stays as it was."""
        showed = self._apply(step)
        try:
            self._append(self._mask(step, self._count, 1))
        except OSError:
            self._replay()
            raise
        self.last, self._last_number = self._public(step), self._count - 1
        self._last_showed = showed

    def undo(self) -> "list[Any]":
        """Takes back the newest step in force, and returns it less its secret."""
        step = self.last
        if not step:
            raise Refused("Nothing to undo.|Není co vrátit.")
        try:
            self._append(["undo", self._last_number, self._last_showed])
        finally:
            self._replay()
        return step

    def seen_before(self, kind: str, coming: bool = False) -> bool:
        """Whether the newest, or the coming, roll or reveal was seen once already and undone."""
        return 0 < self.game.shown.get(kind, 0) + coming <= self._undone_at.get(kind, 0)

    def history(self) -> "Iterator[tuple[list[Any], bool]]":
        """Every step ever taken, less its secret, and whether it was undone."""
        for number, entry in enumerate(self._entries()):
            if number and entry[0] != "undo":
                yield self._public(entry), number in self._cancelled

    def _entries(self) -> "Iterator[list[Any]]":
        checksum = passed_over = 0
        for line in self._log.lines():
            expected = binascii.crc32(line[9:], checksum)
            if len(line) > 9 and line[:8] == f"{expected:08x}".encode():
                checksum, passed_over = expected, 0
                yield json.loads(line[9:])
            else:
                passed_over += 1
        self._checksum = checksum
        self.damaged = passed_over > 1

    def _replay(self) -> None:
        self._cancelled: "set[int]" = set()
        self._undone_at: "dict[str, int]" = {}
        self._count = self._last_number = 0
        for entry in self._entries():
            self._count += 1
            if entry[0] == "undo":
                self._cancelled.add(entry[1])
        if not self._count:
            raise Refused("The saved game is damaged.|Uložená hra je poškozená.")
        self.undone = len(self._cancelled)
        self.last = []
        for number, entry in enumerate(self._entries()):
            if not number:
                self._begin(entry)
            elif entry[0] == "undo":
                for kind, count in entry[2].items():
                    self._undone_at[kind] = max(self._undone_at.get(kind, 0), count)
            elif number not in self._cancelled:
                self._last_showed = self._apply(self._mask(entry, number, -1))
                self.last, self._last_number = self._public(entry), number

    def _begin(self, entry: "list[Any]") -> None:
        if entry[0] != VERSION:
            raise Refused("The saved game needs a newer Hláska.|Uložená hra chce novější Hlásku.")
        self.name: str = entry[1]
        self.cards: "list[int]" = entry[4]
        self._seed: str = entry[5]
        self.game = new_game(self.name, entry[3], entry[2], self._seed)

    def _apply(self, step: "list[Any]") -> "dict[str, int]":
        """Returns the counts of the rolls and reveals that the step made."""
        before = dict(self.game.shown)
        self.game.apply(step)
        return {kind: n for kind, n in self.game.shown.items() if n != before.get(kind)}

    def _append(self, entry: "list[Any]") -> None:
        line = _line(entry, self._checksum)
        self._log.append(line)
        self._checksum = int(line[:8].decode(), 16)
        self._count += 1

    def _public(self, step: "list[Any]") -> "list[Any]":
        """A secret step shrinks to its verb, its seat and whether anything identified the hand."""
        return step[:2] + [bool(step[2])] if step[0] == self.game.SECRET[0] else step

    def _mask(self, step: "list[Any]", number: int, sign: int) -> "list[Any]":
        verb, count = self.game.SECRET
        if step[0] != verb:
            return step
        masked = list(step)
        for index, pad in enumerate(roll(self._seed, f"mask {number}", count, 256)):
            masked[3 + index] = (step[3 + index] + sign * pad) % 256
        return masked
