from hlaska_core.table import combat
from hlaska_core.table.armies import COMMON, UNCOMMON, UNIQUE
from hlaska_core.table.movement import Enemy, Hex, Move, engaged
from hlaska_core.table.odds import wound_ways
from support.table_games import play, refusal, refused, table_of

A, B, C = 0, 1, 2
NEXT = ("next",)
HERO = ("hero", 100, UNIQUE, 1, 5)
SCOUT = ("scout", 10, UNCOMMON, 1, 1)
SQUAD = ("squad", 70, COMMON, 3, 1)


def drafted(players, *cards, settings=()):
    """Everyone brings the same cards."""
    table = table_of("heroscape", players, steps=(("set", "draft", 0),) + settings)
    for seat in range(len(players)):
        play(table, *[("pick", seat) + card for card in cards])
        play(table, ("done", seat))
    return table


def in_turns(players="AB", rolls=(20, 1), cards=(HERO, SQUAD, SCOUT), settings=()):
    """Everyone's markers 1, 2, 3 and X lie on the hero, the scout, the squad and the hero."""
    table = drafted(players, *cards, settings=settings)
    play(table, *[("markers", seat, players[seat], 0, 2, 1, 0) for seat in range(len(players))])
    play(table, ("initiative",) + rolls, NEXT)
    return table


def pickers(table, count):
    order = ""
    for _ in range(count):
        order += table.game.players[table.game.picker()]
        play(table, ("pick", table.game.picker()) + SCOUT)
    return order


def turns(table):
    order = []
    while table.game.phase == "turns":
        order.append(f"{table.game.players[table.game.turn]}{table.game.marker}")
        play(table, NEXT)
    return " ".join(order)


def faults(move, height, path, two_hex=False):
    return [(i, why.text("en")) for i, why in Move(move, height, path, two_hex, []).faults]


def test_x3_example_1_draft_order():
    assert pickers(table_of("heroscape", "AB"), 7) == "ABBABAB"
    assert pickers(table_of("heroscape", "ABC"), 9) == "ABCCBAABC"
    assert pickers(table_of("heroscape", "ABC", steps=[("first", C)]), 4) == "CABB"


def test_x3_whoever_runs_out_of_points_drops_out_and_the_rest_carry_on():
    table = table_of("heroscape", "ABC", steps=[("set", "limit", 100), ("pick", A) + HERO])
    assert refused(table, "pick", C, *SCOUT) == "It is B's turn."
    assert refused(table, "done", B) == "Pick at least one card."
    assert pickers(table, 6) == "BCCBBC"
    assert play(table, ("done", C), ("pick", B) + SCOUT, ("done", B)).phase == "markers"


def test_x3_the_draw_can_fall_on_anyone():
    draws = [table_of("heroscape", "ABC", True, str(n), [("draw",)]).game.first for n in range(20)]
    assert set(draws) == {A, B, C}


def test_x2_example_2_points_limit_and_unique_cards():
    steps = [("set", "draft", 0), ("set", "limit", 400), ("pick", A) + HERO]
    table = table_of("heroscape", steps=steps + [("pick", A, "giant", 230, UNIQUE, 1, 9)])
    assert refused(table, "pick", A, "big", 80, COMMON, 1, 1) == "Over the limit. Points left: 70."
    assert refused(table, "pick", A, "Hero ", *HERO[1:]) == "Only one copy of a Unique card."
    assert refused(table, "set", "limit", 300) == "An army already costs 330."
    assert play(table, ("pick", A) + SQUAD, ("pick", B) + HERO).spent(A) == 400


def test_x2_uncommon_heroes_repeat_as_separate_armies():
    assert [a.name for a in drafted("AB", SCOUT, SCOUT).game.armies[A]] == ["scout", "scout (2)"]


def test_x2_a_card_must_make_sense():
    table = table_of("heroscape", steps=[("set", "draft", 0), ("pick", A) + SQUAD])
    assert "1 life" in refused(table, "pick", A, "odd", 10, COMMON, 3, 2)
    assert "A name" in refused(table, "pick", A, " ", 10, COMMON, 1, 1)
    assert "Another card" in refused(table, "pick", A, "squad", 5, COMMON, 3, 1)


