"""The box's time: read from the clock chip at the start, then carried by the tick counter.

While the box runs, the two watch each other, so a chip that jumps is put back before any record
gets a wrong time. What is left is a chip that went wrong while the box was off; only HQ can tell.
"""

from hlaska_core import records
from hlaska_core.records import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Protocol

    class Clock(Protocol):
        def read(self) -> "int | None": ...
        def write(self, seconds: int) -> None: ...


WATCH_MS = 60_000
_JUMP_S = 5  # more than the ticks can drift between two looks
_LATEST = 0xFF000000


class Timekeeper:
    def __init__(self, clock: "Clock", now_ms: int, last_record_at: int) -> None:
        self._clock = clock
        seconds = clock.read()
        self.known = seconds is not None and 0 < seconds < _LATEST
        # With no time, housekeeping records go on from the last one, which keeps them in order.
        self._offset_ms = (seconds if seconds and self.known else last_record_at) * 1000 - now_ms

    def now_ms(self, now_ms: int) -> int:
        return now_ms + self._offset_ms

    def now(self, now_ms: int) -> int:
        return (now_ms + self._offset_ms) // 1000

    def step(self, now_ms: int, offset_s: int) -> None:
        self._offset_ms += offset_s * 1000
        self.known = True
        self._clock.write(self.now(now_ms))

    def watch(self, now_ms: int) -> int:
        """By how many seconds the chip had to be put back; usually 0."""
        if not self.known:
            return 0
        seconds = self._clock.read()
        error = 0 if seconds is None else seconds - self.now(now_ms)
        if seconds is None or abs(error) > _JUMP_S:
            self._clock.write(self.now(now_ms))
            return -error
        if abs(error) > 1:  # the chip is the better clock
            self._offset_ms += error * 1000
        return 0


def affected(unchecked: "Iterator[tuple[int, Record]]", offset_s: int) -> "list[int]":
    """The first record that a clock which is `offset_s` slow has spoilt; empty for none.

    `unchecked` starts with the last record known to be right. The error began at a start of the
    box or when staff set the time, and not where the correction would put records out of order.
    Time that ran backwards settles it. Otherwise the longest gap is a guess, and the first and the
    last possible beginning follow, for HQ to flag what lies between.
    """
    best = (False, -1, 0)
    previous_at = first = last = 0
    for seq, record in unchecked:
        gap = record.at - previous_at
        if previous_at and record.kind in (records.BOOT, records.CLOCK) and gap + offset_s >= -2:
            best = max(best, (gap < 0, abs(gap), seq))
            first, last = first or seq, seq
        previous_at = record.at or previous_at
    if best[0] or first == last:
        return [best[2]] if first else []
    return [best[2], first, last]
