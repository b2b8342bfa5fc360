from hlaska_core.table.dice import roll
from hlaska_core.table.table import Table
from support.table_games import play, refusal, table_of


def bidding(*steps):
    return table_of("soumrak", full=False, steps=(("stock", 99),) + steps)


def test_dice_are_the_same_on_every_python():
    assert roll("seed", "which", 5, 20) == [19, 7, 9, 6, 12]


def test_dice_have_no_bias():
    faces = roll("seed", "many", 40000, 20)
    chi_square = sum((faces.count(face) - 2000) ** 2 for face in range(1, 21)) // 2000
    # 43 is the 99.9th percentile; taking bytes modulo 20 would give about 60.
    assert chi_square < 43
    assert (min(faces), max(faces)) == (1, 20)


def test_a_sealed_bid_survives_a_restart():
    table = Table(bidding(("bid", 0, "a", 77, 1)).log)
    assert play(table, ("bid", 1, "b", 3, 1)).bids == {0: 77, 1: 3}


def test_neither_the_history_nor_the_stored_log_shows_a_bid():
    table = bidding(("bid", 0, "a", 77, 1))
    assert table.last == ["bid", 0, True]
    assert list(table.history())[-1] == (["bid", 0, True], False)
    assert b",77," not in table.log.kept[-1]
    assert table.undo() == ["bid", 0, True]


def test_every_step_can_be_undone_and_stays_in_the_history():
    table = bidding(("adjust", "mana", 0, -9))
    table.undo()
    play(table, ("adjust", "mana", 1, 1))
    assert Table(table.log).game.counters["mana"] == [99, 100]
    assert [table.undo()[0], table.undo()[0]] == ["adjust", "stock"]
    assert refusal(table.undo) == "Nothing to undo."
    assert [undone for _, undone in table.history()] == [True] * 3
    assert Table(table.log).undone == 3


def test_an_undone_roll_comes_back_the_same_and_is_marked():
    table = table_of("heroscape", full=False)
    first = play(table, ("roll", 30, 30)).strike
    assert not table.seen_before("strike")
    table.undo()
    rolls = play(table, ("initiative",)).initiative
    assert not table.seen_before("initiative")
    again = play(table, ("roll", 30, 30)).strike
    assert (again.skulls, again.shields) == (first.skulls, first.shields)
    assert Table(table.log).seen_before("strike")
    table.undo()
    table.undo()
    assert play(table, ("initiative",)).initiative == rolls
    assert table.seen_before("initiative")
    assert play(table, ("initiative",)).initiative != rolls
    assert not table.seen_before("initiative")


def test_undoing_a_reveal_is_marked_but_undoing_another_step_is_not():
    table = bidding(("bid", 0, "a", 7, 1), ("bid", 1, "b", 3, 1), ("next",))
    table.undo()
    assert not table.seen_before("bids")
    table.undo()
    assert table.game.counters["mana"] == [99, 99]
    assert table.seen_before("bids", coming=True)


def test_a_line_torn_at_any_byte_costs_only_its_own_step():
    line = bidding(("adjust", "mana", 0, 1)).log.kept[-1]
    for cut in range(1, len(line)):
        log = bidding().log
        log.kept.append(line[:cut])
        table = Table(log)
        assert not table.damaged
        play(table, ("adjust", "mana", 1, 2))
        assert Table(log).game.counters["mana"] == [99, 101]


def test_damage_in_the_middle_is_reported_and_the_game_goes_on_from_there():
    log = bidding(("adjust", "mana", 0, 1), ("adjust", "mana", 0, 2)).log
    log.kept[2] = log.kept[2].replace(b"mana", b"mama")
    table = Table(log)
    assert table.damaged
    play(table, ("adjust", "mana", 0, 4))
    assert Table(log).game.counters["mana"] == [103, 99]
    log.kept[0] = b"rubbish"
    assert refusal(Table, log) == "The saved game is damaged."


def test_a_step_that_cannot_be_stored_does_not_count():
    table = bidding()
    table.log.broken = True
    try:
        play(table, ("adjust", "mana", 0, 1))
    except OSError:
        assert table.game.counters["mana"] == [99, 99]
    else:
        raise AssertionError("it was stored")
