"""The clock that the box's logic sees: a chip that does not answer has lost the time."""

from hlaska_node.drivers.ds3231 import DS3231


class Clock:
    def __init__(self) -> None:
        self.dead = False
        self._chip = DS3231()

    def read(self) -> "int | None":
        for _ in range(3):
            try:
                seconds = self._chip.read()
            except OSError:
                continue
            self.dead = False
            return seconds
        self.dead = True
        return None

    def write(self, seconds: int) -> None:
        try:
            self._chip.write(seconds)
        except (OSError, ValueError):
            self.dead = True
