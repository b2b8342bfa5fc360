"""The stream API of a virtual stock radio: what a client sees over USB or TCP, faults included.

It is built on the official protobuf classes. Its own timers follow the client's clock, not the
forest's, since the client lives in real time however fast the game runs.
"""

import asyncio
import copy
from collections import deque
from collections.abc import Callable

from google.protobuf.message import DecodeError
from meshtastic.protobuf.admin_pb2 import AdminMessage
from meshtastic.protobuf.mesh_pb2 import Data, FromRadio, MeshPacket, Routing, ToRadio
from meshtastic.protobuf.portnums_pb2 import PortNum

from hlaska_sim.radio.stock import QUEUE, QUEUE_FULL, QUEUED, StockRadio
from hlaska_sim.radio.stream_settings import StreamSettings
from hlaska_sim.wall_clock import WallClock

_START = b"\x94\xc3"
_MAX_FRAME = 512
_SENDING_DISABLED = 34
_TELEMETRY_S = 60
_ADMIN_QUEUE = 4  # when it is full, the oldest message is dropped
_ADMIN_S = 0.02  # for each message
_CLIENT_TIMEOUT_S = 15 * 60


def framed(message: FromRadio) -> bytes:
    body: bytes = message.SerializeToString()
    return _START + len(body).to_bytes(2, "big") + body


