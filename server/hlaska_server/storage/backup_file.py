"""Reads a backup into memory, and checks it. Making one and restoring one both go by this."""

import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from hlaska_server.game.rows import RECORD
from hlaska_server.storage import database, keys, log, runs, soundness
from hlaska_server.storage.keys import Keys
from hlaska_server.storage.log import Log
from hlaska_server.storage.runs import Run
from hlaska_server.storage.store import folded
from hlaska_server.texts.problem import Problem

_MAX_UNPACKED_BYTES = 4 << 30
_BAD_ZIP = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


class Unsound(Problem):
    """That backup will not restore, though another one may."""


class Content(NamedTuple):
    archive: zipfile.ZipFile
    keys: Keys
    log: Log


def _makes_a_game(copy: Log) -> bool:
    """The boxes' records are left out: any that decodes also folds, and they are many."""
    try:
        run = Run.read(copy.shared(runs.KIND)[-1].data())
        return bool(folded(row for row in copy.rows(run.id) if row.kind != RECORD).setup)
    except (ValueError, LookupError, TypeError, AttributeError, Problem):
        return False


def _read(backup: Path, archive: zipfile.ZipFile) -> tuple[Keys, sqlite3.Connection]:
    if not {keys.FILE, log.FILE} <= set(archive.namelist()):
        raise Unsound("storage.backup.no_game", backup=backup)
    if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise Unsound("storage.backup.too_large", backup=backup)
    if archive.testzip():
        raise Unsound("storage.backup.damaged", backup=backup)
    return Keys.parse(archive.read(keys.FILE), backup), database.in_memory(archive.read(log.FILE))


@contextmanager
def opened(backup: Path) -> Iterator[Content]:
    """It unpacks nothing to any disk, so being killed leaves no keys behind."""
    with open(backup, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            its_keys, db = _read(backup, archive)
        except (*_BAD_ZIP, OSError, sqlite3.Error) as error:
            raise Unsound("storage.backup.unreadable", backup=backup, why=error) from None
        with archive, closing(db):
            if soundness.fault(db) or not _makes_a_game(copy := Log(backup, copy=db)):
                raise Unsound("storage.backup.damaged", backup=backup)
            yield Content(archive, its_keys, copy)
