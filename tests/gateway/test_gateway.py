"""The running gateway, on the real `meshtastic` package, a virtual radio and real brokers."""

import contextlib
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from meshtastic.protobuf.mesh_pb2 import FromRadio, MeshPacket
from meshtastic.protobuf.portnums_pb2 import PortNum

from hlaska_core import frame
from hlaska_core.envelope import Downlink, Status
from hlaska_gateway.gateway import Gateway, Patience
from hlaska_gateway.mqtt import Connection
from hlaska_gateway.ports import RadioError, find_port
from hlaska_sim.radio.stock import QUEUE_FULL
from hlaska_sim.radio.stream_api import framed
from support.radio_rig import BOX, MESH, STAFF, Listener, Mosquitto, RadioRig, eventually

DOWN = "hlaska/game/down/tent"
BRISK = Patience(retry=50, counts=10)
WATCHFUL = Patience(heartbeat=300, hung=1500, forgotten=600, retry=50, counts=10)
needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pty")
on_both_ports = pytest.mark.parametrize("way", [pytest.param("usb", marks=needs_pty), "tcp"])


@pytest.fixture
def start(tmp_path):
    with contextlib.ExitStack() as exits:

        def start(way="tcp", patience=BRISK, url=None, before=lambda radio, hq: None):
            radio = exits.enter_context(RadioRig(tmp_path / "ttyUSB0" if way == "usb" else None))
            url = url or radio.embedded_broker()
            hq = exits.enter_context(Listener(url))
            said = []
            port = find_port(radio.port.address)
            gateway = Gateway(port, lambda: url, "game", "tent", said.append, patience)
            exits.callback(gateway.stop)
            before(radio, hq)
            gateway.start()
            eventually(lambda: hq.status().radio)
            return SimpleNamespace(radio=radio, hq=hq, gateway=gateway, said=said)

        yield start


def bulletin(rig, payload):
    rig.hq.connection.publish(DOWN, Downlink(payload, 3).encode())


def assert_carries_both_ways(rig, word=b"alive"):
    packet_id = rig.radio.box_sends(word)
    eventually(lambda: packet_id in [uplink.packet_id for uplink in rig.hq.uplinks()])
    bulletin(rig, word)
    eventually(lambda: word in rig.radio.box_heard())


def await_outage_and_recovery(rig):
    def recovered():
        radio = [status.radio for status in rig.hq.statuses()]
        return False in radio[radio.index(True) :] and radio[-1]

    eventually(recovered)


@on_both_ports
def test_reports_go_up_and_bulletins_and_texts_come_down(start, way):
    rig = start(way)
    rig.hq.connection.publish(DOWN, Downlink("Obléhání".encode(), 3, text=True).encode())
    eventually(lambda: rig.radio.box_heard(STAFF) == ["Obléhání".encode()])
    assert_carries_both_ways(rig, b"\x94\xc3\x00report")
    (uplink,) = rig.hq.uplinks()
    assert (uplink.sender, uplink.payload, uplink.hops) == (BOX, b"\x94\xc3\x00report", 0)
    assert uplink.rssi < 0
    header = frame.read_header(rig.radio.heard[-1])
    assert (header.to, header.hop_limit, header.hop_start) == (frame.BROADCAST, 3, 3)


@on_both_ports
def test_an_unplugged_radio_is_reported_and_found_again(start, way):
    rig = start(way)
    rig.radio.do(rig.radio.port.unplug)
    eventually(lambda: "no radio" in rig.hq.status().detail)
    rig.radio.do(rig.radio.port.plug)
    await_outage_and_recovery(rig)
    assert_carries_both_ways(rig)
    assert rig.said[-1].startswith("Radio connected")


@on_both_ports
def test_a_reboot_with_a_full_queue_and_a_waiting_send_is_no_deadlock(start, way):
    rig = start(way)
    rig.radio.api.refusal = QUEUE_FULL
    bulletin(rig, b"waiting")
    eventually(lambda: "queue is full" in rig.hq.status().detail)
    rig.radio.do(rig.radio.api.reboot)
    await_outage_and_recovery(rig)
    rig.radio.api.refusal = None
    eventually(lambda: rig.radio.box_heard() == [b"waiting"])
    assert_carries_both_ways(rig)


@needs_pty
def test_a_reboot_keeps_the_port_open_and_a_stop_leaves_no_thread(start):
    rig = start("usb")
    lines = {thread for thread in threading.enumerate() if thread.name == "stream reader"}
    rig.radio.do(rig.radio.api.reboot)
    await_outage_and_recovery(rig)
    assert {t for t in threading.enumerate() if t.name == "stream reader"} <= lines
    rig.radio.api.refusal = QUEUE_FULL
    bulletin(rig, b"stuck")
    eventually(lambda: "queue is full" in rig.hq.status().detail)
    rig.gateway.stop()
    eventually(lambda: not rig.hq.status().online)
    assert not [t for t in threading.enumerate() if isinstance(t, threading.Timer)]
    assert not [t for t in threading.enumerate() if t.name in ("radio", "gateway")]


@on_both_ports
def test_a_hung_radio_is_noticed(start, way):
    rig = start(way, WATCHFUL)
    rig.radio.api.hung = True
    eventually(lambda: any("stopped answering" in status.detail for status in rig.hq.statuses()))
    rig.radio.do(rig.radio.api.reboot)
    await_outage_and_recovery(rig)
    assert_carries_both_ways(rig)


