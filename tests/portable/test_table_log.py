from hlaska_core.table.dice import roll
from hlaska_core.table.table import Table
from support.table_games import Lines, play, refusal, table_of

# Saved by the first release.
VERSION_1 = [
    b'670f4e6e [1,"heroscape",true,["A","B"],[0,0],"seed"]',
    b'904aaa43 ["set","draft",0]',
    b'4aaccb4b ["pick",0,"scout",10,1,1,1]',
    b'bb3351ae ["pick",0,"giant",90,0,1,60]',
    b'4e7258ae ["done",0]',
    b'c4a3abc2 ["pick",1,"scout",10,1,1,1]',
    b'71ea941a ["pick",1,"giant",90,0,1,60]',
    b'531ba959 ["done",1]',
    b'b09a7033 ["markers",0,"a",184,145,240,126]',
    b'1c6764df ["markers",1,"b",164,148,147,195]',
    b'57e0659e ["initiative",9,1]',
    b'66886015 ["next"]',
    b'79a5c15c ["roll",30,3,1,1]',
    b'ef9a6ca7 ["undo",12,{"strike":1}]',
    b'f3cd900f ["strike",1,0,0,0]',
    b'24219aa0 ["apply"]',
    b'69ba4368 ["roll",30,3,1,1]',
    b'0183dcb2 ["apply"]',
]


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


def faces(table, *roll):
    strike = play(table, ("roll",) + roll).strike
    return strike.skulls, strike.shields, strike.again


def test_an_undone_roll_comes_back_the_same_whatever_is_rolled_in_between():
    for other in (("roll", 1, 0), ("roll", 2, 2), ("strike", 1, 1)):
        table = table_of("heroscape", full=False)
        first = faces(table, 30, 30)
        table.undo()
        play(table, other, ("apply",))
        table = Table(table.log)
        assert faces(table, 30, 30) == first[:2] + (True,)
        later = faces(table, 30, 30)
        assert later[:2] != first[:2] and not later[2]


def test_a_corrected_roll_keeps_its_dice_but_a_roll_for_leaving_gets_its_own():
    table = table_of("heroscape", full=False)
    first = faces(table, 30, 20)
    table.undo()
    assert not faces(table, 1, 0)[2]
    corrected = faces(table, 30, 21)
    assert corrected[0] == first[0] and corrected[1] - first[1] in (0, 1) and corrected[2]
    assert not faces(table, 30, 22)[2]


def test_the_history_holds_revealed_bids_until_the_reveal_is_undone():
    table = bidding(("bid", 0, "a", 77, 1), ("bid", 1, "b", 3, 2))
    assert list(table.history())[-1][0] == ["bid", 1, True, {"shown": [[0, 1, 77], [1, 2, 3]]}]
    table.undo()
    assert list(table.history())[-1] == (["bid", 1, True, {"shown": []}], True)


def test_a_game_of_version_1_opens_as_it_was_played_and_goes_on():
    """It has an undone roll, and an attack by an army that was destroyed while leaving."""
    log = Lines(VERSION_1[0])
    log.kept += VERSION_1[1:]
    table = Table(log)
    assert not table.damaged
    assert [[army.lives for army in armies] for armies in table.game.armies] == [
        [[0], [60]],
        [[1], [43]],
    ]
    play(table, ("next",))
    assert faces(table, 30, 30, 0, 1) == (11, 14, False)
    assert Table(log).game.strike.skulls == 11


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
