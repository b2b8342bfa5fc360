import random

import pytest

from hlaska.table.view import public_view
from hlaska_node.modes.table.mode import PRIVATE_MS, TableMode
from hlaska_node.modes.table.names import shorten
from hlaska_node.modes.table.prompter import Tap
from hlaska_sim.forest.stores import MemoryStore
from support.table_evening import LISKA, SOVA, VirtualHands, play_heroscape, play_soumrak


@pytest.fixture
def controls(tmp_path):
    controls = VirtualHands(tmp_path)
    yield controls
    assert controls.cut_short() == []


def bids_only(controls):
    return controls.keys("2").tap(SOVA).tap(LISKA).keys("ok 6 4 ok")


def at_markers(controls):
    controls.keys("3").tap(SOVA).tap(LISKA).keys("ok ok ok 1")
    return controls.keys("1 1 ok 2 ok ok ok 2 1 3 2 1 2 1 3").see("Markers")


def at_first_turn(controls):
    at_markers(controls).tap(SOVA).keys("1 1 1 1 ok").tap(LISKA).keys("1 1 1 1 ok")
    return controls.keys("1 6 ok 1 ok ok").see("1. Sova", "Turn 1")


@pytest.mark.parametrize("play", [play_soumrak, play_heroscape])
def test_a_whole_game_fits_the_screen_in_both_languages(controls, play):
    play(controls)
    controls.keys("menu 4 ok ok ok ok menu 2 ok ok menu 3 menu back menu 1 1 menu menu back")


def test_joining_takes_each_card_once_and_players_with_none(controls):
    controls.keys("2").tap(SOVA).tap(SOVA).keys("ok").see("Who plays?")
    controls.tap(LISKA).keys("back 1 1 1 1 ok ok")
    assert controls.box.table.game.players == ["Sova", "Player 2", "Player 3", "Player 4"]


