"""NXP PN532 card reader on a UART, behind a power switch, and the NTAG21x commands."""

import time

from machine import UART, Pin
from micropython import const

from hlaska_node import pins

OFF_MS = const(500)  # for the module's capacitors to drain
START_MS = const(200)

_GET_VERSION = const(0x02)
_CONFIGURE_SAM = const(0x14)
_POWER_DOWN = const(0x16)
_CONFIGURE_RF = const(0x32)
_EXCHANGE = const(0x40)
_PASS_THROUGH = const(0x42)
_LIST_TARGET = const(0x4A)

_TAG_AUTHENTICATE = const(0x1B)
_TAG_READ = const(0x30)
_TAG_WRITE = const(0xA2)

_ACK = b"\x00\x00\xff\x00\xff\x00"
_WAKE = b"\x55\x55" + bytes(14)
_READ_MS = const(20)  # the keys are not scanned during a read, so a long wait is several short ones
_READS = const(8)  # the chip itself gives a tag up after 51 ms
# The ESP32 hands bytes over only once the line has been idle for this many characters.
_IDLE_CHARACTERS = const(2)


class CardGone(Exception):
    """The tag refused or did not answer. It is idle now, and must be found again."""


class PN532:
    def __init__(self) -> None:
        self._power = Pin(pins.READER_POWER, Pin.OUT, value=0)
        self._uart: "UART | None" = None
        self.switch_off()

    def switch_off(self) -> None:
        """The only sure cure for a wedged chip. An idle, high TX line would keep it alive."""
        if self._uart:
            self._uart.deinit()
            self._uart = None
        Pin(pins.READER_TX, Pin.OUT, value=0)
        Pin(pins.READER_RX, Pin.IN, 0)  # no pull-up
        self._power.value(0)

    def switch_on(self) -> None:
        """Call `start` after START_MS."""
        self._power.value(1)
        self._uart = UART(
            1,
            115200,
            tx=pins.READER_TX,
            rx=pins.READER_RX,
            timeout=_READ_MS,
            timeout_char=_IDLE_CHARACTERS,
        )

    def start(self) -> None:
        self.wake()
        if self._call(_GET_VERSION, b"")[:1] != b"\x32":
            raise OSError("reader is no PN532")
        # Two tries at a tag. The default is for ever, with the field on.
        self._call(_CONFIGURE_RF, b"\x05\xff\x01\x01")
        self.rest()

    def wake(self) -> None:
        self._call(_CONFIGURE_SAM, b"\x01\x14\x01", _WAKE)

    def field_off(self) -> None:
        """Also resets a resting tag, so that it answers the next `find`."""
        self._call(_CONFIGURE_RF, b"\x01\x00")

    def rest(self) -> None:
        self.field_off()
        self._call(_POWER_DOWN, b"\x10")  # wake on UART only: a phone's field must not
        time.sleep_ms(1)

    def find(self) -> "tuple[bytes, str] | None":
        """The UID and kind of what is on the reader: "ntag", "bank", "phone" or "classic"."""
        reply = self._call(_LIST_TARGET, b"\x01\x00")
        if len(reply) < 10 or not reply[0]:
            return None
        select_answer = reply[4]
        uid = reply[6 : 6 + reply[5]]
        if len(uid) == 4 and uid[0] == 0x08:  # a random UID, new at every tap
            return uid, "phone"
        if select_answer & 0x20:
            return uid, "bank"
        return uid, "ntag" if select_answer == 0 and len(uid) == 7 else "classic"

    def read(self, page: int, size: int) -> bytes:
        data = b""
        while len(data) < size:
            pages = self._tag(_EXCHANGE, bytes((1, _TAG_READ, page + len(data) // 4)))
            if len(pages) != 16:
                raise CardGone
            data += pages
        return data[:size]

    def write(self, page: int, data: bytes) -> None:
        for at in range(0, len(data), 4):
            self._tag(_EXCHANGE, bytes((1, _TAG_WRITE, page + at // 4)) + data[at : at + 4])

    def authenticate(self, password: bytes) -> None:
        if len(self._tag(_PASS_THROUGH, bytes((_TAG_AUTHENTICATE,)) + password)) != 2:
            raise CardGone

    def _tag(self, code: int, command: bytes) -> bytes:
        reply = self._call(code, command)
        if not reply or reply[0] & 0x3F:
            raise CardGone
        return reply[1:]

    def _call(self, code: int, arguments: bytes, prefix: bytes = b"") -> bytes:
        uart = self._uart
        if not uart:
            raise OSError("reader is off")
        stale = uart.any()
        if stale:
            uart.read(stale)
        body = bytes((0xD4, code)) + arguments
        head = bytes((0, 0, 0xFF, len(body), -len(body) & 0xFF))
        uart.write(prefix + head + body + bytes((-sum(body) & 0xFF, 0)))
        if self._frame(uart):
            raise OSError("reader did not acknowledge")
        reply = self._frame(uart)
        if reply[:2] != bytes((0xD5, code + 1)):
            raise OSError("reader refused a command")
        return reply[2:]

    def _frame(self, uart: UART) -> bytes:
        """The body of the next frame; an acknowledgement has none."""
        head = self._bytes(uart, len(_ACK))
        if head == _ACK:  # the usual case, made quick because the field may be on
            return b""
        for _ in range(32):  # any number of zeros may come first
            if head[1:3] == b"\x00\xff":
                break
            head = head[1:] + self._bytes(uart, 1)
        if head[1:] == _ACK[1:]:
            return b""
        length = head[3]
        if head[1:3] != b"\x00\xff" or not length or (length + head[4]) & 0xFF:
            raise OSError("reader sent a bad frame")
        rest = head[5:] + self._bytes(uart, length + 1)
        if sum(rest[:-1]) & 0xFF:
            raise OSError("reader sent a bad checksum")
        return rest[:-2]

    def _bytes(self, uart: UART, count: int) -> bytes:
        data = b""
        for _ in range(_READS):
            data += uart.read(count - len(data)) or b""
            if len(data) == count:
                return data
        raise OSError("reader does not answer")
