"""A Heltec V3 or V3.2 with the box's parts wired to it: which pin and bus reaches which chip."""

import errno
from collections.abc import Callable

from hlaska_sim.chips import ChipError
from hlaska_sim.chips.ds3231 import Ds3231
from hlaska_sim.chips.keypad import Keypad
from hlaska_sim.chips.meter import Meter
from hlaska_sim.chips.pn532 import BYTE_US, Pn532
from hlaska_sim.chips.ssd1306 import Ssd1306
from hlaska_sim.chips.sx1262 import Sx1262
from hlaska_sim.radio.air import Air

_INPUT, _OUTPUT, _OPEN_DRAIN = 1, 3, 7
_CHIP_OUTPUTS = {11: "MISO", 13: "BUSY", 14: "DIO1", 48: "the reader's TXD", 0: "PRG"}


class Circuit:
    def __init__(self, now_us: Callable[[], int], air: Air | None, name: str, revision: str):
        self.revision = revision
        self.meter = Meter()
        self.radio = Sx1262(now_us, self.meter, air, name)
        self.reader = Pn532(self.meter)
        self.display = Ssd1306(now_us, self.meter)
        self.clock = Ds3231(now_us)
        self.keypad = Keypad()
        self.battery_mv = 4000
        self.prg_pressed = False
        self.tones: list[tuple[int, int]] = []  # (when, Hz)
        self.sounding = False
        self.driven: dict[int, bool] = {}
        self._now_us = now_us
        self._modes: dict[int, int] = {}
        self._uart_open = False

    def release_pins(self) -> None:
        """A hard reset lets every pin float."""
        self.driven.clear()
        self._modes.clear()
        self.stop_peripherals()

    def stop_peripherals(self) -> None:
        """A soft reset does this much."""
        self._uart_open = False
        self.tone(38, 0)
        self._propagate()

    def set_pin(self, pin: int, level: int, mode: int) -> None:
        """A level of -1 and a mode of 0 each leave things as they are."""
        mode = self._modes[pin] = mode or self._modes.get(pin, _INPUT)
        if mode != _INPUT and pin in _CHIP_OUTPUTS:
            raise ChipError(f"GPIO{pin} fights {_CHIP_OUTPUTS[pin]}")
        if mode == _INPUT or (mode == _OPEN_DRAIN and level == 1):
            self.driven.pop(pin, None)
        elif level >= 0:
            self.driven[pin] = bool(level)
        if pin == 8:
            self.radio.select_pin(self.driven.get(8, True))
        elif pin > 8:
            self._propagate()

    def _propagate(self) -> None:
        """The defaults are the board's pull resistors."""
        level = self.driven.get
        self.radio.reset_pin(level(12, True))
        self.display.supply(not level(36, True), level(21, False))
        self.reader.supply(self._now_us(), level(34, False), level(47, False))
        self.meter.enter("reader's switch", "on" if level(34) else "off", self._now_us())

    def levels(self) -> int:
        """A bit for each input pin, and from bit 50 the count of bytes that the UART holds."""
        levels = (
            0b11100 | (not self.prg_pressed) | self.radio.busy() << 13 | self.radio.dio1() << 14
        )
        if self.keypad.closed:
            levels &= ~sum(1 << pin for pin in self.keypad.grounded(self.driven))
        now_us = self._now_us()
        return levels | sum(at_us <= now_us for at_us, _ in self.reader.output) << 50

    def spi(self, pins: int, hz: int, data: bytes) -> tuple[bytes, int]:
        """The reply and the time taken, as for the other buses."""
        if pins.to_bytes(3) != bytes([9, 10, 11]) or hz > 16_000_000:
            raise ChipError("SPI is on the wrong pins, or too fast")
        return self.radio.transfer(data), len(data) * 8_000_000 // hz

    def i2c(self, pins: int, khz: int, address: int, data: bytes, count: int) -> tuple[bytes, int]:
        chips: dict[int, Ssd1306 | Ds3231] = {18 << 8 | 17: self.display, 42 << 8 | 41: self.clock}
        chip = chips.get(pins)
        if not chip or khz > 400:
            raise ChipError("I2C is on the wrong pins, or too fast")
        if address != chip.address or not chip.answers():
            raise OSError(errno.ENODEV, "no acknowledgement")
        chip.write(data)
        return chip.read(count) if count else b"", (len(data) + count + 2) * 9000 // khz

    def open_uart(self, pins: int, baud: int) -> None:
        """No pins close it. The TX line stays high even then."""
        if pins and (pins, baud) != (47 << 8 | 48, 115200):
            raise ChipError("the UART is on the wrong pins or at the wrong speed")
        self._uart_open = bool(pins)
        self.reader.output.clear()
        self.set_pin(47, 1, _OUTPUT)

    def uart_write(self, data: bytes) -> None:
        if not self._uart_open:
            raise ChipError("a write to a closed UART")
        self.reader.receive(self._now_us(), data)

    def uart_read(self, count: int, first_ms: int, rest_ms: int) -> tuple[bytes, int]:
        """Waits as the ESP32 port does: so long for the first byte, and so long for the rest.

        The port also makes `rest_ms` the hardware's idle timeout, counted in characters: bytes
        reach the program only once the line has been quiet for that long.
        """
        output, start_us = self.reader.output, self._now_us()
        quiet_us = max(1, rest_ms) * BYTE_US
        handed_us = [at_us + quiet_us for at_us, _ in output]
        for index in reversed(range(len(output) - 1)):
            if output[index + 1][0] <= handed_us[index]:
                handed_us[index] = handed_us[index + 1]
        now_us, limit_us = start_us, start_us + first_ms * 1000
        data = bytearray()
        for at_us in handed_us[:count]:
            if at_us > limit_us:
                break
            now_us = max(now_us, at_us)
            if not data:
                limit_us = now_us + rest_ms // 10 * 10_000  # in whole ticks of the RTOS
            data.append(output.popleft()[1])
        return bytes(data), (now_us if len(data) == count else limit_us) - start_us

    def tone(self, pin: int, hz: int) -> None:
        if pin != 38:
            raise ChipError(f"GPIO{pin} has no buzzer")
        self.sounding = bool(hz)
        self.meter.enter("buzzer", "sounding" if hz else "off", self._now_us())
        if hz:
            self.tones.append((self._now_us(), hz))

    def microvolts(self, pin: int) -> int:
        enabled = self.driven.get(37) == (self.revision == "V3.2")
        # 390 k over 100 k, and 4.5 % low, as Meshtastic's own factor for this board implies.
        return round(self.battery_mv * 1000 / 4.9 / 1.045) if pin == 1 and enabled else 0
