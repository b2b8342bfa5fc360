"""Each cause puts its task on the list, and the task's own remedy takes it off."""

import pytest

from hlaska_core.envelope import Status
from hlaska_server.cable.rekey import rekey
from hlaska_server.playing.checklist import checklist
from hlaska_server.playing.task import Situation
from support.desk import Desk
from support.game import playing

# Five boxes are enough, and a silent hour costs less than with twelve.
SMALL = {"sites": dict.fromkeys([*(f"village-{n}" for n in range(5, 11)), "skretomlaty"])}


@pytest.fixture
def desk():
    with playing("11:30", patch=SMALL) as stage:
        desk = Desk(stage)
        desk.play("found troskov elves-1", "found lomna humans-1", 30)
        assert desk.tasks() == []
        yield desk


def siege(desk, site="troskov"):
    return desk.hq.state()["villages"][site]["siege"]


def open_checks(desk):
    checks = checklist(Situation(desk.hq, desk.hq.state(), "en"))
    return {check["name"]: check["text"] for check in checks if not check["done"]}


def test_a_siege_asks_for_the_alert_and_then_for_its_result(desk):
    desk.play("siege troskov dwarves-1", 30)
    (alert,) = desk.tasks()
    assert (alert["kind"], alert["cp"]) == ("alert", "staff-1")
    assert "Radio their king (Elves)" in alert["advice"]
    desk.press(alert, "Defenders told", "cp")
    assert desk.tasks() == []
    desk.play(46 * 60)
    desk.press(*desk.tasks("overdue"), "Captured", "cp")
    assert desk.hq.state()["villages"]["troskov"]["nation"] == "dwarves"
    assert desk.tasks() == []


@pytest.mark.parametrize(("answer", "battle"), [("Postpone", "12:2"), ("The time", "12:16")])
def test_s9_a_late_alert_asks_whether_to_postpone(desk, answer, battle):
    desk.play("deaf troskov", "siege troskov dwarves-1", 35 * 60)
    assert desk.kinds() == ["silent"]
    desk.play("hear troskov", "cable troskov", 5)
    assert desk.kinds()[:2] == ["alert", "short_warning"]
    desk.press(*desk.tasks("short_warning"), answer)
    assert siege(desk)["battle_at"][11:].startswith(battle)
    assert "short_warning" not in desk.kinds()


def test_two_battles_of_one_cp_are_moved_apart(desk):
    desk.play("found zdarka elves-2", "siege zdarka arnor-1", "siege troskov dwarves-1", 60)
    assert not desk.tasks("too_close")  # two CPs
    desk.post("/api/entries", {"verb": "siege", "site": "lomna", "player": "dwarves-2"})
    desk.press(*desk.tasks("too_close"), "Move to 12:31", "cp")
    assert siege(desk, "lomna")["battle_at"][11:16] == "12:31"
    assert not desk.tasks("too_close")


def test_a_childs_call_lasts_until_the_cp_knows(desk):
    box = desk.stage.forest.boxes["troskov"]
    box.tap(*desk.stage.forest.card("elves-3"))
    box.key("ok")
    desk.play(30)
    (call,) = desk.tasks()
    assert "Radio Poustevník" in call["advice"]
    desk.press(call, "The CP knows", "cp")
    assert desk.tasks() == []


def test_d6_a_hero_too_long_inside_and_d5_a_tie_for_caver(desk):
    desk.play("enter cave elves-1", "enter crypt dwarves-1", 19 * 60)
    assert desk.tasks() == []
    desk.play(120)
    first, second = desk.tasks("too_long")
    desk.press(first, "Came through")
    desk.press(second, "Came through")
    (tie,) = desk.tasks()
    desk.post("/api/caver", {"player": "arnor-1"}, status=409)
    desk.press(tie, "Choose Borin")
    assert (desk.hq.state()["caver"]["player"], desk.tasks()) == ("dwarves-1", [])


