"""The DS3231 real-time clock. It holds UTC, and speaks in Unix seconds."""

import time

from machine import I2C, Pin
from micropython import const

from hlaska_node import pins

_ADDRESS = const(0x68)
_CONTROL = const(0x0E)
_STATUS = const(0x0F)
_STOPPED = const(0x80)
_YEAR_2000 = const(946_684_800)


def _epoch() -> int:
    """MicroPython on an ESP32 counts from 2000."""
    return _YEAR_2000 if time.gmtime(0)[0] == 2000 else 0


class DS3231:
    def __init__(self) -> None:
        self._bus = I2C(1, scl=Pin(pins.CLOCK_SCL), sda=Pin(pins.CLOCK_SDA), freq=100_000)

    def read(self) -> "int | None":
        """None if the oscillator has stopped since the time was set."""
        if self._bus.readfrom_mem(_ADDRESS, _STATUS, 1)[0] & _STOPPED:
            return None
        registers = self._bus.readfrom_mem(_ADDRESS, 0, 7)
        second, minute, hour, _, day, month, year = [
            (byte >> 4) * 10 + (byte & 0x0F) for byte in registers
        ]
        # Also catches 12-hour mode, which only someone else's program sets.
        if second > 59 or minute > 59 or hour > 23 or year > 99:
            return None
        if not (1 <= day <= 31 and 1 <= month <= 12):
            return None
        return time.mktime((2000 + year, month, day, hour, minute, second, 0, 0)) + _epoch()

    def write(self, seconds: int) -> None:
        year, month, day, hour, minute, second, weekday = time.gmtime(seconds - _epoch())[:7]
        if not 2000 <= year <= 2099:
            raise ValueError("the clock holds only the years 2000 to 2099")
        fields = (second, minute, hour, weekday + 1, day, month, year - 2000)
        self._bus.writeto_mem(_ADDRESS, 0, bytes(n // 10 << 4 | n % 10 for n in fields))
        # Keep running on the coin cell, with both outputs off, and clear the stopped flag.
        self._bus.writeto_mem(_ADDRESS, _CONTROL, b"\x1c\x00")
