"""Does a request once, however often it is sent with the same Idempotency-Key."""

import asyncio
from collections import OrderedDict
from copy import deepcopy
from dataclasses import dataclass, field
from hashlib import sha256

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hlaska_server.texts.problem import Problem
from hlaska_server.web.access import Visitor
from hlaska_server.web.errors import refuse

REMEMBERED = 2000


@dataclass
class _Action:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    request: bytes = b""
    answer: list[Message] = field(default_factory=list)


class Idempotency:
    """Only a success is remembered: after a refusal the same action may be tried again."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._actions: OrderedDict[tuple[Visitor, str], _Action] = OrderedDict()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive) if scope["type"] == "http" else None
        if request is None or request.method == "GET" or "idempotency-key" not in request.headers:
            await self._app(scope, receive, send)
            return
        name = (request.state.visitor, request.headers["idempotency-key"])
        action = self._actions.setdefault(name, _Action())
        if len(self._actions) > REMEMBERED:
            self._actions.popitem(last=False)
        async with action.turn:
            if not action.answer:
                await self._do(action, request, send)
                return
            digest = sha256(f"{request.method} {request.url}".encode())
            async for chunk in request.stream():
                digest.update(chunk)
            if digest.digest() != action.request:
                reused = Problem("common.error.key_reused", status=409)
                await (await refuse(request, reused))(scope, receive, send)
                return
            for message in action.answer:
                await send(deepcopy(message))

    async def _do(self, action: _Action, request: Request, send: Send) -> None:
        digest = sha256(f"{request.method} {request.url}".encode())
        unread = True
        answer: list[Message] = []

        async def read() -> Message:
            nonlocal unread
            message = await request.receive()
            digest.update(message.get("body", b""))
            unread = message.get("more_body", False)
            return message

        async def keep(message: Message) -> None:
            while unread:  # A route that takes no body leaves it unread.
                await read()
            answer.append(deepcopy(message))
            await send(message)

        await self._app(request.scope, read, keep)
        if answer and answer[0]["status"] < 400:
            action.request, action.answer = digest.digest(), answer
