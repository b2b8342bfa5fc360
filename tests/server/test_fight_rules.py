"""Sections C and N of the rule book, with M9 and K4."""

import random
from collections import Counter
from typing import get_args

import pytest

from hlaska_server.combat import referee, spoils, threat, view
from hlaska_server.combat.fight import Foul
from hlaska_server.combat.sheet import Do, Move
from hlaska_server.setup.fight_rules import FightRules
from support.fights import Bout, gear, hero, monster, refusal


def duel(heros="", monsters="", **options):
    return Bout(hero("H", heros), monster("M", monsters), **options)


def test_c1_a_fight_needs_two_sides():
    assert refusal(Bout, hero("H"), override="") == "C1 two_sides"


def test_n1_monsters_stay_out_of_pvp():
    assert refusal(Bout, hero("H"), hero("R", side=1), monster("M")) == "N1 monster_in_pvp"


def test_c2_c14_four_fight_with_the_dog_and_a_reserve_steps_in_after_the_round():
    party = [hero("A", reserve=True), hero("B"), hero("C"), hero("D"), hero("Dog", kind="dog")]
    bout = Bout(*party, monster("M", "melee 20/0"), tagger=1).do("begin, attack M Dog 1")
    assert bout["A"]["place"] == "reserve" and bout.refuses("pass A") == "C2 not_fighting"
    assert bout.idle()["A"]["stands"]


def test_c2_a_reserve_leaves_for_good_and_nobody_joins():
    bout = Bout(hero("A"), hero("B"), monster("M", "melee 40/0"), fighting=1, tagger=1)
    assert bout.refuses("leave A") == "C2 only_reserves_leave"
    assert bout.refuses("join", creature=hero("Late")) == "C2 late"
    assert bout.do("leave B, begin, attack M A 1").view()["ending"]["winner"] == 1


def test_c3_n2_a_new_card_replaces_the_monsters_bonus():
    bout = duel("melee 1/1", "melee 3/0", bonus=4)
    assert (bout["H"]["attack"], bout["M"]["attack"]) == (1, 7)
    bout.do("card", sides=[0], attack=2)
    assert (bout["H"]["attack"], bout["M"]["attack"]) == (3, 7)
    bout.do("card", sides=[0, 1], defence=2)
    assert [(bout[each]["attack"], bout[each]["defence"]) for each in "HM"] == [(1, 3), (3, 2)]


@pytest.mark.parametrize(
    ("shown", "why"),
    [
        ("melee 1/0, ranged 1/0", "one_weapon"),
        ("armour, armour", "one_of_each"),
        ("helmet, A5", "one_of_each"),
        ("shield, shield", "one_of_each"),
        ("ring 1/0, ring 0/1, necklace 2/0", "jewels"),
        ("necklace 1/0, A10", "one_necklace"),
        ("ring 1/0, necklace 1/0", "same_jewels"),
    ],
)
def test_c4_gear_limits(shown, why):
    assert refusal(duel, shown) == duel().refuses("gear H", gear=gear(shown)) == "C4 " + why


def test_c4_c8_a_full_set_of_gear_adds_up_and_changes_only_in_the_pre_round():
    bout = duel("melee 4/1, armour 0/2, helmet 0/1, shield 0/2, ring 1/0, necklace 0/1")
    assert (bout["H"]["attack"], bout["H"]["defence"]) == (5, 7)
    assert bout.do("begin").refuses("gear H") == "C4 only_in_pre_round"


def test_c4_one_potion_a_round_or_a_fight():
    for per in ("round", "fight"):
        bout = Bout(hero("H", wounds=8), monster("M"), potions_per=per)
        assert bout.do("potion H", lives=5).refuses("potion H") == "C4 potions_a_" + per
        if per == "round":
            assert bout.idle().do("potion H", lives=5).lost("H") == 0
    assert bout.idle().refuses("potion H") == "C4 potions_a_fight"


def test_c5_the_covered_are_hit_only_by_missiles_and_targeted_spells():
    foes = monster("M"), monster("Bow", "ranged"), monster("Mage", calling="mage")
    bout = Bout(hero("Guard"), hero("Ward"), *foes).do("cover Guard Ward")
    assert bout.refuses("cover Ward Guard") == "C5 covered_covers"
    assert bout.do("begin").refuses("attack Ward M") == "C5 covered_melees"
    assert bout.do("pass Ward").refuses("attack M Ward") == "C5 covered"
    assert bout.refuses("spell Mage", targets=[0, 1], lives=-2) == "C5 covered"
    bout.do("spell Mage", targets=[1], lives=-2).do("pass Guard, attack Bow Ward 1 2")
    assert bout.lost("Ward") == 5 and not bout.idle()["Ward"]["marks"]


