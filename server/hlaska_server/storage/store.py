"""A game folder, open: its keys, its log, and the game folded from the log.

Every change is written to the log first and reaches the game by being read back. So a running HQ,
a restarted one and a command in another process all go one way, and none can show what is not on
the disk.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hlaska_server.clock import HqClock
from hlaska_server.game.game import Game
from hlaska_server.game.happening import Happening
from hlaska_server.game.rows import RECORD
from hlaska_server.storage import log, runs
from hlaska_server.storage.keys import Keys
from hlaska_server.storage.log import EVERY_RUN, CannotStore, Log
from hlaska_server.storage.runs import Restore, Run
from hlaska_server.texts.problem import Problem

REKEYED = "rekeyed"  # the kind of row that says: read the keys again
ERASED = "erased"  # and the kind that says: earlier rows were rewritten, so read them all again
_CHANGE_NUMBER = "change_number"
_ALARM_MS = 180_000
_NUMBERS_BEGAN = 1_700_000_000


class GameStore:
    def __init__(
        self,
        folder: Path,
        clock: HqClock,
        durable: bool = True,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
    ) -> None:
        self.folder = folder
        self.clock = clock
        self.random_bytes = random_bytes
        self.keys = Keys.read(folder)
        if not (folder / log.FILE).is_file():
            raise Problem("storage.log.missing", path=folder / log.FILE)
        self.log = Log(folder / log.FILE, durable)
        self.disk_error = ""
        self._failed_ms = 0
        self.on_change: Callable[[list[Happening]], None] = lambda happenings: None
        self.orders = 0  # counts the rows that are not a box's records
        self.reload()

    def reload(self) -> None:
        """Folds the current run from the start."""
        rows = self.log.shared(runs.KIND)
        if not rows:
            raise Problem("storage.log.empty", path=self.folder / log.FILE)
        self.run = Run.read(rows[-1].data())
        self.clock.set_offset(self.run.clock_offset_s)
        self.clock.forget()
        self.game = Game()
        self.last_row = 0
        self.orders += 1
        for row in self.log.rows(self.run.id):
            self.game.take(row)
            self.last_row = row.id
        for story in self.game.stories().values():
            story.fold()
        self.on_change([])

    def refresh(self) -> None:
        """Takes the rows that are new, whoever wrote them."""
        rows = list(self.log.rows(self.run.id, self.last_row))
        happenings = []
        for row in rows:
            self.last_row = row.id
            self.orders += row.kind != RECORD
            if row.kind == runs.KIND:
                if row.data()["id"] != self.run.id:
                    self.keys = Keys.read(self.folder)
                    self.reload()
                    return
                self.run = Run.read(row.data())
                self.clock.set_offset(self.run.clock_offset_s)
            elif row.kind == ERASED:
                self.keys = Keys.read(self.folder)
                self.reload()
                return
            elif row.kind == REKEYED:
                self.keys = Keys.read(self.folder)
            else:
                happenings += self.game.take(row)
        if rows:
            self.on_change(happenings)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Inside, the game is up to date and no one else writes. Do not nest."""
        try:
            with self.log.writing():
                self.refresh()
                yield
        except CannotStore as error:
            self.disk_error, self._failed_ms = str(error), self.clock.ticks_ms()
            self.on_change([])
            raise
        before = self.last_row
        self.refresh()
        # A full disk still takes a write that needs no new page, which proves nothing.
        recovered = self.last_row > before or self.clock.ticks_ms() - self._failed_ms > _ALARM_MS
        if self.disk_error and recovered:
            self.disk_error = ""
            self.on_change([])

    def append(self, kind: str, data: object, key: str | None = None, shared: bool = False) -> int:
        return self.log.append(
            EVERY_RUN if shared else self.run.id, kind, self.clock.now(), data, key
        )

    def runs(self) -> dict[int, Run]:
        """Every run that this folder has had, by id, as it was left."""
        stored = [Run.read(row.data()) for row in self.log.shared(runs.KIND)]
        return {each.id: each for each in stored}

    def set_run(self, new: Run) -> None:
        self.append(runs.KIND, new._asdict(), shared=True)

    def random_number(self, size: int) -> int:
        """Of that many bytes, and never 0."""
        return int.from_bytes(self.random_bytes(size), "little") or 1

    def next_change_number(self, above: int = 0) -> int:
        """Call while writing. Numbers only rise, so a recorded change does nothing."""
        seen = [journal.ledger.change_number for journal in self.game.journals.values()]
        number: int = max(self.log.recall(self.run.id, _CHANGE_NUMBER, 0), above, *seen) + 1
        self.log.remember(self.run.id, _CHANGE_NUMBER, number)
        return number

    def mark_restored(self) -> None:
        """Call while writing. The boxes will send again whatever this log lacks."""
        earlier = self.run.restored
        lost_from = earlier.lost_from if earlier else self.next_change_number()
        # No HQ gives out a number a second, so the clock is above all that the lost one used.
        lost_until = self.next_change_number(self.clock.now() - _NUMBERS_BEGAN)
        epoch = self.random_number(2)
        epoch = epoch if epoch != self.run.epoch else epoch % 0xFFFF + 1
        restored = Restore(self.clock.now(), lost_from, lost_until)
        self.set_run(self.run._replace(epoch=epoch, restored=restored))