def test_x5_any_spread_is_legal_but_not_a_dead_army():
    table = drafted("AB", HERO, SCOUT)
    play(table, ("wound", A, 1, 1))
    assert refused(table, "markers", A, "a", 0, 0, 0, 1) == "That army is dead."
    assert refused(table, "markers", A, "a", 0, 0, 0, 2) == "There is no such army."
    assert play(table, ("markers", A, "a", 0, 0, 0, 0)).marker_counts(A) == [4, 0]


def test_x5_only_the_card_that_placed_markers_may_look_at_them():
    game = play(drafted("AB", HERO, SCOUT), ("markers", A, "a", 1, 0, 0, 1))
    assert game.own_markers(A, "a") == [1, 0, 0, 1]
    assert refusal(game.own_markers, A, "b") == "This card placed no markers."
    game = play(drafted("AB", HERO), ("markers", A, "", 0, 0, 0, 0))
    assert refusal(game.own_markers, A, "") == "This card placed no markers."


def test_x6_example_3_the_highest_starts_and_the_rest_follow_clockwise():
    assert turns(in_turns("ABC", (7, 18, 12))) == "B1 C1 A1 B2 C2 A2 B3 C3 A3"


def test_x7_example_3_a_dead_army_loses_its_turn():
    table = in_turns("ABC", (7, 18, 12))
    game = play(table, ("wound", C, 2, 1), NEXT, NEXT, NEXT)
    assert (game.turn, game.marker, game.army) == (B, 2, 2)
    assert play(table, NEXT).lost == [(C, 2)]
    assert turns(table) == "A2 B3 C3 A3"


def test_x6_example_3_only_tied_leaders_reroll():
    table = table_of("heroscape", "ABC", full=False, steps=[("initiative", 15, 15, 3)])
    assert table.game.rollers() == [A, B]
    assert refused(table, "initiative", 1, 2, 3) == "Rolls needed: 2."
    assert "1 to 20" in refused(table, "initiative", 1, 21)
    assert play(table, ("initiative", 1, 2)).order() == [B, C, A]


def test_x6_rolled_ties_are_rerolled_at_once():
    table = table_of("heroscape", "ABCDEF", full=False)
    rerolls = 0
    for _ in range(40):
        game = play(table, ("initiative",))
        first, last = game.initiative[0], game.initiative[-1]
        assert first[game.first] == max(first.values())
        assert list(last.values()).count(max(last.values())) == 1
        assert last[game.first] == max(last.values())
        rerolls += len(game.initiative) - 1
    assert rerolls


def test_x6_initiative_takes_a_modifier():
    table = table_of("heroscape", full=False, steps=[("adjust", "initiative", A, 8)])
    assert play(table, ("initiative", 5, 12)).first == A


def test_x10_example_4_climbing():
    assert Move(5, 5, [Hex(0), Hex(3)], False, []).costs == [4]
    assert faults(5, 5, [Hex(0), Hex(4)]) == []
    assert faults(4, 5, [Hex(0), Hex(4), Hex(4)]) == [(1, "Move 4 does not reach this far.")]
    assert faults(9, 5, [Hex(0), Hex(5)]) == [(1, "A rise of 5 is too high for height 5.")]
    assert Move(5, 5, [Hex(0, True), Hex(1)], False, []).costs == [2]


def test_x11_a_drop_is_free_and_from_ten_above_the_height_a_fall():
    move = Move(5, 4, [Hex(27), Hex(14), Hex(0)], False, [])
    assert (move.costs, move.falls, move.faults) == ([1, 1], [2], [])


def test_x12_friends_can_be_passed_but_not_enemies_or_tight_places():
    assert faults(5, 5, [Hex(0), Hex(0, holds="friend"), Hex(0)]) == []
    assert "cannot stop" in faults(5, 5, [Hex(0), Hex(0, holds="friend")])[0][1]
    assert "enemy" in faults(5, 5, [Hex(0), Hex(0, holds="enemy"), Hex(0)])[0][1]
    assert "not fit" in faults(5, 5, [Hex(0), Hex(0, holds="tight"), Hex(0)])[0][1]


