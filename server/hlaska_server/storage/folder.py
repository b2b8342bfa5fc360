"""Makes a game folder."""

import datetime
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from hlaska_server.game.rows import SETUP
from hlaska_server.setup import example, patches
from hlaska_server.storage import keys, log, runs
from hlaska_server.storage.keys import Keys
from hlaska_server.storage.log import EVERY_RUN, Log
from hlaska_server.storage.runs import Run
from hlaska_server.texts.problem import Problem, if_disk_fails

JOURNALS = "journals"  # the folder for copies of the boxes' journal files


def create(
    folder: Path,
    setup: patches.Document | None = None,
    random_bytes: Callable[[int], bytes] = secrets.token_bytes,
) -> None:
    """With fresh keys. By default, the rule book's two days from today, and four nations."""
    patch = patches.completed({}, setup or example.blank(datetime.date.today()))
    patches.validated(patches.applied({}, patch))
    if (folder / keys.FILE).exists() or (folder / log.FILE).exists():
        raise Problem("storage.has_game", folder=folder)
    first = Run.fresh(random_bytes, rehearsal=False)
    with if_disk_fails("storage.cannot_create", folder=folder):
        folder.mkdir(parents=True, exist_ok=True)
        new = Log(folder / log.FILE)
        with new.writing():
            new.append(EVERY_RUN, SETUP, int(time.time()), patch)
            new.append(EVERY_RUN, runs.KIND, int(time.time()), first._asdict())
        new.close()
        Keys.fresh(random_bytes=random_bytes).write(folder)


def create_example(
    folder: Path, random_bytes: Callable[[int], bytes] = secrets.token_bytes
) -> None:
    create(folder, example.example(), random_bytes)
    example.copy_picture(folder)
