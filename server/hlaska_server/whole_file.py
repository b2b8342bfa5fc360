"""Writes a file so that a crash or a power cut leaves either its old content or its new."""

import contextlib
import os
from pathlib import Path


def write(path: Path, data: bytes) -> None:
    """On the disk when this returns, and readable by its owner alone."""
    draft = path.with_name(path.name + ".new")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        with contextlib.suppress(OSError):
            draft.unlink()
        raise
    put_in_place(draft, path)


def put_in_place(draft: Path, path: Path) -> None:
    """Renames a file that is on the disk, and waits until its new name is there too."""
    draft.replace(path)
    with contextlib.suppress(OSError):  # Windows cannot open a folder, nor every disk flush one
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
