"""MicroPython and Mosquitto from conda-forge, fetched once into `.native/`."""

import asyncio
import os
from pathlib import Path

from filelock import FileLock

ROOT = Path(__file__).parents[2]
PREFIX = ROOT / ".native" / "prefix"
PACKAGES = ["micropython ==1.29.0", "mosquitto 2.0.*"]


async def _install():
    import rattler

    machine = rattler.VirtualPackage.detect()
    solution = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=machine)
    await rattler.install(solution, target_prefix=PREFIX, show_progress=False)


def program(path):
    """The full path of `bin/micropython` or `sbin/mosquitto`."""
    PREFIX.parent.mkdir(exist_ok=True)
    installed = PREFIX.parent / "installed"
    with FileLock(PREFIX.parent / "lock"):
        if not installed.exists():
            asyncio.run(_install())
            installed.touch()
    return PREFIX / path


def micropython_env(*folders):
    """An environment in which MicroPython finds `folders`, the firmware and its own modules."""
    search = [*map(str, folders), str(ROOT / "firmware"), ".frozen"]
    return {**os.environ, "MICROPYPATH": ":".join(search)}