def test_c5_cover_ends_when_the_guard_falls():
    bout = Bout(hero("Guard", wounds=29), hero("Ward"), monster("M"), tagger=1)
    assert not bout.do("cover Guard Ward, begin, attack M Guard 1")["Ward"]["marks"]


def test_c6_example_16_sides_alternate_single_actions_and_the_opener_swaps():
    bout = Bout(hero("H", actions=2), monster("A"), monster("B")).do("begin, pass H")
    assert bout.refuses("pass H") == "C6 other_sides_turn"
    assert bout.do("pass A, pass H").refuses("pass A") == "C6 no_action_left"
    after = bout.do("pass B").view()
    assert (after["round"], after["phase"], after["turn"]) == (2, "pre-round", 1)
    assert bout.idle().view()["turn"] == 0


def test_c6_a_declared_attack_is_binding():
    assert duel().do("begin, attack H M").refuses("defend H") == "C6 answer_first"


def test_c7_example_15_defending_counts_the_weapon_twice_until_the_round_ends():
    bout = duel("melee 0/3, armour 0/2").do("begin, defend H")
    assert bout["H"]["defence"] == 8 and bout.idle()["H"]["defence"] == 5


def test_c7_example_15_help_stacks_and_serves_one_attack():
    party = hero("H", "melee 4/0", actions=2), hero("A", "melee 3/0"), hero("B", "melee 2/0")
    bout = Bout(*party, monster("M", "armour 0/5"))
    assert bout.do("begin, help A H, pass M, help B H, attack H M 2").lost("M") == 6
    assert bout.do("attack H M 2").lost("M") == 7


def test_c7_help_needs_a_melee_weapon_and_an_ally_yet_to_act_and_is_no_use_to_a_shot():
    bout = Bout(hero("Bow", "ranged"), hero("H", "melee 3/0"), monster("M", actions=2)).do("begin")
    assert bout.refuses("help Bow H") == "C7 help_needs_melee"
    assert bout.do("help H Bow, pass M, attack Bow M 1 1, pass M").lost("M") == 2
    assert bout.do("begin, pass M, pass Bow, pass M").refuses("help H Bow") == "C7 no_action_left"


@pytest.mark.parametrize(("lives", "kind", "left"), [(7, False, 3), (1, False, 0), (1, True, 1)])
def test_c7_example_15_fleeing_costs_half_at_the_end_of_the_round(lives, kind, left):
    bout = Bout(hero("H", wounds=30 - lives, actions=2), monster("M"), fleeing_leaves_one=kind)
    assert bout.do("begin, flee H")["H"]["lives"] == lives
    assert bout.refuses("pass H") == "C7 fleeing"
    assert (bout.do("pass M")["H"]["lives"], bout["H"]["place"]) == (left, "fled")
    assert bout.view()["ending"]["paying"] == []


def test_c7_one_who_is_felled_while_fleeing_is_beaten():
    assert duel("", "melee 30/0").do("begin, flee H, attack M H 1").view()["ending"]["paying"]


def test_c7_only_a_thief_hides_and_an_attack_ends_it():
    assert duel().do("begin").refuses("hide H") == "C7 only_thieves"
    bout = Bout(hero("T", calling="thief", actions=2), monster("M", actions=2), ambush_bonus=3)
    assert bout.do("begin, hide T").refuses("attack M T") == "C7 hidden"
    assert bout.do("pass M, attack T M 1, attack M T 2").lost("M") == 4 and bout.lost("T") == 2
    bout = Bout(hero("T", calling="thief"), monster("M"), hiding_protects=False)
    assert bout.do("begin, hide T, attack M T 2").lost("T") == 2


