"""A PN532 module on its UART, with whatever lies on it."""

from collections import deque

from hlaska_sim.chips import ChipError
from hlaska_sim.chips.meter import Meter
from hlaska_sim.chips.tags import Tag

BYTE_US = 87  # 115200 baud, 8N1
_DRAIN_US = 400_000
_START_US = 100_000
_WAKE_US = 2000
_FALL_ASLEEP_US = 1000
_TAG_TIMEOUT_US = 51_200
# Estimates: NXP's manual was not to hand.
_THINK_US = 500
_FIELD_GUARD_US = 5000
_TRY_US = 3000
_SELECT_US = 8000
_READ_US = 3000
_WRITE_US = 6000


def frame(body: bytes) -> bytes:
    return bytes([0, 0, 0xFF, len(body), -len(body) % 256, *body, -sum(body) % 256, 0])


class Pn532:
    """Faults: `wedged` lasts until the power is really cut, `dead` for good, `garble` spoils the
    checksum of that many replies, and the tag leaves after `pull_after` more commands.
    """

    def __init__(self, meter: Meter) -> None:
        self.tag: Tag | None = None
        self.pull_after: int | None = None
        self.wedged = False
        self.dead = False
        self.garble = 0
        self.output: deque[tuple[int, int]] = deque()  # (when it has arrived, byte)
        self._meter = meter
        self._powered = False
        self._drained_us: int | None = 0
        self._forget()

    def _forget(self) -> None:
        self._state = "asleep"
        self._configured = False
        self._retries = 0xFF
        self._selected: Tag | None = None
        self._ready_us = 0
        self.output.clear()

    def supply(self, now_us: int, on: bool, receive_line_high: bool) -> None:
        """A high UART line feeds the chip enough to keep its state."""
        if on and not self._powered:
            if self._drained_us is not None and now_us >= self._drained_us:
                self.wedged = False
                self._forget()
            self._ready_us = now_us + _START_US
        if on != self._powered:
            self._meter.enter("reader", self._state if on else "off", now_us)
        if on or receive_line_high:
            self._drained_us = None
        elif self._drained_us is None:
            self._drained_us = now_us + _DRAIN_US
        self._powered = on

    def receive(self, now_us: int, data: bytes) -> None:
        if not self._powered or self.wedged or self.dead:
            return
        if now_us < self._ready_us:
            raise ChipError("PN532: addressed while starting, falling asleep or still answering")
        arrived_us = now_us + len(data) * BYTE_US
        if data.startswith(b"\x55\x55" + bytes(14)):
            data = data[16:]
            if self._state == "asleep":
                self._enter("awake", now_us)
                self._configured = False
                arrived_us = max(arrived_us, now_us + _WAKE_US)
        elif self._state == "asleep":
            raise ChipError("PN532: a command without the wake-up preamble")
        body = data[5:-2]
        if data != frame(body) or len(body) < 2 or body[0] != 0xD4:
            raise ChipError(f"PN532: bad frame or checksum in {data.hex(' ')}")
        acknowledged_us = self._send(arrived_us, bytes.fromhex("0000ff00ff00"))
        reply, work_us = self._execute(acknowledged_us, body[1:])
        packet = frame(bytes([0xD5, body[1] + 1]) + reply)
        if self.garble:
            self.garble -= 1
            packet = packet[:-3] + bytes([packet[-3] ^ 0x10]) + packet[-2:]
        self._ready_us = self._send(acknowledged_us + _THINK_US + work_us, packet)
        if body[1] == 0x16:
            self._ready_us += _FALL_ASLEEP_US
            self._enter("asleep", self._ready_us)

    def _send(self, at_us: int, data: bytes) -> int:
        self.output.extend((at_us + BYTE_US * (n + 1), byte) for n, byte in enumerate(data))
        return at_us + BYTE_US * len(data)

    def _enter(self, state: str, at_us: int) -> None:
        self._state = state
        self._meter.enter("reader", state, at_us)
        if state != "field":
            self._selected = None

    def _execute(self, now_us: int, command: bytes) -> tuple[bytes, int]:
        if not self._configured and command[0] != 0x14:
            raise ChipError("PN532: SAMConfiguration must follow every wake-up")
        match list(command):
            case [0x02]:
                return bytes.fromhex("32010607"), 0
            case [0x14, 0x01, _, _]:
                self._configured = True
            case [0x16, sources] if sources & 0x10:
                return b"\x00", 0
            case [0x32, 0x01, field]:
                self._enter("field" if field & 1 else "awake", now_us)
            case [0x32, 0x05, _, _, retries]:
                self._retries = retries
            case [0x4A, 0x01, 0x00]:
                return self._list_target(now_us)
            case [0x40, 0x01, 0x30 | 0xA2, *_]:
                return self._exchange(command[2:])
            case [0x42, 0x1B, *_]:
                return self._exchange(command[1:])
            case _:
                raise ChipError(f"PN532: unknown command {command.hex(' ')}")
        return b"", 0

    def _list_target(self, now_us: int) -> tuple[bytes, int]:
        guard_us = 0 if self._state == "field" else _FIELD_GUARD_US
        self._enter("field", now_us)
        # A tag that is still selected ignores the call.
        if self.tag and self.tag is not self._selected:
            self._selected = self.tag
            return b"\x01\x01" + self.tag.select(), guard_us + _SELECT_US
        if self._retries == 0xFF:
            raise ChipError("PN532: with endless retries it would never answer")
        self._selected = None
        return b"\x00", guard_us + (self._retries + 1) * _TRY_US

    def _exchange(self, command: bytes) -> tuple[bytes, int]:
        tag = self._selected
        if not tag:
            return b"\x27", 0
        if self.pull_after is not None:
            self.pull_after -= 1
            if self.pull_after < 0:
                self.tag = self.pull_after = None
        reply = tag.exchange(command) if tag is self.tag else None
        if reply is None:
            self._selected = None
            return b"\x01", _TAG_TIMEOUT_US
        return b"\x00" + reply, _WRITE_US if command[0] == 0xA2 else _READ_US
