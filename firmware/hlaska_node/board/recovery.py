"""When to try a failed part again, and when to call it dead."""

from micropython import const

_TRIES = const(3)
_DEAD_RETRY_MS = const(30_000)


class Recovery:
    def __init__(self) -> None:
        self._failures = 0
        self.dead = False
        self.retry_ms = 0

    def failed(self, now_ms: int, pause_ms: int = 100) -> None:
        self._failures += 1
        self.dead = self._failures >= _TRIES
        self.retry_ms = now_ms + (_DEAD_RETRY_MS if self.dead else pause_ms)

    def worked(self) -> None:
        self._failures = 0
        self.dead = False
