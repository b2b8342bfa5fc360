"""The `hlaska` command in a process of its own."""

import subprocess
import sys

from hlaska.bench.live.launched import Launched


class Running(Launched):
    """`hlaska demo` or `hlaska serve`. A traceback in its output fails the test."""

    def __exit__(self, *_):
        self.stop()
        assert "Traceback" not in self.output, self.output


def one_line(*arguments):
    """Runs the command, which must refuse: exit status 2, and one line that says why."""
    command = [sys.executable, "-m", "hlaska", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    assert done.returncode == 2, done.stdout + done.stderr
    (line,) = done.stderr.splitlines()
    return line
