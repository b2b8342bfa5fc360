"""Virtual time. Everything in the forest runs from this one queue, so a seed replays a run."""

import heapq
import itertools
from collections.abc import Callable


class Timer:
    __slots__ = ("action", "at_ms")

    def __init__(self, at_ms: int, action: Callable[[], object]) -> None:
        self.at_ms = at_ms
        self.action: Callable[[], object] | None = action

    def cancel(self) -> None:
        self.action = None


class Scheduler:
    """Runs actions in order of time (Unix milliseconds), and equal times in order of booking."""

    def __init__(self, now_ms: int) -> None:
        self.now_ms = now_ms
        self._queue: list[tuple[int, int, Timer]] = []
        self._order = itertools.count()

    def at(self, at_ms: int, action: Callable[[], object]) -> Timer:
        timer = Timer(max(at_ms, self.now_ms), action)
        heapq.heappush(self._queue, (timer.at_ms, next(self._order), timer))
        return timer

    def after(self, delay_ms: int, action: Callable[[], object]) -> Timer:
        return self.at(self.now_ms + delay_ms, action)

    def next_ms(self) -> int | None:
        """When the next action may be due."""
        return self._queue[0][0] if self._queue else None

    def run_until(self, until_ms: int) -> None:
        queue = self._queue
        while queue and queue[0][0] <= until_ms:
            self.now_ms, _, timer = heapq.heappop(queue)
            action, timer.action = timer.action, None
            if action:
                action()
        self.now_ms = max(self.now_ms, until_ms)
