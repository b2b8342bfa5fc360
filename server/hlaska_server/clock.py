"""HQ's clock, and whether to believe it.

A laptop with no internet can be wrong, and boxes set themselves by HQ. So HQ lets them only while
most boxes agree with it, or an organiser has vouched for it. Each jump of the laptop's clock (it
was set, or the laptop slept) wipes that evidence.
"""

import time
from collections.abc import Callable
from statistics import median_low

_JUMP_MS = 10_000
_AGREE_S = 30
_ROLL_CALL_MS = 600_000
_OVERWHELMING = 3


def _system_ms() -> int:
    return time.time_ns() // 1_000_000


def _system_ticks_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class HqClock:
    def __init__(
        self, wall_ms: Callable[[], int] | None = None, ticks_ms: Callable[[], int] | None = None
    ) -> None:
        """`wall_ms` stands in for the laptop's clock; `ticks_ms`, if given, for a steady one."""
        self.wall_ms = wall_ms or _system_ms
        self.ticks_ms = ticks_ms or wall_ms or _system_ticks_ms
        self._offset_s = 0
        self._wall_lead_ms = self.wall_ms() - self.ticks_ms()
        self._witnesses: dict[int, int] = {}  # by site: how far its box's clock is ahead of ours
        self._vouched = False
        self._asking_since_ms = self.ticks_ms()

    def now_ms(self) -> int:
        return self.wall_ms() + self._offset_s * 1000

    def now(self) -> int:
        return self.now_ms() // 1000

    def set_offset(self, offset_s: int) -> None:
        step = offset_s - self._offset_s
        self._witnesses = {site: ahead - step for site, ahead in self._witnesses.items()}
        self._offset_s = offset_s

    def forget(self) -> None:
        self._witnesses, self._vouched = {}, False
        self._asking_since_ms = self.ticks_ms()

    def _watch(self) -> None:
        lead_ms = self.wall_ms() - self.ticks_ms()
        if abs(lead_ms - self._wall_lead_ms) > _JUMP_MS:
            self.forget()
        self._wall_lead_ms = lead_ms

    def witness(self, site: int, box_time: int) -> None:
        self._watch()
        self._witnesses[site] = box_time - self.now()

    def vouch(self) -> None:
        self._watch()
        self._vouched = True

    def _sides(self) -> tuple[int, list[int]]:
        """How many boxes agree with us, and the largest group that agrees on another time."""
        self._watch()
        others = [ahead for ahead in self._witnesses.values() if abs(ahead) > _AGREE_S]
        groups = [[b for b in others if abs(a - b) <= _AGREE_S] for a in others]
        return len(self._witnesses) - len(others), max(groups, key=len, default=[])

    def is_sure(self, heard: int, loaded: int) -> bool:
        """`heard` boxes are in use of the `loaded` ones. Until all could have spoken, all count.

        A spare that was loaded from a wrong laptop agrees with it, so a bare majority will not do
        against several boxes that agree with each other.
        """
        agree, dissent = self._sides()
        voters = loaded if self.ticks_ms() - self._asking_since_ms < _ROLL_CALL_MS else heard
        contested = len(dissent) > 1 and agree + 1 < _OVERWHELMING * len(dissent)
        return self._vouched or (agree > 0 and agree + 1 > voters / 2 and not contested)

    def boxes_ahead_s(self) -> int:
        """How far the boxes put the time ahead of ours, if they outvote those on our side."""
        agree, dissent = self._sides()
        return median_low(dissent) if len(dissent) > agree and not self._vouched else 0