def test_c7_n1_a_mage_spends_mana_concentrates_and_gets_the_rest_back():
    assert duel().do("begin").refuses("spell H") == "C7 only_mages"
    bout = Bout(hero("H", calling="mage", level=2, mana=4, actions=9), monster("M", "armour 0/9"))
    bout.do("begin").do("spell H", mana=3, targets=[1], lives=-6).do("pass M")
    assert bout.lost("M") == 6 and bout.refuses("spell H", mana=2) == "C7 mana"
    assert bout.do("concentrate H")["H"]["mana"] == 3
    assert bout.do("concentrate H")["H"]["mana"] == 4
    assert "H picks up 2 mana." in bout.do("spell H", mana=2).do("stop").view()["ending"]["notes"]


def test_c9_example_13():
    bout = duel("melee 5/0", "armour 0/4").do("begin, attack H M 6")
    assert bout.view()["question"]["text"].startswith("A six") and bout.lost("M") == 0
    assert bout.do("die 6 2").lost("M") == 15
    assert duel("melee 2/0", "armour 0/8").do("begin, attack H M 3").lost("M") == 0


def test_c9_rolled_dice_fall_the_same_after_an_undo_and_vary_between_fights():
    def rolled(seed):
        return duel(seed=seed).do("begin, attack H M, die").lost("M")

    first = [rolled(str(seed)) for seed in range(40)]
    assert first == [rolled(str(seed)) for seed in range(40)]
    assert {1, 2, 3, 4, 5} < set(first) and 6 not in first


def test_c10_example_14():
    bout = duel("ranged 3/0", "armour 0/2").do("begin, attack H M 4 6 1")
    assert bout.lost("M") == 12
    assert bout.do("pass M, begin, pass M, attack H M 4").lost("M") == 12 + 5


def test_n2_example_17():
    bout = duel("armour 0/4", "melee 3/0", bonus=4, tagger=1)
    assert bout.do("begin, attack M H 2").lost("H") == 5


def test_c11_three_items_are_passed_after_a_round_and_before_the_next():
    bout = Bout(hero("A"), hero("B"), monster("M"))
    assert bout.refuses("give A") == "C11 items_after_round"
    assert bout.idle().do("give A, give A, give B, give M").refuses("give B") == "C11 items"
    assert bout.idle().do("potion A").refuses("give B") == "C11 items_after_round"
    bout = Bout(hero("A"), hero("B"), monster("M"), items_per="player").idle()
    assert bout.do("give A, give A, give A, give B").refuses("give A") == "C11 items"


def test_c11_a_reserve_takes_the_place_of_one_who_fled():
    bout = Bout(hero("A"), hero("B"), monster("M"), fighting=1).do("begin, flee A, pass M")
    assert bout["B"]["stands"] and bout.view()["round"] == 2


def test_c12_only_what_expressly_revives_works_on_the_unconscious():
    bout = Bout(hero("A"), hero("B"), monster("M")).do("adjust A", lives=-99).do("begin")
    assert bout.refuses("pass A", override="") == "C12 unconscious"
    assert bout.refuses("adjust A", lives=5) == "C12 no_revival"
    assert bout.do("adjust A", lives=5, revives=True)["A"]["lives"] == 5


def test_c12_m9_c14_what_follows_a_win():
    pack = hero("Dead", kind="dog"), hero("Hurt", kind="dog"), hero("Soldier", kind="creature")
    bout = Bout(hero("H"), *pack, monster("M"))
    assert (bout["Hurt"]["attack"], bout["Hurt"]["defence"], bout["Hurt"]["lives"]) == (3, 2, 5)
    for name, damage in (("H", 30), ("Dead", 5), ("Hurt", 4), ("Soldier", 10), ("M", 50)):
        bout.do("adjust " + name, lives=-damage)
    fates = [spoils.fate(bout.fight, fighter) for fighter in bout.fight.fighters]
    assert fates == [("rises", 1), ("dog_dead", 0), ("heals", 5), ("heals", 10), ("slain", 0)]
    assert bout.refuses("begin") == "C11 over"


def test_c12_n4_the_beaten_walk_to_town_and_pay_but_may_get_xp():
    bout = Bout(hero("H"), monster("A", category="II"), monster("B"))
    ending = bout.do("adjust A", lives=-50).do("adjust H", lives=-30).view()["ending"]
    assert (ending["winner"], ending["rewards"], ending["paying"]) == (1, [], ["H"])
    assert "up to 7 XP" in ending["notes"][0] and "nearest town" in ending["notes"][1]


