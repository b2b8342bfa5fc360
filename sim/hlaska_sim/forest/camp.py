"""HQ's tent in virtual time: the gateways' logic, a broker and the real server, each with a switch.

The broker is a plain pipe that loses whatever is published while anything is off, which is the
worst that MQTT may do.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from meshtastic.protobuf.mesh_pb2 import MeshPacket

from hlaska_core.envelope import Downlink, Status, Uplink
from hlaska_gateway.bridge import Bridge
from hlaska_server.hq import Hq
from hlaska_server.storage import log
from hlaska_sim.forest.forest import Forest
from hlaska_sim.radio.stream_settings import StreamSettings
from hlaska_sim.scheduler import Scheduler, Timer

PARTS = ("gateway", "broker", "server")
_BROKER_MS = 20  # serial line, MQTT and SQLite, one way


class Laptop:
    """Opens HQ on virtual time. Its clock can be wrong."""

    def __init__(self, folder: Path, scheduler: Scheduler, random_bytes: Callable[[int], bytes]):
        self.folder = folder
        self.error_s = 0
        self._scheduler = scheduler
        self._random_bytes = random_bytes

    def open(self) -> Hq:
        scheduler = self._scheduler
        return Hq(
            self.folder,
            lambda: scheduler.now_ms + self.error_s * 1000,
            lambda: scheduler.now_ms,
            durable=False,
            random_bytes=self._random_bytes,
        )


class _Alarm:
    """One timer that is set again and again."""

    def __init__(self, scheduler: Scheduler, action: Callable[[], object]) -> None:
        self._scheduler = scheduler
        self._action = action
        self._timer: Timer | None = None

    def set(self, at_ms: int | None) -> None:
        if self._timer and self._timer.action and self._timer.at_ms == at_ms:
            return
        if self._timer:
            self._timer.cancel()
        self._timer = None if at_ms is None else self._scheduler.at(at_ms, self._action)


class Camp:
    def __init__(self, forest: Forest, laptop: Laptop) -> None:
        forest.camp = self
        self.laptop = laptop
        self.on_stored: Callable[[], object] = lambda: None  # HQ may have new records
        self.server_on = self._broker_on = True
        self._forest = forest
        self._scheduler = scheduler = forest.scheduler
        self._bridges: dict[str, Bridge] = {}
        self._alarms = {n: _Alarm(scheduler, partial(self._pump, n)) for n in forest.gateway_radios}
        self._server_alarm = _Alarm(scheduler, self.poll)
        self._backup = sqlite3.connect(":memory:")
        self.back_up()
        self.power("gateway", True)

    def close(self) -> None:
        self._backup.close()
        self._forest.hq.close()

    def back_up(self) -> None:
        """What `wipe` will go back to."""
        self._forest.hq.store.log.db.backup(self._backup)

    def wipe(self) -> None:
        was_on = self.server_on
        self.power("server", False)
        with closing(sqlite3.connect(self.laptop.folder / log.FILE)) as disk:
            self._backup.backup(disk)
        self.power("server", True)
        self._forest.hq.mark_restored()
        self.power("server", was_on)

    def power(self, part: str, on: bool) -> None:
        """`part` is one of PARTS, or one gateway's name."""
        if part == "server":
            self._power_server(on)
        elif part == "broker":
            self._broker_on = on
        else:
            for name in self._forest.gateway_radios if part == "gateway" else [part]:
                self._power_gateway(name, on)
        self._publish_statuses()
        self.poll()

    def _power_server(self, on: bool) -> None:
        if on and not self.server_on:
            self._forest.hq = self.laptop.open()
        elif self.server_on and not on:
            self._forest.hq.close()
        self.server_on = on

    def _power_gateway(self, name: str, on: bool) -> None:
        radio = self._forest.gateway_radios[name]
        if on == (name in self._bridges):
            return
        radio.power(on)
        if on:
            self._bridges[name] = Bridge(self._forest.rng.randrange)
            self._bridges[name].radio_up(
                radio.node, {"firmware": StreamSettings.of(radio).firmware}
            )
        else:
            del self._bridges[name]
        radio.connect(partial(self._hear, name) if on else None)

    def _publish_statuses(self) -> None:
        for name in self._forest.gateway_radios if self.server_on else ():
            bridge = self._bridges.get(name) if self._broker_on else None
            self._forest.hq.gateway_status(
                name, bridge.status() if bridge else Status(False, False)
            )

    def _hear(self, name: str, packet: MeshPacket) -> None:
        uplink = self._bridges[name].hear(packet) if name in self._bridges else None
        if not uplink:
            self._publish_statuses()
        elif self._broker_on:
            self._scheduler.after(_BROKER_MS, partial(self._deliver, name, uplink.encode()))

    def _deliver(self, name: str, message: bytes) -> None:
        if self.server_on:
            self._forest.hq.receive(name, Uplink.decode(message))
            self.poll()

    def poll(self) -> None:
        """Call after anything has been done to HQ."""
        if not self.server_on:
            self._server_alarm.set(None)
            return
        hq = self._forest.hq
        for name, downlink in hq.poll():
            if self._broker_on:
                self._scheduler.after(_BROKER_MS, partial(self._submit, name, downlink.encode()))
        wake_ms = hq.wake_at()
        self._server_alarm.set(None if wake_ms is None else wake_ms - self.laptop.error_s * 1000)
        self.on_stored()

    def _submit(self, name: str, message: bytes) -> None:
        if name in self._bridges:
            self._bridges[name].submit(self._scheduler.now_ms, Downlink.decode(message))
            self._pump(name)

    def _pump(self, name: str) -> None:
        bridge, now_ms = self._bridges.get(name), self._scheduler.now_ms
        while bridge and (packet := bridge.take(now_ms)):
            res = self._forest.gateway_radios[name].send(packet)
            if res is not None:
                bridge.answer(now_ms, packet.id, res)
        self._alarms[name].set(bridge.wake_at() if bridge else None)