def test_x13_a_two_hex_figure_stops_level_and_may_swap_ends():
    assert faults(5, 5, [Hex(0), Hex(0), Hex(1)], True) == [(2, "Both ends must stop level.")]
    assert faults(3, 5, [Hex(0), Hex(0), Hex(1), Hex(1)], True) == []
    back = Move(9, 5, [Hex(0), Hex(0), Hex(2), Hex(2, swap=True)], True, [])
    assert back.costs == [3, 3]
    assert "stands" in refusal(Move, 5, 5, [Hex(0)], True, [])


def test_x14_water_ends_a_move_but_a_two_hex_figure_crosses_a_narrow_river():
    bank, water = Hex(1), Hex(0, True)
    assert faults(5, 5, [bank, water]) == []
    assert faults(5, 5, [bank, water, bank]) == [(2, "Water ended the move a hex earlier.")]
    assert faults(5, 5, [water, water, water])[0][0] == 2
    assert faults(5, 5, [bank, bank, water, bank, bank], True) == []
    assert faults(5, 5, [bank, bank, water], True) == [(2, "It cannot stop half in water.")]
    assert faults(9, 5, [bank, bank, water, water], True) == []
    assert faults(9, 5, [bank, bank, water, water, bank, bank], True)[0][0] == 4


def test_x17_x18_example_5_height_gives_a_die():
    assert combat.dice_counts(3, 4, combat.ATTACKER_HIGHER) == (4, 4)
    assert combat.dice_counts(3, 4, combat.HIGHER_SPECIAL) == (3, 4)
    assert combat.dice_counts(3, 4, combat.DEFENDER_HIGHER) == (3, 5)


def test_x19_example_6_wounds():
    table = in_turns()
    hero, squad, _ = table.game.armies[B]
    assert play(table, ("strike", 3, 1, B, 0)).strike.wounds == 2
    assert refused(table, "roll", 9, 0, B, 0) == "Settle the last attack first."
    play(table, ("apply",), ("strike", 3, 1, B, 1), ("apply",))
    assert (hero.lives, squad.alive()) == ([3], 2)
    assert play(table, ("strike", 2, 2, B, 0)).strike.wounds == 0
    play(table, ("modify", 1), ("apply",))
    assert hero.lives == [2]


def test_x19_the_dies_faces_are_a_setting():
    table = table_of("heroscape", full=False)
    assert refused(table, "set", "skulls", 5) == "A die has only six faces."
    for faces, low, high in ((3, 260, 340), (1, 70, 130)):
        play(table, ("set", "skulls", faces))
        strikes = [play(table, ("roll", 30, 30)).strike for _ in range(20)]
        assert low < sum(strike.skulls for strike in strikes) < high
        assert 160 < sum(strike.shields for strike in strikes) < 240


def test_x20_example_7_engagement_goes_by_the_lower_figures_height():
    assert engaged(0, 4, 3, 1) and engaged(3, 1, 0, 4)
    assert not engaged(0, 4, 4, 9) and not engaged(4, 9, 0, 4)


def test_x21_each_enemy_left_rolls_a_die_but_circling_is_safe():
    enemies = [Enemy(0, 4, [0]), Enemy(0, 4, [0, 1, 2]), Enemy(0, 4, [1]), Enemy(9, 4, [0])]
    move = Move(5, 4, [Hex(0), Hex(0), Hex(0)], False, enemies)
    assert (move.left, move.engaged) == ([0, 2], [1])


def test_x21_an_army_destroyed_while_leaving_does_not_attack():
    table = in_turns(cards=(SCOUT, HERO, SQUAD))
    play(table, ("strike", 1, 0, A, 0), ("apply",))
    assert refused(table, "roll", 3, 3, B, 0) == "That army is dead."
    assert refused(table, "strike", 3, 0, B, 0) == "That army is dead."
    assert play(table, NEXT, ("roll", 3, 3, A, 1)).strike.target == [A, 1]


