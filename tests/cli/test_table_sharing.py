"""Several browsers at one table: every press has one effect, and the one that was meant."""

import pytest

from hlaska.table.page import table_app
from hlaska.table.revisions import DOUBLE_CLICK_MS
from hlaska_node.modes.table.mode import PRIVATE_MS
from support.table_evening import Clock
from support.web import serving

PLAYERS = ["Sova", "Liška"]
STALE = "The table has changed"


class Browser:
    """Its page is live, unless a press says which revision it has `seen`."""

    def __init__(self, served, language):
        self.client = served.client()
        self.client.headers["accept-language"] = language

    def view(self):
        return self.client.get("/api/table").json()

    def screen(self):
        return "\n".join(self.client.get("/api/table/box").json()["text"])

    def _post(self, route, seen, body):
        query = {"seen": self.view()["revision"] if seen is None else seen}
        return self.client.post(f"/api/table/{route}", params=query, json=body)

    def do(self, route, seen=None, **body):
        response = self._post(route, seen, body)
        assert response.is_success, response.text

    def refusal(self, route, seen=None, **body):
        before = self.view()
        response = self._post(route, seen, body)
        assert response.is_client_error
        assert self.view() == before
        return response.json()["detail"]

    def keys(self, keys, seen=None):
        for key in keys.split():
            self.do("key", seen, key=key)
        return self.screen()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def served(tmp_path, clock):
    with serving(lambda: table_app(tmp_path, now_ms=clock)) as served:
        yield served


@pytest.fixture
def laptop(served):
    return Browser(served, "en")


@pytest.fixture
def phone(served):
    return Browser(served, "en")


def at_scoring(browser):
    browser.do("start", game="soumrak", players=PLAYERS)
    assert "Final scoring" in browser.keys("ok" + " ok 6 6 ok ok" * 3)


def at_bids(browser):
    browser.do("start", game="soumrak", full=False, players=PLAYERS, mana=9)


def totals(browser):
    return [player["total"] for player in browser.view()["game"]["players"]]


def test_every_button_refuses_a_second_click_and_a_stale_page(served, laptop, clock):
    laptop.do("army-cards", name="Obr", points=10, rarity="uncommon")
    presses = [
        ("start", {"game": "heroscape", "players": PLAYERS}),
        ("pick", {"seat": 0, "name": "Obr"}),
        ("pick", {"seat": 1, "name": "Obr"}),
        ("done", {"seat": 1}),
        ("done", {"seat": 0}),
        ("markers", {"seat": 0, "armies": [0, 0, 0, 0]}),
        ("undo", {}),
        ("start", {"game": "soumrak", "full": False, "players": PLAYERS}),
        ("bid", {"seat": 0, "mana": 0}),
        ("sheet", {"seat": 0, "sheet": {"council": 1}}),
    ]
    first = laptop.view()["revision"]
    for route, body in presses:
        laptop.do(route, **body)
        assert laptop.refusal(route, **body) == "Two presses at once count as one."
        clock.ms += DOUBLE_CLICK_MS
        assert "has changed" in laptop.refusal(route, first, **body)
    routes = served.app.openapi()["paths"].items()
    posts = {path.partition("/api/table/")[2] for path, methods in routes if "post" in methods}
    no_step = {"", "score", "odds", "move", "army-cards", "army-cards/forget"}
    assert posts - no_step == {"key", "tap", *(route for route, _ in presses)}


def test_an_undo_does_not_take_back_a_step_that_its_page_had_not_shown(laptop, phone):
    at_bids(laptop)
    seen = laptop.view()["revision"]
    phone.do("bid", seat=1, mana=1, witches=1)
    assert STALE in laptop.refusal("undo", seen)


def test_bids_at_once_both_count_but_not_in_the_next_battle(laptop, phone, clock):
    at_bids(laptop)
    seen = laptop.view()["revision"]
    laptop.do("bid", seen, seat=0, mana=1, witches=1)
    phone.do("bid", seen, seat=1, mana=2, witches=1)
    assert "Battle 2" in laptop.keys("ok")
    clock.ms += DOUBLE_CLICK_MS
    assert STALE in phone.refusal("bid", seen, seat=1, mana=2, witches=1)


def test_keys_may_run_ahead_of_their_own_screen_but_not_of_anothers_step(laptop, phone):
    laptop.do("start", game="soumrak", players=PLAYERS)
    seen = laptop.view()["revision"]
    assert "1/3 Liška" in laptop.keys("ok ok 6", seen)
    assert STALE in phone.refusal("key", seen, key="6")


def test_anothers_sheet_and_page_load_leave_what_is_being_keyed(served, laptop, phone):
    at_scoring(laptop)
    keying = laptop.keys("1 3 6")
    Browser(served, "cs").client.get("/table")
    phone.do("sheet", seat=1, sheet={"council": 4})
    phone.do("sheet", seat=0, sheet={"places": [[2, 0, "x"]]})
    assert phone.refusal("key", key="ok") == "Someone else is holding the box."
    assert laptop.screen() == keying
    assert "Won: Sova" in laptop.keys("ok back ok")
    assert totals(laptop) == [8, 4]


def test_keys_for_a_question_that_anothers_undo_took_away_do_nothing(laptop, phone):
    at_scoring(laptop)
    phone.do("sheet", seat=1, sheet={"council": 4})
    laptop.keys("1 3 6")
    phone.do("undo")
    assert "The game changed" in laptop.keys("ok")
    assert "Final scoring" in phone.screen()
    assert "Final scoring" in laptop.keys("back back")


def test_a_box_left_in_a_question_can_be_taken_over_and_its_last_holder_is_told(
    laptop, phone, clock
):
    at_scoring(laptop)
    laptop.keys("1 3 6")
    clock.ms += PRIVATE_MS
    phone.keys("back back")
    assert "Someone else took the box" in laptop.keys("ok")
    assert laptop.view()["game"]["phase"] == "scoring"


def test_the_boxs_undo_takes_back_only_the_step_that_it_named(laptop, phone):
    at_bids(laptop)
    assert "Mana for all" in laptop.keys("back")
    phone.do("bid", seat=1, mana=1, witches=1)
    assert "Nothing is undone" in laptop.keys("ok")
    assert "✓ Liška" in laptop.keys("ok")


def test_each_browser_reads_the_box_in_its_own_language(served, laptop):
    at_bids(laptop)
    czech = Browser(served, "cs")
    czech.client.get("/table")
    assert [each.screen().split()[0] for each in (czech, laptop, czech)] == ["Boj", "Battle", "Boj"]
    assert "Correct" in laptop.keys("menu")


def test_a_sheet_with_no_track_leaves_the_points(laptop):
    at_bids(laptop)
    laptop.keys("menu 1 1 2 5 ok")
    laptop.do("sheet", seat=0, sheet={"council": 1})
    assert totals(laptop) == [6, 0]


def test_one_undo_takes_back_a_whole_sheet(laptop):
    at_bids(laptop)
    laptop.do("sheet", seat=0, sheet={"track": 20, "council": 1})
    assert laptop.view()["game"]["history"][0]["text"] == "Sova: scoring, track +20"
    laptop.do("undo")
    assert totals(laptop) == [0, 0]
