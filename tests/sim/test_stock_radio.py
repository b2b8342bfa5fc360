import random

import pytest
from meshtastic.protobuf.mesh_pb2 import Data, MeshPacket, Routing, User

from hlaska_core import frame
from hlaska_core.lora import Modem
from hlaska_sim.radio.air import Air
from hlaska_sim.radio.public_mesh import PublicMesh
from hlaska_sim.radio.stock import StockRadio, acquaint
from hlaska_sim.scheduler import Scheduler

GAME = ("Hlaska", bytes(range(32)))


class Mesh:
    def __init__(self, *links, **settings):
        self.air = Air(Scheduler(0), Modem("EU_868", "LONG_FAST", GAME[0]), random.Random(1))
        self.radios, self.got = {}, {}
        for link in links:
            first, *others = link.split()
            for other in others:
                self.air.link(first, other, 0)
        for node, name in enumerate(list(self.air.links), 10):
            usual = ("CLIENT" if name.startswith("r") else "CLIENT_MUTE",)
            self.radios[name] = StockRadio(self.air, name, node, [GAME], *settings.get(name, usual))
            self.radios[name].connect(self.got.setdefault(name, []).append)
        acquaint(self.radios.values())

    def send(self, name, payload=b"news", port=256, **fields):
        data = Data(portnum=port, payload=payload)
        fields = {"to": frame.BROADCAST, "hop_limit": 3, **fields}
        return self.radios[name].send(MeshPacket(decoded=data, **fields))

    def wait(self, seconds=60):
        self.air.scheduler.run_until(self.air.scheduler.now_ms + seconds * 1000)
        return [sent.by for sent in self.air.transmissions]

    def answers(self, name):
        packets = [packet for packet in self.got[name] if packet.decoded.portnum == 5]
        return [Routing.FromString(packet.decoded.payload).error_reason for packet in packets]


def test_a_boxs_frame_crosses_two_relays_and_the_answer_comes_back():
    mesh = Mesh("r1 hq r2")
    heard = []
    mesh.air.link("r2", "box")
    box = mesh.air.attach("box", lambda raw, *_: heard.append(raw))
    for radio in mesh.radios.values():
        radio.names[99] = "box"
    box.transmit(frame.seal(frame.Channel(*GAME), 99, 7, 3, b"siege"))
    assert mesh.wait() == ["box", "r2", "r1"]
    (packet,) = mesh.got["hq"]
    assert (getattr(packet, "from"), packet.id, packet.decoded.payload) == (99, 7, b"siege")
    assert (packet.hop_start, packet.hop_limit) == (3, 1)
    mesh.send("hq", b"known")
    mesh.wait()
    header, _, payload = frame.unseal(frame.Channel(*GAME), heard[-1])
    assert (header.hops, payload) == (2, b"known")


def test_a_packet_stops_at_its_hop_limit():
    mesh = Mesh("r1 a r2", "r2 b")
    mesh.send("a", hop_limit=1)
    assert (mesh.wait(), mesh.got["b"]) == (["a", "r1"], [])


@pytest.mark.parametrize(("role", "relays"), [("CLIENT", 1), ("ROUTER_LATE", 2), ("ROUTER", 2)])
def test_only_a_client_gives_up_on_overhearing_another_relay(role, relays):
    mesh = Mesh("a r1 r2", "r1 r2", "hq r1 r2", r1=(role, "ALL"), r2=(role, "ALL"))
    for _ in range(40):
        mesh.send("a")
        senders = mesh.wait()
    # Now and then both relays draw the same slot, and collide.
    assert len(senders) == pytest.approx(40 * (1 + relays), abs=3)
    assert 33 <= len(mesh.got["hq"]) <= 40


def test_the_relay_that_hears_a_packet_weakly_goes_first():
    mesh = Mesh("a r1 r2", "r1 r2")
    mesh.air.link("a", "r1", 12)
    mesh.air.link("a", "r2", -12)
    for _ in range(50):
        mesh.send("a")
        senders = mesh.wait()
    assert senders.count("r2") > 40


@pytest.mark.parametrize(
    ("settings", "ours", "strangers"),
    [
        (("CLIENT", "ALL"), True, True),
        (("CLIENT", "LOCAL_ONLY"), True, False),
        (("CLIENT", "KNOWN_ONLY"), False, False),
        (("CLIENT", "NONE"), False, False),
        (("CLIENT_MUTE", "ALL"), False, False),
        (("ROUTER",), False, True),
    ],
)
def test_role_and_mode_decide_what_is_relayed(settings, ours, strangers):
    mesh = Mesh("r1 a hq", r1=settings)
    mesh.radios["r1"].names.clear()
    mesh.send("a")
    mesh.wait()
    assert bool(mesh.got["hq"]) == ours
    mesh.got["hq"].clear()
    PublicMesh(mesh.air, "hiker", ["r1"], per_hour=60)
    assert "hiker" in mesh.wait(600)
    assert any(packet.encrypted for packet in mesh.got["hq"]) == strangers