def test_undone_attacks_keep_their_dice_when_another_target_comes_first():
    def attack(army):
        strike = play(table, ("roll", 30, 30, B, army)).strike
        play(table, ("modify", 0), ("apply",))
        return strike.skulls, strike.shields

    table = in_turns()
    first = [attack(0), attack(0)]
    for _ in range(6):
        table.undo()
    attack(1)
    assert [attack(0), attack(0)] == first
    assert attack(0) not in first


def test_x22_example_8_glyphs():
    assert (combat.reach(4, 1), combat.reach(1, 1)) == (5, 1)
    game = play(in_turns(), ("adjust", "attack", A, 1), ("adjust", "defence", B, 2))
    assert game.dice_for(A, B, 3, 3, combat.ATTACKER_HIGHER) == (5, 5)
    assert game.dice_for(B, A, 3, 3, combat.LEVEL) == (3, 3)


def test_x22_healing_stops_at_the_cards_life():
    table = in_turns()
    assert refused(table, "wound", A, 0, -1) == "There is nothing to heal."
    assert play(table, ("wound", A, 0, 2), ("wound", A, 0, -9)).armies[A][0].lives == [5]


def test_x9_example_9_repeated_common_squads_share_a_card():
    table = drafted("AB", SQUAD, SQUAD, SQUAD)
    (squads,) = table.game.armies[A]
    assert (squads.alive(), squads.activates()) == (9, 3)
    play(table, *[("wound", A, 0, 1)] * 5)
    assert table.game.totals() == [140, 210]
    play(table, *[("wound", A, 0, 1)] * 2)
    assert (squads.alive(), squads.activates()) == (2, 2)


def test_x9_the_older_version_keeps_separate_cards():
    table = drafted("AB", SQUAD, SQUAD, settings=(("set", "share_commons", 0),))
    game = play(table, *[("wound", A, 0, 1)] * 3 + [("wound", A, 1, 1)])
    assert [army.activates() for army in game.armies[A]] == [0, 2]
    assert refused(table, "markers", A, "a", 0, 1, 1, 1) == "That army is dead."


def test_x4_example_10_a_card_with_one_survivor_counts_in_full():
    table = drafted("AB", HERO, SQUAD)
    game = play(table, ("wound", A, 0, 4), ("wound", A, 1, 1), ("wound", A, 1, 1))
    assert game.totals()[A] == 170


def test_x4_the_last_side_standing_wins():
    table = in_turns(cards=(SCOUT, SCOUT, SCOUT))
    game = play(table, ("adjust", "points", B, 500), *[("wound", B, army, 1) for army in range(3)])
    assert (game.phase, game.winners()) == ("over", [A])


def test_x4_after_the_last_round_points_decide_and_ties_are_shared():
    table = in_turns(settings=(("set", "rounds", 1),))
    turns(table)
    game = play(table, NEXT)
    assert (game.phase, game.winners()) == ("over", [A, B])


def test_x4_a_beaten_player_neither_places_markers_nor_rolls():
    table = drafted("ABC", SCOUT)
    play(table, ("markers", A, "a", 0, 0, 0, 0), ("markers", C, "c", 0, 0, 0, 0))
    play(table, ("wound", B, 0, 1), ("initiative", 1, 2), NEXT)
    assert turns(table) == "C1 A1 C2 A2 C3 A3"


def test_x4_a_game_ended_during_a_tie_asks_for_no_reroll():
    table = drafted("AB", SCOUT)
    play(table, ("markers", A, "a", 0, 0, 0, 0), ("markers", B, "b", 0, 0, 0, 0))
    assert play(table, ("initiative", 4, 4), ("finish",)).tied == []


def test_example_11_exact_odds():
    assert wound_ways(1, 1) == [24, 12]
    ways = wound_ways(2, 1)
    assert sum(ways) == 6**3
    assert sum(ways[1:]) * 12 == sum(ways) * 7
