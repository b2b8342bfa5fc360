"""A box as a relay, by the flooding rules of a stock Meshtastic radio in the role ROUTER_LATE.

A frame is repeated once, after a wait that grows with the strength at which it was heard, so
that the farthest listener tends to go first. Whoever hears another's copy meanwhile waits
longer, but still sends: that copy may be from a CP's radio, which HQ does not hear. The caller
decides which channels to offer, listens before it talks and keeps the duty cycle.
"""

from hlaska_core import pacing
from hlaska_core.frame import low_byte, read_header, relayed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_core.lora import Modem

REMEMBERED = 128  # frames; a flood is over long before this many others have passed
QUEUE = 8  # frames of up to 255 bytes
STALE_MS = 60_000  # by then the sender has tried again, and the copy would only waste air


class _Waiting:
    def __init__(self, key: bytes, frame: bytes, snr_db: int, heard_ms: int) -> None:
        self.key = key
        self.frame = frame
        self.snr_db = snr_db
        self.heard_ms = heard_ms
        self.late = False


class Relay:
    def __init__(self, node: int, modem: "Modem", random_below: "Callable[[int], int]") -> None:
        self._node = node
        self._slot_ms = modem.slot_ms
        self._stale_ms = pacing.stretched(modem, STALE_MS)
        self._random_below = random_below
        # One flat ring of (sender, id) keys: 1 KB, and nothing for the collector to trace.
        self._seen = bytearray(8 * REMEMBERED)
        self._oldest = 0
        self._queue: list[_Waiting] = []
        self._due_ms = 0

    def hear(self, now_ms: int, frame: bytes, snr_db: int) -> None:
        try:
            header = read_header(frame)
        except ValueError:
            return
        if not header.packet_id or self._node in (header.sender, header.to):
            return
        key = bytes(frame[4:12])
        wanted = header.hop_limit > 0 and header.next_hop in (0, low_byte(self._node))
        from_origin = header.hop_limit == header.hop_start > 0
        if self._remember(key):
            for waiting in self._queue:
                if waiting.key == key:
                    if wanted and header.hop_limit - 1 > waiting.frame[12] & 7:
                        waiting.frame = relayed(frame, self._node)  # this copy goes farther
                    elif not from_origin and not waiting.late:
                        waiting.late = True
                        if waiting is self._queue[0]:
                            self._wait(now_ms, pacing.relay_window(waiting.snr_db))
                    return
            if not from_origin:  # an origin repeats itself only if it heard no relay
                return
        if wanted and len(self._queue) < QUEUE:
            self._queue.append(_Waiting(key, relayed(frame, self._node), snr_db, now_ms))
            if len(self._queue) == 1:
                self.defer(now_ms)

    def wake_at(self) -> "int | None":
        return self._due_ms if self._queue else None

    def defer(self, now_ms: int) -> None:
        """Draws a new wait for the first frame in the queue, as when the channel is busy."""
        if self._queue:
            self._wait(now_ms, self._random_below(pacing.relay_window(self._queue[0].snr_db)))

    def _wait(self, now_ms: int, slots: int) -> None:
        self._due_ms = now_ms + (pacing.RELAY_SLOTS + slots) * self._slot_ms

    def due(self, now_ms: int) -> "bytes | None":
        """The frame to send now, if any. It stays in the queue."""
        while self._queue and self._due_ms <= now_ms:
            if now_ms - self._queue[0].heard_ms <= self._stale_ms:
                return self._queue[0].frame
            self._queue.pop(0)
        return None

    def take(self, now_ms: int) -> "bytes | None":
        """The frame to send now, if one is due."""
        frame = self.due(now_ms)
        if frame:
            self._queue.pop(0)
            self.defer(now_ms)
        return frame

    def _remember(self, key: bytes) -> bool:
        """Notes the frame, and says whether it was known already."""
        at = self._seen.find(key)
        while at > 0 and at % 8:
            at = self._seen.find(key, at + 1)
        if at >= 0:
            return True
        self._seen[self._oldest : self._oldest + 8] = key
        self._oldest = (self._oldest + 8) % len(self._seen)
        return False
