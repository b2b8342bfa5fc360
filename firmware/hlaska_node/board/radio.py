"""Keeps the radio listening, lets the box talk when the air is free, and revives the chip."""

import gc

from micropython import const

from hlaska_node.board import speed
from hlaska_node.board.recovery import Recovery
from hlaska_node.drivers.sx1262 import SX1262

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box

_CHECK_MS = const(5_000)
_CURE_MS = const(60_000)
_LATE_MS = const(500)


class Radio:
    def __init__(self, now_ms: "Callable[[], int]") -> None:
        self.chip = SX1262()
        self.recovery = Recovery()
        self._now_ms = now_ms
        self._started = False
        self._sent_by_ms = 0  # while sending
        self._arriving_since_ms = 0
        self._check_ms = self._cure_ms = 0

    def poll(self, box: "Box", may_be_due: bool) -> bool:
        """Whether the box heard or sent anything."""
        try:
            if not self._ready(box):
                return False
            arrival = self.chip.take()
            wanted = not arrival and may_be_due and box.wants_air(self._now_ms())
            free = wanted and not self._arriving()
            if not arrival and not wanted:
                self._maintain()
        except OSError:
            self._failed()
            return False
        # The box's own errors are not the radio's, so it is called outside the `try`.
        if arrival:
            self._arriving_since_ms = 0
            speed.hurry()
            box.receive(self._now_ms(), *arrival)
        elif free:
            speed.hurry()
            box.transmit(self._now_ms(), lambda frame: self._send(box, frame))
        elif wanted:
            box.air_busy(self._now_ms())
        return bool(arrival or wanted)

    def sending(self) -> bool:
        return bool(self._sent_by_ms)

    def _ready(self, box: "Box") -> bool:
        now_ms = self._now_ms()
        if not self._started:
            if now_ms < self.recovery.retry_ms:
                return False
            self.chip.start(box.modem)
            self._listen()
            self._started, self._cure_ms = True, now_ms + _CURE_MS
        if self._sent_by_ms:
            if not self.chip.sent():
                if now_ms > self._sent_by_ms:
                    raise OSError("radio never finished sending")
                return False
            self._sent_by_ms = 0
            self.recovery.worked()
            self._listen()
        return True

    def _send(self, box: "Box", frame: bytes) -> bool:
        """The chip went on listening while the frame was made. This is the last look."""
        gc.collect()  # now, and not between listening and sending
        try:
            if not self._arriving():
                if self.chip.send_if_free(frame):
                    self._sent_by_ms = self._now_ms() + box.modem.airtime_ms(len(frame)) + _LATE_MS
                    return True
                self._listen()
        except OSError:
            self._failed()
        box.air_busy(self._now_ms())
        return False

    def _arriving(self) -> bool:
        """Noise raises the chip's flags too, so they are believed only as long as a frame lasts."""
        if not self.chip.listening():
            raise OSError("radio has lost its settings")
        longest_ms = self.chip.arriving_ms()
        if not longest_ms:
            self._arriving_since_ms = 0
            return False
        now_ms = self._now_ms()
        self._arriving_since_ms = self._arriving_since_ms or now_ms
        return now_ms - self._arriving_since_ms <= longest_ms

    def _maintain(self) -> None:
        now_ms = self._now_ms()
        if now_ms < self._check_ms:
            return
        self._check_ms = now_ms + _CHECK_MS
        if self._arriving():
            self._check_ms = now_ms + _LATE_MS
        elif now_ms >= self._cure_ms:
            self._cure_ms = now_ms + _CURE_MS
            self.chip.cure()
            self._listen()
            self.recovery.worked()
        elif self._arriving_since_ms:
            self.chip.standby()
            self._listen()

    def _listen(self) -> None:
        self._arriving_since_ms = 0
        self.chip.listen()

    def _failed(self) -> None:
        self.chip.reset()
        self._started, self._sent_by_ms = False, 0
        self.recovery.failed(self._now_ms())
