from hlaska_core import card, changes, records
from hlaska_core.card import Card
from hlaska_core.signing import Key
from hlaska_node.render import fits
from support.lone_box import (
    CARD_KEY,
    DWARF,
    DWARVES,
    ELF,
    ELVES,
    HUMAN,
    OTHER_ELF,
    STAFF,
    Desk,
    at,
    uid_of,
)

KEYS = ("1", "2", "3", "4", "5", "6", "ok", "back", "menu")


def kinds(desk):
    return [records.KINDS[record.kind][0] for record in desk.actions()]


def owned(**settings):
    desk = Desk(**settings)
    desk.do(STAFF, ELF, "ok")
    return desk


def test_the_cards_pick_the_action_and_nothing_happens_before_ok():
    desk = Desk()
    assert desk.do(STAFF, ELF).tag == "offer:found" and not desk.actions()
    assert desk.do("ok").tag == "done" and desk.box.take_beep() == "yes"
    assert desk.do(STAFF, OTHER_ELF).goods == [("wood", 4)]
    desk.do("ok")
    siege = desk.do(STAFF, DWARF)
    assert (siege.tag, siege.big, siege.goods) == ("offer:siege", "12:15", [("wood", 4)])
    desk.do("back")
    assert kinds(desk) == ["found", "payout"]
    assert [record.staff for record in desk.actions()] == [STAFF.number] * 2


def test_a_staff_card_unlocks_one_action_for_twenty_seconds():
    desk = owned()
    assert desk.do(ELF, "ok").tag == "look"
    desk.do(STAFF)
    desk.wait(20)
    assert desk.do(ELF).tag == "look"
    desk.do(STAFF, ELF)
    desk.wait(20)
    desk.do("ok")
    assert kinds(desk) == ["found"]


def test_pressing_keys_keeps_no_box_unlocked():
    for desk, inputs, key in (
        (owned(), (STAFF,), "6"),
        (owned(), (STAFF, ELF), "6"),
        (owned(), (STAFF, "menu"), "ok"),
        (owned(), (STAFF, "menu", "1", "1"), "6"),
        (Desk("town"), (STAFF, "3"), "1"),
    ):
        tag = desk.do(*inputs).tag
        desk.wait(15)
        assert desk.do(key).tag == tag != "home"
        desk.wait(6)
        assert desk.screen().tag == "home"


def test_a_child_alone_changes_nothing_whatever_is_pressed():
    for kind in ("village", "dungeon"):
        desk = Desk(kind)
        desk.do(STAFF, ELF, "ok")
        desk.wait(300)
        state, inputs = desk.box.ledger.state.ints(), KEYS + (ELF, DWARF, "ok", "back")
        for step in range(1500):
            desk.do(inputs[desk.box.random_below(len(inputs))])
            desk.wait(step % 2)
        assert len(desk.actions()) == 1 and desk.box.ledger.state.ints() == state
        assert len([r for r in desk.journal() if r.kind == records.CALL]) <= 3


def test_a_card_left_on_the_reader_counts_once():
    desk = Desk()
    data = card.encode(CARD_KEY, uid_of(STAFF), STAFF)
    desk.box.card(desk.ms, uid_of(STAFF), data)
    desk.wait(25)
    desk.box.card(desk.ms, uid_of(STAFF), data)
    assert desk.screen().tag == "home"


def test_a_refusal_says_why_and_when_to_come_back():
    desk = owned(language="cs")
    screen = desk.do(STAFF, ELF, "ok", STAFF, OTHER_ELF)
    assert screen.lines == ["Už vybráno", "11:30 Elves #1"]
    assert (screen.icon, screen.footer) == ("hourglass", "Přijď znovu: 13:00")
    assert desk.box.take_beep() == "no"


def test_the_countdown_runs_and_survives_a_power_cut():
    desk = owned()
    desk.do(STAFF, DWARF, "ok", "back")
    desk.restart(off_s=605)
    assert desk.screen().big == "34:55"
    desk.wait(3600)
    assert desk.screen().big == "0:00" and desk.box.ledger.state.steward == ELF.player
    assert desk.do(STAFF, "1", "ok").lines == ["Dwarves"]


def test_undo_names_the_action_and_what_to_hand_back():
    desk = owned()
    desk.do(STAFF, DWARF, "ok")
    desk.restart()
    screen = desk.do(STAFF, "back")
    assert (screen.title, screen.goods) == ("Undo: Siege", [("wood", 4)])
    desk.do("ok")
    assert not desk.box.ledger.state.attacker and desk.box.ledger.state.steward == ELF.player
    assert desk.do(STAFF, "back", "ok", STAFF, "back").tag == "refused:nothing_to_undo"


