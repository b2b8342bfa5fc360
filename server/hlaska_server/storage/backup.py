"""A backup is one zip file with the whole game folder in it, keys included."""

import os
import shutil
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from hlaska_server.clock import HqClock
from hlaska_server.storage import keys, lock, log
from hlaska_server.storage.keys import Keys
from hlaska_server.storage.store import GameStore
from hlaska_server.texts.problem import Problem, if_disk_fails

_LEFT_OUT = (
    lock.NOTE,
    "virtual-boxes",
    log.FILE,
    log.FILE + "-wal",
    log.FILE + "-shm",
)
_MAX_UNPACKED_BYTES = 4 << 30


def _stamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


def _unused(path: Path) -> Path:
    """Two backups within a second must not replace each other."""
    while path.exists():
        path = path.with_stem(path.stem + "+")
    return path


def _other_files(folder: Path, backups: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        is_backup = path.parent == backups and path.suffix in (".zip", ".part")
        scratch = is_backup or path.suffix == ".lock"
        if path.is_file() and not scratch and path.relative_to(folder).parts[0] not in _LEFT_OUT:
            yield path


def _snapshot(folder: Path, copy: Path) -> None:
    """SQLite's own backup gives a whole state of the log, whoever is writing meanwhile."""
    uri = (folder / log.FILE).as_uri() + "?mode=rw"
    with closing(sqlite3.connect(uri, uri=True)) as live, closing(sqlite3.connect(copy)) as out:
        live.backup(out)


def make(folder: Path, to: Path, label: str = "") -> Path:
    """`to` is a folder, or a name that ends in .zip. Safe while HQ runs."""
    game_id = Keys.read(folder).game_id
    folder, to = folder.resolve(), to.resolve()
    if to.suffix.lower() != ".zip":
        to = _unused(to / f"hlaska-{game_id}-{label}{_stamp()}.zip")
    elif to.exists():
        raise Problem("storage.backup.exists", to=to)
    draft = to.with_suffix(".part")
    try:
        to.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as scratch:
            _snapshot(folder, Path(scratch) / log.FILE)
            with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
                with zipfile.ZipFile(
                    file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
                ) as out:
                    out.write(Path(scratch) / log.FILE, log.FILE)
                    for path in _other_files(folder, to.parent):
                        out.write(path, path.relative_to(folder))
                file.flush()
                os.fsync(file.fileno())  # the stick may be pulled out the moment we say "done"
        draft.replace(to)
    except (OSError, sqlite3.Error) as error:
        if draft.is_file():
            draft.unlink()
        raise Problem(
            "storage.backup.failed", folder=to.parent, why=getattr(error, "strerror", error)
        ) from None
    return to


def _newest(backups: Path) -> Path:
    found = list(backups.glob("hlaska-*.zip"))
    if not found:
        raise Problem("storage.backup.none", backups=backups)
    if len({path.name.split("-")[1] for path in found}) > 1:
        raise Problem("storage.backup.several_games", backups=backups)
    return max(found, key=lambda path: (path.stem.rstrip("+")[-15:], path.stat().st_mtime))


def _unpack(backup: Path, into: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            if not {keys.FILE, log.FILE} <= set(archive.namelist()):
                raise Problem("storage.backup.no_game", backup=backup)
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise Problem("storage.backup.too_large", backup=backup)
            archive.extractall(into)
        (into / keys.FILE).chmod(0o600)
        with closing(sqlite3.connect(into / log.FILE)) as db:
            if db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise Problem("storage.backup.damaged", backup=backup)
    except (zipfile.BadZipFile, zlib.error, EOFError, sqlite3.Error) as error:
        raise Problem("storage.backup.unreadable", backup=backup, why=error) from None
    store = GameStore(into, HqClock())
    with closing(store.log), store.writing():
        store.mark_restored()


def restore(backup: Path, folder: Path) -> tuple[Path, Path | None]:
    """Gives the file that was used, and where the folder's former content now is, if it had any.

    `backup` may be a folder of backups, for the newest. It is checked before anything moves.
    """
    backup = _newest(backup) if backup.is_dir() else backup
    folder = folder.resolve()
    occupied = folder.is_dir() and any(folder.iterdir())
    if occupied and not any((folder / name).exists() for name in (keys.FILE, log.FILE)):
        raise Problem("storage.backup.occupied", folder=folder)
    with if_disk_fails("storage.backup.not_restored", backup=backup, folder=folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, lock.claim(folder):
            _unpack(backup, Path(scratch))
            aside = (
                _unused(folder.with_name(f"{folder.name}-replaced-{_stamp()}"))
                if occupied
                else None
            )
            if aside:
                aside.mkdir()
                _move_content(folder, aside)
            _move_content(Path(scratch), folder)
    return backup, aside


def _move_content(source: Path, target: Path) -> None:
    for path in list(source.iterdir()):
        if path.name != lock.LOCK:
            shutil.move(path, target / path.name)
