"""Entries from merchants' and kings' phones, through the real app and a real log."""

import random
from types import SimpleNamespace

import pytest

from hlaska.demo import townsfolk
from hlaska_server.hq import Hq
from hlaska_server.towns import requests
from hlaska_server.towns.requests import TownRequest, entry_of
from hlaska_server.towns.view import winners
from hlaska_sim.plays import steps
from support.game import at
from support.web_game import served_example

TOY = {"action": "sell", "ware": "toys"}


@pytest.fixture
def served(tmp_path):
    with served_example(tmp_path, "10:00") as served:
        yield served


def enter(client, town="elves", key=None, **fields):
    headers = {"Idempotency-Key": key} if key else {}
    return client.post(f"/api/towns/{town}/entries", json=fields, headers=headers)


def build(client, building, town="elves", **more):
    return enter(client, town, action="build", building=building, **more)


def desk(client, town="elves"):
    return client.get(f"/api/towns/{town}").json()


def test_T1_a_refusal_names_the_rule_and_only_an_organiser_overrides_it(served):
    merchant, hq = served.client("merchant", "elves"), served.client()
    first = build(merchant, "sawmill", player="elves-1").json()
    assert (first["give"], first["take"]) == ({"wood": 2}, {"groschen": 20})
    assert first["text"] == "Built: Sawmill, for Lísiel"
    for _ in range(8):
        assert build(merchant, "farm").status_code == 201
    full = build(merchant, "mine")
    assert full.status_code == 409
    assert full.json() == {
        "detail": "The town is full: 9 of 9",
        "reason": "town_full",
        "rule": "T1",
    }
    assert build(merchant, "mine", override="please").status_code == 403
    assert (
        build(hq, "mine", override=" ").json()["detail"]
        == "a correction or an override needs a reason"
    )
    assert build(hq, "mine", override="A royal favour").status_code == 201
    state = hq.get("/api/state").json()
    assert (state["towns"]["elves"]["slots_used"], state["conflicts"]) == (10, [])


def test_a_retry_counts_once_even_after_a_restart(served, tmp_path):
    merchant = served.client("merchant", "elves")
    ids = {enter(merchant, key="one", phone="a", **TOY).json()["id"] for _ in range(2)}
    restarted = Hq(tmp_path, lambda: at("10:00") * 1000)
    ids.add(
        restarted.submit(
            "elves",
            entry_of(restarted.game, "elves", TownRequest(phone="b", **TOY), restarted.now(), ""),
            "one",
        ).id
    )
    restarted.close()
    assert len(ids) == 1
    assert desk(merchant)["town"]["bought"] == {"toys": 1}


def test_two_phones_entering_the_same_thing_count_once_unless_one_insists(served):
    merchant = served.client("merchant", "elves")
    assert [enter(merchant, phone="a", **TOY).status_code for _ in range(2)] == [201, 201]
    twin = enter(merchant, phone="b", **TOY).json()
    assert twin == {
        "detail": "Another phone entered the same at 10:00, so it counts once.",
        "twin": True,
    }
    assert enter(merchant, phone="b", again=True, **TOY).status_code == 201
    served.set_time("10:03")
    assert enter(merchant, phone="c", **TOY).status_code == 201
    assert desk(merchant)["town"]["bought"] == {"toys": 4}


def test_a_line_is_ticked_once_whichever_time_the_second_phone_gives(served):
    merchant = served.client("merchant", "elves")
    tick = {"action": "hand-out", "line": "taxes", "period": 1, "goods": {"groschen": 10, "xp": 10}}
    assert enter(merchant, phone="a", **tick).status_code == 201
    for more in ({}, {"pressed": at("09:30")}, {"goods": None, "day": 1, "time": "09:10"}):
        assert enter(merchant, phone="b", **tick | more).json()["reason"] == "handed_out"


def test_an_entry_made_later_counts_from_its_true_time(served):
    merchant = served.client("merchant", "elves")
    served.set_time("11:30")
    assert build(merchant, "farm", player="elves-1", day=1, time="10:45").status_code == 201
    assert build(merchant, "mine", player="elves-1", pressed=at("10:59")).status_code == 201
    assert build(merchant, "sawmill", player="elves-1", pressed=at("17:00")).status_code == 201
    assert desk(merchant)["due"][0]["goods"] == {"stone": 4, "food": 4}


def test_undo_takes_an_entry_back_within_ones_own_duties(served):
    merchant, king = served.client("merchant", "elves"), served.client("king", "elves")
    undo = f"/api/towns/elves/entries/{enter(merchant, **TOY).json()['id']}/undo"
    assert king.post(undo).status_code == 403
    assert (
        served.client("merchant", "arnor").post(undo.replace("elves", "arnor")).status_code == 404
    )
    assert [merchant.post(undo).status_code for _ in range(2)] == [204, 204]
    after = desk(merchant)
    assert (after["town"]["bought"], after["entries"][0]["undone"]) == ({}, True)


