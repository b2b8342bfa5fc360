"""Every module in `portable/` runs twice: under pytest, and here under real MicroPython."""

import re
import subprocess

import pytest

from support.native import ROOT, micropython_env

PORTABLE = ROOT / "tests" / "portable"


@pytest.mark.parametrize("module", sorted(path.stem for path in PORTABLE.glob("test_*.py")))
def test_portable_module_passes_under_micropython(micropython, module):
    run = subprocess.run(
        [micropython, "-X", "heapsize=16M", PORTABLE / "runner.py", module],
        env=micropython_env(ROOT / "tests"),
        capture_output=True,
        text=True,
    )
    written = len(re.findall(r"^def test_", (PORTABLE / f"{module}.py").read_text("utf-8"), re.M))
    assert run.stdout.endswith(f"passed {written}\n"), run.stdout + run.stderr
