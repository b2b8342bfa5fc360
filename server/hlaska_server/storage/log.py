"""The append-only log in SQLite. Several processes may have it open."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from hlaska_core import records
from hlaska_core.records import Record
from hlaska_server.game.rows import RECORD, Row
from hlaska_server.texts.problem import Problem

FILE = "log.sqlite"
VERSION = 1  # schema/N.sql takes a database from version N - 1 to N
EVERY_RUN = 0
_BUSY_TIMEOUT_S = 5


class CannotStore(Problem):
    """The disk did not take it. Nothing was stored, so nothing may be acknowledged."""

    status = 507


class Log:
    def __init__(self, path: Path, durable: bool = True) -> None:
        """`durable` is off only in simulations, whose power cuts never reach the real disk."""
        self._depth = 0
        try:
            self.db = sqlite3.connect(
                path, _BUSY_TIMEOUT_S, isolation_level=None, check_same_thread=False
            )
            self.db.execute("PRAGMA journal_mode = WAL")
            self.db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
            self.db.execute("PRAGMA fullfsync = ON")  # macOS does not flush the drive without it
            self._migrate(path)
        except sqlite3.Error as error:
            raise Problem("storage.log.cannot_open", path=path, why=error) from None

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
                self.db.execute("BEGIN IMMEDIATE")
            yield
            if self._depth == 1:
                self.db.execute("COMMIT")
        except sqlite3.Error as error:
            raise CannotStore("storage.log.cannot_write", why=error) from None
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
            return self.db.execute(insert, (run, kind, at, key, body)).lastrowid or 0

    def append_record(self, run: int, at: int, box: int, seq: int, record: Record) -> bool:
        """False if the log has it already."""
        with self.writing():
            cursor = self.db.execute(
                "INSERT OR IGNORE INTO log (run, kind, stored_at, box, seq, body)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                (run, RECORD, at, box, seq, records.encode([record])),
            )
        return cursor.rowcount == 1

    def run_of(self, box: int) -> int | None:
        row = self.db.execute("SELECT run FROM log WHERE box = ? LIMIT 1", (box,)).fetchone()
        return row[0] if row else None

    def rows(self, run: int, after: int = 0) -> Iterator[Row]:
        """That run's rows and the shared ones, oldest first."""
        query = "SELECT * FROM log WHERE id > ? AND run IN (?, ?) ORDER BY id"
        return map(Row._make, self.db.execute(query, (after, run, EVERY_RUN)))

    def shared(self, kind: str) -> list[Row]:
        query = "SELECT * FROM log WHERE kind = ? AND run = ? ORDER BY id"
        return [Row._make(row) for row in self.db.execute(query, (kind, EVERY_RUN))]

    def id_of(self, key: str | None) -> int | None:
        row = self.db.execute("SELECT id FROM log WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def every_row(self) -> list[Row]:
        return [Row._make(row) for row in self.db.execute("SELECT * FROM log ORDER BY id")]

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
        row = self.db.execute(query, (run, name)).fetchone()
        return json.loads(row[0]) if row else default
