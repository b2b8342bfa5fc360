"""The 3 × 3 key matrix: one press per push, however a key bounces or sticks.

A timer scans it, between any two bytecodes, so a press counts while the loop draws or computes.
"""

import time

from machine import Pin, Timer
from micropython import const

from hlaska_node import pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SCAN_MS = const(15)
_CONFIRM_MS = const(3)  # a spike on the wire is shorter
_RELEASE_MS = const(40)  # a bounce is shorter
_STUCK_MS = const(15_000)
_MOST_WAITING = const(4)


class Keypad:
    def __init__(self) -> None:
        # Open drain, because two keys of one column would short a high row to a low one.
        self._rows = [Pin(pin, Pin.OPEN_DRAIN, value=0) for pin in pins.KEY_ROWS]
        self._columns = [Pin(pin, Pin.IN, Pin.PULL_UP) for pin in pins.KEY_COLUMNS]
        time.sleep_ms(1)
        # A key that is already down may be stuck, so it counts only after it has come up.
        self.held = dict.fromkeys(self._scan(), time.ticks_ms())  # since when
        self._open_since: dict[str, Any] = {}  # ticks
        self._presses: list[str] = []
        self._timer: Timer | None = None

    def start(self) -> None:
        """Presses count from now on."""
        self._presses.clear()
        self._timer = self._timer or Timer(0, period=_SCAN_MS, callback=self._watch)

    def stop(self) -> None:
        if self._timer:
            self._timer.deinit()
            self._timer = None

    def press(self) -> str:
        """The oldest press that has not been taken yet, or ""."""
        return self._presses.pop(0) if self._presses else ""

    def stuck(self) -> bool:
        now = time.ticks_ms()
        return any(time.ticks_diff(now, since) >= _STUCK_MS for since in list(self.held.values()))

    def _watch(self, _: Timer) -> None:
        # Between scans all rows are low, so the columns alone tell that nothing is down.
        first, second, third = self._columns
        if first.value() & second.value() & third.value() and not self.held:
            return
        now, down = time.ticks_ms(), self._scan()
        for key in list(self.held):
            if key in down:
                self._open_since.pop(key, None)
            elif time.ticks_diff(now, self._open_since.setdefault(key, now)) >= _RELEASE_MS:
                del self.held[key], self._open_since[key]
        new = [key for key in down if key not in self.held]
        if not new:
            return
        time.sleep_ms(_CONFIRM_MS)
        new = [key for key in self._scan() if key in new]
        for key in new:
            self.held[key] = now
        # Several at once are a palm, or the ghost that three keys make of a fourth.
        if len(new) == 1 and len(self._presses) < _MOST_WAITING:
            self._presses.append(new[0])

    def _scan(self) -> "list[str]":
        down = []
        for row in self._rows:
            row.value(1)
        for row, names in zip(self._rows, pins.KEY_LAYOUT):
            row.value(0)
            time.sleep_us(50)  # the pull-ups are weak
            down += [name for name, column in zip(names, self._columns) if not column.value()]
            row.value(1)
        for row in self._rows:
            row.value(0)
        return down
