import pytest

from support.fights import Bout, hero, monster, refusal

BOOK = ["14/0", "10/6", "8/4", "2/8", "0/3", "14/2", "0/3", "0/4", "0/8", "0/0"]


def wielding(shown, *others, **more):
    calling = "archer" if "A1," in shown + "," else "warrior"
    return Bout(hero("H", shown, **{"calling": calling} | more), *others or [monster("M")])


def test_a_every_artefact_has_the_books_numbers():
    heroes = [wielding(f"A{number}")["H"] for number in range(1, 11)]
    assert [f"{each['attack']}/{each['defence']}" for each in heroes] == BOOK


@pytest.mark.parametrize(
    ("artefact", "heir"), [("A1", "humans"), ("A2", "elves"), ("A6", "dwarves")]
)
def test_a1_a2_a6_take_a_master_or_one_of_their_nation(artefact, heir):
    assert refusal(wielding, artefact, level=4, nation="arnor").startswith(artefact + " not_")
    assert refusal(wielding, artefact, calling="mage").startswith(artefact + " not_")
    assert wielding(artefact, level=0, calling=None, nation=heir)["H"]["attack"] >= 10


def test_a1_a5_two_shots_at_nine_each_with_the_cowl_and_the_first_rounds_die():
    bout = wielding("A1, A5", monster("A"), monster("B")).do("begin")
    bout.do("attack H A 1 1", two_shots=True).do("shoot B 2 2")
    assert (bout.lost("A"), bout.lost("B"), bout.view()["question"]) == (13, 15, None)
    assert wielding("ranged").do("begin").refuses("attack H M", two_shots=True) == "A1 no_artefact"


def test_a2_burns_one_foe_once_a_round_through_any_armour():
    bout = wielding("A2", monster("A", "armour 0/30"), monster("B", "armour 0/30"), actions=2)
    bout.do("begin").do("attack H A 1", burn=2).do("pass A, attack H A 1")
    assert (bout.lost("A"), bout.lost("B")) == (0, 3)
    assert bout.idle().do("begin, pass A, attack H A 1").lost("A") == 3


def test_a3_starts_hidden_and_may_poison_after_a_hit():
    bout = wielding("A3", monster("M", "armour 0/10"), actions=3)
    assert bout["H"]["marks"] == ["hidden"]
    assert bout.do("begin, attack H M 2").refuses("poison") == "C6 nothing_asked"
    assert bout.do("pass M, attack H M 3, spare").lost("M") == 1
    assert bout.do("attack H M 3, poison").lost("M") == 1 + 1 + 6


def test_a4_casts_flare_and_any_spell_is_free_from_a_four():
    foes = monster("M", "armour 0/9"), monster("Unseen", "A3")
    bout = wielding("A4", *foes, calling="mage", mana=6, actions=3).do("begin")
    assert bout.refuses("flare H Unseen") == "C7 hidden"
    assert bout.do("flare H M 3, pass M").lost("M") == 10 and bout["H"]["mana"] == 3
    assert bout.do("spell H 4, pass Unseen", mana=2)["H"]["mana"] == 3
    assert bout.do("flare H M 6").view()["question"] is None and bout["H"]["mana"] == 3


def test_a5_helps_only_a_ranged_weapon():
    assert [wielding(f"A5, {kind} 3/0")["H"]["attack"] for kind in ("ranged", "melee")] == [5, 3]


def test_a6_rerolls_once_a_round():
    bout = wielding("A6", monster("M", "armour 0/14"), actions=2)
    assert bout.do("begin, attack H M 1, reroll 5, pass M, attack H M 1").lost("M") == 6
    assert bout.do("begin, pass M, attack H M 2").view()["question"]["answers"] == [
        "land",
        "reroll",
    ]


def test_a7_blocks_one_whole_attack_a_fight_of_the_bearers_choosing():
    bout = wielding("A7", monster("M", "melee 3/0", actions=3)).do("begin, pass H")
    assert bout.do("attack M H 1").refuses("reroll") == "C6 answer_first"
    assert bout.do("land, attack M H 6 5, block").lost("H") == 1
    assert bout.idle().do("begin, attack M H 2").lost("H") == 3


def test_a8_strengthens_the_other_allies_while_its_wearer_stands():
    bout = wielding("A8", hero("Ally"), monster("M"))
    assert [bout[name]["attack"] for name in ("H", "Ally", "M")] == [0, 2, 0]
    assert bout.do("adjust H", lives=-30)["Ally"]["attack"] == 0


def test_a9_burns_melee_attackers_only():
    bout = wielding("A9", monster("M"), monster("Bow", "ranged"))
    bout.do("begin, pass H, attack M H 1, attack Bow H 1 1")
    assert (bout.lost("M"), bout.lost("Bow")) == (3, 0)


def test_a9_can_leave_nobody_standing():
    bout = wielding("A9", monster("M", "melee 40/0", lives=3)).do("begin, pass H, attack M H 1")
    assert (bout.view()["ending"]["winner"], bout.view()["ending"]["paying"]) == (None, ["H"])


def test_a10_allows_two_melee_weapons_and_no_shield():
    assert wielding("A10, melee 3/1, melee 2/0")["H"]["attack"] == 5
    assert refusal(wielding, "A10, melee, melee, shield") == "A10 two_weapons_and_shield"
    assert refusal(wielding, "A10, melee, ranged") == "C4 one_weapon"
    assert refusal(wielding, "melee, melee") == "C4 one_weapon"