def test_a_bid_left_on_the_screen_is_hidden_and_dropped(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 6 1").see("7")
    controls.now_ms += PRIVATE_MS
    assert "7" not in controls.read()
    controls.see("Hidden after 20 s.", "Nothing was entered.").keys("back back").see("1 Sova")


@pytest.mark.parametrize("rest_of_the_bid", ["2 ok ok", "back 2 1 ok ok", "menu 2 1 ok ok"])
def test_keys_meant_for_a_hidden_bid_seal_nobodys(controls, rest_of_the_bid):
    bids_only(controls).tap(SOVA).keys("2 ok")
    controls.now_ms += PRIVATE_MS
    controls.keys(rest_of_the_bid)
    assert controls.box.table.last == ["stock", 10]
    controls.tap(SOVA).keys("2 ok 2 ok").see("✓ Sova", "2 Liška")


def test_ok_meant_for_hidden_markers_skips_no_turn(controls):
    turn = at_first_turn(controls).read()
    controls.tap(SOVA).see("X: A10")
    controls.now_ms += PRIVATE_MS
    assert controls.keys("ok back back").read() == turn


def test_a_card_read_twice_changes_nothing_and_another_card_stops_the_bid(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 3").tap(SOVA).see("Sova\n3")
    controls.tap(LISKA).keys("1 ok").see("Another card")
    assert controls.box.table.last == ["stock", 10]


def test_a_refusal_waits_for_ok_and_does_not_swallow_the_next_players_card(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 6 6 ok 1 2").see("Not enough mana")
    controls.tap(LISKA).keys("1 ok ok").see("1 Sova", "✓ Liška")


def test_a_bid_is_never_shown_again_even_to_its_owner(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 6 1 ok")
    sealed = len(controls.screens)
    controls.tap(SOVA).keys("2 ok back menu 4 ok menu 2 ok back back")
    assert not [screen for screen in controls.screens[sealed:] if "7" in "".join(screen.text())]


def test_a_lost_card_bids_by_its_seats_key_but_cannot_change_a_cards_bid(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 1 ok 1").see("Sova has already chosen.")
    controls.keys("ok 2 1 ok 3 ok").see("Won: Liška").keys("menu 4").see("Liška: sealed, no card")


def test_undoing_a_reveal_shows_on_the_screen(controls):
    bids_only(controls).keys("1 2 ok 1 ok 2 1 ok 1 ok back ok").see("←1", "Bids were seen once!")
    controls.keys("2 1 ok 3 ok").see("Won: Liška", "Second reveal!")


def test_the_table_can_decide_a_tie(controls):
    bids_only(controls).keys("menu 3 3 3 1 1 ok ok 2 1 ok ok").see("A tie")
    controls.keys("ok 2").see("Won: Liška").tap(SOVA).see("Sova", "Witches")


def test_markers_placed_without_a_card_are_shown_to_nobody(controls):
    at_markers(controls).keys("1 2 1 1 1 ok").tap(SOVA).see("already chosen").keys("ok 1")
    controls.see("Marker 1").keys("back").tap(LISKA).keys("1 1 1 1 ok ok ok")
    controls.tap(SOVA).see("placed no markers")


def test_an_owner_may_look_at_and_change_markers_until_all_are_placed(controls):
    at_markers(controls).tap(SOVA).keys("2 1 1 1 ok").tap(SOVA).see("1: A10 (2)", "X: A10")
    controls.keys("1 2 2 2 1 ok ok").see("A10 ♥1 *\n", "A10 (2) ♥1 ***")


def history(controls):
    return [step["text"] for step in public_view(controls.box, "en")["game"]["history"]]


def test_an_attack_made_again_after_a_roll_for_leaving_has_its_old_dice(controls):
    attack = "1 1 6 6 ok 3 ok 1 ok"
    rolled = at_first_turn(controls).keys(attack).read().split("\n")[1:3]
    controls.keys("back ok 3 back ok ok").see("Wounds: redone!").keys("ok")
    controls.keys(attack).see("Wounds: again!", *rolled)


def test_an_army_destroyed_while_leaving_is_offered_no_attack(controls):
    at_first_turn(controls).keys("3 ok 1 1 ok ok").see("Destroyed: no attack.")
    controls.keys("1").see("That army is dead.").keys("ok ok").see("1. Liška")


def test_undoing_a_markers_reveal_warns_before_and_after(controls):
    at_first_turn(controls).keys("back").see("All have seen")
    controls.keys("ok").see("Next marker was seen!")
    assert history(controls)[0] == "Next · its reveal was seen"
    controls.keys("ok").see("Second reveal!").keys("ok").see("OK next")
    controls.keys("back ok " * 4).see("Markers were seen!")


def test_the_history_tells_faces_targets_and_markers(controls):
    at_first_turn(controls).keys("1 2 3 ok 2 ok 1 ok")
    strike = controls.box.table.game.strike
    faces = f"skulls {strike.skulls}, shields {strike.shields}"
    controls.keys("back ok menu 4").see(f"← Roll of 3:2 dice\n {faces}\n →Liška: A10 (2)")
    assert history(controls)[:3] == [
        f"Roll of 3:2 dice · {faces} · →Liška: A10 (2)",
        "Next · marker 1 · Sova: A10",
        "Initiative 6 1 · Sova 6 · Liška 1",
    ]


def test_the_history_tells_the_bids_once_they_are_revealed(controls):
    bids_only(controls).tap(SOVA).keys("2 ok 3 ok").tap(LISKA).keys("1 ok ok")
    assert history(controls)[0] == "Liška: sealed · Sova: 2 + mana 3 · Liška: 1 + mana 0"


def test_names_that_begin_alike_look_different_on_every_screen(controls):
    def differ(first, second):
        screen = controls.see(first, second).read()
        assert screen.count(first) == screen.count(second) == 1

    players, cards = ["Kateřina Nová", "Kateřina Malá"], ["Marro Warriors of the Hive"] * 5
    for box in controls.boxes:
        box.start("hand", "heroscape", True, players, [["set", "draft", 0]])
        for seat in (0, 1):
            for card in cards:
                box.do("hand", ["pick", seat, card, 10, 1, 1, 1])
            box.do("hand", ["done", seat])
    differ("Kat…Nová", "Kat…Malá")
    controls.tap(1)
    differ("Marro…(2)", "Marro…(5)")
    controls.keys("2 3 1 1 ok").tap(2).keys("1 1 1 1 ok 1 6 ok 1 ok")
    differ("Ka…Nov 6", "Ka…Mal 1")
    controls.keys("ok").see("Turn 1: Marro Warr…(2)").keys("1")
    differ("Mar…(2)", "Mar…(5)")
    controls.keys("back 4").see("…(3)")
    assert f"{players[1]}: {cards[0]}" in history(controls)


def test_different_names_are_never_cut_to_the_same():
    rng = random.Random(1)
    for _ in range(500):
        names = list(
            dict.fromkeys("".join(rng.choices("aaaaab ", k=14)).strip() for _ in range(12))
        )
        letters = rng.randint(6, 12)
        short = shorten(names, letters)
        assert len(set(short)) == len(names)
        assert max(map(len, short)) <= letters


def test_two_cards_with_one_nickname_get_different_names():
    mode = TableMode(MemoryStore({}), "en", bytes, 0)
    for answer in ("2", Tap(7, "Kuba", "a"), Tap(8, "Kuba", "b"), "ok"):
        mode.answer(0, answer)
    assert mode.prompter.table.game.players == ["Kuba", "Kuba (2)"]


def test_dice_alone_count_height_and_glyphs(controls):
    controls.keys("4").tap(SOVA).tap(LISKA).keys("ok 1 3 ok 4 ok 3").see("3:5").keys("back")
    controls.keys("menu 1 2 1 2 ok 1 2 3 ok 4 ok 4").see("5:4").keys("ok").see("Wounds")
    controls.keys("ok 4 1").see("starts")


def test_a_full_flash_voids_the_step_and_says_so(controls, monkeypatch):
    def fail(*_):
        raise OSError(28)

    bids_only(controls)
    with monkeypatch.context() as full:
        full.setattr(type(controls.box.store), "append", fail)
        controls.keys("1 2 ok 1 ok").see("Cannot save")
    controls.keys("ok").see("1 Sova")


def test_a_damaged_game_can_be_erased(controls):
    bids_only(controls)
    for box in controls.boxes:
        box.store.write("table-0", b"rubbish")
    controls.cut_power()
    controls.see("damaged").keys("ok 2").see("Table games")


def test_a_long_game_is_kept_in_small_files_and_a_new_game_erases_them(controls):
    bids_only(controls)
    for _ in range(120):
        controls.box.do("hand", ["adjust", "points", 0, 1])
    store = controls.box.store
    assert max(len(store.read(name)) for name in store.names()) < 2000
    controls.cut_power()
    assert controls.box.table.game.totals() == [120, 0]
    controls.keys("menu 5 ok").see("Table games")
    assert store.names() == []


@pytest.mark.parametrize("game", "1234")
def test_no_run_of_presses_breaks_a_game_or_differs_from_its_replay(tmp_path, game):
    controls, rng = VirtualHands(tmp_path), random.Random(game)
    controls.keys(game).tap(SOVA).tap(LISKA).keys("1 ok ok ok")
    box, keys = controls.box, [*"111222333456", *["ok"] * 7, "back", "menu", SOVA, LISKA]
    for _ in range(2500):
        key = "back" if "Erase" in controls.read() else rng.choice(keys)
        (box.press if isinstance(key, str) else box.tap)("hand", key)
    played = public_view(box, "cs")["game"]
    controls.cut_power()
    assert public_view(controls.box, "cs")["game"] == played
    assert len(played["history"]) > 20
