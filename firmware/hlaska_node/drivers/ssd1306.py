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
        # The control byte and the pixels are one block, because the ESP32 would join two parts in
        # a new one, and a heap that has run for hours may have no gap so wide.
        self._message = bytearray(1 + 1024)
        self._message[0] = 0x40
        self.pixels = memoryview(self._message)[1:]

    def start(self) -> None:
        """Leaves the panel dark. A V3.2 shows nothing at all without Vext."""
        self._reset.value(0)
        self._supply.value(0)
        time.sleep_ms(20)
        self._reset.value(1)
        time.sleep_ms(10)
        self._command(_SET_UP)

    def switch_off(self) -> None:
        self._reset.value(0)
        self._supply.value(1)

    def light(self, on: bool) -> None:
        self._command(b"\xaf" if on else b"\xae")

    def show(self) -> None:
        """What has been drawn in `pixels`."""
        self._command(_WHOLE_PANEL)
        self._bus.writeto(_ADDRESS, self._message)

    def _command(self, commands: bytes) -> None:
        self._bus.writeto(_ADDRESS, b"\x00" + commands)
