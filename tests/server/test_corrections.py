"""The forms that enter and correct, and the history that tells of it."""

import pytest

from hlaska_server.playing import history
from support.game import playing
from support.organiser import Organiser

SMALL = {
    "sites": dict.fromkeys(f"village-{n}" for n in range(5, 11)),
    "rules": {"siege_minutes": 2},
}


@pytest.fixture
def organiser():
    with playing("11:30", patch=SMALL) as stage:
        organiser = Organiser(stage)
        organiser.play("found troskov elves-1", 30)
        yield organiser


def enter(organiser, verb, seen=None, status=None, role=None, **fields):
    form = {"verb": verb, "site": "troskov", "seen": seen or organiser.hq.store.last_row} | fields
    return organiser.post("/api/forms/entry", form, role, status)


def troskov(organiser):
    return organiser.hq.state()["villages"]["troskov"]


def lines(organiser, **about):
    return history.history(organiser.hq.game, "en", 50, **about)


def test_a_second_tab_does_a_form_once_across_a_restart_but_a_new_form_does_it_again(organiser):
    seen, farm = organiser.hq.store.last_row, {"player": "elves-2", "building": "farm"}
    assert enter(organiser, "build", seen, **farm)["new"]
    organiser.play("off server", "on server")
    again = enter(organiser, "build", seen, role="cp", reason="by radio", **farm)
    assert (again["new"], len(troskov(organiser)["buildings"])) == (False, 1)
    assert "counts once" in again["text"]
    enter(organiser, "build", again["seen"], **farm)
    assert len(troskov(organiser)["buildings"]) == 2


def test_an_override_needs_an_organiser_and_a_reason(organiser):
    assert "(S" in enter(organiser, "siege", player="dwarves-30", status=409)["detail"]
    override = {"player": "dwarves-30", "override": True}
    enter(organiser, "siege", status=400, **override)
    enter(organiser, "siege", status=403, role="cp", reason="brave", **override)
    enter(organiser, "siege", reason="brave", **override)
    assert lines(organiser)[0]["notes"] == [
        "entered at HQ (Organiser): “brave”",
        "against the rules, by an organiser's word",
    ]
    assert organiser.hq.state()["conflicts"] == []


def test_a_result_is_corrected_in_both_its_accounts_and_reaches_the_box(organiser):
    organiser.play("siege troskov dwarves-1", 200, "battle troskov held", 1200)
    assert "counts once" in enter(organiser, "battle", outcome="held")["text"]
    correction = {"id": lines(organiser)[0]["id"], "reason": "wrong key", "seen": 1}
    for _ in range(2):
        organiser.post("/api/corrections", correction | {"outcome": "captured"})
    organiser.post("/api/corrections", correction | {"at": "2027-05-01T11:50"})
    battle, *earlier = lines(organiser)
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
    organiser.play(120)
    assert (troskov(organiser)["steward"], organiser.hq.state()["conflicts"]) == ("dwarves-1", [])
    box = organiser.stage.forest.boxes["troskov"]
    assert box.logic.ledger.state.steward == organiser.hq.setup.card("dwarves-1").player


def test_a_corrected_attacker_also_wins_the_battle(organiser):
    organiser.play("siege troskov dwarves-1", 200, "battle troskov captured", 30)
    siege = lines(organiser)[1]["id"]
    organiser.post(
        "/api/corrections", {"id": siege, "player": "arnor-2", "reason": "borrowed card"}
    )
    assert (troskov(organiser)["steward"], organiser.hq.state()["conflicts"]) == ("arnor-2", [])


def test_an_entry_from_before_an_undo_says_that_it_does_not_count_and_a_later_one_counts(organiser):
    organiser.play("payout troskov elves-2", 120, "undo troskov", 30)
    assert (
        "does not count"
        in enter(organiser, "payout", player="elves-2", at="2027-05-01T11:31")["text"]
    )
    assert troskov(organiser)["payouts"] == []
    enter(organiser, "payout", player="elves-3")
    assert [payout["to"] for payout in troskov(organiser)["payouts"]] == ["elves-3"]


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
def test_a_bad_correction_is_refused_in_czech_and_stores_nothing(organiser, change, cause):
    rows = organiser.hq.store.last_row
    correction = {"id": lines(organiser)[0]["id"], "reason": "why"} | change
    answer = organiser.post("/api/corrections?lang=cs", correction, status=400)
    assert (cause in answer["detail"], organiser.hq.store.last_row) == (True, rows)


def test_the_last_tap_is_the_childs_own_and_a_staff_card_has_a_history_too(organiser):
    organiser.play(
        "siege troskov dwarves-1", 20, "enter cave dwarves-1", 200, "battle troskov held", 30
    )
    assert [line["kind"] for line in lines(organiser, player="dwarves-1")] == [
        *("battle", "enter", "siege")
    ]
    tap = history.last_tap(organiser.hq.game, "dwarves-1")
    assert organiser.hq.setup.site_ids[tap.site] == "cave"
    assert history.last_tap(organiser.hq.game, "dwarves-2") is None
    assert len(lines(organiser, player="staff-1", site="troskov")) == 3
    assert lines(organiser, player="staff-3") == []
