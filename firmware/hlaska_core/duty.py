"""The legal duty cycle: how long one radio may send in any hour."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MINUTE_MS = 60_000
_MINUTES = 61  # the running minute and sixty whole ones cover any hour


class Duty:
    def __init__(self, percent: int) -> None:
        self.allowance_ms = percent * 36_000
        # Oldest first. An hour of pairs would take five times the heap of two lists.
        self._minutes: list[int] = []
        self._spent_ms: list[int] = []

    def used_ms(self, now_ms: int) -> int:
        while self._minutes and self._minutes[0] <= now_ms // _MINUTE_MS - _MINUTES:
            self._minutes.pop(0)
            self._spent_ms.pop(0)
        return sum(self._spent_ms)

    def free_at(self, now_ms: int, airtime_ms: int) -> int:
        """The first time from now at which that much may be sent."""
        excess = self.used_ms(now_ms) + airtime_ms - self.allowance_ms
        at_ms = now_ms
        for minute, spent in zip(self._minutes, self._spent_ms):
            if excess <= 0:
                break
            excess -= spent
            at_ms = (minute + _MINUTES) * _MINUTE_MS
        return at_ms

    def spend(self, now_ms: int, airtime_ms: int) -> None:
        # Booked at its end, so that all of it is out of the hour when the booking is.
        minute = (now_ms + airtime_ms) // _MINUTE_MS
        if self._minutes and self._minutes[-1] >= minute:
            self._spent_ms[-1] += airtime_ms
        else:
            self._minutes.append(minute)
            self._spent_ms.append(airtime_ms)

    def saved(self, now_ms: int) -> "Iterator[tuple[int, int]]":
        """(age in minutes, milliseconds), for `resume`."""
        self.used_ms(now_ms)
        now = now_ms // _MINUTE_MS
        return ((now - minute, spent) for minute, spent in zip(self._minutes, self._spent_ms))

    def resume(self, now_ms: int, saved: "list[tuple[int, int]]") -> None:
        """Goes on as if no time had passed, which is safe whatever the clock says."""
        self._minutes = [now_ms // _MINUTE_MS + 1 - age for age, _ in saved]
        self._spent_ms = [spent for _, spent in saved]
