"""The 3 × 3 key matrix: one press per push, however a key bounces or sticks."""

import time

from machine import Pin
from micropython import const

from hlaska_node import pins

_CONFIRM_MS = const(3)  # a spike on the wire is shorter
_RELEASE_MS = const(40)  # a bounce is shorter
_STUCK_MS = const(15_000)


class Keypad:
    def __init__(self, now_ms: int) -> None:
        # Open drain, because two keys of one column would short a high row to a low one.
        self._rows = [Pin(pin, Pin.OPEN_DRAIN, value=0) for pin in pins.KEY_ROWS]
        self._columns = [Pin(pin, Pin.IN, Pin.PULL_UP) for pin in pins.KEY_COLUMNS]
        time.sleep_ms(1)
        # A key that is already down may be stuck, so it counts only after it has come up.
        self.held = dict.fromkeys(self._scan(), now_ms)
        self._open_since: dict[str, int] = {}

    def press(self, now_ms: int) -> str:
        """The key that has just gone down, or ""."""
        down = self._scan()
        for key in list(self.held):
            if key in down:
                self._open_since.pop(key, None)
            elif now_ms - self._open_since.setdefault(key, now_ms) >= _RELEASE_MS:
                del self.held[key], self._open_since[key]
        if all(key in self.held for key in down):
            return ""
        time.sleep_ms(_CONFIRM_MS)
        again = self._scan()
        new = [key for key in down if key in again and key not in self.held]
        for key in new:
            self.held[key] = now_ms
        # Several at once are a palm, or the ghost that three keys make of a fourth.
        return new[0] if len(new) == 1 else ""

    def stuck(self, now_ms: int) -> bool:
        return any(now_ms - since >= _STUCK_MS for since in self.held.values())

    def _scan(self) -> "list[str]":
        # Between scans all rows are low, so the columns alone tell that nothing is down.
        if all(column.value() for column in self._columns):
            return []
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
