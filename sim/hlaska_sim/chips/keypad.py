"""Nine switches in a matrix with no diodes, so that three keys make a ghost of a fourth."""

from collections.abc import Mapping

from hlaska_sim.chips import ChipError

_KEYS = ["1", "2", "3", "4", "5", "6", "back", "menu", "ok"]
# key: (GPIO of its row, GPIO of its column)
_WIRING = {key: (5 + n // 3, 2 + n % 3) for n, key in enumerate(_KEYS)}


class Keypad:
    def __init__(self) -> None:
        self.closed: set[str] = set()

    def grounded(self, driven: Mapping[int, bool]) -> set[int]:
        """The pins that closed keys join to a pin that is driven low."""
        low = {pin for pin in range(2, 8) if driven.get(pin) is False}
        for _ in self.closed:
            for key in self.closed:
                if low.intersection(_WIRING[key]):
                    low.update(_WIRING[key])
        if any(driven.get(pin) for pin in low):
            raise ChipError("keys short a high output to a low one")
        return low
