"""The 128 × 64 SSD1306 display on the Heltec."""

import time

from machine import I2C, Pin
from micropython import const

from hlaska_node import pins

_ADDRESS = const(0x3C)
_SET_UP = (
    b"\xae"  # dark
    b"\x20\x00\x40"  # horizontal addressing, from line 0
    b"\xa1\xc8"  # the right way up
    b"\xa8\x3f\xd3\x00\xda\x12"  # 64 rows, and how they are wired
    b"\xd5\x80\xd9\xf1\xdb\x30"  # clock, pre-charge, deselect level
    b"\x81\xff\xa4\xa6"  # full contrast, show the memory, not inverted
    b"\xad\x30\x8d\x14"  # internal current reference, charge pump on
)
_WHOLE_PANEL = b"\x21\x00\x7f\x22\x00\x07"


class SSD1306:
    def __init__(self) -> None:
        self._supply = Pin(pins.VEXT, Pin.OUT, value=1)
        self._reset = Pin(pins.DISPLAY_RESET, Pin.OUT, value=0)
        self._bus = I2C(0, scl=Pin(pins.DISPLAY_SCL), sda=Pin(pins.DISPLAY_SDA), freq=400_000)

    def start(self) -> None:
        """Leaves the panel dark. A V3.2 shows nothing at all without Vext."""
        self._reset.value(0)
        self._supply.value(0)
        time.sleep_ms(20)
        self._reset.value(1)
        time.sleep_ms(10)
        self._send(b"\x00", _SET_UP)

    def switch_off(self) -> None:
        self._reset.value(0)
        self._supply.value(1)

    def light(self, on: bool) -> None:
        self._send(b"\x00", b"\xaf" if on else b"\xae")

    def show(self, pixels: bytearray) -> None:
        self._send(b"\x00", _WHOLE_PANEL)
        self._send(b"\x40", pixels)

    def _send(self, control: bytes, data: "bytes | bytearray") -> None:
        self._bus.writevto(_ADDRESS, (control, data))
