"""The append-only log in SQLite. Several processes may have it open."""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import resources
from pathlib import Path
from typing import Any

from hlaska_core import records
from hlaska_core.records import Record
from hlaska_server.game.rows import RECORD, Row
from hlaska_server.storage import database, newest_row
from hlaska_server.storage.newest_row import Newest
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem

FILE = "log.sqlite"
DAMAGED = "damaged-log-"  # with a number, a folder that keeps what a salvage has replaced
VERSION = 1  # schema/N.sql takes a database from version N - 1 to N
EVERY_RUN = 0
_FULL_BYTES = 1 << 20


class CannotStore(Problem):
    """The disk did not take it. Nothing was stored, so nothing may be acknowledged."""

    status = 507


class Damaged(CannotStore):
    """The log cannot be trusted with anything more until it is salvaged."""


class Log:
    def __init__(
        self, path: Path, durable: bool = True, copy: sqlite3.Connection | None = None
    ) -> None:
        """`durable` is off only in simulations, whose power cuts never reach the real disk.

        Given a `copy` in memory, it works on that, and `path` only names it.
        """
        self.path = path
        self.halted: CannotStore | None = None  # why it will take no more writes
        self.unwritable: CannotStore | None = None  # why `db` is a copy, until the disk has room
        self._durable = durable and not copy
        self._depth = 0
        self._unnoted: Newest | None = None
        try:
            self._file = path.stat() if self._durable else None
            self.db = copy or self._connect_or_copy()
            self._migrate(path)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            if isinstance(error, sqlite3.Error) and database.is_damage(error):
                raise self._failure(error) from None
            raise Problem("storage.log.cannot_open", path=path, why=error) from None
        self._highest = self.newest().id

    def _connect(self) -> sqlite3.Connection:
        db = database.connect(self.path, "mode=rw")
        try:
            db.execute("PRAGMA journal_mode = WAL")
            db.execute(f"PRAGMA synchronous = {'FULL' if self._durable else 'OFF'}")
            db.execute("PRAGMA fullfsync = ON")  # macOS does not flush the drive without it
            db.execute("PRAGMA user_version")
        except sqlite3.Error:
            db.close()
            raise
        return db

    def _connect_or_copy(self) -> sqlite3.Connection:
        try:
            return self._connect()
        except sqlite3.Error as error:
            if not database.is_unwritable(error):
                raise
            self.unwritable = self._failure(error)
        return database.snapshot(self.path)

    def _failure(self, error: sqlite3.Error) -> CannotStore:
        if database.is_damage(error):
            fault = Text("storage.fault.pages")
            self.halted = self.halted or Damaged("storage.log.damaged", path=self.path, why=fault)
            return self.halted
        with suppress(OSError):  # SQLite often calls a full disk an "I/O error"
            if shutil.disk_usage(self.path.parent).free < _FULL_BYTES:
                return CannotStore("storage.log.cannot_write", why=Text("storage.fault.full"))
        return CannotStore("storage.log.cannot_write", why=error)

    def _select(self, query: str, *values: object) -> Iterator[Any]:
        try:
            yield from iter(self.db.execute(query, values).fetchone, None)
        except sqlite3.Error as error:
            if database.is_damage(error):
                raise self._failure(error) from None
            raise CannotStore("storage.cannot_read", path=self.path, why=error) from None

    def _one(self, query: str, *values: object) -> Any:
        return next(iter(list(self._select(query, *values))), None)

    def _is_replaced(self) -> bool:
        """SQLite would go on writing to a file that was moved, deleted or copied over."""
        if not self._file:
            return False
        try:
            if not os.path.samestat(self._file, self.path.stat()):
                return True
        except OSError:
            return True
        self.db.execute("PRAGMA shrink_memory")  # so that it reads the file, and not its cache
        return self.newest().id < self._highest

    def check_file(self) -> None:
        """Raises why it is halted, if it is or should be."""
        if not self.halted and self._is_replaced():
            self.halted = CannotStore("storage.log.replaced", path=self.path)
        if self.halted:
            raise self.halted.with_traceback(None)

    def _begin(self) -> None:
        self.check_file()
        if self.unwritable:
            copy, self.db, self.unwritable = self.db, self._connect(), None
            copy.close()
        self._unnoted = None
        self.db.execute("BEGIN IMMEDIATE")

    def _commit(self) -> None:
        highest = self.newest().id if self._durable else 0
        if self.halted:
            raise self.halted.with_traceback(None)
        self.db.execute("COMMIT")
        self._highest = highest
        if self._unnoted and self._durable:
            newest_row.write(self.path, self._unnoted)

    def _migrate(self, path: Path) -> None:
        (version,) = self.db.execute("PRAGMA user_version").fetchone()
        if version > VERSION:
            raise Problem("storage.newer", path=path)
        for step in range(version + 1, VERSION + 1):
            script = (resources.files(__package__) / f"schema/{step}.sql").read_text("utf-8")
            self.db.executescript(f"BEGIN; {script} PRAGMA user_version = {step}; COMMIT;")

    def close(self) -> None:
        self.db.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, which no other process can write into. On the disk when it ends."""
        self._depth += 1
        try:
            if self._depth == 1:
                self._begin()
            yield
            if self._depth == 1:
                self._commit()
        except sqlite3.Error as error:
            raise self._failure(error) from None
        finally:
            self._depth -= 1
            if not self._depth and self.db.in_transaction:
                self.db.execute("ROLLBACK")

    def append(self, run: int, kind: str, at: int, data: object, key: str | None = None) -> int:
        try:
            # JSON can spell half a character. Once stored, it would break every answer that has it.
            json.dumps(data, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise Problem("common.error.broken_text") from None
        body = json.dumps(data, separators=(",", ":")).encode()
        with self.writing():
            insert = "INSERT INTO log (run, kind, stored_at, key, body) VALUES (?, ?, ?, ?, ?)"
            id = self.db.execute(insert, (run, kind, at, key, body)).lastrowid or 0
            self._unnoted = Newest(id, at)
        return id

    def append_record(self, run: int, at: int, box: int, seq: int, record: Record) -> bool:
        """False if the log has it already."""
        with self.writing():
            cursor = self.db.execute(
                "INSERT OR IGNORE INTO log (run, kind, stored_at, box, seq, body)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (run, RECORD, at, box, seq, records.encode([record])),
            )
        return cursor.rowcount == 1

    def newest(self) -> Newest:
        row = self._one("SELECT id, stored_at FROM log ORDER BY id DESC LIMIT 1")
        return Newest(*row or (0, 0))

    def run_of(self, box: int) -> int | None:
        row = self._one("SELECT run FROM log WHERE box = ? LIMIT 1", box)
        return row[0] if row else None

    def rows(self, run: int, after: int = 0) -> Iterator[Row]:
        """That run's rows and the shared ones, oldest first."""
        query = "SELECT * FROM log WHERE id > ? AND run IN (?, ?) ORDER BY id"
        return map(Row._make, self._select(query, after, run, EVERY_RUN))

    def shared(self, kind: str) -> list[Row]:
        query = "SELECT * FROM log WHERE kind = ? AND run = ? ORDER BY id"
        try:
            return [Row._make(row) for row in self._select(query, kind, EVERY_RUN)]
        except Damaged:  # as in `recall`
            return []

    def id_of(self, key: str | None) -> int | None:
        row = self._one("SELECT id FROM log WHERE key = ?", key)
        return row[0] if row else None

    def every_row(self) -> list[Row]:
        return [Row._make(row) for row in self._select("SELECT * FROM log ORDER BY id")]

    def rewrite(self, row: Row) -> None:
        """The one exception to append-only, for erasing names. `scrub` must follow."""
        with self.writing():
            update = "UPDATE log SET key = ?, body = ? WHERE id = ?"
            self.db.execute(update, (row.key, row.body, row.id))

    def scrub(self) -> None:
        """Leaves no earlier content in free pages or in the write-ahead log."""
        try:
            self.db.execute("PRAGMA temp_store = MEMORY")
            self.db.execute("VACUUM")
            busy = self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        except sqlite3.Error as error:
            raise CannotStore("storage.log.cannot_clean", why=error) from None
        if busy:
            raise CannotStore("storage.log.busy")

    def is_new_packet(self, box: int, packet_id: int) -> bool:
        """Also remembers it."""
        with self.writing():
            insert = "INSERT OR IGNORE INTO packets VALUES (?, ?)"
            return self.db.execute(insert, (box, packet_id)).rowcount == 1

    def remember(self, run: int, name: str, value: object) -> None:
        with self.writing():
            insert = "INSERT OR REPLACE INTO memory VALUES (?, ?, ?)"
            self.db.execute(insert, (run, name, json.dumps(value)))

    def recall(self, run: int, name: str, default: Any = None) -> Any:
        query = "SELECT value FROM memory WHERE run = ? AND name = ?"
        try:
            row = self._one(query, run, name)
        except Damaged:  # nothing is written any more, and the pages must be able to say so
            return default
        return json.loads(row[0]) if row else default
