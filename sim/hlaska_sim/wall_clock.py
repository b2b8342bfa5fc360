"""Runs a scheduler against the wall clock, on an asyncio loop."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from hlaska_sim.scheduler import Scheduler


class WallClock:
    """Whatever reaches into the forest from outside does so `with clock.present()`."""

    def __init__(
        self,
        scheduler: Scheduler,
        speed: float = 1.0,
        seconds: Callable[[], float] = time.monotonic,
    ) -> None:
        self.scheduler = scheduler
        self.speed = speed
        self._seconds = seconds
        self._origin: tuple[float, int] | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._depth = 0

    @property
    def running(self) -> bool:
        return self._origin is not None

    def start(self) -> None:
        self._origin = self._seconds(), self.scheduler.now_ms
        self._tick()

    def stop(self) -> None:
        with self.present():
            self._origin = None

    def now_ms(self) -> int:
        if self._origin is None or self._depth:
            return self.scheduler.now_ms
        started_s, started_ms = self._origin
        elapsed_ms = int((self._seconds() - started_s) * 1000 * self.speed)
        return max(started_ms + elapsed_ms, self.scheduler.now_ms)

    @contextlib.contextmanager
    def present(self) -> Iterator[None]:
        """Brings the forest up to now, and afterwards sees to the timers that were booked."""
        now_ms = self.now_ms()
        self._depth += 1
        try:
            if self._depth == 1:
                self.scheduler.run_until(now_ms)
            yield
        finally:
            self._depth -= 1
            if not self._depth:
                self._arm()

    def _tick(self) -> None:
        with self.present():
            pass

    def _arm(self) -> None:
        if self._timer:
            self._timer.cancel()
        next_ms = self.scheduler.next_ms()
        if self._origin and next_ms is not None:
            delay_s = max(next_ms - self.now_ms(), 0) / self.speed / 1000
            self._timer = asyncio.get_running_loop().call_later(delay_s, self._tick)
