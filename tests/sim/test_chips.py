"""The emulators against the bytes in the makers' documents, with no driver involved."""

import ast
import random

import pytest

from hlaska_core.lora import Modem
from hlaska_sim.chips import ChipError
from hlaska_sim.chips.ds3231 import Ds3231
from hlaska_sim.chips.flash import Flash
from hlaska_sim.chips.keypad import Keypad
from hlaska_sim.chips.meter import Meter
from hlaska_sim.chips.pn532 import Pn532
from hlaska_sim.chips.ssd1306 import Ssd1306
from hlaska_sim.chips.sx1262 import Sx1262
from hlaska_sim.chips.tags import Classic, Ntag
from hlaska_sim.radio.air import Air
from hlaska_sim.scheduler import Scheduler
from support.native import ROOT

LONG_FAST = (
    "8000 9702000140 070000 9601 897F 9D01 8A01 98D7DB 8636586666 9504070001 8E1604 8F0000 "
    "8B0B050100 8C001000FF0100 0D074024B4 0803F7028300000000 0D088905 0D08D8DE"
)
UID = bytes.fromhex("04A9DBA2853280")
WAKE = "5555" + "00" * 14
SAM = "0000FF05FBD4140114010200"
RETRIES = "0000FF06FAD43205FF0102F300"
LIST = "0000FF04FCD44A0100E100"


class RadioBench:
    def __init__(self, commands=LONG_FAST):
        self.scheduler = Scheduler(0)
        self.air = Air(self.scheduler, Modem("EU_868", "LONG_FAST", ""), random.Random(1))
        self.air.link("box", "other", -7)
        self.other = self.air.attach("other", lambda *_: None)
        self.chip = Sx1262(lambda: self.scheduler.now_ms * 1000, Meter(), self.air, "box")
        for command in commands.split():
            self.send(command)

    def send(self, command, wait_ms=30):
        self.scheduler.run_until(self.scheduler.now_ms + wait_ms)
        self.chip.select_pin(False)
        reply = self.chip.transfer(bytes.fromhex(command))
        self.chip.select_pin(True)
        return reply


def test_radio_sends_fifty_bytes_in_the_time_that_semtech_gives():
    bench = RadioBench()
    for command in ("8C001000320100", "0E00" + "AB" * 50, "83000000"):
        bench.send(command)
    assert bench.air.transmissions[0].frame == b"\xab" * 50
    assert bench.chip.sent[0].airtime_us // 1000 == 641
    assert bench.send("12000000", 600)[2:] == b"\x00\x00"
    assert bench.send("12000000", 50)[2:] == b"\x00\x01"


def test_radio_raises_rx_done_for_a_corrupt_frame_too():
    bench = RadioBench()
    bench.send("82FFFFFF")
    bench.chip.corrupt = 1
    bench.other.transmit(b"hello")
    assert bench.send("12000000", 1000)[3] & 0x42 == 0x42


def test_radio_refuses_a_command_while_busy():
    bench = RadioBench()
    bench.send("897F")
    with pytest.raises(ChipError, match="while BUSY"):
        bench.send("9D01", wait_ms=1)


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("0D074024B4", "0D07402B00", "sync word"),
        ("9702000140", "", "TCXO"),
        ("98D7DB", "", "another band"),
        ("9D01", "", "antenna switch"),
        ("8636586666", "8636400000", "frequency"),
        ("8B0B050100", "8B0B050101", "low-rate"),
        ("8B0B050100", "8B0A050100", "modulation"),
        ("8C001000FF0100", "8C000800FF0100", "packet parameters"),
        ("0D08D8DE", "", "clamp erratum"),
        ("8A01", "", "order"),
    ],
)
def test_radio_refuses_to_send_with_a_wrong_setting(right, wrong, complaint):
    with pytest.raises(ChipError, match=complaint):
        RadioBench(LONG_FAST.replace(right, wrong)).send("83000000")


