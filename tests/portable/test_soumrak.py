from hlaska_core.table.runestones import Sheet
from hlaska_core.table.soumrak import NOBODY, TABLE_DECIDES, catalysts
from support.table_games import play, refusal, refused, table_of

A, B, C = 0, 1, 2
NEXT = ("next",)


def in_actions(players="AB"):
    return table_of("soumrak", players, steps=[NEXT, NEXT])


def in_battle():
    """Region 1: A has 2 witches, B 3. Region 2 is empty. Region 3: A has 1. Mana 5 and 4."""
    table = in_actions()
    play(table, ("adjust", "mana", A, 5), ("adjust", "mana", B, 4))
    play(table, ("discover", A, 0, 2), ("discover", B, 0, 3), ("discover", A, 2, 1))
    play(table, ("pass", B), ("pass", A), NEXT)
    return table


def tied(*settings):
    table = table_of("soumrak", full=False, steps=(("stock", 10),) + settings)
    play(table, ("bid", A, "a", 3, 1), ("bid", B, "b", 0, 4))
    return table


def test_e1_takes_two_to_four_players():
    assert "2 to 4" in refusal(table_of, "soumrak", "A")
    assert "2 to 4" in refusal(table_of, "soumrak", "ABCDE")


def test_e2_three_places_for_two_players_else_four():
    assert [table_of("soumrak", p).game.places_on_offer() for p in ("AB", "ABC")] == [3, 4]


def test_e14_example_1_strength_is_witches_and_mana_and_all_bids_are_spent():
    game = play(in_battle(), ("bid", A, "a", 3), ("bid", B, "b", 1))
    assert game.strengths() == {A: 5, B: 4}
    assert game.winner == A
    assert game.counters["stones"] == [1, 0]
    assert game.counters["mana"] == [2, 3]


def test_e14_example_2_no_bid_above_ones_mana_or_without_a_witch():
    table = in_battle()
    game = play(table, ("bid", A, "a", 3), ("bid", B, "b", 1), NEXT)
    assert game.region == 2
    assert refused(table, "bid", A, "a", 3) == "Not enough mana: you have 2."
    assert refused(table, "bid", B, "b", 0) == "No witch there, so no bid."
    assert play(table, ("bid", A, "a", 2)).winner == A


def test_e14_example_3_the_earlier_player_wins_a_tie():
    assert tied().game.strengths() == {A: 4, B: 4}
    assert tied().game.winner == A
    assert tied(("first", B)).game.winner == B


def test_e14_a_tie_may_go_to_nobody_or_to_the_tables_choice():
    assert play(tied(("set", "tie", NOBODY)), NEXT).counters["stones"] == [0, 0]
    table = tied(("set", "tie", TABLE_DECIDES))
    assert refused(table, "next") == "Say who wins the tie."
    assert play(table, ("winner", B), NEXT).counters["stones"] == [0, 1]


def test_e14_a_modifier_changes_the_winner_and_lasts_one_battle():
    table = tied()
    game = play(table, ("adjust", "strength", B, 1))
    assert (game.winner, game.counters["stones"]) == (B, [0, 1])
    assert play(table, NEXT).counters["strength"] == [0, 0]


def test_e14_a_bid_can_be_changed_until_the_last_is_in_but_only_by_its_owner():
    table = in_battle()
    play(table, ("bid", A, "a", 5), ("bid", A, "a", 1))
    assert refused(table, "bid", A, "b", 0) == "A has already chosen."
    assert play(table, ("bid", B, "b", 0)).bids == {A: 1, B: 0}
    assert refused(table, "bid", A, "a", 5) == "Not in this phase."


def test_e14_losing_mana_withdraws_a_bid_whatever_its_size():
    for bid in (0, 5):
        game = play(in_battle(), ("bid", A, "a", bid), ("adjust", "mana", A, -1))
        assert not game.is_sealed(A)


