"""What goes on the box is compacted, so it must be shown to behave as its source does."""

import ast
import os
import re
import subprocess

import pytest

from hlaska_server import firmware_build
from hlaska_server.firmware_build.compact import compact
from hlaska_server.texts.problem import Problem
from support.native import ROOT

TESTS = ROOT / "tests"


def test_no_float_can_arise_in_the_firmware():
    """The ESP32's floats have 24 bits: a Unix time in one would step by 128 s."""
    found = []
    for name, path in firmware_build.sources().items():
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case (
                    ast.Constant(value=float())
                    | ast.BinOp(op=ast.Div())
                    | ast.AugAssign(op=ast.Div())
                    | ast.Call(func=ast.Name(id="float"))
                    | ast.alias(name="math")
                ):
                    found.append(f"{name}:{node.lineno}")
    # Only the gateway and HQ use envelopes.
    assert [place for place in found if not place.startswith("hlaska_core/envelope")] == []


def test_every_module_is_compiled_and_only_main_is_source():
    files = firmware_build.compiled()
    assert len(files) == len(firmware_build.sources()) + 1
    assert files[firmware_build.ART] == (ROOT / "firmware" / firmware_build.ART).read_bytes()
    assert files["main.py"] == (ROOT / "firmware" / "main.py").read_bytes()
    modules = files.keys() - {"main.py", firmware_build.ART}
    assert {files[name][:2] for name in modules} == {b"M\x06"}


def test_what_micropython_cannot_compile_is_named():
    with pytest.raises(Problem, match="dice does not compile"):
        firmware_build.compile_module("match 1:\n case 1: pass", "dice")


def run_compacted(micropython, folder, sources, entries, *arguments):
    small = compact(sources, entries)
    for name, text in small.items():
        package = any(other.startswith(name + ".") for other in small)
        path = folder / (name.replace(".", "/") + ("/__init__.py" if package else ".py"))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    (folder / firmware_build.ART).parent.mkdir(exist_ok=True)
    (folder / firmware_build.ART).write_bytes(firmware_build.art())
    environment = {**os.environ, "MICROPYPATH": f"{folder}:.frozen"}
    run = subprocess.run(
        [micropython, "-X", "heapsize=16M", *arguments],
        env=environment,
        cwd=folder,
        capture_output=True,
        text=True,
    )
    return run.stdout + run.stderr, small


def test_compacting_keeps_apart_what_the_source_keeps_apart(micropython, tmp_path):
    sources = {
        "hlaska_node": "",
        "hlaska_node.phrases": firmware_build.sources()["hlaska_node/phrases.py"].read_text(
            "utf-8"
        ),
        "base": """
LIMIT = 2 * 3
WORDS = {1: ("a", "ž"), "1": ("b", ""), 11: ("c", "d"), "x": ("e", "f")}
ITERATED = {1: ("a",), 2: ("b",), 3: ("c",), 4: ("d",)}
def only_hq(): pass
def shadow(LIMIT_, width=1): return LIMIT_ * width
class Base:
    def __init__(self, start): self._count = start
    def count(self): return self._count + self._hook()
    def _hook(self): return 0
""",
        "child": """
from base import Base, LIMIT
class Child(Base):
    def __init__(self, start):
        super().__init__(start)
        self._own, self.start = LIMIT, start
    def _hook(self): return self._own + self.start
""",
        "entry": """
import sys
from base import WORDS, ITERATED, shadow
from child import Child
print(Child(10).count(), shadow(2, width=4), sorted(ITERATED))
print(WORDS[1], WORDS["1"], WORDS.get(2, "none"), 11 in WORDS, "y" in WORDS)
""",
    }
    printed, small = run_compacted(micropython, tmp_path, sources, ["entry"], "-m", "entry")
    assert printed.splitlines()[0] == "26 8 [1, 2, 3, 4]"
    assert printed.splitlines()[1].replace("\\u017e", "ž") == "('a', 'ž') ('b', '') none True False"
    assert "only_hq" not in small["base"]
    assert "LIMIT" not in small["child"]
    assert "WORDS = Phrases(" in small["base"]


def test_portable_tests_pass_on_the_compacted_firmware(micropython, tmp_path):
    paths = {
        firmware_build.module_name(name): path for name, path in firmware_build.sources().items()
    }
    tests = {path.stem: path for path in (TESTS / "portable").glob("test_*.py")}
    texts = "".join(path.read_text("utf-8") for path in tests.values())
    shared = {
        f"support.{path.stem}": path
        for path in (TESTS / "support").glob("*.py")
        if re.search(rf"support(\.| import .*){path.stem}\b", texts)
    }
    sources = {name: path.read_text("utf-8") for name, path in (paths | tests | shared).items()}
    sources["support"] = ""
    script = (
        f"for module in map(__import__, {sorted(tests)}):\n"
        " for name in dir(module):\n"
        "  if name.startswith('test_'): getattr(module, name)(); print('passed')"
    )
    entries = [*firmware_build.ENTRIES, *tests, *shared]
    printed, _ = run_compacted(micropython, tmp_path, sources, entries, "-c", script)
    assert printed == "passed\n" * len(re.findall(r"^def test_", texts, re.M))
