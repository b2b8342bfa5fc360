"""A game folder, open: its keys, its log, and the game folded from the log.

Every change is written to the log first and reaches the game by being read back. So a running HQ,
a restarted one and a command in another process all go one way, and none can show what is not on
the disk.
"""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hlaska_server.clock import HqClock
from hlaska_server.game.game import Game
from hlaska_server.game.happening import Happening
from hlaska_server.game.rows import RECORD, Row
from hlaska_server.storage import log, losses, newest_row, runs, soundness
from hlaska_server.storage.keys import Keys
from hlaska_server.storage.log import EVERY_RUN, CannotStore, Damaged, Log
from hlaska_server.storage.losses import Gap, Loss
from hlaska_server.storage.runs import Restore, Run
from hlaska_server.texts.problem import Problem

REKEYED = "rekeyed"  # the kind of row that says: read the keys again
ERASED = "erased"  # and the kind that says: earlier rows were rewritten, so read them all again
_CHANGE_NUMBER = "change_number"
_TRIED = "tried"
_ALARM_MS = 180_000
_NUMBERS_BEGAN = 1_700_000_000


def folded(rows: Iterable[Row]) -> Game:
    game = Game()
    for row in rows:
        game.take(row)
    for story in game.stories().values():
        story.fold()
    return game


class GameStore:
    def __init__(
        self,
        folder: Path,
        clock: HqClock,
        durable: bool = True,
        random_bytes: Callable[[int], bytes] = secrets.token_bytes,
        held: tuple[Keys, Log] | None = None,
    ) -> None:
        """`held` stands in for the folder's files, for a game that is yet to be put there."""
        self.folder = folder
        self.clock = clock
        self.random_bytes = random_bytes
        path = folder / log.FILE
        self.keys = held[0] if held else Keys.read(folder)
        if not held and not path.is_file():
            raise Problem("storage.log.missing", path=path)
        if not held and not path.stat().st_size:
            raise Problem("storage.log.empty", path=path)
        self.log = held[1] if held else Log(path, durable)
        self.disk_error = str(self.log.unwritable or "")
        self._failed_ms = 0
        self.on_change: Callable[[list[Happening]], None] = lambda happenings: None
        self.orders = 0  # counts the rows that are not a box's records
        self.losses: dict[int, Loss] = {}  # by the id of the row that tells of each
        try:
            self.reload()
        except Exception:
            self.log.close()
            if not held and (fault := soundness.fault_in(path)):
                raise Damaged("storage.log.damaged", path=path, why=fault) from None
            raise
        self._cut_short = self._lost_end() if durable and not held else None
        if self._cut_short:
            with suppress(CannotStore), self.writing():  # else the first write that succeeds tells
                pass

    def _lost_end(self) -> Gap | None:
        # In this order, since another process may be adding rows.
        noted, newest = newest_row.read(self.log.path), self.log.newest()
        if not noted or noted.id <= newest.id:
            return None
        return Gap(newest.id + 1, noted.id, newest.stored_at, noted.stored_at)

    def _noting(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            self.last_row = row.id
            if row.kind == losses.KIND:
                self.losses[row.id] = Loss.read(row.data())
            yield row

    def reload(self) -> None:
        """Folds the current run from the start."""
        rows = self.log.shared(runs.KIND)
        if not rows:
            raise Problem("storage.log.empty", path=self.folder / log.FILE)
        self.run = Run.read(rows[-1].data())
        self.clock.set_offset(self.run.clock_offset_s)
        self.clock.forget()
        self.last_row, self.losses = 0, {}
        self.orders += 1
        self.game = folded(self._noting(self.log.rows(self.run.id)))
        self.on_change([])

    def refresh(self) -> None:
        """Takes the rows that are new, whoever wrote them."""
        try:
            rows = [] if self.log.halted else list(self.log.rows(self.run.id, self.last_row))
        except Damaged as damage:
            self.halt(damage)
            return
        happenings = []
        for row in self._noting(rows):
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
            if self._cut_short:
                with self.log.writing():
                    self.note_loss(Loss([self._cut_short]))
                self._cut_short = None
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

    def halt(self, why: CannotStore) -> None:
        """From now on nothing is stored, and so nothing is acknowledged."""
        self.log.halted, self.disk_error = why, str(why)
        self.on_change([])

    def try_the_disk(self) -> None:
        """Raises `CannotStore` if it takes no write, and otherwise ends the alarm."""
        with self.writing():
            self.log.remember(EVERY_RUN, _TRIED, self.clock.now_ms())
        if self.disk_error:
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

    def note_loss(self, loss: Loss) -> None:
        """Call while writing. HQ tells an organiser, and goes on as after a restore."""
        self.append(losses.KIND, loss._asdict())
        # A salvaged log may lack the cause of any change that a box has had, however old.
        self.mark_restored(lost_from=1 if loss.kept_in and loss.gaps else 0)

    def mark_restored(self, lost_from: int = 0) -> None:
        """Call while writing. The boxes will send again whatever this log lacks."""
        earlier = self.run.restored
        lost_from = lost_from or (earlier.lost_from if earlier else self.next_change_number())
        # No HQ gives out a number a second, so the clock is above all that the lost one used.
        lost_until = self.next_change_number(self.clock.now() - _NUMBERS_BEGAN)
        epoch = self.random_number(2)
        epoch = epoch if epoch != self.run.epoch else epoch % 0xFFFF + 1
        restored = Restore(self.clock.now(), lost_from, lost_until)
        self.set_run(self.run._replace(epoch=epoch, restored=restored))