class StreamApi:
    """A port calls `attach` and `feed`.

    Faults to set: `hung` (takes nothing, says nothing), `refusal` (the `res` of every send, where
    QUEUE_FULL also shows no free slot), `managed` (ignores admin messages); and `reboot()`.
    """

    def __init__(
        self, stock: StockRadio, clock: WallClock, settings: StreamSettings | None = None
    ) -> None:
        self.stock = stock
        self.settings = settings or StreamSettings.of(stock)
        self.hung = False
        self.managed = False
        self.refusal: int | None = None
        self.boot_s = 2.0
        self.restart_after_s = 7.0  # from saving its settings
        self.on_reboot: Callable[[], object] | None = None
        self.handshakes = 0
        self._clock = clock
        self._saved = copy.deepcopy(self.settings)
        self._editing = False
        self._booting = False
        self._unread = bytearray()
        self._admin_queue: deque[MeshPacket] = deque(maxlen=_ADMIN_QUEUE)
        self._write: Callable[[bytes], object] | None = None
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self.settings.apply(stock)
        stock.on_space = lambda: self._tell_queue(QUEUED, 0)
        stock.on_notice = self._notify

    def attach(self, write: Callable[[bytes], object] | None) -> None:
        """A client has come, or with None has gone."""
        self._write = write
        self._forget_client()

    def close(self) -> None:
        self.attach(None)
        for timer in self._timers.values():
            timer.cancel()

    def write(self, data: bytes) -> None:
        if self._write and not self.hung:
            self._write(data)

    def feed(self, data: bytes) -> None:
        if self.hung or self._booting or not self.stock.antenna.powered:
            return
        unread = self._unread
        unread += data
        # There is no checksum and no timeout: a frame that was cut off swallows what follows.
        while len(unread) >= 4:
            size = int.from_bytes(unread[2:4], "big")
            if unread[:2] != _START or size > _MAX_FRAME:
                del unread[0]
                continue
            if len(unread) < 4 + size:
                return
            body = bytes(unread[4 : 4 + size])
            del unread[: 4 + size]
            try:
                message = ToRadio.FromString(body)
            except DecodeError:
                continue
            with self._clock.present():
                self._handle(message)

    def reboot(self, announce: bool = True) -> None:
        """Loses its queues, its client and its unsaved settings."""
        self._booting, self.hung, self._editing = True, False, False
        self._unread.clear()
        self._admin_queue.clear()
        self._forget_client()
        with self._clock.present():
            self.stock.power(False)
        if self.on_reboot:
            self.on_reboot()
        self._later("boot", self.boot_s, lambda: self._boot(announce))

    def _boot(self, announce: bool) -> None:
        self._booting = False
        self.settings = copy.deepcopy(self._saved)
        with self._clock.present():
            self.settings.apply(self.stock)
            self.stock.power(True)
        self.write(b"INFO  | ??:??:?? 0 Booted, wake cause 0\r\n")
        if announce:
            self._tell(FromRadio(rebooted=True))

    def _later(self, name: str, seconds: float, action: Callable[[], object]) -> None:
        if timer := self._timers.get(name):
            timer.cancel()
        self._timers[name] = asyncio.get_running_loop().call_later(seconds, action)

    def _forget_client(self) -> None:
        self.stock.connect(None)
        if timer := self._timers.pop("telemetry", None):
            timer.cancel()

    def _handle(self, message: ToRadio) -> None:
        self._later("client", _CLIENT_TIMEOUT_S, self._forget_client)
        kind = message.WhichOneof("payload_variant")
        if kind == "want_config_id":
            self.handshakes += 1
            for part in self.settings.dump(self.stock.node, message.want_config_id):
                self._tell(part)
            self.stock.connect(self._deliver)
            self._later("telemetry", _TELEMETRY_S, self._telemetry)
        elif kind == "disconnect":
            self._forget_client()
        elif kind == "heartbeat":
            self._tell_queue(QUEUED, 0)
        elif kind == "packet":
            self._send(message.packet)

    def _deliver(self, packet: MeshPacket) -> None:
        if packet.decoded.portnum == PortNum.PRIVATE_APP:
            self._clock.hold(packet.decoded.payload)
        self._tell(FromRadio(packet=packet))

    def _send(self, packet: MeshPacket) -> None:
        self._clock.release(packet.decoded.payload)
        if packet.to == self.stock.node and packet.decoded.portnum == PortNum.ADMIN_APP:
            self._tell_queue(QUEUED, packet.id)
            self._admin_queue.append(packet)
            if len(self._admin_queue) == 1:
                self._later("admin", _ADMIN_S, self._next_admin)
        elif self.refusal is not None or not self.settings.may_send:
            self._tell_queue(self.refusal or _SENDING_DISABLED, packet.id)
        elif (res := self.stock.send(packet)) is not None:
            self._tell_queue(res, packet.id)

    def _next_admin(self) -> None:
        if self._admin_queue:
            self._administer(self._admin_queue.popleft())
        if self._admin_queue:
            self._later("admin", _ADMIN_S, self._next_admin)

    def _administer(self, packet: MeshPacket) -> None:
        try:
            admin = AdminMessage.FromString(packet.decoded.payload)
        except DecodeError:
            return
        if self.managed:
            return
        if admin.HasField("get_config_request"):
            reply = AdminMessage(session_passkey=self.stock.air.rng.randbytes(8))
            reply.get_config_response.SetInParent()
            self._tell_own(PortNum.ADMIN_APP, reply.SerializeToString(), packet.id)
            return
        if admin.begin_edit_settings:
            self._editing = True
        elif admin.commit_edit_settings or (self.settings.change(admin) and not self._editing):
            self._editing = False
            self._saved = copy.deepcopy(self.settings)
            self._later("restart", self.restart_after_s, self.reboot)
        elif admin.reboot_seconds > 0:
            self._later("restart", admin.reboot_seconds, self.reboot)
        if packet.want_ack:
            ack = Routing(error_reason=Routing.NONE).SerializeToString()
            self._tell_own(PortNum.ROUTING_APP, ack, packet.id)

    def _telemetry(self) -> None:
        if self.stock.antenna.powered:
            self._tell_own(PortNum.TELEMETRY_APP, b"", 0)
        self._later("telemetry", _TELEMETRY_S, self._telemetry)

    def _tell(self, message: FromRadio) -> None:
        self.write(framed(message))

    def _tell_own(self, port: PortNum.ValueType, payload: bytes, request_id: int) -> None:
        data = Data(portnum=port, payload=payload, request_id=request_id)
        packet = MeshPacket(to=self.stock.node, decoded=data)
        setattr(packet, "from", self.stock.node)
        self._tell(FromRadio(packet=packet))

    def _tell_queue(self, res: int, packet_id: int) -> None:
        free = 0 if self.refusal == QUEUE_FULL else self.stock.free
        status = {"res": res, "free": free, "maxlen": QUEUE, "mesh_packet_id": packet_id}
        self._tell(FromRadio(queueStatus=status))

    def _notify(self, packet_id: int, text: str) -> None:
        self._tell(FromRadio(clientNotification={"reply_id": packet_id, "message": text}))