def test_building_and_a_child_with_no_card_go_through_the_menu():
    desk = owned()
    screen = desk.do(STAFF, "menu", "1", "4", OTHER_ELF, "ok")
    assert screen.goods == [("food", 2)] and "1 of 3 slots" in screen.lines
    desk.do(STAFF, "menu", "2", str(DWARVES), "ok")
    assert desk.box.ledger.state.attacker == DWARVES
    assert desk.do(STAFF, "menu", "4", "2", "ok").big == "12:30"


def test_a_box_that_cannot_write_refuses_and_says_so():
    desk = Desk()
    desk.flash.full = True
    assert desk.do(STAFF, ELF, "ok").tag == "refused:cannot_write"
    assert not desk.box.ledger.state.steward and desk.do("back").footer == "Cannot save!"
    assert desk.next_report().status.faults


def test_a_bad_card_changes_nothing_is_counted_and_keeps_no_box_unlocked():
    desk = owned()
    forged = card.encode(Key(b"guess"), uid_of(STAFF), STAFF)
    desk.box.card(desk.ms, uid_of(STAFF), forged)
    assert desk.screen().tag == "refused:other_game"
    assert desk.do(ELF).tag == "look"
    desk.do(STAFF)
    for _ in range(8):
        desk.wait(3)
        desk.box.bad_card(desk.ms, "bank")
    assert desk.do(ELF).tag == "look"
    assert desk.next_report().status.bad_cards == 9


def test_a_blocked_card_is_refused_and_its_spare_works():
    desk = owned()
    desk.hear(desk.bulletin(told=[(2, (changes.BLOCK, ELF.number, 1))]))
    desk.restart()
    assert desk.do(STAFF, ELF).tag == "refused:blocked"
    assert desk.do(Card(ELF.number, ELVES, "Lísiel", generation=1)).tag == "offer:payout"


def test_a_dungeon_shift_takes_groups_and_exits_in_any_order():
    desk = Desk("dungeon")
    assert desk.do(ELF, "ok").tag == "home"
    assert desk.do(STAFF, ELF, DWARF, ELF, HUMAN).goods == [("mana", 3)]
    desk.do("ok")
    assert desk.do(DWARF, DWARF, "ok").tag == "refused:inside"
    passed = desk.do(DWARF, "1", "ok")
    assert passed.goods == [("star", 5)] and "First here!" in passed.lines
    assert desk.do(ELF, "2", "ok").icon == "ghost"
    assert desk.do(ELF, "1").tag == "refused:not_inside"
    desk.wait(1201)
    assert desk.screen().lines == ["Inside: 1", "Overdue: 1", "Humans #61"]
    assert desk.do(HUMAN).tag == "look"


def test_the_staff_card_closes_a_shift_but_a_double_tap_does_not():
    desk = Desk("dungeon")
    assert desk.do(STAFF, STAFF, ELF, DWARF, "ok").tag == "done"
    desk.wait(5)
    assert desk.do(STAFF, "back").goods == [("mana", 2)]
    assert desk.do("ok", HUMAN).tag == "look" and not desk.box.ledger.state.inside()
    assert desk.do(STAFF, HUMAN).tag == "offer:enter"


def test_no_key_opens_a_closed_shift_again():
    for key in KEYS:
        desk = Desk("dungeon")
        desk.do(STAFF)
        desk.wait(5)
        assert desk.do(STAFF, key, HUMAN).tag == "look"


def test_each_hero_who_joins_a_group_gives_it_twenty_seconds_more():
    desk = Desk("dungeon")
    desk.do(STAFF)
    for hero in (ELF, DWARF, HUMAN):
        desk.do(hero)
        desk.wait(15)
    assert desk.do("ok").goods == [("mana", 3)]


def test_a_box_without_the_time_refuses_until_staff_set_it():
    desk = owned()
    desk.clock_error = None
    desk.restart(off_s=4260)
    assert desk.do(ELF).tag == "refused:no_clock"
    assert desk.do(STAFF, "1", "2", "3").big == "12:41"
    desk.do("ok", STAFF, ELF, "ok")
    assert desk.actions()[-1].at == at("12:41") and desk.clock_error == 0


def test_a_message_stays_until_staff_have_read_it():
    desk = Desk()
    desk.hear(desk.bulletin(told=[(2, (changes.MESSAGE, 2) + records.pack_text("Oběd ve 12"))]))
    assert desk.box.take_beep() == "alarm"
    assert desk.do("ok").lines == ["Oběd ve 12"]
    assert desk.do(STAFF, "ok", "back", "back").lines == ["Unowned"]


def test_no_screen_that_staff_can_reach_loses_a_word():
    for language in ("cs", "en"):
        for kind in ("village", "dungeon"):
            desk = Desk(kind, "10:30", language)
            inputs = KEYS + (STAFF, STAFF, ELF, DWARF, "ok", "ok", "menu")
            for _ in range(1200):
                desk.wait(desk.box.random_below(18))
                screen = desk.do(inputs[desk.box.random_below(len(inputs))])
                assert fits(screen), screen.text()
