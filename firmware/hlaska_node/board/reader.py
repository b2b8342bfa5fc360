"""Looks for cards with the field on only for a moment, and tells each card once."""

from micropython import const

from hlaska_core import card
from hlaska_node.board.recovery import Recovery
from hlaska_node.drivers.pn532 import OFF_MS, PN532, START_MS, CardGone

GONE = "gone"

_OFF = const(0)
_STARTING = const(1)
_READY = const(2)
_MISSES = const(2)  # a card at the edge of the field flickers


class Reader:
    def __init__(self, now_ms: int) -> None:
        self.chip = PN532()
        self.recovery = Recovery()
        self.due_ms = now_ms + OFF_MS  # it may have been wedged when the box restarted
        self.answered = False
        self._state = _OFF
        self._present = ("", b"")
        self._misses = 0
        self._torn: tuple[str, bytes, bytes] | None = None

    def poll(self, now_ms: int, period_ms: int) -> "tuple[str, bytes, bytes] | None":
        """News, if any: (kind, UID, data). The kinds are the chip's, "torn" and GONE."""
        if now_ms < self.due_ms:
            return None
        try:
            if self._state == _OFF:
                self.chip.switch_on()
                self._state, self.due_ms = _STARTING, now_ms + START_MS
                return None
            if self._state == _STARTING:
                self.chip.start()
                self._state = _READY
            self.due_ms = now_ms + period_ms
            self.chip.wake()
            seen = self._look()
            self.chip.rest()
        except OSError:
            self.chip.switch_off()
            self.recovery.failed(now_ms, OFF_MS + START_MS)
            self._state, self.due_ms = _OFF, self.recovery.retry_ms
            return None
        self.answered = True
        self.recovery.worked()
        # A first read often fails on a card that is still on its way, so it gets a second chance.
        torn, self._torn = self._torn, None
        if seen and seen[0] == "torn" and not torn and self._present[0] != "torn":
            self._torn, self.due_ms = seen, now_ms
            return None
        return self._news(seen or torn)

    def _look(self) -> "tuple[str, bytes, bytes] | None":
        found = self.chip.find()
        if not found:
            return None
        uid, kind = found
        if kind != "ntag":
            return kind, b"", b""
        if (kind, uid) == self._present:
            return kind, uid, b""
        try:
            return kind, uid, self.chip.read(card.FIRST_PAGE, card.SIZE)
        except CardGone:
            return "torn", uid, b""

    def _news(self, seen: "tuple[str, bytes, bytes] | None") -> "tuple[str, bytes, bytes] | None":
        if seen:
            self._misses = 0
            before, self._present = self._present, (seen[0], seen[1])
            return None if before == self._present else seen
        self._misses += 1
        if self._present[0] and self._misses >= _MISSES:
            self._present = ("", b"")
            return GONE, b"", b""
        return None
