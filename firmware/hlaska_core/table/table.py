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
from hlaska_core.table.game import split_note

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, Protocol

    from hlaska_core.table.game import Game

    class Log(Protocol):
        def lines(self) -> "Iterator[bytes]": ...
        def append(self, line: bytes) -> None: ...


# Version 1 has no notes on its steps.
VERSION = 2
_UNDO = b'["undo"'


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
    return b"%08x " % binascii.crc32(body, checksum) + body


class Table:
    """`last` is the newest step in force, less its secret; `undone` counts the undos.

    `count` counts the log's lines. `damaged` is true if more than a torn last line had to be
    passed over.
    """

    def __init__(self, log: "Log") -> None:
        self._log = log
        self.last: "list[Any]" = []
        self.count = 0
        self._replay()

    def do(self, step: "list[Any]") -> None:
        """Raises `Refused`, or the log's OSError; either way the game stays as it was."""
        step = step + [self.game.plan(step)]
        showed = self._apply(step)
        if not step[-1]:
            step.pop()
        try:
            self._append(self._mask(step, self.count, 1))
        except OSError:
            self._replay()
            raise
        self.last, self._last_number = self._public(step), self.count - 1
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
        """Every step ever taken, less its secret, and whether it was undone.

        What an undone step revealed is sealed again, so its note keeps only an empty `shown`.
        """
        for number, body in enumerate(self._bodies()):
            if number and not body.startswith(_UNDO):
                step, undone = self._public(json.loads(body)), number in self._void
                if undone and "shown" in split_note(step)[1]:
                    step[-1]["shown"] = []
                yield step, undone

    def _bodies(self) -> "Iterator[bytes]":
        checksum = passed_over = 0
        for line in self._log.lines():
            body = line[9:]
            expected = binascii.crc32(body, checksum)
            if body and line.startswith(b"%08x" % expected):
                checksum, passed_over = expected, 0
                yield body
            else:
                passed_over += 1
        self._checksum = checksum
        self.damaged = passed_over > 1

    def _replay(self) -> None:
        """Reads the log twice, because it may not fit in the heap: for the undos, then to play."""
        self._void: "set[int]" = set()  # the undos' lines, and those that they cancel
        self._undone_at: "dict[str, int]" = {}
        self.count = 0
        for body in self._bodies():
            if body.startswith(_UNDO):
                _, cancelled, showed = json.loads(body)
                self._void.update((self.count, cancelled))
                for kind, count in showed.items():
                    self._undone_at[kind] = max(self._undone_at.get(kind, 0), count)
            self.count += 1
        if not self.count:
            raise Refused("The saved game is damaged.|Uložená hra je poškozená.")
        self.undone = len(self._void) // 2
        self.last, self._last_number = [], self.count - 1
        while self._last_number in self._void:
            self._last_number -= 1
        for number, body in enumerate(self._bodies()):
            if not number:
                self._begin(json.loads(body))
            elif number not in self._void:
                step = self._mask(json.loads(body), number, -1)
                if number == self._last_number:
                    self.last, self._last_showed = self._public(step), self._apply(step)
                else:
                    self.game.apply(step)
            elif not body.startswith(_UNDO):
                self.game.pass_over(json.loads(body))

    def _begin(self, entry: "list[Any]") -> None:
        if entry[0] not in (1, VERSION):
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
        self.count += 1

    def _public(self, step: "list[Any]") -> "list[Any]":
        """A secret step shrinks to its verb, its seat and whether anything identified the hand."""
        if step[0] != self.game.SECRET[0]:
            return step
        return step[:2] + [bool(step[2])] + step[len(split_note(step)[0]) :]

    def _mask(self, step: "list[Any]", number: int, sign: int) -> "list[Any]":
        verb, count = self.game.SECRET
        if step[0] != verb:
            return step
        masked = list(step)
        for index, pad in enumerate(roll(self._seed, f"mask {number}", count, 256)):
            masked[3 + index] = (step[3 + index] + sign * pad) % 256
        return masked
