"""A DS3231 on I2C. Its coin cell keeps it running while the box is off."""

from collections.abc import Callable
from datetime import UTC, datetime

from hlaska_sim.chips import ChipError


class Ds3231:
    """Faults: `dead`, and `stop` for a flat coin cell."""

    address = 0x68

    def __init__(self, now_us: Callable[[], int]) -> None:
        self.dead = False
        self.ahead_us = 0
        self._now_us = now_us
        self._registers = bytearray(0x13)
        self._pointer = 0

    def seconds(self) -> int:
        """The time that it holds, in Unix seconds."""
        return (self._now_us() + self.ahead_us) // 1_000_000

    def stop(self) -> None:
        """As from the factory: the year 2000, and the flag that says so."""
        self._set(datetime(2000, 1, 1, tzinfo=UTC))
        self._registers[0x0F] = 0x88

    def answers(self) -> bool:
        return not self.dead

    def write(self, data: bytes) -> None:
        self._latch()
        self._pointer, values = data[0], data[1:]
        if self._pointer + len(values) > len(self._registers):
            raise ChipError(f"DS3231: no register {self._pointer + len(values) - 1:02X}")
        self._registers[self._pointer : self._pointer + len(values)] = values
        if values and self._pointer < 7:
            try:
                fields = [int(f"{byte:x}") for byte in self._registers[:7]]
                second, minute, hour, _, day, month, year = fields
                self._set(datetime(2000 + year, month, day, hour, minute, second, tzinfo=UTC))
            except ValueError:
                raise ChipError(f"DS3231: {self._registers[:7].hex(' ')} is no time") from None

    def read(self, count: int) -> bytes:
        self._latch()
        return bytes(self._registers * 2)[self._pointer : self._pointer + count]

    def _set(self, time: datetime) -> None:
        self.ahead_us = int(time.timestamp()) * 1_000_000 - self._now_us()

    def _latch(self) -> None:
        time = datetime.fromtimestamp(self.seconds(), UTC)
        self._registers[:7] = bytes.fromhex(f"{time:%S%M%H}0{time.isoweekday()}{time:%d%m%y}")