def talk(reader, *commands):
    for command in commands:
        now_us = reader.output[-1][0] + 5000 if reader.output else 1_000_000
        reader.output.clear()
        reader.receive(now_us, bytes.fromhex(command))
    return bytes(byte for _, byte in reader.output).hex().upper()


@pytest.fixture
def reader():
    reader = Pn532(Meter())
    reader.supply(0, True, True)
    return reader


@pytest.mark.parametrize(
    ("tag", "answer"),
    [
        (None, "0000FF03FDD54B00E000"),
        (Ntag(UID), "0000FF0FF1D54B01010044000704A9DBA28532803200"),
        (Classic(), "0000FF0CF4D54B010100040804DEADBEEF9600"),
    ],
)
def test_reader_answers_as_public_drivers_expect(reader, tag, answer):
    reader.tag = tag
    assert talk(reader, WAKE + SAM, RETRIES, LIST) == "0000FF00FF00" + answer


@pytest.mark.parametrize(
    ("commands", "complaint"),
    [
        ([SAM], "wake-up preamble"),
        ([WAKE + LIST], "SAMConfiguration"),
        ([WAKE + SAM, LIST.replace("E1", "E2")], "checksum"),
        ([WAKE + SAM, LIST], "never answer"),
    ],
)
def test_reader_refuses(reader, commands, complaint):
    with pytest.raises(ChipError, match=complaint):
        talk(reader, *commands)


@pytest.mark.parametrize(("line_high", "still_wedged"), [(True, True), (False, False)])
def test_a_high_uart_line_keeps_a_switched_off_reader_wedged(reader, line_high, still_wedged):
    reader.wedged = True
    reader.supply(1000, False, line_high)
    reader.supply(900_000, True, False)
    assert reader.wedged == still_wedged


def test_a_protected_tag_is_written_only_after_its_password():
    tag = Ntag(UID)
    tag.protect(b"abcd")
    tag.select()
    assert tag.exchange(b"\xa2\x04evil") is None
    assert tag.exchange(b"\x1bwxyz") is None
    assert tag.exchange(b"\x1babcd") == b"\0\0"
    assert tag.exchange(b"\xa2\x04good") == b""
    assert tag.exchange(b"\x30\x04")[:4] == b"good"
    assert b"abcd" not in tag.exchange(b"\x30\x29")


def test_display_stays_dark_without_its_charge_pump():
    display = Ssd1306(lambda: 0, Meter())
    display.supply(True, True)
    with pytest.raises(ChipError, match="charge pump"):
        display.write(bytes.fromhex("00 2000 A1 A83F C8 DA12 AF"))


def test_clock_counts_in_bcd_and_refuses_binary():
    clock = Ds3231(lambda: 0)
    clock.write(bytes.fromhex("00 59 59 23 02 29 02 28"))
    assert clock.seconds() == 1_835_481_599  # 2028-02-29 23:59:59
    with pytest.raises(ChipError, match="no time"):
        clock.write(bytes([0, 59]))


def test_three_keys_make_a_ghost_and_two_can_short_driven_rows():
    keypad = Keypad()
    keypad.closed = {"1", "2", "4"}
    assert 3 in keypad.grounded({6: False})  # as if 5 were down
    with pytest.raises(ChipError, match="short"):
        keypad.grounded({5: True, 6: False})


def test_flash_refuses_a_write_without_an_erase(tmp_path):
    flash = Flash(tmp_path / "flash")
    flash.program(0, 40960, b"\x00")
    with pytest.raises(ChipError, match="without an erase"):
        flash.program(0, 40960, b"\x01")
    flash.close()


def test_emulators_take_nothing_from_the_firmware():
    folder = ROOT / "sim" / "hlaska_sim"
    files = [*folder.glob("chips/*.py"), folder / "emulator" / "circuit.py"]
    imported = {
        node.module.split(".")[0]
        for path in files
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
    }
    assert "hlaska_sim" in imported
    assert not imported & {"hlaska_node", "hlaska_core"}
