"""A 128 × 64 SSD1306 panel on I2C."""

from collections.abc import Callable

from PIL import Image

from hlaska_sim.chips import ChipError
from hlaska_sim.chips.meter import Meter

_ARGUMENTS = {0x21: 2, 0x22: 2} | dict.fromkeys(bytes.fromhex("20818da8add3d5d9dadb"), 1)
_PLAIN = bytes.fromhex("40a1a4a6aeafc8")
# What this panel needs to show its memory the right way up.
_NEEDED = {0x20: b"\x00", 0x8D: b"\x14", 0xA8: b"\x3f", 0xDA: b"\x12", 0xA1: b"", 0xC8: b""}


class Ssd1306:
    """Faults: `wedged` lasts until a reset, `dead` for good."""

    address = 0x3C

    def __init__(self, now_us: Callable[[], int], meter: Meter) -> None:
        self.dead = False
        self.wedged = False
        self.lit = False
        self._now_us = now_us
        self._meter = meter
        self._running = False
        self._settings: dict[int, bytes] = {}
        self._memory = bytearray(1024)
        self._cursor = 0

    def supply(self, on: bool, reset_high: bool) -> None:
        self._running = on and reset_high
        if not self._running:
            self.wedged = False
            self._settings = {}
            self._memory[:] = b"\x5a" * 1024  # the memory comes up as noise
            self._light(False)

    def answers(self) -> bool:
        return self._running and not self.dead and not self.wedged

    def write(self, data: bytes) -> None:
        if data[0] == 0x40:
            self._draw(data[1:])
        elif data[0] == 0x00:
            self._obey(data[1:])
        else:
            raise ChipError(f"SSD1306: bad control byte {data[0]:02X}")

    def read(self, count: int) -> bytes:
        raise ChipError("SSD1306: its memory cannot be read over I2C")

    def pixels(self) -> bytes:
        """What an onlooker sees, in the chip's byte order."""
        return bytes(self._memory) if self.lit and not self.dead else bytes(1024)

    def picture(self, scale: int = 4) -> Image.Image:
        pixels = self.pixels()
        dots = bytes(
            255 * (pixels[x + y // 8 * 128] >> y % 8 & 1) for y in range(64) for x in range(128)
        )
        picture = Image.frombytes("L", (128, 64), dots)
        return picture.resize((128 * scale, 64 * scale), Image.Resampling.NEAREST)

    def _obey(self, commands: bytes) -> None:
        while commands:
            opcode, count = commands[0], _ARGUMENTS.get(commands[0], 0)
            if (not count and opcode not in _PLAIN) or len(commands) <= count:
                raise ChipError(f"SSD1306: bad command {commands.hex(' ')}")
            self._settings[opcode], commands = commands[1 : 1 + count], commands[1 + count :]
            if opcode in (0x21, 0x22):
                self._cursor = 0
            if opcode in (0xAE, 0xAF):
                self._light(opcode == 0xAF)

    def _draw(self, data: bytes) -> None:
        window = self._settings.get(0x21, b"") + self._settings.get(0x22, b"")
        if window != bytes([0, 127, 0, 7]) or self._cursor + len(data) > 1024:
            raise ChipError("SSD1306: drawing outside the panel")
        self._memory[self._cursor : self._cursor + len(data)] = data
        self._cursor = (self._cursor + len(data)) % 1024

    def _light(self, on: bool) -> None:
        if on and not _NEEDED.items() <= self._settings.items():
            raise ChipError("SSD1306: switched on without its charge pump or geometry")
        self.lit = on
        self._meter.enter("display", "lit" if on else "off", self._now_us())
