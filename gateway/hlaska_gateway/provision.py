"""Reads a stock radio's settings, and sets it up for a game."""

import contextlib
import queue
import time
from collections.abc import Callable, Iterator
from typing import Any

from meshtastic.protobuf.channel_pb2 import Channel, ChannelSettings

from hlaska_gateway.bridge import GAME_CHANNEL, STAFF_CHANNEL
from hlaska_gateway.ports import Port, RadioError
from hlaska_gateway.session import HANDSHAKE_S, Event, Lost, Ready, Rebooted, Session
from hlaska_gateway.settings import ROLES, Mesh, expected

RESTART_S = 30.0
_RETRY_S = 0.5


def read_settings(port: Port, handshake_s: float = HANDSHAKE_S) -> dict[str, str]:
    """For `settings.check`. A radio that a gateway holds is described by that gateway's status."""
    with _connected(port, handshake_s) as (_, settings, _):
        return settings


def set_up(
    port: Port, mesh: Mesh, role: str, progress: Callable[[str], None], restart_s: float = RESTART_S
) -> dict[str, str]:
    """Returns the settings as read back after the radio's restart."""
    wanted = expected(mesh, role)
    progress(f"Connecting to {port}")
    with _connected(port, HANDSHAKE_S) as (session, settings, events):
        if wanted.items() <= settings.items():
            progress("The radio has these settings already")
            return settings
        progress("Writing the region, preset, role and both channels")
        try:
            _write(session.interface.localNode, mesh, role)
        except (OSError, SystemExit) as error:  # the package exits when it is unhappy
            raise RadioError(
                "the radio went away while it was being set up; plug it in and run this again"
            ) from error
        progress("Waiting for the radio to restart")
        # Closing the port can reset the board, so it stays open until the settings are saved.
        _wait_for(events, (Rebooted, Lost), restart_s)
    progress("Reading the settings back")
    settings = _read_after_restart(port, restart_s)
    if wrong := [name for name in wanted if settings[name] != wanted[name]]:
        raise RadioError(
            f"the radio did not keep its {', '.join(wrong).replace('_', ' ')}; "
            "reset it to factory settings (a managed radio ignores USB) and run this again"
        )
    return settings


@contextlib.contextmanager
def _connected(
    port: Port, handshake_s: float
) -> Iterator[tuple[Session, dict[str, str], "queue.SimpleQueue[Event]"]]:
    events: queue.SimpleQueue[Event] = queue.SimpleQueue()
    session = Session(port, events.put, handshake_s)
    session.open()
    try:
        ready = _wait_for(events, (Ready,), handshake_s)
        if not isinstance(ready, Ready):
            raise RadioError(f"the radio at {port} did not tell its settings; restart it")
        yield session, ready.settings, events
    finally:
        session.close()


def _wait_for(
    events: "queue.SimpleQueue[Event]", kinds: tuple[type, ...], seconds: float
) -> Event | None:
    deadline = time.monotonic() + seconds
    with contextlib.suppress(queue.Empty):
        while (left := deadline - time.monotonic()) > 0:
            if isinstance(event := events.get(timeout=left), kinds):
                return event
    return None


def _write(node: Any, mesh: Mesh, role: str) -> None:
    config = node.localConfig
    lora = config.lora
    lora.region, lora.modem_preset, lora.hop_limit = mesh.region, mesh.preset, mesh.hop_limit
    lora.use_preset = lora.tx_enabled = True
    lora.override_duty_cycle = False
    lora.coding_rate = lora.channel_num = lora.override_frequency = lora.frequency_offset = 0
    config.device.role, config.device.rebroadcast_mode = ROLES[role]
    config.power.is_power_saving = False
    channels = (
        (GAME_CHANNEL, Channel.PRIMARY, mesh.channel, mesh.key),
        (STAFF_CHANNEL, Channel.SECONDARY, mesh.staff_channel, mesh.staff_key),
    )
    node.beginSettingsTransaction()
    for index, kind, name, key in channels:
        settings = ChannelSettings(name=name, psk=key)
        node.channels[index] = Channel(index=index, role=kind, settings=settings)
        node.writeChannel(index)
    # The device goes twice, since a change of role installs that role's own defaults.
    for section in ("device", "device", "power", "lora"):
        node.writeConfig(section)
    node.commitSettingsTransaction()


def _read_after_restart(port: Port, restart_s: float) -> dict[str, str]:
    deadline = time.monotonic() + restart_s
    while True:
        try:
            return read_settings(port, min(HANDSHAKE_S, restart_s))
        except RadioError as error:
            if time.monotonic() > deadline:
                raise RadioError(f"the radio did not come back from its restart: {error}") from None
            time.sleep(_RETRY_S)
