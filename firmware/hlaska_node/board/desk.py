"""A box on USB as the desk's card writer. The cable commands call this through mpremote.

Everything that goes in or comes out is a plain literal. A dead reader or clock raises OSError.
"""

import time

import machine
from micropython import const

from hlaska_core import card
from hlaska_node.board.panel import Panel
from hlaska_node.board.reader import GONE, Reader
from hlaska_node.drivers.battery import Battery, percent
from hlaska_node.drivers.buzzer import Buzzer
from hlaska_node.drivers.ds3231 import DS3231
from hlaska_node.drivers.pn532 import CardGone
from hlaska_node.screens.screen import Screen

_POLL_MS = const(100)
_STEP_MS = const(20)
_WATCHDOG_MS = const(3_600_000)
_FACTORY_PASSWORD = b"\xff\xff\xff\xff"
_CAPABILITY_PAGE = const(3)
_UNPROTECTED = const(0xFF)
# The size byte of an NTAG213, 215 and 216, and where each keeps its configuration.
_CONFIG_PAGES = {0x12: 0x29, 0x3E: 0x83, 0x6D: 0xE3}


def set_clock(seconds: int) -> "int | None":
    """Returns what the chip then reads."""
    DS3231().write(seconds)
    return read_clock()


def read_clock() -> "int | None":
    return DS3231().read()


def battery_percent() -> "int | None":
    millivolts = Battery().millivolts()
    return millivolts and percent(millivolts)


def radio_answers() -> bool:
    """It only listens, since no antenna may be fitted."""
    from hlaska_core.lora import Modem
    from hlaska_node.drivers.sx1262 import SX1262

    chip = SX1262()
    try:
        chip.start(Modem("EU_868", "LONG_FAST", ""))
        chip.channel_active()
    except OSError:
        return False
    return True


class Desk:
    def __init__(self) -> None:
        self._now_ms = 0
        self._reader = Reader(0)
        self._chip = self._reader.chip
        self._panel = Panel()
        self._buzzer = Buzzer()

    def show(self, title: str, lines: "list[str]", beep: str = "") -> None:
        self._panel.show(self._now_ms, Screen(title, lines))
        if beep:
            self._buzzer.play(self._now_ms, beep)
            while self._buzzer.playing():
                self._pause()
                self._buzzer.tick(self._now_ms)

    def wait(self, limit_ms: int) -> "tuple[str, bytes, bytes] | None":
        """(kind, UID, data) of the next card laid on the reader; None if none comes in time.

        The kind is "ntag", "bank", "phone", "classic" or "torn". A resting card is told once.
        """
        machine.WDT(timeout=_WATCHDOG_MS).feed()  # a session at the desk may take hours
        deadline_ms = self._now_ms + limit_ms
        while self._now_ms < deadline_ms:
            news = self._reader.poll(self._now_ms, _POLL_MS)
            if self._reader.recovery.dead:
                raise OSError("reader does not answer")
            if news and news[0] != GONE:
                return news
            self._pause()
        return None

    def write(
        self, uid: bytes, data: bytes, secret: "tuple[bytes, bytes]", older: "list[bytes]"
    ) -> str:
        """Writes the card that `wait` found, protects it, and reads it back.

        `secret` is the password and its answer, and `older` other passwords that it may have.
        Gives "ok", "torn" (tap it again), "locked" (against us) or "unsupported" (no NTAG21x).
        """
        try:
            self._chip.wake()
            try:
                outcome = self._write(uid, data, secret, older)
            except CardGone:
                outcome = "torn"
            self._chip.rest()
        except OSError:
            self._reader = Reader(self._now_ms)  # cuts its power
            self._chip = self._reader.chip
            return "torn"
        return outcome

    def _write(
        self, uid: bytes, data: bytes, secret: "tuple[bytes, bytes]", older: "list[bytes]"
    ) -> str:
        chip = self._chip
        password, answer = secret
        self._select(uid)
        head = chip.read(0, 16)
        config_page = _CONFIG_PAGES.get(head[_CAPABILITY_PAGE * 4 + 2])
        if not config_page:
            return "unsupported"
        config = chip.read(config_page, 8)
        if head[10] & 0xF0 or head[11] or config[4] & 0x40:  # made read-only for good
            return "locked"
        if config[3] != _UNPROTECTED and not self._unlock(uid, [password] + older):
            return "locked"
        # In this order, a card that is pulled away opens with a password that we know, and keeps
        # its old data for as long as can be. Protection from page 0 covers the lock bits too.
        chip.write(config_page + 2, password + answer + bytes(2))
        self._select(uid)
        chip.authenticate(password)
        chip.write(config_page, config[:3] + b"\x00")
        chip.write(card.FIRST_PAGE, data)
        self._select(uid)
        kept = chip.read(card.FIRST_PAGE, len(data)) == data and not chip.read(config_page, 4)[3]
        return "ok" if kept else "torn"

    def _unlock(self, uid: bytes, passwords: "list[bytes]") -> bool:
        for password in passwords + [_FACTORY_PASSWORD]:
            try:
                self._chip.authenticate(password)
                return True
            except CardGone:
                self._select(uid)
        return False

    def _select(self, uid: bytes) -> None:
        self._chip.field_off()
        time.sleep_ms(6)  # for the tag to lose its power
        if self._chip.find() != (uid, "ntag"):
            raise CardGone

    def _pause(self) -> None:
        time.sleep_ms(_STEP_MS)
        self._now_ms += _STEP_MS