@needs_pty
def test_a_radio_that_forgot_us_but_answers_heartbeats_is_greeted_again(start):
    rig = start("usb", WATCHFUL)
    rig.radio.do(rig.radio.api.reboot, False)
    eventually(lambda: rig.radio.stock.antenna.powered)
    assert_carries_both_ways(rig)


def test_a_refused_send_is_counted_and_explained(start):
    rig = start()
    rig.radio.api.refusal = 9
    bulletin(rig, b"refused")
    eventually(lambda: rig.hq.status().dropped == 1)
    assert "airtime" in rig.hq.status().detail
    rig.radio.api.refusal = None
    assert_carries_both_ways(rig)
    assert rig.radio.box_heard() == [b"alive"]
    eventually(lambda: rig.hq.status().detail == "")


def test_foreign_and_broken_input_is_counted_and_changes_nothing(start):
    rig = start()
    rig.radio.box_sends(b"hello", frame.Channel("LongFast", b"\x01"))
    rig.radio.box_sends(b"not for HQ", STAFF)
    rig.radio.box_sends(b"\xff\xff\xff", port=PortNum.POSITION_APP)
    rig.radio.do(rig.radio.api.write, b"DEBUG | log \xff text\r\n\x94\xc3\x00\x02\xff\xff")
    rig.hq.connection.publish(DOWN, b"not JSON")
    eventually(lambda: rig.hq.status().foreign == 4)
    assert_carries_both_ways(rig)
    assert [uplink.payload for uplink in rig.hq.uplinks()] == [b"alive"]


def test_cut_off_frames_in_either_direction_are_got_over(start):
    rig = start(patience=WATCHFUL)
    packet = MeshPacket(id=7, decoded={"portnum": 256, "payload": bytes(60)})
    rig.radio.do(rig.radio.api.write, framed(FromRadio(packet=packet))[:30])
    rig.radio.do(rig.radio.api.feed, b"\x94\xc3\x01\xf0half")
    before = rig.radio.api.handshakes
    eventually(lambda: rig.radio.api.handshakes >= before + 2 and rig.hq.status().radio)
    assert_carries_both_ways(rig)


@needs_pty
def test_reports_heard_before_the_gateway_started_arrive(start):
    rig = start("usb", before=lambda radio, hq: radio.box_sends(b"early"))
    eventually(lambda: [uplink.payload for uplink in rig.hq.uplinks()] == [b"early"])


def test_two_gateways_in_one_process_keep_their_packets_apart(start):
    first, second = start(), start()
    assert_carries_both_ways(first, b"first")
    assert_carries_both_ways(second, b"second")
    assert [uplink.payload for uplink in first.hq.uplinks()] == [b"first"]


def test_the_status_describes_the_radio_without_its_keys(start):
    rig = start()
    assert rig.hq.status().settings["channel"] == MESH.channel
    assert all(MESH.key.hex()[:8].encode() not in raw for raw in rig.hq.of_kind("status"))


def test_a_late_will_is_corrected_and_a_retained_bulletin_ignored(start):
    def retain(radio, hq):
        hq.connection.publish(DOWN, Downlink(b"old", 3).encode(), retain=True)
        eventually(lambda: hq.of_kind("down"))

    rig = start(before=retain)
    rig.hq.connection.publish("hlaska/game/status/tent", Status(False).encode(), retain=True)
    eventually(lambda: Status(False) in rig.hq.statuses() and rig.hq.status().online)
    assert_carries_both_ways(rig)
    assert rig.radio.box_heard() == [b"alive"]


@needs_pty
def test_mosquitto_restarts_midway(start, mosquitto, tmp_path):
    with Mosquitto(mosquitto, tmp_path) as broker:
        rig = start("usb", url=broker.url)
        assert_carries_both_ways(rig, b"before")
        broker.kill()
        eventually(lambda: rig.said[-1].startswith("Broker lost") and rig.hq.trouble)
        rig.hq.messages.clear()
        broker.start()
        eventually(lambda: rig.hq.trouble == "" and rig.hq.status().radio)
        assert_carries_both_ways(rig, b"after")


def test_a_wrong_password_is_named_but_not_shown(mosquitto, tmp_path):
    passwords = tmp_path / "passwords"
    tool = mosquitto.parents[1] / "bin" / "mosquitto_passwd"
    subprocess.run([tool, "-c", "-b", passwords, "hq", "p@ss"], check=True, capture_output=True)
    with Mosquitto(mosquitto, tmp_path, f"password_file {passwords}") as broker:
        with Listener(broker.url.replace("//", "//hq:p%40ss@")):
            pass
        troubles = []
        wrong = broker.url.replace("//", "//hq:secret@")
        connection = Connection(lambda: wrong, ["hlaska/#"], print, troubles.append)
        connection.start()
        eventually(lambda: troubles)
        connection.stop()
    assert "check user and password" in troubles[0]
    assert "secret" not in troubles[0]


@needs_pty
def test_a_missing_silent_or_busy_radio_fails_the_start_with_its_cure(start, tmp_path):
    def failure(path):
        impatient = Patience(handshake=200)
        gateway = Gateway(find_port(str(path)), lambda: None, "game", "x", print, impatient)
        with pytest.raises(RadioError) as error:
            gateway.start()
        return str(error.value)

    assert "plug it in with a data cable" in failure(tmp_path / "absent")
    assert "does not work as a radio's port" in failure(tmp_path)
    with RadioRig(tmp_path / "box") as silent:
        silent.api.hung = True
        assert "does not answer as a Meshtastic radio" in failure(tmp_path / "box")
    assert "is in use" in failure(start("usb").radio.port.address)
