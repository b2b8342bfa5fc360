"""The box on its cable: the real mpremote, and the card writer that it calls."""

import ast
import subprocess
import sys

import pytest

from hlaska.boxes import console
from hlaska_sim.chips.tags import Ntag
from hlaska_sim.emulator.box import EmulatedBox
from hlaska_sim.emulator.processor import HARD_RESET, WATCHDOG
from hlaska_sim.scheduler import Scheduler
from support.emulated import emulated_sites, started

emulated_sites = emulated_sites  # the fixture
UID = bytes.fromhex("04a9dba2853280")
DATA = bytes(range(48))
SECRET = (b"pass", b"ok")


def mpremote(port, *commands):
    command = [sys.executable, "-m", "mpremote", "connect", port, *commands]
    return subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout


def test_a_cable_command_keeps_a_box_for_minutes_and_plain_mpremote_can_upload(
    emulated_sites, tmp_path
):
    box = started(emulated_sites()).box
    (tmp_path / "note").write_bytes(bytes(range(256)) * 20)
    with box.plugged_in() as port:
        with console.connected(port) as prompt:
            assert b"still here" in prompt.run("import time; time.sleep(120); print('still here')")
        with box.cable.lock:
            box.run(5000)
        mpremote(port, "cp", str(tmp_path / "note"), ":note", "+", "reset")
    box.run(5000)
    assert WATCHDOG not in box.processor.resets and box.processor.resets[-1] == HARD_RESET
    assert box.flash.files()["note"] == bytes(range(256)) * 20
    assert "Troskov" in box.words()


@pytest.fixture
def desk(micropython, tmp_path):
    """The box, and a function that evaluates an expression at its prompt."""
    with EmulatedBox(micropython, tmp_path, Scheduler(1_800_000_000_000)) as box:
        box.install()
        box.circuit.prg_pressed = True
        box.switch_on()

        def run(code):
            tracebacks = []
            box.run_until(lambda: box.processor.at_prompt, 5000)
            box.processor.on_prompt = tracebacks.append
            box.processor.execute(code.encode())
            box.run_until(lambda: tracebacks, 60_000)
            return tracebacks[0].decode() or ast.literal_eval(box.processor.printed().decode())

        run("from hlaska_node.board import desk; d = desk.Desk(); print(d.wait(1000))")
        yield box, lambda expression: run(f"print(repr({expression}))")


def write(desk, tag, older=()):
    box, call = desk
    box.circuit.reader.tag = tag
    return call(f"d.write({tag.uid}, {DATA}, {SECRET}, {list(older)})")


@pytest.mark.parametrize("model", [213, 215, 216])
def test_a_written_card_reads_back_and_a_phone_can_neither_erase_nor_lock_it(desk, model):
    box, call = desk
    tag = box.circuit.reader.tag = Ntag(UID, model=model)
    assert call("d.wait(1000)")[:2] == ("ntag", UID)
    assert write(desk, tag) == "ok"
    assert call("d.wait(1000)") is None  # it is still the same card
    assert tag.data[:48] == DATA and tag.password == SECRET[0]
    tag.select()
    assert tag.exchange(b"\x30\x04") == DATA[:16]
    assert tag.exchange(b"\xa2\x04\0\0\0\0") is None
    assert tag.exchange(b"\xa2\x02\0\0\xff\xff") is None


def test_a_card_pulled_away_at_any_point_of_the_write_is_mended_by_the_next_tap(desk):
    reader = desk[0].circuit.reader
    for commands in range(100):
        tag = Ntag(UID)
        tag.protect(b"last")
        reader.pull_after = commands
        outcome = write(desk, tag, [b"last"])
        if reader.tag:
            break
        assert outcome == "torn"
        assert write(desk, tag, [b"last"]) == "ok" and tag.data[:48] == DATA
    assert outcome == "ok" and commands > 20


def test_a_card_with_a_strangers_password_is_left_as_it_is(desk):
    tag = Ntag(UID)
    tag.protect(b"what")
    before = bytes(tag.memory)
    assert write(desk, tag, [b"last"]) == "locked"
    assert tag.memory == before


def test_a_reader_that_wedges_mid_write_is_reset_and_a_dead_one_is_an_error(desk):
    box, call = desk
    box.circuit.reader.wedged = True
    assert write(desk, Ntag(UID)) == "torn"
    assert call("d.wait(3000)")[1] == UID
    box.circuit.reader.dead = True
    assert "reader does not answer" in call("d.wait(10_000)")


@pytest.mark.parametrize("seconds", [1_835_481_598, 2_200_000_001])  # a leap day; past 2038
def test_the_clock_is_set_to_the_second(desk, seconds):
    box, call = desk
    box.circuit.clock.stop()
    assert call("desk.read_clock()") is None
    assert call(f"desk.set_clock({seconds})") == seconds == box.circuit.clock.seconds()