def test_e14_the_battle_is_fought_when_the_last_awaited_witch_is_moved_away():
    game = play(in_battle(), ("bid", A, "a", 1), ("move", B, 0, -3))
    assert (game.strengths(), game.winner) == ({A: 3}, A)


def test_e14_with_bids_alone_a_player_with_no_witch_sits_out():
    table = table_of("soumrak", "ABC", full=False, steps=[("stock", 10)])
    assert refused(table, "bid", A, "a", 1, 0) == "No witch there, so no bid."
    game = play(table, ("bid", A, "a", 0, 0), ("bid", B, "b", 2, 1), ("bid", C, "c", 0, 2))
    assert game.strengths() == {B: 3, C: 2}
    assert play(table, NEXT).phase == "bids"


def test_e13_example_4_catalysts():
    assert catalysts(3, 3) == (3, 1, 1)


def test_e8_example_5_passing_is_final():
    table = in_actions("ABC")
    game = play(table, ("card", A), ("pass", B))
    turns = []
    for _ in range(3):
        turns.append(game.turn)
        play(table, ("catalyst", game.turn))
    assert turns == [C, A, C]
    assert refused(table, "card", B) == "It is A's turn."


def test_e10_example_5_one_activation_a_round():
    table = in_actions()
    play(table, ("activate", A), ("pass", B))
    assert refused(table, "activate", A) == "A clan activates once a round."
    play(table, ("pass", A), NEXT, NEXT, NEXT, ("pass", B), ("activate", A))


def test_e9_e12_example_5_there_is_no_fifth_witch_or_elder():
    table = in_actions()
    play(table, ("discover", A, 1, 3), ("pass", B))
    assert refused(table, "discover", A, 0, 2) == "Witches left: 1."
    play(table, ("space", A, "witches"), *[("space", A, "elders")] * 4)
    assert refused(table, "space", A, "witches") == "Witches left: 0."
    assert refused(table, "space", A, "elders") == "No elder is left."
    assert play(table, ("adjust", "witches", A, 1), ("discover", A, 1, 1)).witches[1] == [4, 0]


def test_e6_e16_three_rounds_with_the_first_player_moving_on_and_witches_coming_home():
    table = table_of("soumrak", "ABC", steps=[NEXT])
    game = table.game
    for first in (A, B, C):
        assert (game.phase, game.round) == ("scouting", first + 1)
        play(table, NEXT, ("discover", first, 0, 4))
        while game.phase == "actions":
            play(table, ("pass", game.turn))
        play(table, NEXT, ("bid", first, "", 0), NEXT)
        assert (game.phase, game.at_home(first, "witches")) == ("round-end", 4)
        play(table, NEXT)
    assert game.phase == "scoring"
    assert play(table, NEXT).winners() == [A, B, C]
    assert refused(table, "next") == "Not in this phase."


def test_e17_example_6_a_stone_doubles_the_best_place_of_its_type():
    sheet = Sheet([(2, 1, "x"), (3, 2, "x"), (4, 0, "y")], ["x", "z"], 7)
    assert sheet.score(20) == (44, [1])


def test_e17_the_option_to_double_only_the_place_changes_the_best_placement():
    sheet = Sheet([(1, 5, "x"), (3, 0, "X ")], ["x"], 0)
    assert sheet.score(0) == (15, [0])
    assert sheet.score(0, False) == (12, [1])


def test_e17_one_stone_a_place_and_none_where_it_would_cost_points():
    assert Sheet([(3, 0, "x"), (1, -2, "x")], ["x"] * 3, 0).score(0) == (5, [0])


def test_counters_and_settings_refuse_nonsense():
    table = in_actions()
    assert "0 to 250" in refused(table, "adjust", "mana", A, -1)
    assert "no such counter" in refused(table, "adjust", "herbs", A, 1)
    assert "Nobody sits" in refused(table, "adjust", "mana", 2, 1)
    assert "no such setting" in refused(table, "set", "colour", 1)
    assert "0 to 2" in refused(table, "discover", A, 3, 1)
    assert "no such step" in refused(table, "markers", A)
