"""The legal duty cycle: how long one radio may send in any hour."""

_MINUTE_MS = 60_000
_MINUTES = 61  # the running minute and sixty whole ones cover any hour


class Duty:
    def __init__(self, percent: int) -> None:
        self.allowance_ms = percent * 36_000
        self._spent: list[list[int]] = []  # [minute, milliseconds], oldest first

    def used_ms(self, now_ms: int) -> int:
        while self._spent and self._spent[0][0] <= now_ms // _MINUTE_MS - _MINUTES:
            self._spent.pop(0)
        return sum(spent for _, spent in self._spent)

    def free_at(self, now_ms: int, airtime_ms: int) -> int:
        """The first time from now at which that much may be sent."""
        excess = self.used_ms(now_ms) + airtime_ms - self.allowance_ms
        at_ms = now_ms
        for minute, spent in self._spent:
            if excess <= 0:
                break
            excess -= spent
            at_ms = (minute + _MINUTES) * _MINUTE_MS
        return at_ms

    def spend(self, now_ms: int, airtime_ms: int) -> None:
        # Booked at its end, so that all of it is out of the hour when the booking is.
        minute = (now_ms + airtime_ms) // _MINUTE_MS
        if self._spent and self._spent[-1][0] >= minute:
            self._spent[-1][1] += airtime_ms
        else:
            self._spent.append([minute, airtime_ms])

    def saved(self, now_ms: int) -> "list[list[int]]":
        """[age in minutes, milliseconds], for `resume`."""
        self.used_ms(now_ms)
        return [[now_ms // _MINUTE_MS - minute, spent] for minute, spent in self._spent]

    def resume(self, now_ms: int, saved: "list[list[int]]") -> None:
        """Goes on as if no time had passed, which is safe whatever the clock says."""
        self._spent = [[now_ms // _MINUTE_MS + 1 - age, spent] for age, spent in saved]
