"""The two plain ways to send records over Meshtastic: one packet each, from a stock radio.

They get what Hláska gets: boxes and a gateway that do not relay, the same relays, and an
idle report only after five minutes with nothing else to say.
"""

import random
import struct
from functools import partial

from meshtastic.protobuf.mesh_pb2 import Data, MeshPacket

from hlaska.bench.radio.scenes import Scene
from hlaska.bench.radio.trial import IDLE_MS, Arrival, Stored
from hlaska_core.frame import BROADCAST, OVERHEAD, PORT
from hlaska_core.lora import Modem
from hlaska_sim.forest.layout import Radios, is_cp, is_relay
from hlaska_sim.forest.stock_radios import stock_radios
from hlaska_sim.radio.air import Air
from hlaska_sim.scheduler import Scheduler, Timer

RECORD_FRAME_BYTES = 42
ACK_FRAME_BYTES = 32
HOPS = 3
RETRY_MS = (15_000, 30_000, 60_000)
JITTER = 0.25

_GAME, _STAFF = ("Hlaska", bytes(range(32))), ("HlaskaStaff", bytes(range(1, 33)))
_NUMBER = struct.Struct("<i")  # of a record; idle reports count downwards from -1


def _packet(number: int, frame_bytes: int, want_ack: bool = False) -> MeshPacket:
    payload = _NUMBER.pack(number).ljust(frame_bytes - OVERHEAD, b"\0")
    data = Data(portnum=PORT, payload=payload)
    return MeshPacket(to=BROADCAST, hop_limit=HOPS, want_ack=want_ack, decoded=data)


def _number(packet: MeshPacket, frame_bytes: int) -> int | None:
    """The number in a packet of that size."""
    payload = packet.decoded.payload
    if packet.decoded.portnum != PORT or len(payload) != frame_bytes - OVERHEAD:
        return None
    return int(_NUMBER.unpack_from(payload)[0])


class Stock:
    """At most three sends, ended by hearing a relay: what `want_ack` does to a broadcast."""

    def __init__(
        self, scheduler: Scheduler, rng: random.Random, stored: Stored, scene: Scene
    ) -> None:
        self.air = air = Air(scheduler, Modem("EU_868", scene.preset, _GAME[0]), rng)
        self._stored = stored
        self._idle_reports = 0
        self._idle: dict[str, Timer] = {}
        relays, cps = (list(filter(kind, scene.radios)) for kind in (is_relay, is_cp))
        names = Radios(["hq", *scene.sites], relays, cps, [])  # a box's radio is set as a gateway's
        self._radios = stock_radios(air, names, scene.layout(), HOPS, _GAME, _STAFF)
        self._radios["hq"].connect(self._at_hq)
        for site in scene.sites:
            self._report_idle_in(site, air.rng.randrange(IDLE_MS))

    def make(self, arrival: Arrival) -> None:
        self._send(arrival.site, arrival.number)

    def close(self) -> None:
        pass

    def not_sent(self) -> int:
        return 0  # these schemes tell people nothing

    def _send(self, site: str, number: int) -> None:
        self._transmit(site, _packet(number, RECORD_FRAME_BYTES, want_ack=True))

    def _transmit(self, site: str, packet: MeshPacket) -> None:
        self._radios[site].send(packet)
        self._idle[site].cancel()
        self._report_idle_in(site, IDLE_MS - self.air.rng.randrange(IDLE_MS // 20))

    def _report_idle_in(self, site: str, wait_ms: int) -> None:
        self._idle_reports += 1
        report = partial(self._send, site, -self._idle_reports)
        self._idle[site] = self.air.scheduler.after(wait_ms, report)

    def _at_hq(self, packet: MeshPacket) -> None:
        number = _number(packet, RECORD_FRAME_BYTES)
        if number is not None and number >= 0:
            self._stored(number)


class Acked(Stock):
    """Each packet is repeated, under a new id, until HQ's acknowledgement of it arrives."""

    def __init__(
        self, scheduler: Scheduler, rng: random.Random, stored: Stored, scene: Scene
    ) -> None:
        super().__init__(scheduler, rng, stored, scene)
        self._unacked: dict[str, set[int]] = {site: set() for site in scene.sites}
        for site in scene.sites:
            self._radios[site].connect(partial(self._at_box, site))

    def _send(self, site: str, number: int) -> None:
        # A record says that the box is alive, so an idle report need not be repeated after one.
        self._unacked[site] = {other for other in self._unacked[site] if other >= 0} | {number}
        self._repeat(site, number, 0)

    def _repeat(self, site: str, number: int, sends: int) -> None:
        if number in self._unacked[site]:
            self._transmit(site, _packet(number, RECORD_FRAME_BYTES))
            wait_ms = RETRY_MS[min(sends, 2)] * self.air.rng.uniform(1 - JITTER, 1 + JITTER)
            self.air.scheduler.after(round(wait_ms), partial(self._repeat, site, number, sends + 1))

    def _at_hq(self, packet: MeshPacket) -> None:
        super()._at_hq(packet)
        if (number := _number(packet, RECORD_FRAME_BYTES)) is not None:
            self._radios["hq"].send(_packet(number, ACK_FRAME_BYTES))

    def _at_box(self, site: str, packet: MeshPacket) -> None:
        if (number := _number(packet, ACK_FRAME_BYTES)) is not None:
            self._unacked[site].discard(number)
