from hlaska_core import frame, pacing
from hlaska_core.lora import Modem
from support.lone_box import DWARF, ELF, HUMAN, STAFF, LoneBox

MODEM = Modem("EU_868", "LONG_FAST", "Hlaska")
SLOT_MS = pacing.slot_ms(MODEM)
NEIGHBOURS = frame.Channel("LongFast", b"\1")


def order(slots, cycle):
    start_ms = (25_000_000 + cycle) * pacing.cycle_ms(MODEM, slots)
    return [pacing.until_slot_ms(MODEM, slots, slot, 0, start_ms) for slot in range(slots)]


def test_in_every_cycle_each_box_has_a_slot_of_its_own_before_the_bulletin():
    for slots in (1, 2, 12, 40):
        for cycle in range(10):
            assert sorted(order(slots, cycle)) == [n * SLOT_MS for n in range(slots)]
        assert pacing.until_bulletin_ms(MODEM, slots, 0) == slots * SLOT_MS


def test_no_two_boxes_are_neighbours_for_long():
    follows = {}
    for cycle in range(120):
        turns = order(12, cycle)
        row = sorted(range(12), key=lambda slot: turns[slot])
        for pair in zip(row, row[1:]):
            follows[pair] = follows.get(pair, 0) + 1
    assert max(follows.values()) < 25  # 10 by pure chance, 120 in a fixed order


def test_a_far_box_starts_early_but_never_before_the_last_bulletins_repeat():
    for cycle in range(30):
        bulletin_ms = cycle * pacing.cycle_ms(MODEM, 12) + 12 * SLOT_MS
        waits = [pacing.until_slot_ms(MODEM, 12, 5, hops, bulletin_ms) for hops in range(8)]
        assert waits[0] > waits[1] > waits[2] > waits[7] > pacing.repeat_ms(MODEM)


def besieged():
    """A box behind one relay, which has just sent a siege."""
    lone = LoneBox()
    lone.do(STAFF, ELF, "ok")
    lone.settle()
    lone.box.link._pace.hops = 1
    lone.do(STAFF, DWARF, "ok")
    assert lone.next_report().hurry
    return lone


def test_an_answer_held_up_in_a_relay_still_ends_the_urgent_tries():
    lone = besieged()
    answer = lone.bulletin(answer=lone.box.ledger.seq)
    lone.wait(47)  # too late for the rest of the bulletin to be believed
    lone.hear(answer)
    assert not lone.next_report().hurry


def test_a_box_behind_a_crowded_relay_holds_back_its_next_try_but_not_for_ever():
    lone = besieged()
    for second in range(0, 60, 2):
        if second == 12:  # it takes a few frames to be sure of a crowd
            sent = len(lone.reports)
        lone.box.receive(lone.ms, frame.seal(NEIGHBOURS, 77, second + 1, 0, b"news"), 0, -100)
        lone.wait(2)
        assert not 12 <= second <= 30 or len(lone.reports) == sent
    assert len(lone.reports) > sent


def tries_in(seconds, hops, preset="LONG_FAST"):
    lone = LoneBox(preset=preset)
    lone.do(STAFF, ELF, "ok")
    lone.settle()
    lone.wait(10)
    lone.box.link._pace.hops = hops
    sent = len(lone.reports)
    lone.do(STAFF, DWARF, "ok")
    lone.wait(seconds)
    return len(lone.reports) - sent


def test_a_siege_behind_relays_goes_in_pairs_unless_the_preset_is_slow():
    assert [tries_in(1, hops) for hops in (0, 1, 2)] == [1, 1, 2]
    assert [tries_in(5.5, hops) for hops in (1, 2)] == [3, 4]
    assert tries_in(25, 2, "LONG_SLOW") == 1


def test_dungeon_runs_that_follow_each_other_share_a_report():
    lone = LoneBox("dungeon")
    lone.settle()
    lone.wait(20)
    lone.do(STAFF, ELF, "ok")
    started = lone.ms
    lone.settle()
    assert lone.ms - started <= 1000
    for hero in (DWARF, HUMAN):
        lone.wait(6)
        lone.do(hero, "ok")
    assert len(lone.next_report().records) == 2 and lone.ms - started <= 20_000
