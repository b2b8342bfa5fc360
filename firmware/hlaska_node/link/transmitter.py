"""The box's one radio, shared by its reports and the frames that it relays.

It listens before it talks and keeps the legal duty cycle, whoever wants to send.
"""

from hlaska_core import frame, report
from hlaska_core.identity import Identity
from hlaska_core.ledger import Ledger
from hlaska_core.lora import Modem
from hlaska_core.report import Status
from hlaska_node.link import introduction
from hlaska_node.link.link import Link
from hlaska_node.link.notes import Notes
from hlaska_node.link.pace import NEVER, Pace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.link.relay import Relay

_BUSY_SLOTS = 16
_RECENT_PACKETS = 16
# Relaying and ordinary reports stop this much short of the limit, so that a siege can still go.
_RELAY_RESERVE_MS = 45_000
_URGENT_RESERVE_MS = 15_000


class Transmitter:
    def __init__(
        self,
        identity: Identity,
        ledger: Ledger,
        link: Link,
        pace: Pace,
        notes: Notes,
        modem: Modem,
        random_below: "Callable[[int], int]",
    ) -> None:
        self._identity = identity
        self._ledger = ledger
        self._link = link
        self._pace = pace
        self._notes = notes
        self._modem = modem
        self._random_below = random_below
        self._channel = frame.Channel(identity.channel, identity.channel_key)
        self._relay: Relay | None = None
        self._quiet_until_ms = 0
        self._recent: list[tuple[int, int]] = []

    def wake_at(self) -> int:
        relay_ms = self._relay.wake_at() if self._relay else None
        due_ms = min(self._link.due_ms(), NEVER if relay_ms is None else relay_ms)
        return max(min(due_ms, self._link.introduction.due_ms), self._quiet_until_ms)

    def defer(self, now_ms: int) -> None:
        """Someone else is sending."""
        self._quiet_until_ms = now_ms + (1 + self._random_below(_BUSY_SLOTS)) * self._modem.slot_ms
        if self._relay and now_ms < self._link.due_ms():
            self._relay.defer(now_ms)

    def transmit(
        self, now_ms: int, status: "Callable[[int], Status]", send: "Callable[[bytes], bool]"
    ) -> "bytes | None":
        """A frame that `send` turns down changes nothing, and stays due."""
        if now_ms < self._quiet_until_ms:
            return None
        if now_ms >= self._link.due_ms():
            return self._report(now_ms, status, send)
        if now_ms >= self._link.introduction.due_ms:
            return self._introduce(now_ms, send)
        relay = self._relay
        relayed = relay.due(now_ms) if relay else None
        if not relay or not relayed:
            return None
        lawful = self._free_at(now_ms, relayed, _RELAY_RESERVE_MS) == now_ms
        if lawful and not self._send(now_ms, relayed, send):
            return None
        relay.take(now_ms)
        return relayed if lawful else None

    def _free_at(self, now_ms: int, data: bytes, reserve_ms: int) -> int:
        """When the duty cycle allows that frame."""
        return self._notes.duty.free_at(now_ms, self._modem.airtime_ms(len(data)) + reserve_ms)

    def _send(self, now_ms: int, data: bytes, send: "Callable[[bytes], bool]") -> bool:
        airtime_ms = self._modem.airtime_ms(len(data))
        self._notes.prepay(now_ms, airtime_ms)
        if not send(data):
            return False
        self._notes.spend(now_ms, airtime_ms)
        self._quiet_until_ms = now_ms + airtime_ms + self._modem.slot_ms
        return True

    def _report(
        self, now_ms: int, status: "Callable[[int], Status]", send: "Callable[[bytes], bool]"
    ) -> "bytes | None":
        identity = self._identity
        outgoing = self._link.compose(now_ms, status)
        packet_id = 1 + self._random_below(0xFFFFFFFF)
        payload = report.encode(identity.box_key, identity.run, identity.box, packet_id, outgoing)
        data = frame.seal(self._channel, identity.box, packet_id, self._pace.hop_limit(), payload)
        free_ms = self._free_at(now_ms, data, 0 if outgoing.hurry else _URGENT_RESERVE_MS)
        if free_ms > now_ms:
            self._pace.postpone(free_ms, outgoing.hurry)
            return None
        if not self._send(now_ms, data, send):
            return None
        self._link.sent(now_ms, packet_id, outgoing)
        return data

    def _introduce(self, now_ms: int, send: "Callable[[bytes], bool]") -> "bytes | None":
        """Left out if the hour's airtime is short: a radio that lacks the name asks again."""
        box, user = self._identity.box, introduction.user(self._identity)
        packet_id, hop_limit = 1 + self._random_below(0xFFFFFFFF), self._pace.hop_limit()
        data = frame.seal(self._channel, box, packet_id, hop_limit, user, frame.NODE_INFO_PORT)
        lawful = self._free_at(now_ms, data, _RELAY_RESERVE_MS) == now_ms
        if lawful and not self._send(now_ms, data, send):
            return None
        self._link.introduction.sent(now_ms)
        return data if lawful else None

    def receive(self, now_ms: int, data: bytes, snr_db: int) -> None:
        try:
            header = frame.read_header(data)
        except ValueError:
            return
        if header.sender != self._identity.box:
            self._pace.overheard(now_ms)
        else:
            self._pace.echoed(now_ms, header.relay_node)
        if header.channel_hash != self._channel.hash:
            return  # strangers share the band; a box on batteries does not carry their traffic
        self._pass_on(now_ms, data, snr_db)
        packet = (header.sender, header.packet_id)
        if header.sender == self._identity.box or packet in self._recent:
            return
        try:
            _, port, payload = frame.unseal(self._channel, data)
        except ValueError:
            self._link.bad_packets += 1
            return
        self._recent = self._recent[1 - _RECENT_PACKETS :] + [packet]
        if port == frame.PORT:
            self._link.receive(now_ms, payload, header, snr_db)
        elif port == frame.NODE_INFO_PORT and header.to == self._identity.box:
            self._link.introduction.asked(now_ms)

    def _pass_on(self, now_ms: int, data: bytes, snr_db: int) -> None:
        if not self._ledger.settings.relay:
            self._relay = None
            return
        if not self._relay:
            from hlaska_node.link.relay import Relay

            self._relay = Relay(self._identity.box, self._modem, self._random_below)
        self._relay.hear(now_ms, data, snr_db)