@pytest.mark.parametrize(("pays", "paying"), [(True, ["R"]), (False, [])])
def test_n4_pvp_is_the_same_unless_set_otherwise(pays, paying):
    bout = Bout(hero("H"), hero("R", side=1), loss_in_pvp=pays).do("adjust R", lives=-30)
    assert bout.view()["ending"]["paying"] == paying


def test_c13_k4_lives_by_level_and_a_king():
    heroes = [hero(str(level), level=level) for level in range(6)]
    bout = Bout(*heroes, hero("K", "melee 2/1", kind="king", level=0, side=1))
    assert [each["lives"] for each in bout.view()["fighters"]] == [10, 10, 15, 20, 25, 30, 30]
    assert (bout["K"]["attack"], bout["K"]["defence"], bout.fight.fighters[6].level) == (5, 4, 5)


def test_n2_encounter_cards_and_the_end_of_hope():
    cards = [threat.encounter_cards(FightRules(), phase) for phase in range(7)]
    assert cards == ["", "0, 1", "0, 1, 2", "1, 2", "1, 2, 3", "2, 3, 4", "2, 3, 4"]
    assert [threat.hope_bonus(FightRules(hope_replaces=each), 4) for each in (True, False)] == [
        10,
        14,
    ]


def test_n3_n4_example_18():
    slain = {"II": 2, "III": 1}
    assert spoils.share(FightRules(), slain, 3) == ((34, 16), (11, 5), (1, 1), 3)
    assert spoils.share(FightRules(group_shares=False), slain, 3).each == (34, 16)
    assert 13 - spoils.loss(FightRules(), 13) == 7
    assert spoils.loss(FightRules(loss_rounds_up=True), 13) == 7


def test_a_manual_modifier_lasts_for_an_attack_a_round_or_the_fight():
    bout = duel().do("adjust H", attack=1, lasting=True).do("adjust H", attack=2, actions=1)
    assert bout.do("begin").do("attack H M 1", attack=4).lost("M") == 8
    assert (bout["H"]["attack"], bout["H"]["actions"]) == (3, 1)
    assert (bout.idle()["H"]["attack"], bout["H"]["actions"]) == (1, 1)


def test_an_override_lets_one_move_through_and_stays_in_the_story():
    bout = duel().do("begin").do("attack M H 2", override="ambush")
    assert bout.lost("H") == 2 and bout.refuses("pass M") == "C6 no_action_left"
    assert "Rule C6 is set aside. Reason: ambush" in bout.view()["news"]


def test_any_moves_at_all_are_played_or_refused_and_can_be_told_in_both_languages():
    rng, played = random.Random(6), Counter()
    kits = ("A1, A5", "A2, A7", "A3, A9", "A4, A8", "A6, A3, A10", "melee 2/1, A7")
    for _ in range(16):
        creatures = [
            hero(f"F{n}", kit, side=n % 2, calling=rng.choice(["mage", "thief"]), mana=9)
            | {"kind": rng.choice(["hero", "king", "monster", "dog", "creature"])}
            for n, kit in enumerate(rng.sample(kits, 6))
        ]
        bout = Bout(*creatures, override="", fighting=2)
        for _ in range(60):
            likely = [do for do in referee.open_moves(bout.fight) if do != "stop"]
            do = rng.choice(get_args(Do) if rng.random() < 0.1 else likely)
            do = "attack" if do in ("gear", "leave") and rng.random() < 0.8 else do
            numbers = {name: rng.randint(-1, 4) for name in ("who", "whom", "mana", "actions")}
            more = {"two_shots": rng.random() < 0.3, "creature": hero("Late"), "targets": [1]}
            move = Move(do=do, lives=rng.randint(-20, 9), override="", **numbers, **more)
            try:
                bout.fight = referee.replay(bout.lineup, bout.terms, [*bout.moves, move])
            except Foul as foul:
                assert foul.firm
                continue
            bout.moves.append(move)
            played[do] += 1
            assert all(0 <= each.lives <= each.most_lives for each in bout.fight.fighters)
            for side in (0, 1):
                assert sum(each.stands for each in bout.fight.side(side)) <= 2
            if bout.fight.phase == "actions" and not bout.fight.asks:
                assert any(each.ready for each in bout.fight.side(bout.fight.turn))
        assert all(view.view(bout.fight, language)["story"] for language in ("cs", "en"))
    assert len(played) > 20
