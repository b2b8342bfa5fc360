"""What disks do to a game folder."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from hlaska_server.storage import log

PAGE = 4096


def page_count(game):
    return (game / log.FILE).stat().st_size // PAGE


def page_with(game, text):
    return (game / log.FILE).read_bytes().rindex(text.encode()) // PAGE


def zero_page(game, index):
    with open(game / log.FILE, "r+b") as file:
        file.seek(index * PAGE)
        file.write(bytes(PAGE))


def with_zeroed_page(game, index, copy):
    shutil.copytree(game, copy)
    zero_page(copy, index)
    return copy


def rows_of(game):
    with closing(sqlite3.connect(game / log.FILE)) as db:
        return {row[0]: row for row in db.execute("SELECT * FROM log")}


def killed(code, *arguments):
    """Runs the code, in which `die` ends the process as a kill would."""
    start = "import os, sys\nfrom pathlib import Path\ndef die(*_, **__): os._exit(9)\n"
    done = subprocess.run([sys.executable, "-c", start + code, *map(str, arguments)], timeout=60)
    assert done.returncode == 9
