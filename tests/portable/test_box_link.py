from hlaska_core import changes, records
from hlaska_core.settings import NAMES
from hlaska_node import link
from support.lone_box import DWARF, ELF, EPOCH, STAFF, Desk, at

WOOD = NAMES.index("siege_wood")


def owned(**settings):
    desk = Desk(**settings)
    desk.do(STAFF, ELF, "ok")
    desk.settle()
    return desk


def delivery(desk):
    return desk.box.link.delivery(desk.ms)


def busy_dungeon(runs):
    desk = Desk("dungeon")
    desk.do(STAFF)
    for _ in range(runs):
        desk.do(ELF, "ok", ELF, "1", "ok")
    return desk


def test_a_siege_goes_at_once_in_one_frame_of_at_most_49_bytes():
    desk = owned()
    desk.wait(10)
    desk.do(STAFF, DWARF, "ok")
    started = desk.ms
    news = desk.next_report()
    assert [record.kind for record in news.records] == [records.SIEGE] and news.hurry
    assert desk.ms - started < 300 and len(desk.last_frame) <= 49


def test_hq_knows_only_once_hq_has_acknowledged():
    desk = owned()
    assert desk.do(STAFF, DWARF, "ok").footer == "Sending…"
    desk.wait(21)
    assert desk.screen().footer == "Not sent: use the radio"
    desk.hear(desk.bulletin(ack=desk.box.ledger.seq - 1))
    assert delivery(desk) == link.NOT_SENT
    desk.hear(desk.bulletin(ack=desk.box.ledger.seq))
    assert desk.screen().footer == "HQ knows"


def test_each_retry_has_a_new_packet_id_and_retries_outlive_a_restart():
    desk = owned()
    desk.do(STAFF, DWARF, "ok")
    desk.wait(600)
    desk.restart()
    news = desk.next_report()
    assert news.hurry and records.SIEGE in [
        r.kind for r in news.records + [a[1] for a in news.ahead]
    ]
    assert len({packet_id for packet_id, _ in desk.reports}) == len(desk.reports) > 8


def test_a_siege_travels_ahead_of_a_backlog():
    desk = owned()
    for _ in range(3):
        desk.do(STAFF, "menu", "1", "4", ELF, "ok")
    desk.do(STAFF, DWARF, "ok")
    news = desk.next_report()
    assert [(seq, record.kind) for seq, record in news.ahead] == [
        (desk.box.ledger.seq, records.SIEGE)
    ]


def test_an_undo_that_got_ahead_does_not_vouch_for_the_backlog_behind_it():
    desk = busy_dungeon(10)
    desk.do(STAFF, "back", "ok")
    head = desk.box.ledger.seq
    desk.hear(desk.bulletin(ack=head - 4, ahead=head))
    assert delivery(desk) == link.SENDING
    desk.hear(desk.bulletin(ack=head - 1))
    assert delivery(desk) == link.KNOWN


def test_a_backlog_drains_in_order_in_full_frames():
    desk, received = busy_dungeon(100), []
    while delivery(desk) != link.KNOWN:
        news = desk.next_report()
        received += news.records
        desk.hear(desk.bulletin(ack=news.first + len(news.records) - 1))
    assert received == desk.journal()[-len(received) :] and len(received) > 200
    assert len(desk.reports) <= 6


def test_an_idle_box_reports_every_five_minutes():
    desk, times = owned(), []
    for _ in range(4):
        desk.settle()
        times.append(desk.now)
    assert all(200 <= times[i + 1] - times[i] <= 305 for i in range(3))


def test_a_forged_or_cut_bulletin_is_counted_and_changes_nothing():
    desk = owned()
    desk.do(STAFF, DWARF, "ok")
    good = desk.bulletin(ack=desk.box.ledger.seq)
    for bad in (good[:-1], good[:-1] + bytes([good[-1] ^ 1]), b"\xff"):
        desk.hear(bad)
    desk.box.receive(desk.ms, b"noise", 0, -100)
    assert delivery(desk) == link.SENDING and desk.box.link.bad_packets == 3


def test_a_recorded_bulletin_brings_back_no_old_setting_time_or_n():
    desk = owned()
    old = desk.bulletin(answer=3, told=[(2, (changes.SETTING, WOOD, 9))])
    desk.wait(130)
    desk.hear(desk.bulletin(told=[(3, (changes.SETTING, WOOD, 5))]))
    desk.settle()
    desk.restart(off_s=3600)
    desk.settle()
    acked = desk.box.ledger.seq
    desk.hear(old)
    assert (desk.box.ledger.settings.siege_wood, desk.clock_error) == (5, 0)
    assert desk.next_report().first == acked + 1