def test_the_days_end_names_open_sieges_and_heroes_inside():
    with playing("17:50", patch=SMALL | {"rules": {"next_morning_minutes": 30}}) as stage:
        desk = Desk(stage)
        desk.play("found troskov elves-1", "siege troskov dwarves-1", "enter cave elves-2", 60)
        assert desk.kinds() == ["alert"]
        desk.play(600)
        assert desk.kinds() == ["still_inside", "alert", "open_siege"]
        assert "2/5 09:30" in desk.tasks("open_siege")[0]["advice"]
        desk.press(*desk.tasks("open_siege"), "Leave it")
        assert "open_siege" not in desk.kinds()


def test_a_conflict_is_the_organisers_and_is_settled_with_a_reason(desk):
    desk.play("deaf zdarka", "found zdarka elves-1", 5)
    found = {"verb": "found", "site": "zdarka", "player": "arnor-1"}
    desk.post("/api/entries", found)
    desk.play("hear zdarka", "cable zdarka", 5)
    (conflict,) = desk.tasks()
    assert [each["label"] for each in conflict["remedies"]][:3] == [
        *("Let it stand", "Correct", "Void")
    ]
    assert desk.tasks(role="cp") == []
    tick = {"topic": "settled", "subject": conflict["remedies"][0]["line"]["id"]}
    desk.post("/api/ticks", tick | {"reason": "both came"}, "cp", status=403)
    desk.post("/api/ticks", tick, status=400)
    desk.post("/api/ticks", tick | {"reason": "both came"})
    assert desk.tasks() == []


def test_a_cp_names_an_unnamed_hero_for_the_whole_run_and_may_correct_nothing_else(desk):
    for verb in ("enter", "pass"):
        desk.post("/api/entries", {"verb": verb, "site": "cave", "player": "elves"})
    (task,) = desk.tasks(role="cp")
    naming = {"id": task["remedies"][0]["line"]["id"], "reason": "the keeper says"}
    desk.post("/api/corrections", naming | {"player": "dwarves-4"}, "cp", status=403)
    desk.post("/api/corrections", naming | {"void": True}, "cp", status=403)
    desk.post("/api/corrections", naming | {"player": "elves-4"}, "cp")
    assert (desk.hq.state()["heroes"]["elves-4"]["xp"], desk.tasks()) == (5, [])
    desk.post("/api/corrections", naming | {"player": "elves-5"}, "cp", status=403)


def test_only_uses_between_the_block_and_the_box_knowing_of_it_are_flagged(desk):
    forest = desk.stage.forest
    lost = forest.card("staff-1")

    def pay_out(site, staff, player):
        box = forest.boxes[site]
        box.tap(*staff)
        box.tap(*forest.card(player))
        box.key("ok")

    desk.play("deaf troskov")
    desk.hq.change_setup({"players": {"staff-1": {"generation": 1}}})
    desk.play(120)
    pay_out("troskov", lost, "elves-2")
    pay_out("lomna", forest.card("staff-1"), "humans-2")
    desk.play("hear troskov", 400)
    assert [event["kind"] for event in desk.hq.feed(2)] == ["payout", "payout"]
    (task,) = desk.tasks()
    assert (task["kind"], task["site"]) == ("blocked_card", "troskov")
    desk.press(task, "It was the CP")
    assert desk.tasks() == []


def test_the_boxes_troubles_reach_the_list_and_the_checklist(desk):
    assert [*open_checks(desk)] == ["backup"]
    desk.stage.forest.boxes["lomna"].act(lambda box, _: box.health(12, ["reader"]))
    desk.hq.change_setup({"sites": {"new": {"name": "Nová"}}})
    desk.play("swap troskov", "off cave", 16 * 60)
    assert sorted((task["kind"], task["site"]) for task in desk.tasks()) == [
        *(("battery_low", "lomna"), ("faulty", "lomna"), ("not_loaded", None)),
        *(("silent", "cave"), ("unread_box", "troskov")),
    ]
    checks = open_checks(desk)
    assert checks["heard"] == "HQ does not hear: Cave"
    assert {"loaded", "charged", "sound", "backlog"} < {*checks}
    desk.play("cable troskov")
    assert not desk.tasks("unread_box")


