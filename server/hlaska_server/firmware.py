"""The firmware as it goes on a box: `main.py` as source, and everything else compiled."""

import functools
import subprocess
import tempfile
from pathlib import Path

import hlaska_core
import hlaska_node
from hlaska_server.problem import Problem


def sources() -> dict[str, Path]:
    """Every source file, by its path on the box."""
    packages = [Path(package.__file__ or "").parent for package in (hlaska_core, hlaska_node)]
    # A wheel has no place for a top-level main.py, so it carries it inside the package.
    packed = packages[1] / "main.py.txt"
    found = {"main.py": packed if packed.exists() else packages[1].parent / "main.py"}
    for package in packages:
        for path in sorted(package.rglob("*.py")):
            found[path.relative_to(package.parent).as_posix()] = path
    return found


def compile_module(source: Path, name: str) -> bytes:
    try:
        import mpy_cross
    except ImportError:
        raise Problem("mpy-cross is missing: install hlaska[boxes]") from None
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "module.mpy")
        compiler = mpy_cross.run(
            "-s", name, "-o", str(output), str(source), stderr=subprocess.PIPE, encoding="utf-8"
        )
        complaint = compiler.communicate()[1]
        if compiler.returncode:
            raise Problem(f"{name} does not compile: {' '.join(complaint.split())}")
        return output.read_bytes()


@functools.cache
def compiled() -> dict[str, bytes]:
    """What to put on the box's flash, by path. Compiled modules spare its heap the compiler."""
    files = {}
    for name, source in sources().items():
        module = compile_module(source, source.name)
        if name == "main.py":
            files[name] = source.read_bytes()
        else:
            files[name.removesuffix(".py") + ".mpy"] = module
    return files
