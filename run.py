"""Runs Hláska from a checkout, on a machine that has only Python 3.11+ and pip.

    python3 run.py demo          any `hlaska` command
    python3 run.py test          the tests; further arguments go to pytest
    python3 run.py --tool ruff   any development tool

The first run fetches uv into `.uv/` (unless it is installed) and the packages into `.venv/`.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
UV = "uv>=0.13,<0.14"


def find_uv() -> str:
    """Also puts it on the PATH, for the tools that call it."""
    home = ROOT / ".uv"
    folders = [*os.get_exec_path(), str(home / "bin"), str(home / "Scripts")]
    os.environ["PATH"] = os.pathsep.join(folders)
    if not shutil.which("uv"):
        # With --target, pip leaves the system's packages alone, so it needs no virtual environment.
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
        subprocess.call([*pip, "--target", str(home), UV])
    return shutil.which("uv") or sys.exit("Cannot fetch uv. Is the internet on?")


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        # Many tests wait for a process or a timeout, so four workers pay even on two cores.
        needs, command = [], ["pytest", "--numprocesses=4", "--dist=worksteal", *arguments[1:]]
    elif arguments[:1] == ["--tool"]:
        needs, command = ["--group", "lint"], arguments[1:]
    else:
        needs, command = ["--no-dev", "--extra", "boxes"], ["hlaska", *arguments]
    if (ROOT / ".venv").exists():
        needs.append("--quiet")
    # Once there is a lock file and all is installed, this needs no internet.
    line = [find_uv(), "run", "--project", str(ROOT), "--python", sys.executable, *needs, *command]
    if os.name == "posix":
        os.execv(line[0], line)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to handle
    return subprocess.call(line)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
