"""Keeps the log's file up to date, and watches for damage and for a disk that is full."""

import asyncio
import contextlib
import sqlite3

from hlaska_server.hq import Hq
from hlaska_server.jobs import Every
from hlaska_server.storage import database, soundness
from hlaska_server.storage.log import CannotStore, Damaged

SETTLE_S = 10  # a busy log is passed over, so several turns must fit in a minute
CHECK_S = 60


class LogWatch:
    def __init__(self, hq: Hq) -> None:
        self._store = hq.store
        self._is_first = True

    async def settle(self) -> None:
        """After this, losing the write-ahead log loses nothing that came before."""
        store = self._store
        try:
            store.log.check_file()
        except CannotStore as why:
            store.halt(why)
            raise
        if not store.log.unwritable:
            with contextlib.suppress(sqlite3.Error):  # the next write or check names the trouble
                await asyncio.to_thread(database.checkpoint, store.log.path)
        if self._is_first or store.disk_error:
            self._is_first = False
            store.try_the_disk()

    async def check(self) -> None:
        log = self._store.log
        if not log.halted and (fault := await asyncio.to_thread(soundness.fault_in, log.path)):
            self._store.halt(Damaged("storage.log.damaged", path=log.path, why=fault))


def start(hq: Hq, every: Every) -> None:
    watch = LogWatch(hq)
    every(SETTLE_S, watch.settle)
    every(CHECK_S, watch.check)
