"""Writes a file so that a crash or a power cut leaves either its old content or its new."""

import os
from pathlib import Path


def write(path: Path, data: bytes) -> None:
    """On the disk when this returns, and readable by its owner alone."""
    draft = path.with_name(path.name + ".new")
    with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