def test_bad_entries_say_what_is_wrong_and_store_nothing(served):
    hq = served.client()
    for town, fields, words in [
        ("mordor", TOY, "no town named mordor"),
        ("troskov", TOY, "no town named troskov"),
        ("realm", TOY, "does not belong to realm"),
        ("elves", {"action": "steal"}, "Check action"),
        ("elves", {"action": "sell"}, "needs `ware`"),
        ("elves", TOY | {"count": 0}, "at least 1"),
        ("elves", TOY | {"count": -1}, "Check count"),
        ("elves", TOY | {"count": 10**12}, "Check count"),
        ("elves", TOY | {"day": 1, "time": "10:01"}, "has not come yet"),
        ("elves", TOY | {"day": 3, "time": "10:01"}, "no day 3"),
        ("elves", TOY | {"time": "09:30"}, "needs `day`"),
        ("elves", TOY | {"day": 1, "time": "08:00"}, "Not play time. Come back at 09:00."),
        ("elves", TOY | {"pressed": -5}, "before the game"),
        ("elves", {"action": "build", "building": "infirmary"}, "belongs in a village"),
        ("elves", {"action": "build", "building": "farm", "player": "staff-1"}, "needs a player"),
        ("realm", {"action": "hobbits", "site": 77, "nation": "elves"}, "no such hobbit site"),
    ]:
        answer = enter(hq, town, **fields)
        assert 400 <= answer.status_code < 500, fields
        assert words in answer.json()["detail"]
    assert hq.get("/api/feed").json() == []


def test_a_king_sees_and_changes_only_his_own_nation(served):
    hq, king = served.client(), served.client("king", "elves")
    assert build(hq, "farm", player="dwarves-1").status_code == 201
    assert enter(hq, action="treasure", count=777).status_code == 201
    assert enter(hq, "dwarves", action="blood", count=3).status_code == 201
    served.set_time("11:00")
    for path in ("/api/towns/dwarves", "/towns/dwarves/king", "/towns", "/towns/elves/merchant"):
        assert king.get(path).status_code == 403
    assert enter(king, "dwarves", action="blood").status_code == 403
    assert enter(king, action="treasure", count=9).status_code == 403
    assert build(king, "farm").status_code == 403
    assert "blood" not in king.get("/api/state").json()["towns"]["dwarves"]
    own = king.get("/api/towns/elves").text + king.get("/api/state").text
    assert "someone (Dwarves)" in own
    for secret in ("Borin", "dwarves-1", "treasure"):
        assert secret not in own


def test_V4_a_king_is_told_which_payouts_are_about_to_lapse(served):
    king = served.client("king", "elves")
    for step in ("found troskov elves-1", "found zdarka elves-1", "payout troskov elves-1"):
        served.enter(step)

    def payouts():
        return [(v["name"], v["uncollected"], v["lapses_at"]) for v in desk(king)["villages"]]

    assert payouts() == [("Ždárka", True, "2027-05-01T11:00:00+02:00"), ("Troskov", False, None)]
    served.call(served.hq.change_setup, {"rules": {"carry_periods": 1}})
    assert payouts()[0] == ("Ždárka", True, None)
    served.set_time("11:00")
    assert payouts() == [("Troskov", True, None), ("Ždárka", True, "2027-05-01T13:00:00+02:00")]


def test_A1_an_artefact_is_forged_once_in_all_the_towns(served):
    hq = served.client()
    served.call(served.hq.change_setup, {"towns": {"artefacts_need_forge": False}})
    forge = {"action": "forge", "artefact": "A6"}
    assert enter(hq, "dwarves", **forge).json()["take"] == {"groschen": 40}
    assert enter(hq, **forge).json()["reason"] == "forged"
    assert desk(hq)["artefacts"][5]["forged_by"] == ["dwarves"]
    assert enter(hq, override="Both had the iron", **forge).status_code == 201
    assert hq.get("/api/state").json()["quests"]["forged_twice"] == ["A6"]


def test_Q1_the_most_treasure_wins_and_a_tie_is_shared():
    assert winners({"elves": 5, "arnor": None}) == []
    assert winners({"elves": 5, "arnor": 0}) == ["elves"]
    assert winners({"elves": 5, "arnor": 5, "humans": 4}) == ["elves", "arnor"]


def test_Q4_building_with_star_water_calls_for_restocking(served):
    cp, hq = served.client("cp"), served.client()

    def water():
        return hq.get("/api/state").json()["quests"]["star_water"]

    assert enter(cp, "realm", action="star-water", count=2).status_code == 201
    assert not water()["restock"]
    served.set_time("10:10")
    assert build(hq, "small-spring").status_code == 201
    assert (water()["left"], water()["restock"]) == (1, True)
    assert enter(cp, "realm", action="star-water", count=5).status_code == 201
    assert (water()["left"], water()["restock"]) == (5, False)