def test_a_wanted_acknowledgement_is_only_a_relays_echo():
    alone, echoed = Mesh("a hq"), Mesh("a r1")
    for mesh in (alone, echoed):
        mesh.send("a", want_ack=True)
    assert (alone.wait(), alone.answers("a")) == (["a"] * 3, [Routing.MAX_RETRANSMIT])
    assert len(alone.got["hq"]) == 1
    assert (echoed.wait(), echoed.answers("a")) == (["a", "r1"], [Routing.NONE])


def test_a_full_queue_refuses_unless_the_newcomer_outranks_a_packet():
    mesh = Mesh("a hq")
    spaces = []
    mesh.radios["a"].on_space = lambda: spaces.append(mesh.radios["a"].free)
    assert [mesh.send("a") for _ in range(17)] == [0] * 16 + [32]
    assert mesh.send("a", b"text", port=1) == 0
    assert (len(mesh.wait()), spaces) == (16, [1])
    assert mesh.got["hq"][0].decoded.payload == b"text"


def test_sends_that_a_radio_refuses():
    mesh = Mesh("a hq")
    assert (mesh.send("a", id=5), mesh.send("a", id=5)) == (0, None)
    assert (mesh.send("a", bytes(231)), mesh.send("a", bytes(232))) == (0, Routing.TOO_LARGE)
    assert (mesh.send("a", port=1), mesh.send("a", port=1)) == (0, 0)
    assert (mesh.send("a", channel=1), mesh.send("a", to=11)) == (6, 39)
    assert (len(mesh.wait()), mesh.answers("a")) == (3, [7, 38, 6, 39])


def test_over_its_duty_cycle_a_radio_drops_until_the_hour_has_passed():
    mesh = Mesh("r1 a b")
    notices = []
    mesh.radios["r1"].on_notice = lambda _, words: notices.append(words)
    while mesh.send("r1", bytes(231)) == 0:
        mesh.wait(5)
    assert mesh.air.busiest_hour_s()["r1"] == pytest.approx(361, abs=1.2)
    assert "47 mins" in notices[0]
    mesh.got["b"].clear()
    mesh.send("a")
    mesh.wait(47 * 60)
    assert mesh.got["b"] == []
    mesh.send("a")
    mesh.wait()
    assert len(mesh.got["b"]) == 1


def test_without_a_client_a_radio_keeps_only_the_first_8_packets():
    mesh = Mesh("a hq")
    mesh.radios["hq"].connect(None)
    for n in range(40):
        mesh.send("a", bytes([n]))
        mesh.wait(2)
    mesh.radios["hq"].connect(mesh.got["hq"].append)
    assert [packet.decoded.payload[0] for packet in mesh.got["hq"]] == list(range(8))


def test_power_off_forgets_the_queue():
    mesh = Mesh("a hq")
    mesh.send("a")
    mesh.radios["a"].power(False)
    assert mesh.send("a") == 33
    mesh.radios["a"].power(True)
    assert mesh.wait() == []
    mesh.send("a")
    assert mesh.wait() == ["a"]


@pytest.mark.parametrize(("role", "arrive"), [("CLIENT", range(1, 45)), ("ROUTER_LATE", [60])])
def test_a_cps_radio_silences_a_client_relay_but_not_a_late_router(role, arrive):
    mesh = Mesh("r1 a hq cp", "a cp", r1=(role, "LOCAL_ONLY"), cp=("CLIENT", "ALL"))
    mesh.radios["cp"].channels = [("HlaskaStaff", bytes(16))]
    for _ in range(60):
        mesh.send("a")
        mesh.wait()
    assert len(mesh.got["hq"]) in arrive


@pytest.mark.parametrize(("role", "requests"), [("CLIENT_MUTE", 3), ("ROUTER_LATE", 0)])
def test_a_radio_asks_a_stranger_for_its_name_every_ten_minutes_until_it_has_it(role, requests):
    mesh, channel, heard = Mesh("hq box", hq=(role, "ALL")), frame.Channel(*GAME), []
    box = mesh.air.attach("box", lambda raw, *_: heard.append(raw))
    name = User(long_name="Troskov").SerializeToString()
    for minute in range(1, 60):
        payload, port = (name, 4) if minute == 26 else (b"report", 256)
        box.transmit(frame.seal(channel, 99, minute, 0, payload, port))
        mesh.wait()
    opened = [(len(raw), *frame.unseal(channel, raw)[:2]) for raw in heard]
    assert [(size, header.to, header.hop_limit, port) for size, header, port in opened] == [
        (pytest.approx(104, abs=2), 99, 3, 4)
    ] * requests
    assert mesh.radios["hq"].names[99] == "Troskov"


@pytest.mark.parametrize(("payload_bytes", "grows"), [(21, 66), (165, 66), (166, 0)])
def test_firmware_2_8_signs_a_broadcast_that_has_room_and_a_box_reads_it(payload_bytes, grows):
    mesh = Mesh("r1 hq a")
    for radio in mesh.radios.values():
        radio.signs = True
    mesh.send("hq", bytes(payload_bytes))
    assert mesh.wait() == ["hq", "r1"]
    for sent in mesh.air.transmissions:
        assert len(sent.frame) == frame.frame_size(payload_bytes) + grows
        assert len(sent.frame) == frame.frame_size(payload_bytes, signed=True)
        assert frame.unseal(frame.Channel(*GAME), sent.frame)[2] == bytes(payload_bytes)
