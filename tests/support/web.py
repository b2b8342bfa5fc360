"""Clients and a real server for tests of the web app."""

import asyncio
import json
import socket
import threading
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Annotated

import httpx
import uvicorn
from fastapi import APIRouter, Body

from hlaska_server.texts.problem import Problem
from hlaska_server.web import Context, Feature, Nav, Role, View, Visitor, allow, create_app
from hlaska_server.web.request_context import INVITE_COOKIE

# What a phone on the camp's Wi-Fi would put in Host. No request goes to this name.
LAN_HOST = "hq.test"


class Served:
    """An app on a free loopback port, with a loop and a thread of its own."""

    def __init__(self, app, loop, port):
        self.app, self.loop, self.port = app, loop, port
        self.url = f"http://127.0.0.1:{port}"
        self.web = app.state.web
        self.hq = self.web.hq
        self.clients = []

    def call(self, function, *arguments, **keywords):
        """Runs a function on the server's thread, the only one that may touch HQ."""

        async def run():
            return function(*arguments, **keywords)

        return asyncio.run_coroutine_threadsafe(run(), self.loop).result(30)

    def secret(self, role, nation=None):
        return self.call(self.web.invites.secret, Visitor(Role(role), nation))

    def client(self, role=None, nation=None):
        """The laptop itself, or with a role a phone that has scanned that role's QR code."""
        headers = {"host": LAN_HOST} if role else {}
        client = httpx.Client(
            base_url=self.url, headers=headers, trust_env=False, verify=False, timeout=30
        )
        if role and role != Role.STRANGER:
            client.cookies.set(INVITE_COOKIE, self.secret(role, nation))
        self.clients.append(client)
        return client

    def join(self, page, role, nation=None):
        """Makes a browser page that role."""
        cookie = {"name": INVITE_COOKIE, "value": self.secret(role, nation), "url": self.url}
        page.context.add_cookies([cookie])


@contextmanager
def serving(make_app, port=0):
    """`make_app` runs on the server's thread, so it may open an Hq; that is closed afterwards."""
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    ready = Future()

    async def run():
        try:
            app = make_app()
        except BaseException as error:
            ready.set_exception(error)
            return
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        served = Served(app, asyncio.get_running_loop(), listener.getsockname()[1])
        ready.set_result((served, server))
        await server.serve([listener])
        if served.hq is not None:
            served.hq.close()

    thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    with listener:
        served, server = ready.result(60)
        try:
            yield served
        finally:
            for client in served.clients:
                client.close()
            served.call(served.web.live.close)
            server.should_exit = True
            thread.join(30)


def events(response):
    """A live stream's (name, data) pairs, without its beats."""
    name = ""
    for line in response.iter_lines():
        if line.startswith("event: "):
            name = line.removeprefix("event: ")
        elif line.startswith("data: ") and name != "beat":
            yield name, json.loads(line.removeprefix("data: "))


class Tally:
    """The smallest feature there can be: a number that staff add to, and everyone watches."""

    def __init__(self):
        self.total = self.builds = 0
        router = APIRouter(dependencies=[allow(Role.CP)])

        @router.get("/tally")
        async def show(context: Context):
            return context.page("base.html")

        @router.post("/api/tally")
        async def add(context: Context, n: Annotated[int, Body(embed=True)]):
            await asyncio.sleep(0)
            if self.total + n < 0:
                raise Problem.relayed("<b>not</b> below zero")
            self.total += n
            context.web.live.changed()
            return self.total

        def build(context, argument):
            self.builds += 1
            return {"total": self.total, "role": context.visitor.role}

        self.feature = Feature(
            router,
            nav=[Nav("/tally", "common.save", "plus")],
            views=[View("tally", build, roles=(Role.CP, Role.KING))],
            needs_hq=False,
        )

    def app(self):
        return create_app(None, extra=[self.feature])
