from hlaska_core import frame
from hlaska_core.lora import Modem
from hlaska_node.link import relay

CHANNEL = frame.Channel("Hlaska", bytes(16))
MODEM = Modem("EU_868", "LONG_FAST", "Hlaska")
OWN = 0x1234
LATER = 10_000


def slowest():
    return relay.Relay(OWN, MODEM, lambda below: below - 1)


def packet(packet_id=1, hops=3, sender=77):
    return frame.seal(CHANNEL, sender, packet_id, hops, b"report")


def drain(box, now_ms=0):
    sent = []
    while box.wake_at() is not None:
        now_ms = max(now_ms, box.wake_at())
        sent.append(box.take(now_ms))
    return sent


def test_a_frame_goes_on_with_one_hop_fewer_and_the_relays_mark():
    box = slowest()
    box.hear(0, packet(), 0)
    assert box.take(box.wake_at() - 1) is None
    header, _, payload = frame.unseal(CHANNEL, box.take(box.wake_at()))
    assert (header.hop_limit, header.hop_start, header.relay_node) == (2, 3, 0x34)
    assert payload == b"report"
    assert box.wake_at() is None


def test_a_weak_signal_is_relayed_sooner():
    for snr_db, slots in ((-30, 23), (-20, 23), (0, 79), (10, 271), (30, 271)):
        box = slowest()
        box.hear(0, packet(), snr_db)
        assert box.wake_at() == slots * 28


def test_a_busy_channel_starts_the_wait_again():
    box = slowest()
    box.hear(0, packet(), -20)
    box.defer(644)
    assert box.wake_at() == 2 * 644


def test_hearing_another_copy_puts_ours_off_once_but_never_cancels_it():
    box = relay.Relay(OWN, MODEM, lambda below: 0)
    box.hear(0, packet(), 0)
    box.hear(1, frame.relayed(packet(), 9), 0)
    box.hear(2, frame.relayed(packet(), 10), 0)
    assert box.wake_at() == 1 + 80 * 28
    assert drain(box) == [frame.relayed(packet(), OWN)]


def test_a_copy_with_more_hops_left_replaces_the_waiting_one():
    box = slowest()
    once = frame.relayed(packet(), 9)
    box.hear(0, frame.relayed(once, 10), 0)
    box.hear(1, packet(), 0)
    assert [frame.read_header(sent).hop_limit for sent in drain(box)] == [2]


def test_only_the_origins_own_repeat_is_relayed_again():
    box = slowest()
    box.hear(0, packet(), 0)
    box.hear(1, packet(), 0)
    assert len(drain(box)) == 1
    box.hear(LATER, frame.relayed(packet(), 9), 0)
    assert drain(box) == []
    box.hear(LATER, packet(), 0)
    assert len(drain(box)) == 1


def test_spent_own_misdirected_and_broken_frames_stay():
    box = slowest()
    whole = packet()
    for heard in (
        packet(hops=0, packet_id=2),
        packet(sender=OWN),
        whole[:14] + b"\x55" + whole[15:],  # names another relay
        whole[:8] + bytes(4) + whole[12:],  # has no id
        b"\x34\x12\0\0" + packet(3)[4:],  # is for this box
        whole[:9],
    ):
        box.hear(0, heard, 0)
    assert drain(box) == []


def test_a_flood_fills_the_queue_no_further_than_its_bound():
    box = slowest()
    for packet_id in range(1, 1000):
        box.hear(0, packet(packet_id), -20)
    assert len(drain(box)) == relay.QUEUE


def test_the_oldest_frame_is_forgotten_first():
    box = slowest()
    for packet_id in range(1, relay.REMEMBERED + 2):
        box.hear(0, packet(packet_id, hops=0), 0)
    box.hear(0, frame.relayed(packet(2), 9), 0)
    box.hear(0, frame.relayed(packet(1), 9), 0)
    assert [frame.read_header(sent).packet_id for sent in drain(box)] == [1]


def test_a_frame_held_up_for_a_minute_is_dropped():
    box = slowest()
    box.hear(0, packet(), 0)
    assert drain(box, relay.STALE_MS + 1) == [None]
