"""A radio running stock Meshtastic 2.7.26: flooding, its queues, its duty cycle and its client.

It models broadcasts, which are all that Hláska sends. Other people's unicasts are relayed, but
it has no keys for direct messages and answers none. Of its own accord it only asks strangers on
its channels for their names. With `signs` it adds a signature of the size that 2.8 does.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from google.protobuf.message import DecodeError
from meshtastic.protobuf.mesh_pb2 import Data, MeshPacket, Routing, User
from meshtastic.protobuf.portnums_pb2 import PortNum

from hlaska_sim.radio import stock_frame
from hlaska_sim.radio.air import Air
from hlaska_sim.radio.stock_frame import BROADCAST, Channels, Frame
from hlaska_sim.scheduler import Timer

ROLES = ("CLIENT", "CLIENT_MUTE", "ROUTER", "ROUTER_LATE")
MODES = ("ALL", "ALL_SKIP_DECODING", "LOCAL_ONLY", "KNOWN_ONLY", "NONE", "CORE_PORTNUMS_ONLY")
CORE_PORTS = frozenset({1, 3, 4, 5, 6, 7, 8, 11, 12, 35, 65, 67, 70})

QUEUE = 16
CLIENT_BACKLOG = 8  # on a classic ESP32, which has the least room
REMEMBERED = 200
SENDS = 3
TEXT_GAP_MS = 2000
NODE_INFO_GAP_MS = 600_000
POLITE_PERCENT = 25  # of the air; above it a radio asks for no names

# Values of QueueStatus.res, besides the routing errors.
QUEUED = 0
QUEUE_FULL = 32
NO_RADIO = 33


@dataclass(slots=True, eq=False)
class _Queued:
    frame: Frame
    priority: int
    snr_db: int | None  # None for the radio's own packets
    late_ms: int = 0  # a ROUTER_LATE that has overheard another's copy waits until then

    def rank(self) -> tuple[bool, int, bool]:
        return bool(self.late_ms), -self.priority, self.snr_db is None


class StockRadio:
    def __init__(
        self,
        air: Air,
        name: str,
        node: int,
        channels: Channels,
        role: str = "CLIENT",
        mode: str | None = None,
    ) -> None:
        # Choosing ROUTER on a real radio changes its mode too, which then drops port 256.
        mode = mode or ("CORE_PORTNUMS_ONLY" if role == "ROUTER" else "ALL")
        if role not in ROLES or mode not in MODES:
            raise ValueError(f"no stock radio has role {role} and rebroadcast mode {mode}")
        self.air = air
        self.name = name
        self.node = node
        self.channels = list(channels)
        self.role = role
        self.mode = mode
        self.hop_limit = 3
        self.signs = False
        self.names: dict[int, str] = {}  # by node; on flash, so they outlast a power cut
        self.antenna = air.attach(name, self._hear)
        self.dropped: Counter[str] = Counter()
        self.on_space: Callable[[], object] | None = None  # a full queue has room again
        self.on_notice: Callable[[int, str], object] | None = None  # packet id, message
        self._client: Callable[[MeshPacket], object] | None = None
        self._timer: Timer | None = None
        self._queue: list[_Queued] = []
        self._backlog: deque[MeshPacket] = deque()
        self._seen: dict[tuple[int, int], None] = {}
        self._client_ids: deque[int] = deque(maxlen=20)
        self._text_ids: deque[int] = deque(maxlen=50)
        self._unanswered: dict[int, Timer] = {}
        self._sent_by_minute: Counter[int] = Counter()
        self._text_after_ms = 0
        self._node_info_after_ms = 0

    # The client's side

    @property
    def free(self) -> int:
        return QUEUE - len(self._queue)

    def connect(self, client: Callable[[MeshPacket], object] | None) -> None:
        """Hands the backlog and all later packets to `client`. None disconnects it."""
        self._client = client
        while self._client and self._backlog:
            self._client(self._backlog.popleft())

    def power(self, on: bool) -> None:
        """Power off forgets all that was in RAM, the duty cycle included, but not the client."""
        self.antenna.powered = on
        if not on:
            for timer in (self._timer, *self._unanswered.values()):
                if timer:
                    timer.cancel()
            self._timer = None
            for memory in (self._queue, self._backlog, self._seen, self._client_ids):
                memory.clear()
            self._text_ids.clear()
            self._unanswered.clear()
            self._sent_by_minute.clear()

    def send(self, packet: MeshPacket) -> int | None:
        """Returns QueueStatus.res, or None where the radio would not answer at all.

        A packet without an id is given one, in place.
        """
        if not self.antenna.powered:
            return NO_RADIO
        if packet.id in self._client_ids:
            return None
        packet.id = packet.id or self.air.rng.randrange(1, 1 << 32)
        self._client_ids.append(packet.id)
        now_ms = self.air.scheduler.now_ms
        data = Data()
        data.CopyFrom(packet.decoded)
        data.bitfield = 2 * data.want_response
        if data.portnum == PortNum.TEXT_MESSAGE_APP:
            if now_ms < self._text_after_ms:
                self._answer(packet.id, Routing.RATE_LIMIT_EXCEEDED)
                return QUEUED  # the firmware's own fib
            self._text_after_ms = now_ms + TEXT_GAP_MS
        if packet.channel >= len(self.channels):
            return self._answer(packet.id, Routing.NO_CHANNEL)
        if packet.to != BROADCAST:
            return self._answer(packet.id, Routing.PKI_SEND_FAIL_PUBLIC_KEY)
        hops = min(packet.hop_limit or (self.hop_limit if packet.want_ack else 0), 7)
        data = stock_frame.signed(data) if self.signs else data
        frame = self._own_frame(packet.to, packet.id, hops, packet.channel, data)
        if len(frame.raw()) > 255:
            return self._answer(packet.id, Routing.TOO_LARGE)
        if minutes := self._silent_minutes():
            self.dropped["duty cycle"] += 1
            if self.on_notice:
                words = f"Duty cycle limit exceeded. You can send again in {minutes} mins"
                self.on_notice(packet.id, words)
            return self._answer(packet.id, Routing.DUTY_CYCLE_LIMIT)
        own = _Queued(frame, packet.priority or _priority(data, packet.want_ack), None)
        if packet.want_ack:
            self._await_relay(own, SENDS - 1)
        return QUEUED if self._enqueue(own) else QUEUE_FULL

    def _own_frame(self, to: int, packet_id: int, hops: int, channel: int, data: Data) -> Frame:
        mark, body = stock_frame.encrypt(self.channels[channel], self.node, packet_id, data)
        return Frame(to, self.node, packet_id, hops << 5 | hops, mark, 0, self._low_byte, body)

    def _answer(self, packet_id: int, error: int) -> int:
        """Tells the client what became of its packet, as a packet from this very radio."""
        payload = Routing(error_reason=error).SerializeToString()
        data = Data(portnum=PortNum.ROUTING_APP, payload=payload, request_id=packet_id)
        packet = MeshPacket(to=self.node, id=self.air.rng.randrange(1, 1 << 32), decoded=data)
        setattr(packet, "from", self.node)
        # The QueueStatus comes first, so the client is never called back from within `send`.
        self.air.scheduler.after(0, lambda: self._to_client(packet))
        return error

    def _to_client(self, packet: MeshPacket) -> None:
        if not self.antenna.powered:
            return
        if self._client:
            self._client(packet)
        elif len(self._backlog) < CLIENT_BACKLOG:
            self._backlog.append(packet)
        elif packet.decoded.portnum == PortNum.TEXT_MESSAGE_APP:
            self._backlog.popleft()
            self._backlog.append(packet)
        else:
            self.dropped["no client"] += 1

    def _await_relay(self, own: _Queued, sends_left: int) -> None:
        """A broadcast that wants an acknowledgement is repeated until a relay is overheard."""
        packet_id = own.frame.packet_id

        def expire() -> None:
            del self._unanswered[packet_id]
            if not sends_left:
                self._answer(packet_id, Routing.MAX_RETRANSMIT)
                return
            self._await_relay(own, sends_left - 1)
            if not self._silent_minutes():
                self._enqueue(_Queued(own.frame, own.priority, None))

        slots = (1 << self._own_window()) + 48
        gap_ms = 2 * self.air.airtime_ms[len(own.frame.raw())] + slots * self.air.modem.slot_ms
        self._unanswered[packet_id] = self.air.scheduler.after(gap_ms + 4500, expire)

    # Hearing and flooding

    @property
    def _low_byte(self) -> int:
        return self.node & 0xFF or 0xFF

    def _hear(self, raw: bytes, snr_db: int, rssi_dbm: int) -> None:
        self._restart_timer()  # any reception interrupts the wait, which is then drawn afresh
        frame = Frame.read(raw)
        if not frame or frame.sender in (0, BROADCAST):
            return
        if frame.sender == self.node:
            if timer := self._unanswered.pop(frame.packet_id, None):
                timer.cancel()
                self._answer(frame.packet_id, Routing.NONE)
            return
        new = self._remember(frame)
        if not new and not self._relay_again(frame):
            return
        opened = stock_frame.decrypt(self.channels, frame)
        data = opened[1] if opened else None
        if data and not self._admits(frame, data):
            return
        self._relay(frame, opened, snr_db)
        if not new or frame.to not in (BROADCAST, self.node):
            return
        if opened and frame.sender not in self.names:
            self._ask_name(frame.sender, opened[0])
        if data and data.portnum == PortNum.TEXT_MESSAGE_APP:
            self._text_ids.append(frame.packet_id)
        packet = stock_frame.mesh_packet(frame, opened)
        packet.rx_snr, packet.rx_rssi = snr_db, rssi_dbm
        packet.rx_time = self.air.scheduler.now_ms // 1000
        self._to_client(packet)

    def _ask_name(self, node: int, channel: int) -> None:
        """Sends the stranger its own node info, and asks for one back."""
        now_ms = self.air.scheduler.now_ms
        if self.role.startswith("ROUTER") or now_ms < self._node_info_after_ms:
            return
        if self.antenna.utilisation_percent() >= POLITE_PERCENT or self._silent_minutes():
            return
        self._node_info_after_ms = now_ms + NODE_INFO_GAP_MS
        data = stock_frame.name_request(self.node)
        frame = self._own_frame(
            node, self.air.rng.randrange(1, 1 << 32), self.hop_limit, channel, data
        )
        self._enqueue(_Queued(frame, MeshPacket.BACKGROUND, None))

    def _remember(self, frame: Frame) -> bool:
        """Notes the packet, and says whether it is new."""
        if not frame.packet_id:
            return True
        key = frame.sender, frame.packet_id
        if key in self._seen or (frame.to == BROADCAST and frame.packet_id in self._text_ids):
            return False
        self._seen[key] = None
        if len(self._seen) > REMEMBERED:
            del self._seen[next(iter(self._seen))]
        return True

    def _relay_again(self, copy: Frame) -> bool:
        """Acts on a second copy of a packet, and says whether that copy is to be relayed."""
        queued = next((q for q in self._queue if q.frame[1:3] == copy[1:3]), None)
        from_origin = copy.hop_limit == copy.hop_start > 0
        if not queued:
            return from_origin
        if copy.hop_limit - 1 > queued.frame.hop_limit:
            self._unqueue(queued)
            return True
        if not from_origin and self.role == "ROUTER_LATE":
            if not queued.late_ms and queued.snr_db is not None:
                self._put_late(queued, queued.snr_db)
        elif not from_origin and self.role != "ROUTER":
            self.dropped["overheard"] += 1
            self._unqueue(queued)
        return False

    def _put_late(self, queued: _Queued, snr_db: int) -> None:
        queued.late_ms = self.air.scheduler.now_ms + self._longest_wait_ms(snr_db)
        self._queue.sort(key=_Queued.rank)

    def _admits(self, frame: Frame, data: Data) -> bool:
        if self.mode == "CORE_PORTNUMS_ONLY":
            return data.portnum in CORE_PORTS
        if self.mode == "KNOWN_ONLY":
            return frame.sender in self.names
        if data.portnum == PortNum.NODEINFO_APP:
            with suppress(DecodeError):
                self.names[frame.sender] = User.FromString(data.payload).long_name
        return True

    def _relay(self, frame: Frame, opened: tuple[int, Data] | None, snr_db: int) -> None:
        if self.role == "CLIENT_MUTE" or self.mode == "NONE" or frame.to == self.node:
            return
        if not (frame.hop_limit and frame.packet_id):
            return
        if frame.hop_start and frame.next_hop not in (0, self._low_byte):
            return
        if not opened and self.mode in ("LOCAL_ONLY", "KNOWN_ONLY"):
            return
        if self._silent_minutes():
            self.dropped["duty cycle"] += 1
            return
        body = frame.body
        if opened and not self.signs:  # it encodes the message anew, without what it does not know
            channel = self.channels[opened[0]]
            _, body = stock_frame.encrypt(channel, frame.sender, frame.packet_id, opened[1])
        copy = Frame(*frame[:3], frame.flags - 1, frame.channel_hash, 0, self._low_byte, body)
        priority = _priority(opened[1] if opened else Data(), bool(frame.flags & 0x08))
        self._enqueue(_Queued(copy, priority, snr_db))

    # The transmit queue

    def _silent_minutes(self) -> int:
        """How long the duty cycle forbids new packets. Those in the queue still go out."""
        minute = self.air.scheduler.now_ms // 60_000
        sent = self._sent_by_minute
        while sent and (oldest := next(iter(sent))) <= minute - 60:
            del sent[oldest]
        excess_ms = sent.total() - self.air.modem.duty_percent * 36_000
        wait = 0
        for old_minute, sent_ms in sent.items():
            if excess_ms <= 0:
                break
            excess_ms -= sent_ms
            wait = old_minute + 60 - minute
        return wait

    def _enqueue(self, queued: _Queued) -> bool:
        if len(self._queue) == QUEUE:
            self.dropped["queue full"] += 1
            if self._queue[-1].priority >= queued.priority:
                return False
            self._queue.pop()
        self._queue.append(queued)
        self._queue.sort(key=_Queued.rank)
        if not self._timer:
            self._restart_timer()
        return True

    def _unqueue(self, queued: _Queued) -> None:
        self._queue.remove(queued)
        self._restart_timer()
        if self.free == 1 and self.on_space:
            self.on_space()

    def _own_window(self) -> int:
        return 3 + int(5 * self.antenna.utilisation_percent() / 100)

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if not self._queue:
            return
        first, below = self._queue[0], self.air.rng.randrange
        if first.snr_db is None:
            slots = below(1 << self._own_window())
        else:
            window = _window(first.snr_db)
            slots = below(2 * window) if self.role == "ROUTER" else 16 + below(1 << window)
        from_ms = max(self.antenna.clear_at_ms(), self.air.scheduler.now_ms)
        wait_ms = slots * self.air.modem.slot_ms
        due_ms = from_ms + wait_ms
        if first.late_ms and first.snr_db is not None:
            latest_ms = from_ms + 2 * self._longest_wait_ms(first.snr_db)
            due_ms = first.late_ms = min(max(first.late_ms + wait_ms, due_ms), latest_ms)
        self._timer = self.air.scheduler.at(due_ms, self._due)

    def _longest_wait_ms(self, snr_db: int) -> int:
        return (16 + (1 << _window(snr_db))) * self.air.modem.slot_ms

    def _due(self) -> None:
        if self.antenna.busy():
            self._restart_timer()
            return
        first, now_ms = self._queue[0], self.air.scheduler.now_ms
        if first.late_ms > now_ms:
            self._timer = self.air.scheduler.at(first.late_ms, self._due)
            return
        self._sent_by_minute[now_ms // 60_000] += self.antenna.transmit(first.frame.raw()) - now_ms
        self._unqueue(first)


def acquaint(radios: Iterable[StockRadio]) -> None:
    """Radios that were set up side by side have each other's names."""
    radios = list(radios)
    for radio in radios:
        radio.names |= {other.node: other.name for other in radios}


def _window(snr_db: int) -> int:
    """A relay's wait has up to two to this power of slots."""
    return 3 + (min(max(snr_db, -20), 10) + 20) // 6


def _priority(data: Data, want_ack: bool) -> int:
    priority: int = MeshPacket.RELIABLE if want_ack or data.want_response else MeshPacket.DEFAULT
    if data.portnum == PortNum.ROUTING_APP:
        priority = MeshPacket.ACK
    elif data.portnum in (PortNum.TEXT_MESSAGE_APP, PortNum.ADMIN_APP):
        priority = MeshPacket.HIGH
    elif data.request_id:
        priority = MeshPacket.RESPONSE
    return priority
