import pytest

from hlaska_node.modes.table.box import FORGOTTEN_MS
from hlaska_node.modes.table.mode import PRIVATE_MS
from support.game import playing


@pytest.fixture
def stage():
    with playing("17:00", links=("hq troskov lomna",)) as stage:
        yield stage


def outcomes(stage, *steps):
    entries = [stage.act(step) for step in steps]
    return [entry["reason"] or entry["result"] for entry in entries]


def test_a_refused_bid_can_be_made_again_and_the_next_battle_has_the_mana_left(stage):
    assert outcomes(
        stage,
        "bid troskov elves-1 1 1",
        "table troskov soumrak elves-1 humans-1",
        "bid troskov elves-1 2 11",
        "bid troskov arnor-1 2 1",
        "bid troskov elves-1 2 8",
        "bid troskov humans-1 3 1",
        "bid troskov elves-1 2 3",
        "strike troskov 1 1",
    ) == [
        *("no_table", {}, "table", "no_seat", {}),
        *({"winner": "elves-1", "strength": 10}, "table", "other_game"),
    ]


def test_a_new_table_replaces_the_old_and_tied_initiative_is_rolled_again(stage):
    assert outcomes(
        stage,
        "table lomna soumrak elves-1 elves-1",
        "table lomna soumrak elves-1 humans-1",
        "table lomna heroscape elves-1 humans-1 arnor-1",
        "initiative lomna 21 1 1",
        "initiative lomna 15 3 15",
        "initiative lomna 1 2 3",
        "initiative lomna 1 2",
    ) == ["no_seat", {}, {}, "table", {}, "wrong_number_of_rolls", {"first": "arnor-1"}]


def test_a_card_that_cannot_be_read_changes_nothing(stage):
    stage.act("table lomna soumrak elves-1 humans-1")
    box = stage.forest.boxes["lomna"]
    before = box.screen().text()
    box.tap(b"1234567", bytes(48))
    assert (box.screen().tag, box.last_beep) == ("refused:blank", "no")
    box.key("1")
    assert box.screen().text() == before


def test_keys_on_a_covered_box_do_nothing_until_back_twice_or_a_card(stage):
    stage.act("table lomna soumrak elves-1 humans-1")
    box = stage.forest.boxes["lomna"]
    stage.act("tap lomna elves-1")
    stage.wait(PRIVATE_MS // 1000)
    outcomes(stage, *(f"key lomna {key}" for key in ("back", 2, "ok", "ok")))
    assert (box.screen().tag, box.last_beep) == ("covered", "no")
    outcomes(stage, "key lomna back", "key lomna back")
    assert "✓" not in "".join(box.screen().text())
    assert box.screen().tag == "table:bids"
    stage.act("tap lomna elves-1")
    stage.wait(PRIVATE_MS // 1000)
    stage.act("tap lomna humans-1")
    assert "1-6" in box.screen().footer


def test_a_forgotten_box_returns_to_its_village_and_keeps_the_game(stage):
    outcomes(stage, "table lomna soumrak elves-1 humans-1", "bid lomna elves-1 2 3")
    box = stage.forest.boxes["lomna"]
    stage.wait(FORGOTTEN_MS // 1000 - 1)
    assert box.table
    stage.wait(1)
    assert box.screen().tag == "home"
    outcomes(stage, "tap lomna staff-1", *(f"key lomna {key}" for key in ("menu", 6, 2, "ok")))
    assert outcomes(stage, "bid lomna humans-1 1 1") == [{"winner": "elves-1", "strength": 5}]
