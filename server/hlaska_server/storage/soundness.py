"""Whether a log is whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

from hlaska_server.game.rows import RECORD, Row
from hlaska_server.storage import database, runs
from hlaska_server.texts import Text
from hlaska_server.texts.problem import Problem, if_disk_fails


def is_readable(row: Row) -> bool:
    try:
        return bool(row.record()) if row.kind == RECORD else isinstance(row.data(), dict)
    except (ValueError, IndexError, TypeError):
        return False


def fault(db: sqlite3.Connection) -> Text | None:
    """The first thing that is wrong with a copy in memory.

    SQLite checks its pages and indexes, but not what a row holds, so each row is read as well.
    """
    try:
        if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            return Text("storage.fault.pages")
        has_run = False
        for row in map(Row._make, db.execute("SELECT * FROM log")):
            if not is_readable(row):
                return Text("storage.fault.row", row=row.id)
            has_run = has_run or row.kind == runs.KIND
        if db.execute("SELECT 1 FROM memory WHERE NOT json_valid(value)").fetchone():
            return Text("storage.fault.pages")
    except (sqlite3.Error, UnicodeDecodeError):
        return Text("storage.fault.pages")
    return None if has_run else Text("storage.fault.empty")


def fault_in(path: Path) -> Text | None:
    """The same of a file, which may be in use. It changes nothing, and any thread may call it."""
    with if_disk_fails("storage.cannot_read", path=path):
        if not path.stat().st_size:  # SQLite would delete the write-ahead log of an empty file
            return Text("storage.fault.empty")
    try:
        with closing(database.snapshot(path)) as copy:
            return fault(copy)
    except sqlite3.Error as error:
        if database.is_damage(error):
            return Text("storage.fault.pages")
        raise Problem("storage.cannot_read", path=path, why=error) from None
