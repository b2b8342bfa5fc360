"""How long each part spends in each state, and the current that this draws."""

from collections import Counter

# Where a source gives a range, this is its upper end.
MILLIAMPS = {
    # A whole V3 on battery, awake and listening (measured by others); the rest comes on top.
    ("board", "on"): 47.0,
    ("processor", "idle"): 0.0,
    ("processor", "busy"): 7.0,
    ("processor", "fast idle"): 12.0,
    ("processor", "fast busy"): 30.0,
    ("radio", "sending"): 118.0,
    ("reader", "asleep"): 5.0,  # the module's LED
    ("reader", "awake"): 40.0,
    ("reader", "field"): 105.0,
    ("reader's switch", "on"): 4.0,  # the base currents of its two transistors
    ("display", "lit"): 10.0,
    ("buzzer", "sounding"): 30.0,
}


class Meter:
    def __init__(self) -> None:
        self._states: dict[str, tuple[str, int]] = {}
        self._spent_us: Counter[tuple[str, str]] = Counter()

    def enter(self, part: str, state: str, at_us: int) -> None:
        """The state "off" draws nothing."""
        before, since_us = self._states.get(part, ("off", at_us))
        at_us = max(at_us, since_us)
        self._spent_us[part, before] += at_us - since_us
        self._states[part] = (state, at_us)

    def spent_us(self, now_us: int) -> Counter[tuple[str, str]]:
        for part, (state, _) in list(self._states.items()):
            self.enter(part, state, now_us)
        return Counter({key: us for key, us in self._spent_us.items() if key[1] != "off"})