def test_after_a_rekey_each_box_must_be_loaded_again(desk):
    rekey(desk.hq)
    assert "Troskov, Lomná" in desk.tasks("old_keys")[0]["advice"]
    desk.hq.provision("troskov")
    assert desk.tasks("old_keys")[0]["advice"].startswith("Lomná")


def test_an_outvoted_clock_is_shifted_once_however_often_it_is_asked(desk):
    right = desk.hq.now()
    desk.play("clock server 3600", 400)
    (task,) = desk.tasks("clock_outvoted")
    desk.press(task, "Take the boxes' time")
    desk.press(task, "Take the boxes' time")
    assert abs(desk.hq.now() - right - 400) < 15
    desk.play(400)
    assert desk.tasks() == []


def test_a_box_that_has_lost_the_time_is_listed_until_it_has_hqs(desk):
    desk.play("off cave", "forget-time cave", "on cave")
    for _ in range(120):
        desk.play(1)
        if desk.hq.state()["boxes"]["cave"]["clock_lost"]:
            break
    assert desk.kinds() == ["clock_lost"]
    desk.play(400)
    assert desk.tasks() == []


def test_a_record_dated_in_the_future_is_flagged(desk):
    desk.play("off server", "off zdarka", "clock zdarka 3600", "on zdarka", "found zdarka elves-1")
    desk.play("on server", "cable zdarka")
    assert [task["site"] for task in desk.tasks("time_unplaced")] == ["zdarka"]


def test_the_laptops_troubles_and_a_restore(desk, tmp_path):
    desk.play("wipe")
    assert "First wait for these boxes" in desk.tasks("restore")[0]["advice"]
    desk.play(900)
    (restore,) = desk.tasks("restore")
    assert "Every box has reported" in restore["advice"]
    desk.press(restore, "Take over")
    assert desk.tasks() == []

    desk.play("off gateway")
    desk.hq.gateway_status("hill", Status(True, False))
    desk.hq.last_backup = {"at": None, "error": "no stick"}
    desk.hq.store.disk_error = "disk is full"
    assert desk.kinds() == ["disk_full", "gateway_down", "no_radio", "backup_failing"]
    desk.post("/api/backup", {"folder": str(tmp_path / "unplugged")}, status=400)
    made = desk.post("/api/backup", {"folder": str(tmp_path)})["file"]
    assert [str(path) for path in tmp_path.iterdir()] == [made]
    assert desk.hq.setup.backup_folder == str(tmp_path)
    assert "backup_failing" not in desk.kinds()


def test_the_switches_and_a_line_reach_the_boxes(desk):
    desk.play("deaf lomna")
    desk.post("/api/controls", {"pvp": "closed", "sieges_until": "now", "paused": True})
    desk.post("/api/messages", {"text": "Oběd ve 12"})
    desk.play(200)
    boxes = desk.hq.state()["boxes"]
    assert [site for site, box in boxes.items() if not box["message"]["delivered"]] == ["lomna"]
    assert open_checks(desk)["settings"] == "Without the latest settings: Lomná"
    desk.post("/api/controls", {"pvp": "open", "paused": False})
    attack = {"verb": "siege", "site": "troskov", "player": "dwarves-1"}
    desk.post("/api/entries", attack, status=409)
    desk.post("/api/controls", {"sieges_until": "never"})
    desk.post("/api/entries", attack)


def test_the_towns_ask_for_star_water_and_in_the_end_for_the_treasure():
    with playing("9:00", patch=SMALL) as stage:
        desk = Desk(stage)
        desk.post("/api/towns/realm/entries", {"action": "star-water", "count": 0})
        assert desk.kinds() == ["restock"]
        desk.hq.shift_clock(2 * 86_400)
        assert desk.tasks("treasure")
        for nation in desk.hq.setup.nations:
            desk.post(f"/api/towns/{nation}/entries", {"action": "treasure", "count": 3})
        assert not desk.tasks("treasure")


def test_a_wrong_clock_is_listed_until_it_has_been_set(desk):
    desk.play(600, "off cave", "clock cave -300", "on cave")
    listed = []
    for _ in range(90):
        desk.play(1)
        listed += desk.kinds()
    desk.play(200)
    assert set(listed) == {"clock_wrong"} and desk.tasks() == []
