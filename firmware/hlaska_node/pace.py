"""When a box sends, how far, and how much. pacing.py has the part that HQ shares."""

from hlaska_core import pacing
from hlaska_core.frame import MAX_PAYLOAD
from hlaska_core.ledger import Ledger
from hlaska_core.lora import Modem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

NEVER = 1 << 62
URGENT_PAYLOAD = 26  # a frame of 49 bytes
_PROBE_PAYLOAD = 60  # while HQ does not answer, long frames would only waste the air
_LINK_DOWN_TRIES = 4
_FULL_REACH_TRIES = 2
_QUICK_URGENT_TRIES = 5
_GATHER_MS = 1_000
_START_SPREAD_MS = 30_000  # boxes that are switched on together must not speak together
_LONGEST_URGENT_WAIT_MS = 45_000
_LONGEST_WAIT_MS = 90_000


class Pace:
    def __init__(
        self, ledger: Ledger, modem: Modem, random_below: "Callable[[int], int]", now_ms: int
    ) -> None:
        self._ledger = ledger
        self._modem = modem
        self._random_below = random_below
        self.busy = False
        self.hq_offset_ms = 0  # HQ's clock minus our ticks
        self.tries = 0  # reports since HQ last answered
        self.urgent_ms = NEVER
        self.report_ms = now_ms + _GATHER_MS + random_below(_START_SPREAD_MS)
        self._urgent_tries = 0
        self._listen_until_ms = 0  # an acknowledgement may be on its way until then

    def _turn(self, earliest_ms: int) -> int:
        """The first time from then at which an ordinary report may go."""
        if not self.busy:
            return earliest_ms + self._random_below(_GATHER_MS)
        settings = self._ledger.settings
        hq_ms = earliest_ms + self.hq_offset_ms
        return earliest_ms + pacing.until_slot_ms(self._modem, settings.slots, settings.slot, hq_ms)

    def _round_trip_ms(self, hops: int) -> int:
        return 2 * (hops * pacing.hop_ms(self._modem) + self._modem.airtime_ms(60)) + 1_000

    def _backoff_ms(self, wait_ms: int, doublings: int, longest_ms: int) -> int:
        wait_ms = max(wait_ms, min(wait_ms << min(max(doublings, 0), 8), longest_ms))
        return wait_ms + self._random_below(wait_ms // 3 + 1)

    def link_is_down(self) -> bool:
        return self.tries >= _LINK_DOWN_TRIES

    def hop_limit(self, hops: int) -> int:
        """Only the hops that it took last time, until that stops working."""
        limit = self._ledger.settings.hop_limit
        return limit if hops < 0 or self.tries >= _FULL_REACH_TRIES else min(hops, limit)

    def payload_limit(self) -> int:
        return _PROBE_PAYLOAD if self.link_is_down() else MAX_PAYLOAD

    def hurry(self, now_ms: int) -> None:
        self._urgent_tries = 0
        self.urgent_ms = now_ms + self._random_below(4) * self._modem.slot_ms

    def soon(self, now_ms: int) -> None:
        earliest_ms = max(now_ms + _GATHER_MS, self._listen_until_ms)
        self.report_ms = min(self.report_ms, self._turn(earliest_ms))

    def spread(self, now_ms: int) -> None:
        """Soon, for something that other boxes have just heard too."""
        turn_ms = self._turn(now_ms + self._random_below(_START_SPREAD_MS))
        self.report_ms = min(self.report_ms, turn_ms)

    def postpone(self, until_ms: int, urgent: bool) -> None:
        """The hour's airtime is spent."""
        self.report_ms = max(self.report_ms, self._turn(until_ms))
        if urgent:
            self.urgent_ms = until_ms

    def sent_urgent(self, now_ms: int, hops: int) -> None:
        self.tries += 1
        self._urgent_tries += 1
        doublings = self._urgent_tries - _QUICK_URGENT_TRIES
        wait_ms = pacing.hop_ms(self._modem) * (min(max(hops, 0), 1) + 1) + 1_000
        self.urgent_ms = now_ms + self._backoff_ms(wait_ms, doublings, _LONGEST_URGENT_WAIT_MS)
        self.report_ms = max(self.report_ms, now_ms + self._round_trip_ms(max(hops, 0)))

    def sent(self, now_ms: int, hops: int, idle: bool) -> None:
        self.tries += 1
        trip_ms = self._round_trip_ms(self.hop_limit(hops)) + pacing.RECORDS_HOLD_MS
        wait_ms = self._backoff_ms(trip_ms, self.tries - 2, _LONGEST_WAIT_MS)
        self._listen_until_ms = now_ms + (trip_ms if self.busy else wait_ms)
        if self.busy:
            self.report_ms = self._turn(self._listen_until_ms)
        else:
            self.report_ms = self._listen_until_ms + (pacing.IDLE_HOLD_MS if idle else 0)

    def answered(self, now_ms: int, unsent: bool, in_flight: bool) -> None:
        """HQ has just said how far it has our records."""
        self.tries = 0
        if in_flight and now_ms < self._listen_until_ms:
            return  # it may have been speaking of an earlier report
        self._listen_until_ms = 0
        if unsent or in_flight:
            self.report_ms = self._turn(now_ms + self._round_trip_ms(1))
        else:
            idle_ms = self._ledger.settings.idle_minutes * 60_000
            self.report_ms = self._turn(now_ms + idle_ms - self._random_below(idle_ms // 20 + 1))
