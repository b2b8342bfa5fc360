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
_LINK_DOWN_TRIES = 4  # twice as many while bulletins for other boxes still come
_FULL_REACH_TRIES = 2  # likewise
_CROWD_HOPS = 12  # the most that others' frames can add to a wait, in times that a relay takes
_GATHER_MS = 1_000
_START_SPREAD_MS = 30_000  # boxes that are switched on together must not speak together
_LONGEST_URGENT_WAIT_MS = 60_000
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
        self.hops = -1  # relays between here and HQ; -1 until we have heard it
        self.tries = 0  # reports since HQ last answered
        self.urgent_ms = NEVER
        self.report_ms = now_ms + _GATHER_MS + random_below(_START_SPREAD_MS)
        self._urgent_tries = 0
        self._deaf_tries = 0  # reports since any bulletin came
        self._crowded_until_ms = 0
        self._spoke_ms = now_ms  # the last report of any kind
        self._sent_ms = -NEVER  # the last ordinary report with records
        self._listen_until_ms = 0  # an acknowledgement may be on its way until then

    def _turn(self, earliest_ms: int) -> int:
        """The first time from then at which an ordinary report may go."""
        if not self.busy:
            return earliest_ms + self._random_below(_GATHER_MS)
        settings, hq_ms = self._ledger.settings, earliest_ms + self.hq_offset_ms
        return earliest_ms + pacing.until_slot_ms(
            self._modem, settings.slots, settings.slot, max(self.hops, 0), hq_ms
        )

    def _cycle_ms(self) -> int:
        return pacing.cycle_ms(self._modem, self._ledger.settings.slots)

    def _trip_ms(self, hops: int) -> int:
        """One way."""
        return max(hops, 0) * pacing.hop_ms(self._modem) + self._modem.airtime_ms(60) + 300

    def _backoff_ms(self, wait_ms: int, doublings: int, longest_ms: int) -> int:
        wait_ms = max(wait_ms, min(wait_ms << min(max(doublings, 0), 8), longest_ms))
        return wait_ms + self._random_below(wait_ms // 3 + 1)

    def _failed(self, tries: int) -> bool:
        return self._deaf_tries >= tries or self.tries >= 2 * tries

    def link_is_down(self) -> bool:
        return self._failed(_LINK_DOWN_TRIES)

    def hop_limit(self) -> int:
        """Only the hops that it took last time, until that stops working."""
        limit = self._ledger.settings.hop_limit
        return limit if self.hops < 0 or self._failed(_FULL_REACH_TRIES) else min(self.hops, limit)

    def heard(self, hops: int, busy: bool) -> None:
        """A bulletin has come, whoever it was for."""
        self.hops, self.busy, self._deaf_tries = hops, busy, 0

    def overheard(self, now_ms: int) -> None:
        """Another radio's frame. Many in a row mean that a relay has a queue, with ours in it.

        Trying again would only lengthen that queue, so each further frame puts the next try off.
        """
        hop_ms = pacing.hop_ms(self._modem)
        crowded = self._crowded_until_ms > now_ms
        self._crowded_until_ms = now_ms + 3 * hop_ms
        if crowded and self._urgent_tries and self.hops:
            later_ms = now_ms + 2 * hop_ms + self._random_below(hop_ms)
            self.urgent_ms = max(
                self.urgent_ms, min(later_ms, self._spoke_ms + _CROWD_HOPS * hop_ms)
            )

    def payload_limit(self) -> int:
        return _PROBE_PAYLOAD if self.link_is_down() else MAX_PAYLOAD

    def hurry(self, now_ms: int) -> None:
        self._urgent_tries = 0
        self.urgent_ms = now_ms + self._random_below(4) * self._modem.slot_ms

    def soon(self, now_ms: int) -> None:
        earliest_ms = max(now_ms + _GATHER_MS, self._listen_until_ms)
        # Under real load no box is quiet for that long, so this never crowds the slots.
        if self.busy and not self.tries and now_ms - self._sent_ms > self._cycle_ms() * 3 // 2:
            self.report_ms = min(self.report_ms, earliest_ms)
        else:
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

    def _spoke(self, now_ms: int) -> None:
        self.tries += 1
        self._deaf_tries += 1
        self._spoke_ms = now_ms

    def sent_urgent(self, now_ms: int) -> None:
        self._spoke(now_ms)
        self._urgent_tries += 1
        # Sooner than a far box's answer can come: a spare copy costs less than a late siege.
        wait_ms = pacing.hop_ms(self._modem) * 3 // 2 if self.hops else 2 * self._trip_ms(0)
        # The random part grows, for when the war opens and every box speaks at once.
        spread_ms = min(wait_ms * self._urgent_tries - wait_ms // 2, _LONGEST_URGENT_WAIT_MS)
        self.urgent_ms = now_ms + wait_ms + self._random_below(spread_ms)
        # The rest can wait for the first tries; after those, HQ may hear us without our hearing it.
        answer_ms = now_ms + 2 * self._trip_ms(self.hops)
        if self._urgent_tries <= _LINK_DOWN_TRIES:
            answer_ms += self.urgent_ms - now_ms + _CROWD_HOPS * pacing.hop_ms(self._modem)
        if self.report_ms < answer_ms:
            self.report_ms = self._turn(answer_ms)

    def sent(self, now_ms: int, has_records: bool, asks: bool) -> None:
        self._spoke(now_ms)
        if has_records:
            self._sent_ms = now_ms
        if self.busy:
            slots, hq_ms = self._ledger.settings.slots, now_ms + self.hq_offset_ms
            bulletin_ms = now_ms + pacing.until_bulletin_ms(self._modem, slots, hq_ms)
            self._listen_until_ms = bulletin_ms + self._trip_ms(min(self.hops, 2))
            self.report_ms = self._turn(self._listen_until_ms)
            return
        trip_ms = 2 * self._trip_ms(self.hop_limit()) + pacing.RECORDS_HOLD_MS
        self._listen_until_ms = now_ms + self._backoff_ms(trip_ms, self.tries - 2, _LONGEST_WAIT_MS)
        self.report_ms = self._listen_until_ms + (0 if has_records or asks else pacing.IDLE_HOLD_MS)

    def answered(self, now_ms: int, unsent: bool, in_flight: bool) -> None:
        """HQ has just said how far it has our records."""
        self.tries = 0
        if in_flight and now_ms < self._listen_until_ms:
            # It may have been speaking of an earlier report.
            self.report_ms = min(self.report_ms, self._turn(self._listen_until_ms))
            return
        self._listen_until_ms = 0
        if unsent or in_flight:
            # Relays are still repeating the bulletin; the slots already leave room for that.
            self.report_ms = self._turn(now_ms + (0 if self.busy else 2 * self._trip_ms(1)))
        else:
            idle_ms = self._ledger.settings.idle_minutes * 60_000
            # Waiting for the slot takes half a cycle on average.
            early_ms = self._random_below(idle_ms // 20 + 1) + self.busy * self._cycle_ms() // 2
            self.report_ms = self._turn(max(now_ms, self._spoke_ms + idle_ms - early_ms))
