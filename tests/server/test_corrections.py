"""The forms that enter and correct, and the history that tells of it."""

import pytest

from hlaska_server.playing import history
from support.desk import Desk
from support.game import playing

SMALL = {
    "sites": dict.fromkeys(f"village-{n}" for n in range(5, 11)),
    "rules": {"siege_minutes": 2},
}


@pytest.fixture
def desk():
    with playing("11:30", patch=SMALL) as stage:
        desk = Desk(stage)
        desk.play("found troskov elves-1", 30)
        yield desk


def enter(desk, verb, seen=None, status=None, role=None, **fields):
    form = {"verb": verb, "site": "troskov", "seen": seen or desk.hq.store.last_row} | fields
    return desk.post("/api/forms/entry", form, role, status)


def troskov(desk):
    return desk.hq.state()["villages"]["troskov"]


def lines(desk, **about):
    return history.history(desk.hq.game, "en", 50, **about)


def test_a_second_tab_does_a_form_once_across_a_restart_but_a_new_form_does_it_again(desk):
    seen, farm = desk.hq.store.last_row, {"player": "elves-2", "building": "farm"}
    assert enter(desk, "build", seen, **farm)["new"]
    desk.play("off server", "on server")
    again = enter(desk, "build", seen, role="cp", reason="by radio", **farm)
    assert (again["new"], len(troskov(desk)["buildings"])) == (False, 1)
    assert "counts once" in again["text"]
    enter(desk, "build", again["seen"], **farm)
    assert len(troskov(desk)["buildings"]) == 2


def test_an_override_needs_an_organiser_and_a_reason(desk):
    assert "(S" in enter(desk, "siege", player="dwarves-30", status=409)["detail"]
    override = {"player": "dwarves-30", "override": True}
    enter(desk, "siege", status=400, **override)
    enter(desk, "siege", status=403, role="cp", reason="brave", **override)
    enter(desk, "siege", reason="brave", **override)
    assert lines(desk)[0]["notes"] == [
        "entered at HQ (Organiser): “brave”",
        "against the rules, by an organiser's word",
    ]
    assert desk.hq.state()["conflicts"] == []


def test_a_result_is_corrected_in_both_its_accounts_and_reaches_the_box(desk):
    desk.play("siege troskov dwarves-1", 200, "battle troskov held", 1200)
    assert "counts once" in enter(desk, "battle", outcome="held")["text"]
    correction = {"id": lines(desk)[0]["id"], "reason": "wrong key", "seen": 1}
    for _ in range(2):
        desk.post("/api/corrections", correction | {"outcome": "captured"})
    desk.post("/api/corrections", correction | {"at": "2027-05-01T11:50"})
    battle, *earlier = lines(desk)
    assert (battle["text"], battle["at"][11:16]) == ("Borin captures the village", "11:50")
    assert [line["kind"] for line in earlier] == ["siege", "found"]
    assert battle["notes"][:2] == [
        "on the box, staff card Poustevník",
        "also entered at HQ, counted once",
    ]
    assert battle["notes"][2:] == [
        *["corrected at 11:53: “wrong key”"] * 2,
        "first recorded as: 11:33, the defenders hold, Borin withdraws",
    ]
    desk.play(120)
    assert (troskov(desk)["steward"], desk.hq.state()["conflicts"]) == ("dwarves-1", [])
    box = desk.stage.forest.boxes["troskov"]
    assert box.logic.ledger.state.steward == desk.hq.setup.card("dwarves-1").player


def test_a_corrected_attacker_also_wins_the_battle(desk):
    desk.play("siege troskov dwarves-1", 200, "battle troskov captured", 30)
    siege = lines(desk)[1]["id"]
    desk.post("/api/corrections", {"id": siege, "player": "arnor-2", "reason": "borrowed card"})
    assert (troskov(desk)["steward"], desk.hq.state()["conflicts"]) == ("arnor-2", [])


def test_an_entry_from_before_an_undo_says_that_it_does_not_count_and_a_later_one_counts(desk):
    desk.play("payout troskov elves-2", 120, "undo troskov", 30)
    assert (
        "does not count" in enter(desk, "payout", player="elves-2", at="2027-05-01T11:31")["text"]
    )
    assert troskov(desk)["payouts"] == []
    enter(desk, "payout", player="elves-3")
    assert [payout["to"] for payout in troskov(desk)["payouts"]] == ["elves-3"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"void": True, "reason": " "}, "důvod"),
        ({}, "nic nemění"),
        ({"at": "2027-05-01T15:00"}, "v budoucnosti"),
        ({"outcome": "held"}, "jen bitva"),
        ({"id": "hq-999", "void": True}, "neexistuje"),
    ],
)
def test_a_bad_correction_is_refused_in_czech_and_stores_nothing(desk, change, cause):
    rows = desk.hq.store.last_row
    correction = {"id": lines(desk)[0]["id"], "reason": "why"} | change
    answer = desk.post("/api/corrections?lang=cs", correction, status=400)
    assert (cause in answer["detail"], desk.hq.store.last_row) == (True, rows)


def test_the_last_tap_is_the_childs_own_and_a_staff_card_has_a_history_too(desk):
    desk.play("siege troskov dwarves-1", 20, "enter cave dwarves-1", 200, "battle troskov held", 30)
    assert [line["kind"] for line in lines(desk, player="dwarves-1")] == [
        *("battle", "enter", "siege")
    ]
    tap = history.last_tap(desk.hq.game, "dwarves-1")
    assert desk.hq.setup.site_ids[tap.site] == "cave"
    assert history.last_tap(desk.hq.game, "dwarves-2") is None
    assert len(lines(desk, player="staff-1", site="troskov")) == 3
    assert lines(desk, player="staff-3") == []
