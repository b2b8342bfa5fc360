from hlaska_core import dungeon, players, records
from hlaska_core.dungeon import Dungeon
from support.lone_box import ELF, ELVES, at, rules


def run(settings, state, player, time, passed):
    """The state after one whole run, and what changed hands."""
    entry = dungeon.enter(settings, state, player, at(time))
    state = state.after(entry)
    leaving = dungeon.leave(settings, state, player, at(time) + 60, passed)
    return state.after(leaving), records.handed_over(entry) + records.handed_over(leaving)


def test_example_12_d1_d3_caught_pass_pass_is_three_mana_and_ten_xp():
    state, goods = Dungeon(), []
    for time, passed in (("10:00", False), ("10:10", True), ("10:20", True)):
        state, handed = run(rules(), state, ELF.player, time, passed)
        goods += handed
    assert sorted(goods) == [("mana", 1)] * 3 + [("xp", 5)] * 2
    assert state.inside() == []


def test_d6_no_pass_without_an_entry_and_no_second_entry():
    assert dungeon.leave(rules(), Dungeon(), ELF.player, at("10:00"), True).reason == "not_inside"
    state = Dungeon().after(dungeon.enter(rules(), Dungeon(), ELF.player, at("17:59")))
    assert dungeon.enter(rules(), state, ELF.player, at("17:59:30")).reason == "inside"
    assert dungeon.leave(rules(), state, ELF.player, at("18:05"), True).kind == records.PASS
    assert dungeon.enter(rules(), Dungeon(), ELF.player, at("18:05")).reason == "night"


def test_d6_the_cap_counts_passes_in_one_period():
    capped = rules(passes_per_period=1)
    state, _ = run(capped, Dungeon(), ELF.player, "10:00", False)
    state, _ = run(capped, state, ELF.player, "10:10", True)
    refusal = dungeon.enter(capped, state, ELF.player, at("10:20"))
    assert (refusal.reason, refusal.until) == ("passes_used", at("11:00"))
    assert dungeon.enter(capped, state, ELF.player, at("11:00")).kind == records.ENTER


def test_d6_a_hero_is_overdue_after_twenty_minutes():
    assert not dungeon.is_overdue(rules(), at("10:00"), at("10:20"))
    assert dungeon.is_overdue(rules(), at("10:00"), at("10:20:01"))


def test_several_heroes_of_one_nation_without_cards_are_inside_at_once():
    unnamed, state = players.ref(0, ELVES), Dungeon()
    for time in ("10:00", "10:01"):
        state = state.after(dungeon.enter(rules(), state, unnamed, at(time)))
    state = state.after(dungeon.leave(rules(), state, unnamed, at("10:05"), True))
    assert state.inside() == [(at("10:01"), unnamed)]
    assert Dungeon().restored(state.ints()).ints() == state.ints()


def test_d6_the_cap_on_passes_starts_afresh_in_each_period():
    settings, state = rules(passes_per_period=2), Dungeon()
    for time in ("10:00", "11:10", "11:20"):
        state, _ = run(settings, state, ELF.player, time, True)
    assert dungeon.enter(settings, state, ELF.player, at("11:30")).reason == "passes_used"