def test_a_change_is_journalled_once_however_often_it_is_repeated():
    desk = owned()
    before = desk.box.ledger.seq
    for number in (2, 3, 3, 1):
        desk.hear(desk.bulletin(told=[(number, (changes.SETTING, WOOD, 6 if number > 1 else 7))]))
    assert (desk.box.ledger.seq, desk.box.ledger.settings.siege_wood) == (before + 1, 6)


def test_a_new_epoch_and_a_lower_n_need_an_answer_to_a_fresh_report():
    desk = owned()
    desk.wait(70)
    desk.hear(desk.bulletin(ack=0, epoch=EPOCH + 1))
    news = desk.next_report()
    assert news.ask and news.first == desk.box.ledger.seq + 1
    desk.hear(desk.bulletin(answer=0, epoch=EPOCH + 1))
    assert delivery(desk) != link.KNOWN
    assert desk.next_report().records[0].kind == records.LOADED


def test_a_clock_chip_that_jumps_while_running_spoils_no_record():
    desk = owned()
    desk.clock_error = 3600
    desk.do(STAFF, ELF, "ok")
    assert desk.actions()[-1].at == desk.now
    desk.wait(61)
    assert desk.clock_error == 0


def test_a_clock_that_went_wrong_while_off_is_corrected_from_that_start_on():
    for error in (3600, -1800):
        desk = owned()
        desk.clock_error = error
        desk.restart(off_s=60)
        desk.do(STAFF, DWARF, "ok")
        true_time = desk.now
        desk.restart(off_s=30)
        desk.next_report()
        desk.hear(desk.bulletin(answer=desk.box.ledger.seq, sure=False))
        assert desk.clock_error == error
        desk.wait(70)
        desk.hear(desk.bulletin())
        desk.next_report()
        desk.hear(desk.bulletin(answer=desk.box.ledger.seq))
        assert abs(desk.clock_error) <= 1
        assert abs(desk.box.ledger.state.declared_at - true_time) <= 1
        correction = desk.journal()[-1]
        assert desk.journal()[-1 - correction.args[1]].kind == records.BOOT


def test_a_lost_clock_is_set_by_the_first_answer():
    desk = owned()
    desk.clock_error = None
    desk.restart(off_s=7200)
    assert desk.next_report().status.clock == 0
    desk.hear(desk.bulletin(answer=desk.box.ledger.seq, sure=False))
    assert abs(desk.clock_error) <= 1 and desk.now > at("13:30")
    assert desk.do(STAFF, ELF).tag == "offer:payout"


def test_the_link_test_shows_hq_s_answer_or_that_there_is_none():
    desk = owned()
    desk.wait(5)
    desk.do(STAFF, "menu", "6", "1")
    desk.wait(21)
    assert desk.screen().lines[0] == "No answer"
    desk.hear(desk.bulletin(answer=desk.box.ledger.seq))
    assert desk.screen().lines == ["HQ hears me", "Relays: 1", "Signal: -4 dB"]


def test_the_duty_cycle_holds_across_restarts():
    desk = busy_dungeon(40)
    while desk.now < at("13:00"):
        desk.restart()
        for _ in range(40):
            desk.box.link.ask(desk.ms)
            desk.wait(3)
    hours = [
        sum(length for sent, length in desk.airtime if start <= sent < start + 3_600_000)
        for start, _ in desk.airtime
    ]
    assert 250_000 < max(hours) <= 360_000


def test_an_answer_to_a_report_of_over_two_minutes_ago_is_not_believed():
    for age_s, believed in ((110, True), (125, False)):
        desk = owned()
        desk.next_report()
        answer = desk.bulletin(answer=3, epoch=EPOCH + 1, time=desk.now + age_s)
        desk.wait(age_s)
        desk.hear(answer)
        assert (desk.next_report().first == 4) == believed


def test_a_bulletin_far_from_the_present_changes_and_acknowledges_nothing():
    for off_s, believed in ((-30, True), (30, True), (-60, False), (60, False)):
        desk = owned()
        desk.do(STAFF, DWARF, "ok")
        told = [(2, (changes.SETTING, WOOD, 9))]
        desk.hear(desk.bulletin(ack=desk.box.ledger.seq, told=told, time=desk.now + off_s))
        assert desk.box.ledger.settings.siege_wood == (9 if believed else 4)
        assert (delivery(desk) == link.KNOWN) == believed
