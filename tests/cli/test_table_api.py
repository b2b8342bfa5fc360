import re
import signal
import subprocess
import sys

import httpx
import pytest

from hlaska.table.page import table_app
from hlaska.table.server import claimed
from hlaska_server.texts.problem import Problem
from support.web import serving

PLAYERS = ["Sova", "Liška"]
CARD = {"name": "Obr", "points": 10, "rarity": "uncommon"}


@pytest.fixture
def served(tmp_path):
    with serving(lambda: table_app(tmp_path)) as served:
        yield served


def post(client, route, **body):
    response = client.post(f"/api/table/{route}", json=body)
    assert response.is_success, response.text
    return response


def refusal(client, route, **body):
    response = client.post(f"/api/table/{route}", json=body)
    assert response.status_code in (400, 422), response.text
    return response.json()["detail"]


def press(client, keys):
    return [post(client, "key", key=key) for key in keys.split()][-1].json()["text"]


def all_that_a_rival_sees(rival):
    with rival.stream("GET", "/api/stream?view=table") as stream:
        event = next(line for line in stream.iter_lines() if line.startswith("data:"))
    pages = [rival.get(path).text for path in ("/table", "/api/table", "/api/table/box")]
    # Revisions only count the steps, from a random start.
    return [re.sub(r'"revision":\d+', "", text) for text in (event, *pages)]


def test_what_a_rival_sees_does_not_depend_on_a_bid(served):
    owner, rival, seen = served.client(), served.client(), []
    for keys in ("1", "6 1 2"):
        post(owner, "start", game="soumrak", full=False, players=PLAYERS, mana=10)
        post(owner, "tap", card=1)
        press(owner, f"2 ok {keys}")
        typing = [*all_that_a_rival_sees(rival), refusal(rival, "key", key="ok")]
        press(owner, "ok")
        sealed = [*all_that_a_rival_sees(rival), refusal(rival, "bid", seat=0, mana=9, witches=1)]
        seen.append((typing, sealed, press(rival, "back"), press(rival, "ok menu 4")))
        press(rival, "back")
    assert seen[0] == seen[1]
    assert seen[0][0][-1] == "Someone else is holding the box."


def test_what_a_rival_sees_does_not_depend_on_markers_not_yet_revealed(served):
    owner, rival, seen = served.client(), served.client(), []
    post(owner, "army-cards", **CARD)
    for armies in ([0, 0, 1, 1], [0, 1, 1, 0]):
        post(owner, "start", game="heroscape", players=PLAYERS, limit=20)
        for seat in (0, 1, 1, 0):
            post(owner, "pick", seat=seat, name="Obr")
        post(owner, "markers", seat=0, armies=armies)
        post(rival, "markers", seat=1, armies=[0, 0, 0, 0])
        first_turn = press(rival, "1 6 ok 1 ok ok")
        with_the_owners_card = post(rival, "tap", card=1).json()["text"]
        press(rival, "ok")
        second = post(owner, "tap", card=1).json()["text"][2]
        seen.append((first_turn, with_the_owners_card, all_that_a_rival_sees(rival)))
        assert second == ("2: Obr (2)" if armies[1] else "2: Obr")
    assert seen[0] == seen[1]


def test_bad_input_is_refused_with_its_reason_and_the_game_stays(served):
    client = served.client()
    assert refusal(client, "undo") == "Start a game first."
    post(client, "start", game="soumrak", players=PLAYERS, mana=3)
    before = client.get("/api/table").json()
    assert "2 to 4" in refusal(client, "start", game="soumrak", players=["Sova"])
    assert "same name" in refusal(client, "start", game="soumrak", players=["Rys", "rys "])
    assert "no such step" in refusal(client, "done", seat=0)
    assert "no such card" in refusal(client, "tap", card=5)
    assert "Nobody sits" in refusal(client, "sheet", seat=-1, sheet={})
    assert "1 life" in refusal(client, "army-cards", **CARD, figures=3, life=2)
    assert "0 to 30" in refusal(client, "odds", attack=10**9, defence=1)
    assert "six faces" in refusal(client, "odds", attack=1, defence=1, skulls=5)
    assert "stands" in refusal(client, "move", move=5, height=5, hexes=[])
    assert client.get("/api/table").json() == before


def test_the_command_serves_the_saved_game_and_cards_and_stops_cleanly(served, tmp_path):
    post(served.client(), "start", game="heroscape", players=PLAYERS)
    post(served.client(), "army-cards", **CARD)
    command = [sys.executable, "-m", "hlaska", "table", "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, "--data", tmp_path], stdout=subprocess.PIPE) as table:
        try:
            url = table.stdout.readline().decode().split()[-1]
            view = httpx.get(url.replace("/table", "/api/table"), trust_env=False).json()
            assert (view["game"]["phase"], view["army_cards"][0]["name"]) == ("draft", "Obr")
            with pytest.raises(Problem, match="another `hlaska table`"), claimed(tmp_path):
                pass
        finally:
            table.terminate() if sys.platform == "win32" else table.send_signal(signal.SIGINT)
    assert table.returncode == 0 or sys.platform == "win32"


def test_damaged_cards_are_named_and_not_overwritten(tmp_path):
    (tmp_path / "army-cards.json").write_text("{", encoding="utf-8")
    with pytest.raises(Problem, match="damaged"):
        table_app(tmp_path)