def test_an_edit_of_the_tables_changes_nothing_that_is_past(served):
    hq = served.client()
    for _ in range(2):
        assert build(hq, "farm").status_code == 201
    served.set_time("11:30")
    edit = {"values": {"taxes": 50, "town_limit": 1}, "were": {"taxes": 10, "town_limit": 9}}
    assert hq.patch("/api/settings/towns", json=edit).status_code == 200
    taxes = next(line for line in desk(hq)["due"] if line["line"] == "taxes")
    assert taxes["goods"]["groschen"] == 10 + 52
    assert hq.get("/api/state").json()["conflicts"] == []
    stale = hq.patch("/api/settings/towns", json={"values": {"taxes": 1}, "were": {"taxes": 10}})
    assert stale.status_code == 409
    bad = hq.patch("/api/settings/towns", json={"values": {"taxes": -1}, "were": {}})
    assert (bad.status_code, "taxes" in bad.json()["detail"]) == (400, True)


def test_the_demos_townsfolk_keep_the_rules_and_end_with_a_winner(served, tmp_path):
    now, rng = [at("09:00")], random.Random(1)
    hq = Hq(tmp_path, lambda: now[0] * 1000, durable=False)
    forest, verbs = SimpleNamespace(hq=hq, camp=None, boxes={}), set()
    while now[0] < at("16:00") + 86_400:
        if step := townsfolk.next_step(hq, rng):
            assert steps.act(forest, steps.read(step, hq.setup, []))["outcome"] == "done", step
            verbs.add(step.split()[0])
        now[0] += 420
    assert verbs >= {"build", "sell", "hand-out", "tears", "feed", "forge", "blood", "award"}
    assert hq.state()["treasure"]["winners"]
    hq.close()


def test_K2_a_new_figure_leaves_the_kings_xp_for_past_periods_as_it_was(served):
    hq = served.client()
    assert build(hq, "farm").status_code == 201
    served.set_time("13:30")
    served.call(served.hq.change_setup, {"towns": {"king_xp": 50}})
    assert desk(hq)["town"]["xp_to_award"] == 10 + 10 + 50


def test_a_merchant_cannot_undo_another_towns_entry_through_his_own(served):
    id = enter(served.client("merchant", "dwarves"), "dwarves", **TOY).json()["id"]
    answer = served.client("merchant", "elves").post(f"/api/towns/elves/entries/{id}/undo")
    assert answer.status_code == 404
    assert desk(served.client(), "dwarves")["town"]["bought"] == {"toys": 1}


def test_another_nations_key_gives_no_answer_of_theirs(served):
    assert enter(served.client("merchant", "elves"), key="one", **TOY).status_code == 201
    assert enter(served.client("merchant", "dwarves"), key="one", **TOY).status_code == 403


@pytest.mark.parametrize(
    ("role", "verbs"),
    [
        ("merchant", "build sell box-sale hand-out forge consecrate tears egg nest hatch feed"),
        ("king", "consecrate tears egg nest hatch feed award blood reading"),
        ("cp", "reading lair hobbits star-water"),
    ],
)
def test_each_role_may_enter_only_its_own_duties(served, role, verbs):
    phone = served.client(role, None if role == "cp" else "elves")
    allowed = [verb for verb in requests.verbs() if enter(phone, action=verb).status_code != 403]
    assert allowed == verbs.split()


def test_an_undo_that_others_rest_on_says_so_first_and_can_take_them_along(served):
    merchant = served.client("merchant", "elves")
    shrine = build(merchant, "shrine").json()
    assert "8 different kinds" in shrine["besides"]
    for fields in ({"action": "consecrate"}, {"action": "tears"}, TOY):
        assert enter(merchant, **fields).status_code == 201
    undo = f"/api/towns/elves/entries/{shrine['id']}/undo"
    question = merchant.post(undo, headers={"Hlaska-Confirmed": "no"})
    assert (question.status_code, question.json()["detail"].count(";")) == (409, 1)
    assert desk(merchant)["town"]["consecrated"]
    assert merchant.post(undo, headers={"Hlaska-Confirmed": "yes"}).status_code == 204
    town = desk(merchant)["town"]
    assert (town["consecrated"], town["tears"], town["bought"]) == (False, 0, {"toys": 1})
    assert served.call(served.hq.state)["conflicts"] == []


def test_a_second_phone_is_asked_once_and_not_at_every_press(served):
    merchant = served.client("merchant", "elves")
    presses = [("one", False), ("two", False), ("two", True), ("two", False), ("two", False)]
    answers = [
        enter(merchant, phone=name, again=again, **TOY).status_code for name, again in presses
    ]
    assert answers == [201, 409, 201, 201, 201]
