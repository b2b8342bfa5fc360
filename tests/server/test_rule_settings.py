"""Each rule setting changes the game: one scene under its default, and under another value."""

import pytest

from hlaska_server.setup.rules import Rules
from support.paper_game import paper_game
from support.web import events
from support.web_game import served_example

OWNED = "9:30 found troskov elves-1"
FARM = OWNED + ", 9:40 build troskov elves-2 building=farm"
BESIEGED = OWNED + ", 11:10 siege troskov dwarves-1"
RUN = "10:00 enter cave elves-1, 10:05 pass cave elves-1"
DONE = "done"


def goods(game, last):
    return last if isinstance(last, str) else last["goods"]


def verdict(game, last):
    return last if isinstance(last, str) else DONE


def battle(game, last):
    return last if isinstance(last, str) else last["battle_at"][8:16]


def task(kind):
    return lambda game, last: kind in game.tasks()


def buildings(game, last):
    return len(game.hq.state()["villages"]["troskov"]["buildings"])


def xp(game, last):
    return game.hq.state()["heroes"]["elves-1"]["xp"]


def built(*kinds):
    return OWNED + "".join(f", 9:40 build troskov elves-1 building={kind}" for kind in kinds)


PAID = OWNED + ", 9:31 payout troskov elves-2"
CAPTURED = ", 11:55 battle troskov outcome=captured"
TWO_SIEGES = "9:20 found lomna elves-2, " + BESIEGED + ", 11:20 siege lomna dwarves-2"
# setting: (its other value, the scene, what to look at, that by default, that with the other value)
SCENES = {
    "period_minutes": (60, PAID + ", 10:00 payout troskov elves-2", verdict, "collected", DONE),
    "village_yield": (7, PAID, goods, {"wood": 4}, {"wood": 7}),
    "first_payout_delay": (1, PAID, verdict, DONE, "nothing_due"),
    "only_steward_collects": (True, PAID, verdict, DONE, "steward_only"),
    "carry_periods": (1, OWNED + ", 13:10 payout troskov elves-1", goods, {"wood": 4}, {"wood": 8}),
    "payout_under_siege": (
        False, BESIEGED + ", 11:20 payout troskov elves-1", verdict, DONE, "no_payout_in_siege"
    ),
    "payout_again_after_capture": (
        True,
        f"{BESIEGED}, 11:20 payout troskov elves-1{CAPTURED}, 12:00 payout troskov dwarves-1",
        verdict, "collected", DONE,
    ),
    "village_slots": (1, built("farm", "farm"), verdict, DONE, "village_full"),
    "one_producer": (False, built("sawmill", "sawmill"), verdict, "built_already", DONE),
    "infirmary_takes_slot": (
        False, built("farm", "farm", "farm", "infirmary"), verdict, "village_full", DONE
    ),
    "output_to_owners": (
        True, FARM + ", 11:10 payout troskov elves-1", goods, {"wood": 4, "food": 4}, {"wood": 4}
    ),
    "capture_razes": (True, f"{FARM}, 11:10 siege troskov dwarves-1{CAPTURED}", buildings, 1, 0),
    "building_output": (
        6, FARM + ", 11:10 payout troskov elves-1", goods,
        {"wood": 4, "food": 4}, {"wood": 4, "food": 6},
    ),
    "building_bonus": (5, FARM, goods, {"food": 2}, {"food": 5}),
    "building_delay": (
        0, FARM + ", 9:50 payout troskov elves-1", goods, {"wood": 4}, {"wood": 4, "food": 4}
    ),
    "siege_wood": (6, BESIEGED, goods, {"wood": 4}, {"wood": 6}),
    "siege_minutes": (30, BESIEGED, battle, "01T11:55", "01T11:40"),
    "cancel_refunds": (False, BESIEGED + ", 11:20 cancel troskov", goods, {"wood": 4}, {}),
    "battle_gap_minutes": (10, TWO_SIEGES, task("too_close"), True, False),
    "later_minutes": (
        20, BESIEGED + ", 11:55 battle troskov outcome=later", battle, "01T12:05", "01T12:15"
    ),
    "hobbits_besiege": (True, OWNED + ", 11:10 siege troskov dwarves-27", verdict, "hobbit", DONE),
    "siege_needs_sash": (
        False, OWNED + ", 11:10 siege troskov dwarves-9", verdict, "no_sash", DONE
    ),
    "siege_cooldown_minutes": (
        30, f"{BESIEGED}{CAPTURED}, 12:24 siege troskov humans-1", verdict, DONE, "cooldown"
    ),
    "sieges_per_nation": (1, TWO_SIEGES, verdict, DONE, "nation_at_limit"),
    "siege_before_pvp": (True, OWNED + ", 10:30 siege troskov dwarves-1", verdict, "no_pvp", DONE),
    "next_morning_minutes": (
        30, OWNED + ", 17:30 siege troskov dwarves-1", battle, "too_late", "02T09:30"
    ),
    "short_warning_minutes": (
        5, OWNED + ", 11:45 siege troskov dwarves-1 at=11:10", task("short_warning"), True, False
    ),
    "dungeon_mana": (3, "10:00 enter cave elves-1", goods, {"mana": 1}, {"mana": 3}),
    "dungeon_xp": (8, RUN, xp, 5, 8),
    "caver_xp": (10, RUN, xp, 5, 15),
    "passes_per_period": (1, RUN + ", 10:10 enter cave elves-1", verdict, DONE, "passes_used"),
    "overdue_minutes": (40, "10:00 enter cave elves-1, 10:30", task("too_long"), True, False),
}  # fmt: skip
# These are only shown, on the monsters' page. setting: (its other value, the field, as above)
SHOWN = {
    "production_lootable": (True, "lootable", False, True),
    "villages_safe": (False, "safe", ["towns", "villages"], ["towns"]),
    "lunch": ("14:00", "safe", ["towns", "villages"], ["towns", "villages", "river"]),
}


def test_every_rule_setting_has_a_scene():
    assert {*SCENES, *SHOWN} == set(Rules.model_fields)


@pytest.mark.parametrize("name", SCENES)
def test_the_other_value_changes_the_game(name, tmp_path):
    other, scene, look, *expected = SCENES[name]
    seen = []
    for number, rules in enumerate(({}, {name: other})):
        patch = {"rules": rules, "players": {"dwarves-9": {"pvp": False}}}
        with paper_game(tmp_path / str(number), patch) as game:
            seen.append(look(game, game.play(scene)))
    assert seen == expected


@pytest.mark.parametrize("name", SHOWN)
def test_the_other_value_is_shown(name, tmp_path):
    other, field, *expected = SHOWN[name]
    seen = []
    with served_example(tmp_path, "13:10") as served:
        for rules in ({}, {name: other}):
            served.call(served.hq.change_setup, {"rules": rules})
            with served.client().stream("GET", "/api/stream?view=threat") as answer:
                seen.append(next(events(answer))[1][field])
    assert seen == expected
