"""A box and its gateway in one, with no air between: it puts signed reports on HQ's broker."""

import secrets
import threading
from pathlib import Path

from hlaska_core import bulletin, envelope, report
from hlaska_core.envelope import Downlink, Uplink
from hlaska_core.records import Record
from hlaska_core.report import Report
from hlaska_gateway.mqtt import Connection
from hlaska_server.hq import Hq
from hlaska_server.storage import lock

_GATEWAY = "reporter"
_BATCH = 8


class Reporter:
    """Follows whichever HQ serves the folder. `acknowledged` is the last "I have up to N"."""

    def __init__(self, hq: Hq, site: str) -> None:
        self.box = hq.provision(site).box
        self.acknowledged = len(hq.game.journals[self.box].records)
        self.records: dict[int, Record] = dict(hq.game.journals[self.box].records)
        self.connected = threading.Event()
        self._keys, self._run = hq.keys, hq.run.id
        self._folder: Path = hq.folder
        self._connection = Connection(
            self._broker,
            [envelope.topic(hq.keys.game_id, envelope.DOWN, _GATEWAY)],
            self._hear,
            lambda trouble: self.connected.clear() if trouble else self.connected.set(),
        )
        self.start, self.close = self._connection.start, self._connection.stop

    def send(self, record: Record | None = None) -> None:
        """Sends a new record, or without one, the oldest that are not acknowledged."""
        first = len(self.records) + 1 if record else self.acknowledged + 1
        if record:
            self.records[first] = record
        news = Report(first)
        news.records = [self.records[n] for n in range(first, first + _BATCH) if n in self.records]
        news.hurry = True
        packet_id = 1 + secrets.randbelow(0xFFFFFFFF)
        payload = report.encode(self._keys.box(self.box), self._run, self.box, packet_id, news)
        topic = envelope.topic(self._keys.game_id, envelope.UP, _GATEWAY)
        self._connection.publish(topic, Uplink(self.box, packet_id, payload).encode())

    def _broker(self) -> str | None:
        hq = lock.find(self._folder)
        return hq.broker if hq else None

    def _hear(self, topic: str, message: bytes, retained: bool) -> None:
        downlink = Downlink.decode(message)
        if downlink.text:
            return
        rows = bulletin.decode(self._keys.bulletins, self._run, downlink.payload).rows
        haves = rows[bulletin.ACKS] + [(row[0], row[2]) for row in rows[bulletin.ANSWERS]]
        for box, have in haves:
            if box == bulletin.short_id(self.box):
                self.acknowledged = max(self.acknowledged, have)
