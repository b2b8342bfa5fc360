import random

import pytest
from meshtastic.protobuf.mesh_pb2 import MeshPacket

from hlaska_core.envelope import Downlink, Uplink
from hlaska_gateway import bridge as limits
from hlaska_gateway.bridge import Bridge

NODE = 77


@pytest.fixture
def bridge():
    bridge = Bridge(random.Random(1).randrange)
    bridge.radio_up(NODE)
    return bridge


def drain(bridge, now_ms, res=0):
    """What the radio is given, and when, until the bridge wants no more waking."""
    sent = []
    while (wake_at := bridge.wake_at()) is not None:
        now_ms = max(now_ms, wake_at)
        if packet := bridge.take(now_ms):
            sent.append((now_ms, packet))
            if res is not None:
                bridge.answer(now_ms, packet.id, res)
    return sent


def test_bulletins_overtake_texts_and_texts_keep_their_distance(bridge):
    for payload, text in ((b"t1", True), (b"t2", True), (b"b1", False), (b"b2", False)):
        bridge.submit(0, Downlink(payload, 3, text))
    sent = drain(bridge, 0)
    order = [(at, packet.decoded.payload) for at, packet in sent]
    assert order == [(0, b"b1"), (0, b"b2"), (3000, b"t1"), (6000, b"t2")]
    assert sent[0][1].priority > sent[2][1].priority
    assert [packet.channel for _, packet in sent] == [0, 0, 1, 1]


def test_a_bulletin_does_not_wait_for_the_gap_between_texts(bridge):
    bridge.submit(0, Downlink(b"t1", 3, True))
    bridge.submit(0, Downlink(b"t2", 3, True))
    bridge.answer(0, bridge.take(0).id, 0)
    bridge.submit(10, Downlink(b"b", 3))
    assert bridge.take(10).decoded.payload == b"b"


def test_a_text_that_meets_a_full_queue_holds_up_no_bulletin(bridge):
    bridge.submit(0, Downlink(b"t", 3, True))
    bridge.answer(0, bridge.take(0).id, 32)
    bridge.submit(10, Downlink(b"b", 3))
    assert bridge.take(10).decoded.payload == b"b"


def test_a_full_queue_is_retried_with_new_ids_until_the_bulletin_is_stale(bridge):
    bridge.submit(0, Downlink(b"b", 3))
    sent = drain(bridge, 0, res=32)
    assert len({packet.id for _, packet in sent}) == len(sent) > 1
    assert sent[-1][0] < limits.BULLETIN_LIFE_MS
    assert bridge.status().dropped == 1


def test_bulletins_do_not_pile_up_while_the_radio_is_away(bridge):
    bridge.radio_down("unplugged")
    for _ in range(100):
        bridge.submit(0, Downlink(b"b", 3))
    assert bridge.status().dropped == 100 - limits.MAX_WAITING
    assert drain(bridge, 0) == []
    assert bridge.status().dropped == 100


def test_one_send_is_outstanding_and_an_unanswered_one_is_given_up(bridge):
    bridge.submit(0, Downlink(b"1", 3))
    bridge.submit(0, Downlink(b"2", 3))
    assert [at for at, _ in drain(bridge, 0, res=None)] == [0, limits.ANSWER_WAIT_MS]
    assert bridge.status().dropped == 2


def test_a_repeated_handshake_does_not_lose_the_outstanding_send(bridge):
    bridge.submit(0, Downlink(b"b", 3))
    packet = bridge.take(0)
    bridge.radio_up(NODE)
    assert bridge.take(1) is None
    bridge.answer(2, packet.id, 32)
    assert len(drain(bridge, 2)) == 1


def test_texts_stand_back_when_the_airtime_is_used_up(bridge):
    bridge.submit(0, Downlink(b"b", 3))
    bridge.submit(0, Downlink(b"t", 3, True))
    bridge.answer(0, bridge.take(0).id, 9)
    assert [at for at, _ in drain(bridge, 0)] == [limits.TEXT_PAUSE_WITHOUT_AIRTIME_MS]


def test_only_the_games_packets_go_up(bridge):
    def heard(sender=5, **fields):
        return bridge.hear(MeshPacket(**{"from": sender}, id=9, **fields))

    report = {"portnum": 256, "payload": b"r"}
    signal = {"hop_start": 3, "hop_limit": 1, "rx_snr": -7.5, "rx_rssi": -110}
    assert heard(decoded=report, **signal) == Uplink(5, 9, b"r", 2, -7.5, -110)
    assert heard(NODE, decoded={"portnum": 67}) is heard(decoded={"portnum": 4}) is None
    assert bridge.status().foreign == 0
    assert heard(encrypted=b"??") is heard(decoded=report, channel=1) is None
    assert bridge.status().foreign == 2
