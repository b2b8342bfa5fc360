from hlaska_core import envelope
from hlaska_core.envelope import Downlink, Status, Uplink


def refused(read, data):
    try:
        read(data)
    except ValueError:
        return True
    return False


def test_envelopes_come_back_as_they_went():
    for sent in (
        Uplink(0xFFFFFFFE, 7, bytes(range(200)), 2, -7.5, -120),
        Downlink(b"text", 3, True),
        Status(True, True, "žádné rádio", 4, 2, {"region": "EU_868"}),
    ):
        assert type(sent).decode(sent.encode()) == sent


def test_version_1_is_read_and_unknown_fields_are_skipped():
    data = b'{"v": 1, "sender": 5, "packet_id": 6, "payload": "01ff", "later": []}'
    assert Uplink.decode(data) == Uplink(5, 6, b"\x01\xff")


def test_malformed_envelopes_are_value_errors():
    for data in (b"", b"\xff\xfe\xfd", b"[]", b'{"v": 2}', b'{"v": 1}', b" " * 5000):
        for kind in (Uplink, Downlink, Status):
            assert refused(kind.decode, data)
    for fields in (
        b'"sender": true, "payload": ""',
        b'"sender": 1.5, "payload": ""',
        b'"sender": 4294967296, "payload": ""',
        b'"sender": 1, "payload": "0"',
        b'"sender": 1, "payload": "zz"',
        b'"sender": 1, "payload": "", "snr": NaN',
        b'"sender": 1, "payload": "' + b"00" * 234 + b'"',
    ):
        assert refused(Uplink.decode, b'{"v": 1, ' + fields + b"}")
    assert refused(Status.decode, b'{"v": 1, "online": true, "settings": {"a": 1}}')


def test_topics_name_their_gateway():
    assert envelope.topic("g", envelope.EVENTS) == "hlaska/g/events"
    assert envelope.read_topic(envelope.topic("g", envelope.UP, "tent")) == ("up", "tent")
    for name in ("hlaska/g/up", "hlaska/g/up/", "hlaska/g/up/<b>", "other/g/up/tent"):
        assert refused(envelope.read_topic, name)
