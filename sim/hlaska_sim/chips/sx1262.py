"""An SX1262 with a TCXO, as the Heltec wires it, between an SPI bus and the simulated air."""

import math
from collections.abc import Callable
from typing import NamedTuple

from hlaska_sim.chips import ChipError
from hlaska_sim.chips.meter import Meter
from hlaska_sim.radio.air import Air

_STANDBY, _RX, _TX, _SLEEP, _CAD = "standby", "rx", "tx", "sleep", "cad"
_TX_DONE, _RX_DONE, _PREAMBLE, _HEADER, _CRC_ERROR, _CAD_DONE, _CAD_DETECTED = (
    1 << bit for bit in (0, 1, 2, 4, 6, 7, 8)
)
_REGISTERS = {0x736: 0x0D, 0x740: 0x14, 0x741: 0x24, 0x889: 0x01, 0x8AC: 0x94, 0x8D8: 0xC8}
# opcode: number of argument bytes, for commands that only store a setting
_SETTINGS = {0x08: 8, 0x86: 4, 0x88: 7, 0x8A: 1, 0x8B: 4, 0x8C: 6, 0x8E: 2, 0x8F: 2, 0x95: 4}
_SETTINGS |= {0x96: 1, 0x97: 4, 0x98: 2, 0x9D: 1}
_BANDWIDTHS_HZ = {4: 125_000, 5: 250_000, 6: 500_000}
_CALIBRATION_US = 18_000  # the worst that has been reported


class Sent(NamedTuple):
    at_us: int
    airtime_us: int
    frame: bytes
    deaf_us: int  # from the end of the last listening to the frame's first symbol


