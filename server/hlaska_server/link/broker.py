"""The embedded MQTT broker.

It listens on loopback only: amqtt asks for no password here, and mishandles the half-open
connections that a real network makes. A gateway on another machine needs an outside broker.
"""

import contextlib
import logging
from collections.abc import AsyncIterator, Iterator
from typing import Any

from amqtt.broker import Broker

LOOPBACK = "127.0.0.1"

# amqtt logs each client that leaves without a goodbye, and its state machine each transition.
for _name in ("amqtt", "transitions"):
    logging.getLogger(_name).setLevel(logging.CRITICAL)


class _Subscriptions(dict[str, Any]):
    """amqtt awaits while it walks this table, and fails if a client subscribes meanwhile."""

    def __iter__(self) -> Iterator[str]:
        return iter(list(super().__iter__()))

    def items(self) -> Any:
        return list(super().items())


@contextlib.asynccontextmanager
async def embedded_broker() -> AsyncIterator[str]:
    """Yields its URL. The port is any free one, so that two games can run on one laptop."""
    broker = Broker(
        {
            "listeners": {"default": {"type": "tcp", "bind": f"{LOOPBACK}:0"}},
            "plugins": {
                "amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}
            },
        }
    )
    broker._subscriptions = _Subscriptions()
    await broker.start()
    try:
        port = broker._servers["default"].instance.sockets[0].getsockname()[1]
        yield f"mqtt://{LOOPBACK}:{port}"
    finally:
        await broker.shutdown()
