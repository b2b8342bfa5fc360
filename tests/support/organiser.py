"""The web app in front of a staged game's HQ, with no server and no thread."""

import asyncio

import httpx

from hlaska_server.web import Role, Visitor, create_app
from hlaska_server.web.request_context import INVITE_COOKIE


class Organiser:
    """Someone at HQ's laptop. Virtual time moves only in `play`."""

    def __init__(self, stage):
        self.stage = stage
        self._app = None

    @property
    def hq(self):
        return self.stage.forest.hq

    def request(self, method, path, role=None, **options):
        if not self._app or self._app.state.web.hq is not self.hq:
            self._app = create_app(self.hq)
        headers = {}
        if role:
            secret = self._app.state.web.invites.secret(Visitor(Role(role)))
            headers["cookie"] = f"{INVITE_COOKIE}={secret}"

        async def ask():
            transport = httpx.ASGITransport(self._app)
            async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as line:
                return await line.request(method, path, headers=headers, **options)

        answer = asyncio.run(ask())
        self.stage.camp.poll()
        return answer

    def get(self, path, role=None):
        answer = self.request("GET", path, role)
        assert answer.is_success, answer.text
        return answer

    def post(self, path, body, role=None, status=None):
        answer = self.request("POST", path, role, json=body)
        assert answer.status_code == status if status else answer.is_success, answer.text
        return answer.json() if answer.content else None

    def play(self, *steps):
        """A number waits that many seconds."""
        for step in steps:
            if isinstance(step, str):
                entry = self.stage.act(step)
                assert entry["outcome"] == "done", entry
            else:
                self.stage.camp.poll()
                self.stage.wait(step)

    def tasks(self, kind=None, role=None):
        """In English; the Czech list must have the same tasks."""
        tasks, czech = (self.get(f"/api/todo?lang={each}", role).json() for each in ("en", "cs"))
        assert [task["id"] for task in tasks] == [task["id"] for task in czech]
        return [task for task in tasks if kind in (None, task["kind"])]

    def kinds(self, role=None):
        return [task["kind"] for task in self.tasks(role=role)]

    def press(self, task, label, role=None):
        """As the page does, with a form sent as it opens."""
        (remedy,) = (each for each in task["remedies"] if each["label"].startswith(label))
        if "entry" in remedy:
            body = remedy["entry"] | {"seen": self.hq.store.last_row}
            return self.post("/api/forms/entry", body, role)
        return self.post(remedy["post"], remedy["body"], role)
