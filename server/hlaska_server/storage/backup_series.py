"""The backups in one folder, in the order in which they were made.

Each name holds a number, one above the highest in the folder. The time beside it is only for
people, since a laptop's clock can be wrong. Names from before the numbers have only the time.
"""

import contextlib
import re
import time
from pathlib import Path
from typing import NamedTuple

from hlaska_server.texts.problem import Problem, if_disk_fails

DRAFT = ".part"
PLACE = "backup_folder"  # in the log's memory too, in case the set-up's own row is damaged
_NAME = re.compile(r"hlaska-([^-]+)-(auto-)?(?:n(\d+)-)?(\d{8}-\d{6}\+*)")
_ABANDONED_S = 3600


class _Member(NamedTuple):
    number: int
    stamp: str
    path: Path
    game_id: str
    automatic: bool


def stamp() -> str:
    return time.strftime("%Y%m%d-%H%M%S")


def _members(folder: Path) -> list[_Member]:
    """The oldest first. A file that someone has renamed counts as older than all."""
    found = []
    for path in folder.glob("hlaska-*.zip"):
        if name := _NAME.fullmatch(path.stem):
            found.append(_Member(int(name[3] or 0), name[4], path, name[1], bool(name[2])))
        else:
            found.append(_Member(0, "", path, path.stem.split("-")[1], False))
    return sorted(found)


def next_path(folder: Path, game_id: str, automatic: bool) -> Path:
    number = max((each.number for each in _members(folder)), default=0) + 1
    return folder / f"hlaska-{game_id}-{'auto-' * automatic}n{number:05}-{stamp()}.zip"


def newest_first(folder: Path, game_id: str = "") -> list[Path]:
    """That game's backups; with no id, those of the folder's only game."""
    members = [each for each in _members(folder) if game_id in ("", each.game_id)]
    if len({each.game_id for each in members}) > 1:
        raise Problem("storage.backup.several_games", backups=folder)
    return [each.path for each in reversed(members)]


def rotate(sound: Path, game_id: str, kept: int) -> None:
    """Removes the oldest automatic backups beside one that has just passed its check."""
    members = _members(sound.parent)
    automatic = [each.path for each in members if each.automatic and each.game_id == game_id]
    with if_disk_fails("storage.backup.cannot_remove", to=sound.parent):
        for old in automatic[:-kept]:
            if old != sound:
                old.unlink(missing_ok=True)


def remove_drafts(folder: Path, game_id: str) -> None:
    """Those that a killed backup has left. A fresh one may be another backup's, under way."""
    for draft in folder.glob(f"hlaska-{game_id}-*{DRAFT}"):
        with contextlib.suppress(OSError):
            if abs(time.time() - draft.stat().st_mtime) > _ABANDONED_S:
                draft.unlink()
