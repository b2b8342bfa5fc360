"""The log's SQLite file as a whole: copies of it in memory, and its write-ahead log.

Each function opens a connection of its own, so any thread may call it. A process that has the log
open must never read the file in another way, because closing it would drop SQLite's locks.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

WAL, SHM = "-wal", "-shm"  # what SQLite adds to the file's name for the two files beside it

_JOURNAL_MODE = slice(18, 20)  # of the file's header
_NO_LOCKS = "win32-none" if os.name == "nt" else "unix-none"
_CHECKPOINT_WAIT_S = 0.02  # writers wait while a checkpoint does


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_unwritable(error: sqlite3.Error) -> bool:
    """Even a reader writes beside the file, so a full disk can stop it in any of these ways."""
    codes = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)
    return _code(error) in (*codes, sqlite3.SQLITE_READONLY)


def connect(path: Path, options: str, wait_s: float = 5) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?{options}"
    return sqlite3.connect(uri, wait_s, isolation_level=None, check_same_thread=False, uri=True)


def in_memory(image: bytes = b"") -> sqlite3.Connection:
    """Empty, or with the content of a database file."""
    db = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    if image:
        content = bytearray(image)
        content[_JOURNAL_MODE] = b"\1\1"  # memory cannot have a write-ahead log
        db.deserialize(content)
    return db


def image_of(db: sqlite3.Connection) -> bytes:
    """The content of a file that holds this database."""
    content = bytearray(db.serialize())
    content[_JOURNAL_MODE] = b"\2\2"
    return bytes(content)


def _copy(path: Path, options: str, alone: bool = False) -> sqlite3.Connection:
    copy = in_memory()
    try:
        with closing(connect(path, options)) as live:
            if alone:  # SQLite then indexes the write-ahead log in memory, and not in a file
                live.execute("PRAGMA locking_mode = EXCLUSIVE")
            live.execute("PRAGMA schema_version")  # `backup` would wait for a lock without end
            live.backup(copy)
    except sqlite3.Error:
        copy.close()
        raise
    return copy


def snapshot(path: Path) -> sqlite3.Connection:
    """One whole state, whoever is writing meanwhile. It needs no room on any disk."""
    try:
        return _copy(path, "mode=ro")
    except sqlite3.Error as error:
        if not is_unwritable(error):
            raise
    # Whoever had the log open would have made the files that we could not, so nobody is writing.
    if beside(path, WAL).exists():
        return _copy(path, f"mode=ro&vfs={_NO_LOCKS}", alone=True)
    return _copy(path, "immutable=1")


def checkpoint(path: Path) -> None:
    """Moves what the write-ahead log holds into the file itself, unless the log is busy.

    It also empties the write-ahead log. After a crash SQLite plays that up to its first bad bit,
    which would put old pages over the newer ones in the file.
    """
    with closing(connect(path, "mode=rw", _CHECKPOINT_WAIT_S)) as db:
        db.execute("PRAGMA checkpoint_fullfsync = ON")
        db.execute("PRAGMA wal_checkpoint(PASSIVE)")  # the slow part, which holds up no writer
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
