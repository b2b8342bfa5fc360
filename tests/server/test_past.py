"""A set-up edit in mid-game takes effect from now, and what was played stands."""

import random

import pytest

from hlaska_server.game import view
from hlaska_server.texts.problem import Problem
from hlaska_server.towns.requests import TownRequest, entry_of
from support.game import at
from support.paper_game import paper_game


def in_town(game, time, **fields):
    game.play(time)
    hq = game.hq
    return hq.submit("elves", entry_of(hq.game, "elves", TownRequest(**fields), hq.now(), ""))


@pytest.fixture
def game(tmp_path):
    """It is 11:26, in period 2."""
    with paper_game(tmp_path) as game:
        in_town(game, "9:05", action="build", building="farm")
        in_town(game, "9:06", action="hand-out", line="taxes")
        game.play("9:10 found troskov elves-1, 9:20 enter cave elves-2, 9:25 pass cave elves-2")
        in_town(game, "11:05", action="hand-out", line="taxes")
        game.play("11:10 payout troskov elves-1, 11:20 siege troskov humans-1, 11:26")
        yield game


def days(hq):
    return [day.model_dump(mode="json") for day in hq.setup.days]


def period_starts(hq):
    return [hq.setup.iso(start)[11:16] for start in hq.game.settings().periods]


def the_past(hq, until):
    """Every event, and the timetable as it was at each quarter of an hour."""
    said = [{name: event[name] for name in event if name != "at"} for event in hq.feed(1000)]
    times = range(at("8:00"), until + 1, 900)
    shown = [view.timetable(hq.game, time) for time in times]
    return said, [[each[name] for name in ("day", "period", "pvp", "threat")] for each in shown]


def test_p1_a_shift_in_mid_game_moves_only_what_lies_ahead(game):
    hq, before = game.hq, the_past(game.hq, game.now)
    hq.shift_day(0, 40)
    assert period_starts(hq)[:5] == ["09:00", "11:00", "13:40", "15:40", "17:40"]
    assert the_past(hq, game.now) == before
    assert game.play("11:35 payout troskov elves-1") == "collected"
    with pytest.raises(Problem, match="13:40 into the past"):
        hq.shift_day(0, -130)


def test_p1_a_new_length_of_period_starts_with_the_one_that_is_on(game):
    hq = game.hq
    game.now = at("10:10", day=2)
    hq.enter("found", "lomna", "dwarves-1")
    hq.change_setup({"rules": {"period_minutes": 45}})
    assert period_starts(hq)[:8] == [
        *("09:00", "11:00", "13:00", "15:00", "17:00"),
        *("09:00", "10:30", "11:15"),
    ]
    assert hq.state()["period"] == 6


def test_a_day_that_was_played_can_be_made_longer_but_not_removed_or_moved(game):
    hq = game.hq
    first, second = days(hq)
    for edit in ([second], [first | {"start": "09:30"}, second], [first | {"pvp_from": None}]):
        with pytest.raises(Problem, match="has been played already"):
            hq.change_setup({"days": edit})
    game.play("18:02 battle troskov outcome=held, 18:05")
    hq.change_setup({"days": [first | {"end": "18:30"}, second | {"start": "08:00"}]})
    assert hq.state()["period"] == 5


@pytest.mark.parametrize("in_a_rehearsal", [False, True])
def test_what_has_a_history_stays(game, in_a_rehearsal):
    hq = game.hq
    if in_a_rehearsal:
        hq.start_rehearsal(at("9:00"))
    humans = {id: None for id in hq.setup.players if id.startswith("humans")}
    for patch, cause in (
        ({"sites": {"troskov": None}}, "Troskov"),
        ({"players": {"elves-2": None}}, "has a history"),
        ({"nations": {"humans": None}, "players": humans}, "Humans has a history"),
        ({"days": days(hq)[1:]}, "played already"),
    ):
        with pytest.raises(Problem, match=cause):
            hq.change_setup(patch)
    hq.change_setup({"sites": {"lomna": None}, "players": {"elves-3": None}})


def random_edit(rng, hq):
    changed = days(hq)
    clock = f"{rng.randint(7, 19):02}:{rng.choice((0, 20, 45)):02}"
    rng.choice(changed)[rng.choice(("start", "end", "pvp_from"))] = clock
    rule = rng.choice(("village_yield", "siege_wood", "dungeon_xp", "carry_periods", "caver_xp"))
    return rng.choice(
        [
            {"days": changed},
            {"days": days(hq)[rng.randrange(2) :][:1]},
            {"zone": rng.choice(("Europe/Prague", "Europe/London"))},
            {"rules": {"period_minutes": rng.choice((45, 60, 120, 180))}},
            {"rules": {rule: rng.randint(0, 9)}},
            {"towns": {"king_xp": rng.randint(0, 9), "taxes": rng.randint(0, 9)}},
            {"players": {f"elves-{rng.randint(1, 4)}": None}},
            {"sites": {rng.choice(("troskov", "lomna", "cave")): None}},
            {"sites": {"troskov": {"resource": "wine", "yield": 9}}},
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_no_edit_changes_a_past_result(game, seed):
    rng, hq, stored = random.Random(seed), game.hq, 0
    before = the_past(hq, game.now)
    for _ in range(25):
        try:
            if rng.random() < 0.2:
                hq.shift_day(rng.randrange(len(hq.setup.days)), rng.randint(-60, 60), True)
            else:
                hq.change_setup(random_edit(rng, hq))
            stored += 1
        except Problem:
            continue
        assert the_past(hq, game.now) == before
    hq.store.reload()
    assert stored > 5 and the_past(hq, game.now) == before


def test_a_waiver_given_in_a_pause_ends_with_it(game):
    hq = game.hq
    hq.mark(view.WAIVED, "crypt")
    game.play("12:00")
    hq.pause(True)
    hq.mark(view.WAIVED, "cave")
    hq.pause(False)
    assert [hq.game.marked(view.WAIVED, site) for site in ("crypt", "cave")] == [True, False]


def test_a_restored_hq_that_has_heard_nothing_yet_shifts_only_what_lies_ahead(tmp_path):
    with paper_game(tmp_path) as game:
        game.play("11:26")
        game.hq.mark_restored()
        game.hq.shift_day(0, 15)
        assert period_starts(game.hq)[:3] == ["09:00", "11:00", "13:15"]
