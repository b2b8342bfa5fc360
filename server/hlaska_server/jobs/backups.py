"""Automatic backups, to the set-up's `backup_folder`."""

import asyncio
import contextlib
from pathlib import Path

from hlaska_server.hq import Hq
from hlaska_server.jobs import Every
from hlaska_server.storage import backup, backup_series
from hlaska_server.storage.log import EVERY_RUN, CannotStore
from hlaska_server.texts.problem import Problem

_LOOK_S = 15
GAP_MS = 300_000
KEPT = 48


def _back_up(folder: Path, game_id: str, to: Path) -> None:
    # Making the folder would hide that the stick is not plugged in.
    if not to.is_dir():
        raise Problem("storage.backup.no_folder", to=to)
    backup_series.rotate(backup.make(folder, to, automatic=True), game_id, KEPT)


class Backups:
    def __init__(self, hq: Hq) -> None:
        self._hq = hq
        self._saved: tuple[str, int] | None = None  # where to, and the log's last row
        self._saved_ms = 0

    async def look(self) -> None:
        """Backs up if the log has grown and the last time is five minutes ago."""
        hq, now_ms = self._hq, self._hq.clock.ticks_ms()
        to, row = hq.setup.backup_folder, hq.store.last_row
        if not to:
            hq.last_backup = {"at": None, "error": None}
            return
        too_soon = self._saved and self._saved[0] == to and now_ms - self._saved_ms < GAP_MS
        if too_soon or self._saved == (to, row):
            return
        try:
            if hq.store.log.halted:  # the folder may hold another game's files by now
                raise Problem.of(hq.store.log.halted)
            await asyncio.to_thread(_back_up, hq.folder, hq.keys.game_id, Path(to).expanduser())
        except Problem as problem:
            hq.last_backup = {"at": hq.last_backup["at"], "error": str(problem)}
            raise
        if hq.setup.backup_folder == to:  # erasing may have taken a name out of it meanwhile
            with contextlib.suppress(CannotStore):
                hq.store.log.remember(EVERY_RUN, backup_series.PLACE, to)
        self._saved, self._saved_ms = (to, row), now_ms
        hq.last_backup = {"at": hq.setup.iso(hq.now()), "error": None}


def start(hq: Hq, every: Every) -> None:
    every(_LOOK_S, Backups(hq).look)
