"""Joins the server's checks to the gateway's, which may not import each other."""

import asyncio
import contextlib
import secrets
import threading
from collections.abc import Iterable, Iterator

from hlaska import serving
from hlaska.boxes import checkup, console, tools, usb
from hlaska.boxes.checkup import Finding
from hlaska.boxes.terminal import box_store
from hlaska_core import envelope
from hlaska_core.envelope import Status
from hlaska_gateway import ports, provision, settings
from hlaska_gateway.mqtt import Connection, read_url
from hlaska_server.hq import Hq
from hlaska_server.link.broker import embedded_broker
from hlaska_server.storage import lock
from hlaska_server.texts.problem import Problem

_BROKER_S = 5.0
_PROBE_S = 3.0

Section = tuple[str, Iterable[Finding]]


def _ask_broker(url: str, game: str) -> tuple[str, dict[str, Status]]:
    """What is wrong with it, and the gateways whose status it keeps."""
    probe = envelope.topic(game, "doctor", secrets.token_hex(4))
    statuses: dict[str, Status] = {}
    troubles: list[str] = []
    echoed = threading.Event()

    def hear(topic: str, payload: bytes, retained: bool) -> None:
        if topic == probe:
            echoed.set()
            return
        with contextlib.suppress(ValueError):
            statuses[envelope.read_topic(topic)[1]] = Status.decode(payload)

    topics = [envelope.topic(game, envelope.STATUS, "+"), probe]
    connection = Connection(lambda: url, topics, hear, troubles.append)
    connection.start()
    try:
        if not connection.tried.wait(_BROKER_S):
            return f"the broker at {read_url(url)} does not answer", {}
        if troubles[0]:
            return troubles[0], {}
        connection.publish(probe, b"probe")  # it comes back behind the retained statuses
        if not echoed.wait(_BROKER_S):
            return f"the broker at {read_url(url)} does not let this user write hlaska/#", {}
        return "", dict(statuses)
    finally:
        connection.stop()


async def _ask_own_broker(game: str) -> tuple[str, dict[str, Status]]:
    async with embedded_broker() as url:
        return await asyncio.to_thread(_ask_broker, url, game)


def _radio(hq: Hq, has: dict[str, str], role: str = "") -> Iterator[Finding]:
    role = role or settings.role_of(has)
    findings = settings.check(has, serving.mesh_of(hq), role)
    yield from (Finding("fault" if each.fatal else "warning", each.text) for each in findings)
    if not findings:
        yield Finding("ok", f"it is set up as a {role} of this game")


def _broker(hq: Hq, url: str | None) -> Iterator[Section]:
    serving, game = lock.find(hq.folder), hq.keys.game_id
    url = url or (serving and serving.broker)
    trouble, statuses = _ask_broker(url, game) if url else asyncio.run(_ask_own_broker(game))
    name = f"the broker at {read_url(url)}" if url else "the built-in broker"
    findings = [
        Finding("ok", f"HQ is running at {serving.url}")
        if serving
        else Finding("note", "HQ is not running"),
        Finding("fault", trouble) if trouble else Finding("ok", f"{name} passes messages"),
    ]
    if serving and not trouble and not statuses:
        findings.append(Finding("warning", "no gateway is connected; start HQ with --radio auto"))
    yield "Broker", findings
    for gateway, status in sorted(statuses.items()):
        if status.online and status.radio:
            yield f"Gateway {gateway}", _radio(hq, status.settings, "gateway")
        else:
            why = "it has no radio" if status.online else "it is offline"
            text = f"{why} ({status.detail or 'no cause given'}); check its cable and its program"
            yield f"Gateway {gateway}", [Finding("fault", text)]


def _radio_on(hq: Hq, port: str) -> Iterator[Finding]:
    try:
        yield from _radio(hq, provision.read_settings(ports.find_port(port)))
    except ports.RadioError as error:
        yield Finding("fault", str(error))


def _box_on(hq: Hq, port: str) -> Iterator[Finding]:
    try:
        with console.connected(usb.find_port(port)) as box:
            yield from checkup.box(hq, box, box_store())
    except Problem as problem:
        yield Finding("fault", str(problem))


def _unknown_device(hq: Hq, port: str) -> Iterator[Section]:
    """A box and a radio look alike from outside, so each is asked in its own tongue."""
    try:
        tools.require("mpremote", "mpy_cross")
        with console.connected(port, _PROBE_S) as box:
            yield f"Box on {port}", list(checkup.box(hq, box, box_store()))
    except console.NoPrompt:
        yield f"Radio on {port} (no box answers there)", _radio_on(hq, port)
    except tools.NotInstalled:
        yield f"Radio on {port} (a box cannot be checked without `boxes`)", _radio_on(hq, port)
    except Problem as problem:
        yield f"Device on {port}", [Finding("fault", str(problem))]


def examine(hq: Hq, box_port: str, radio_port: str, broker: str | None) -> Iterator[Section]:
    """Given a port of either kind, it leaves the other ports alone."""
    yield "Laptop", checkup.laptop(hq)
    yield "Game", checkup.game(hq)
    yield from _broker(hq, broker)
    if radio_port != ports.AUTO:
        yield f"Radio on {radio_port}", _radio_on(hq, radio_port)
    if box_port != usb.AUTO:
        yield f"Box on {box_port}", _box_on(hq, box_port)
    if (box_port, radio_port) == (usb.AUTO, ports.AUTO):
        found = usb.usb_ports()
        if not found:
            yield "USB", [Finding("note", "no box or radio is plugged in, so none was checked")]
        for port, trouble in found.items():
            if trouble:
                yield f"Device on {port}", [Finding("note", f"not checked: {trouble}")]
            else:
                yield from _unknown_device(hq, port)