class Sx1262:
    """Faults: `wedged` holds BUSY high until a reset, `deafened` lasts until it has slept and been
    calibrated, `dead` is for good, and the next `corrupt` frames arrive with a bad CRC.
    """

    def __init__(self, now_us: Callable[[], int], meter: Meter, air: Air | None, name: str) -> None:
        self.sent: list[Sent] = []
        self.dead = False
        self.corrupt = 0
        self.resets = 0
        self._now_us = now_us
        self._meter = meter
        self._air = air
        self._antenna = air.attach(name, self.hear) if air else None
        self._held = False
        self._selected = False
        self._command = bytearray()
        self._listened_us = 0
        self.brown_out()

    def brown_out(self) -> None:
        """Back to the state of power-up."""
        self.wedged = False
        self.deafened = False
        self._slept = False
        self._mode = _STANDBY
        self._mode_since_us = self._now_us()
        self._busy_until_us = self._now_us() + 3500
        self._ends: tuple[int, int] | None = None  # when TX or CAD ends, and with which flags
        self._settings: dict[int, bytes] = {}
        self._registers = dict(_REGISTERS)
        self._buffer = bytearray(256)
        self._flags = 0
        self._errors = 0x20  # the TCXO had no supply, so the first calibration failed
        self._calibrated = False
        self._received = bytes(2)
        self._signal = bytes(3)
        self._write_at = 0

    def supply(self, on: bool) -> None:
        self.brown_out()
        if self._antenna:
            self._antenna.powered = on

    def reset_pin(self, high: bool) -> None:
        if high and self._held:
            self.resets += 1
            self.brown_out()
        self._held = not high

    def busy(self) -> bool:
        asleep = self._mode == _SLEEP
        stuck = self.wedged or self._held
        return not self.dead and (stuck or asleep or self._now_us() < self._busy_until_us)

    def dio1(self) -> bool:
        self._catch_up()
        mask = int.from_bytes(self._settings.get(0x08, b"")[2:4])
        return bool(self._flags & mask) and not self.dead

    def select_pin(self, high: bool) -> None:
        if not high and not self._selected and self._mode == _SLEEP:
            if self._now_us() < self._mode_since_us + 500:
                raise ChipError("SX1262: woken within 500 µs of falling asleep")
            self._enter(_STANDBY, 340)
        if high and self._command:
            command, self._command = bytes(self._command), bytearray()
            self._execute(command[0], command[1:])
        self._selected = not high

    def transfer(self, data: bytes) -> bytes:
        # A chip that wedged after the driver last looked at BUSY is no fault of the driver's.
        if self.dead or self.wedged:
            return bytes(len(data))
        if not self._selected:
            raise ChipError("SX1262: clocked without NSS low")
        if not self._command and self.busy():
            raise ChipError(f"SX1262: command {data[0]:02X} while BUSY")
        self._catch_up()
        start = len(self._command)
        self._command += data
        status = {_RX: 5, _CAD: 5, _TX: 6}.get(self._mode, 2) << 4
        skipped, reply = self._reply(bytes(self._command))
        return (bytes([status]) * skipped + reply).ljust(start + len(data), b"\0")[
            start : start + len(data)
        ]

    def hear(self, frame: bytes, snr_db: float, rssi_dbm: float) -> None:
        """A frame has just ended. It counts only if we listened from its preamble on."""
        if self._mode != _RX or self.deafened or self.wedged or self.dead:
            return
        preamble_left_us = 8 * self._symbol_us()
        if self._mode_since_us > self._now_us() - self._airtime_us(len(frame)) + preamble_left_us:
            return
        flags = _PREAMBLE | _HEADER | _RX_DONE
        if self.corrupt:
            self.corrupt -= 1
            frame = frame[:-1] + bytes([frame[-1] ^ 1])
            flags |= _CRC_ERROR
        self._received = bytes([len(frame), self._write_at])
        for byte in frame:  # in continuous RX, each frame follows the last round the buffer
            self._buffer[self._write_at] = byte
            self._write_at = (self._write_at + 1) % 256
        rssi = min(255, round(-2 * rssi_dbm))
        self._signal = bytes([rssi, max(-128, min(127, round(4 * snr_db))) % 256, rssi])
        self._raise(flags)

    def _reply(self, command: bytes) -> tuple[int, bytes]:
        """How many status bytes come first, and the data."""
        match command[0]:
            case 0x12:
                if self._mode == _RX and self._air_busy():
                    self._raise(_PREAMBLE | _HEADER)
                return 2, self._flags.to_bytes(2)
            case 0x13:
                return 2, self._received
            case 0x14:
                return 2, self._signal
            case 0x17:
                return 2, self._errors.to_bytes(2)
            case 0x1D:
                address = int.from_bytes(command[1:3])
                return 4, bytes(self._registers.get(address + n, 0) for n in range(len(command)))
            case 0x1E if len(command) > 1:
                return 3, bytes(self._buffer * 2)[command[1] :]
        return len(command), b""

    def _execute(self, opcode: int, arguments: bytes) -> None:
        match opcode, list(arguments):
            case ((0x12 | 0x13 | 0x14 | 0x17 | 0x1D | 0x1E), _):
                pass
            case 0x02, [_, _]:
                self._flags &= ~int.from_bytes(arguments)
            case 0x07, [0, 0]:
                self._errors = 0
            case 0x0D, [high, low, *values]:
                self._registers.update(enumerate(values, high << 8 | low))
            case 0x0E, [offset, *values] if offset + len(values) <= 256:
                self._buffer[offset : offset + len(values)] = values
            case 0x80, [0]:
                if self._mode == _TX:
                    raise ChipError("SX1262: a transmission was cut short")
                self._enter(_STANDBY, 100)
            case 0x82, [0xFF, 0xFF, 0xFF]:
                self._write_at = self._settings.get(0x8F, bytes(2))[1]
                self._go_on_air(_RX)
            case 0x83, [_, _, _]:
                self._transmit(int.from_bytes(arguments) * 1000 // 64)
            case 0x84, [4]:
                self._need_standby("sleep")
                self._enter(_SLEEP, 0)
                self._slept = True
                self._registers[0x8AC] = _REGISTERS[0x8AC]
            case 0x89, [0x7F]:
                self._calibrate()
            case 0xC5, []:
                self._detect_activity()
            case _ if _SETTINGS.get(opcode) == len(arguments):
                self._store(opcode, arguments)
            case _:
                raise ChipError(f"SX1262: bad command {opcode:02X} {arguments.hex(' ')}")

    def _store(self, opcode: int, arguments: bytes) -> None:
        if opcode != 0x08:
            self._need_standby(f"command {opcode:02X}")
        earlier = {0x8B: 0x8A, 0x8C: 0x8B}.get(opcode)
        if earlier and earlier not in self._settings:
            raise ChipError("SX1262: the order is packet type, modulation, packet parameters")
        if opcode == 0x8A:
            self._settings.pop(0x8B, None)
            self._settings.pop(0x8C, None)
        if opcode == 0x98:
            self._enter(_STANDBY, 2000 + self._tcxo_us())
        self._settings[opcode] = arguments

    def _calibrate(self) -> None:
        self._need_standby("calibration")
        self._calibrated = self._settings.get(0x97, b"")[:1] == b"\x02"  # 1.8 V
        if not self._calibrated:
            self._errors |= 0x20
        self._settings.pop(0x98, None)
        self._registers[0x8B5] = 0
        self.deafened &= not self._slept
        self._slept = False
        self._enter(_STANDBY, _CALIBRATION_US)

    def _go_on_air(self, mode: str) -> None:
        self._need_standby(mode)
        settings = self._settings
        if not {0x86, 0x8A, 0x8B, 0x8C} <= settings.keys() or settings[0x8A] != b"\x01":
            raise ChipError("SX1262: on air without LoRa settings")
        hz = int.from_bytes(settings[0x86]) * 32_000_000 >> 25
        low, high = settings.get(0x98, b"\xe1\xe9")
        packet = settings[0x8C]
        checks = {
            "no calibration with the TCXO running": self._calibrated,
            "image calibrated for another band": low * 4 <= hz / 1e6 <= high * 4,
            "DIO2 does not drive the antenna switch": settings.get(0x9D) == b"\x01",
            "no DC-DC, which the currents assume": settings.get(0x96) == b"\x01",
            "wrong sync word": (self._registers[0x740], self._registers[0x741]) == (0x24, 0xB4),
            "wrong packet parameters": packet[:3] + packet[4:] == bytes([0, 16, 0, 1, 0]),
            "IQ erratum": bool(self._registers[0x736] & 4),
            "wrong low-rate flag": settings[0x8B][3] == (self._symbol_us() >= 16_000),
            "receives only short frames": mode != _RX or packet[3] == 255,
        }
        if self._air:
            modem = self._air.modem
            factor, bandwidth, coding, _ = settings[0x8B]
            theirs = (modem.spreading_factor, modem.bandwidth_hz, modem.coding_rate)
            checks["wrong modulation"] = (factor, _BANDWIDTHS_HZ[bandwidth], coding + 4) == theirs
            checks["wrong frequency"] = abs(hz - modem.frequency_hz) < 100
        _require(checks)
        self._enter(mode, 126 + self._tcxo_us())
        self._mode_since_us = self._busy_until_us

    def _transmit(self, limit_us: int) -> None:
        self._go_on_air(_TX)
        start = self._settings.get(0x8F, bytes(2))[0]
        frame = bytes(self._buffer * 2)[start : start + self._settings[0x8C][3]]
        airtime_us = self._airtime_us(len(frame))
        most_dbm = min(22, self._air.modem.max_dbm) if self._air else 22
        wide = self._settings[0x8B][1] == 6
        _require(
            {
                "amplifier not set up": self._settings.get(0x95) == bytes([4, 7, 0, 1]),
                "too much power": self._settings.get(0x8E, b"\x7f")[0] <= most_dbm,
                "modulation erratum": bool(self._registers[0x889] & 4) != wide,
                "clamp erratum": self._registers[0x8D8] & 0x1E == 0x1E,
                "the timeout cuts the frame short": not 0 < limit_us < airtime_us,
            }
        )
        self._ends = (self._mode_since_us + airtime_us, _TX_DONE)
        self._meter.enter("radio", "sending", self._mode_since_us)
        self._meter.enter("radio", "off", self._ends[0])
        deaf_us = self._mode_since_us - self._listened_us
        self.sent.append(Sent(self._now_us(), airtime_us, frame, deaf_us))
        if self._antenna:
            self._antenna.transmit(frame)

    def _detect_activity(self) -> None:
        if 0x88 not in self._settings:
            raise ChipError("SX1262: CAD without its parameters")
        self._go_on_air(_CAD)
        symbols = (1 << self._settings[0x88][0]) + 0.8
        self._ends = (self._mode_since_us + round(symbols * self._symbol_us()), _CAD_DONE)

    def _catch_up(self) -> None:
        if self._ends and self._now_us() >= self._ends[0] and not self.wedged:
            detected = self._mode == _CAD and self._air_busy()
            self._raise(self._ends[1] | detected * _CAD_DETECTED)
            self._enter(_STANDBY, 0)

    def _air_busy(self) -> bool:
        return bool(self._antenna and self._antenna.busy()) and not self.deafened

    def _raise(self, flags: int) -> None:
        self._flags |= flags & int.from_bytes(self._settings.get(0x08, b"")[:2])

    def _enter(self, mode: str, busy_us: int) -> None:
        if self._mode in (_RX, _CAD):
            self._listened_us = min(self._ends[0], self._now_us()) if self._ends else self._now_us()
        self._mode = mode
        self._ends = None
        self._mode_since_us = self._now_us()
        self._busy_until_us = self._now_us() + busy_us

    def _need_standby(self, what: str) -> None:
        self._catch_up()
        if self._mode != _STANDBY:
            raise ChipError(f"SX1262: {what} in mode {self._mode}")

    def _tcxo_us(self) -> int:
        return int.from_bytes(self._settings.get(0x97, b"")[1:]) * 1000 // 64

    def _symbol_us(self) -> int:
        factor, bandwidth, _, _ = self._settings[0x8B]
        return (1_000_000 << factor) // _BANDWIDTHS_HZ[bandwidth]

    def _airtime_us(self, length: int) -> int:
        factor, _, coding, slow = self._settings[0x8B]
        blocks = math.ceil(max(8 * length - 4 * factor + 44, 0) / (4 * (factor - 2 * slow)))
        return round((16 + 12.25 + (coding + 4) * blocks) * self._symbol_us())


def _require(checks: dict[str, bool]) -> None:
    for complaint, holds in checks.items():
        if not holds:
            raise ChipError(f"SX1262: {complaint}")
