import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from fastapi import APIRouter

from hlaska_server.texts.problem import Problem
from hlaska_server.web import Feature, Role, Visitor, allow, create_app, live
from hlaska_server.web.invites import Invites
from support.web import Tally, events, serving

KING = Visitor(Role.KING, "elves")


@pytest.fixture
def tally():
    return Tally()


@pytest.fixture
def served(tally):
    with serving(tally.app) as served:
        yield served


def test_a_route_without_a_role_or_off_the_loop_stops_the_app():
    async def on_the_loop(): ...

    def on_a_thread(): ...

    for endpoint, dependencies, why in (
        (on_the_loop, [], "declares no role"),
        (on_a_thread, [allow()], "async def"),
    ):
        router = APIRouter()
        router.add_api_route("/open", endpoint, dependencies=dependencies)
        with pytest.raises(TypeError, match=why):
            create_app(None, extra=[Feature(router)])


@pytest.mark.parametrize(
    ("client", "headers", "status"),
    [
        ("127.0.0.1", {"host": "localhost:8000"}, 200),
        ("::1", {"host": "[::1]:8000"}, 200),
        ("::ffff:127.0.0.1", {"host": "127.0.0.1"}, 200),
        ("127.0.0.1", {"host": "localhost:8000", "origin": "http://localhost:8000"}, 200),
        ("127.0.0.1", {"host": "localhost:8000", "origin": "http://localhost:9000"}, 403),
        ("127.0.0.1", {"host": "localhost:8000", "origin": "null"}, 403),
        ("127.0.0.1", {"host": "localhost:8000", "sec-fetch-site": "cross-site"}, 403),
        ("127.0.0.1", {"host": "localhost.other.test:8000"}, 401),
        ("192.0.2.7", {"host": "localhost:8000"}, 401),
        ("192.0.2.7", {"host": "localhost:8000", "x-forwarded-for": "127.0.0.1"}, 401),
    ],
)
def test_only_the_laptop_on_hqs_own_pages_needs_no_code(tally, client, headers, status):
    async def post():
        in_process = httpx.ASGITransport(tally.app(), client=(client, 1))
        async with httpx.AsyncClient(transport=in_process, base_url="http://localhost") as http:
            return await http.post("/api/tally", json={"n": 1}, headers=headers)

    assert asyncio.run(post()).status_code == status
    assert tally.total == (status == 200)


def test_a_phone_joins_by_a_code_until_it_is_renewed(served):
    phone = served.client("stranger")
    assert phone.get("/").headers["location"] == "/join"
    assert phone.post("/api/join", json={"secret": "žádný"}).status_code == 400
    joined = phone.post("/api/join", json={"secret": served.secret("cp")})
    assert "HttpOnly" in joined.headers["set-cookie"]
    assert phone.get("/").headers["location"] == "/tally"
    assert phone.get("/tally").status_code == 200
    served.call(served.web.invites.renew, Visitor(Role.CP))
    assert phone.get("/tally").status_code == 401


def test_codes_and_their_revocation_outlive_a_restart(tmp_path):
    path = tmp_path / "invites.json"
    old = Invites(path).secret(KING)
    assert Invites(path).holder(old) == KING
    Invites(path).renew(KING)
    assert Invites(path).holder(old) is None
    path.write_text("{", encoding="utf-8")
    with pytest.raises(Problem, match="damaged"):
        Invites(path)


def test_a_phone_cannot_send_a_large_body(served):
    answer = served.client("cp").post("/api/tally", json={"n": 1, "pad": "x" * 270_000})
    assert answer.status_code == 413


def test_bad_input_gets_one_line_in_the_readers_language(served):
    laptop = served.client()
    refused = laptop.post("/api/tally", json={"n": -1})
    assert (refused.status_code, refused.json()) == (400, {"detail": "<b>not</b> below zero"})
    invalid = laptop.post("/api/tally", json={"n": "x"}, headers={"accept-language": "sk, en"})
    assert invalid.status_code == 422
    assert invalid.json()["detail"].startswith("Zkontroluj pole n: ")
    missing = laptop.get("/nowhere?lang=cs", headers={"accept": "text/html"})
    assert missing.status_code == 404
    assert "<p>Taková stránka neexistuje.</p>" in missing.text


def test_one_key_is_one_action(served, tally):
    laptop = served.client()

    def add(n, key):
        return laptop.post("/api/tally", json={"n": n}, headers={"idempotency-key": key})

    with ThreadPoolExecutor(6) as pool:
        assert [each.json() for each in pool.map(add, [2] * 6, "aaaaaa")] == [2] * 6
    assert add(3, "a").status_code == 409
    assert add(-3, "b").status_code == 400
    assert add(2, "c").json() == 4
    assert add(-3, "b").json() == tally.total == 1


def test_a_view_is_built_once_per_change_and_role(served, tally, monkeypatch):
    monkeypatch.setattr(live, "BEAT_S", 3600)
    clients = [served.client("cp")] * 5 + [served.client("king", "elves")] * 5
    with ExitStack() as stack:
        streams = [
            events(stack.enter_context(client.stream("GET", "/api/stream?view=tally")))
            for client in clients
        ]
        assert [next(stream)[1]["role"] for stream in streams] == ["cp"] * 5 + ["king"] * 5
        before = tally.builds

        def burst():
            for _ in range(50):
                tally.total += 1
                served.web.live.changed()

        served.call(burst)
        assert [next(stream)[1]["total"] for stream in streams] == [50] * 10
        assert tally.builds - before == 2


def test_the_stream_checks_the_role_and_ends_when_its_code_is_renewed(served):
    assert served.client("stranger").get("/api/stream?view=tally").status_code == 401
    assert served.client("board").get("/api/stream?view=tally").status_code == 403
    assert served.client().get("/api/stream?view=nothing").status_code == 404
    with served.client("king", "elves").stream("GET", "/api/stream?view=tally") as response:
        stream = events(response)
        next(stream)
        served.call(served.web.invites.renew, KING)
        served.client().post("/api/tally", json={"n": 1})
        assert list(stream) == [("revoked", None)]
