"""What `hlaska doctor` looks at on the laptop, in the game and on a box. It changes nothing."""

import shutil
import tempfile
from collections.abc import Iterator
from typing import Literal, NamedTuple

import psutil

from hlaska.boxes import cards, flash, journals, tools
from hlaska.boxes.console import BoxError, Console
from hlaska.boxes.tools import BoxStore, count
from hlaska_core import report
from hlaska_core.identity import Identity
from hlaska_server.hq import Hq
from hlaska_server.storage import soundness
from hlaska_server.texts.problem import Problem

Level = Literal["ok", "note", "warning", "fault"]

_LOW_DISK_MB = 200
_LOW_FLASH_KB = 256
_CLOCK_SLACK_S = 30
_READER_MS = 4000  # enough for the box to give up on a dead one
_SYNCED_FOLDERS = ("onedrive", "dropbox", "google drive", "mobile documents", "cloudstorage")
_REFLASH = "run `hlaska flash`"


class Finding(NamedTuple):
    """With a fault, the game will not work as it should."""

    level: Level
    text: str


def _listed(ids: list[str]) -> str:
    return ", ".join(ids[:12]) + (", ..." if len(ids) > 12 else "")


def laptop(hq: Hq) -> Iterator[Finding]:
    folder, db = hq.folder.resolve(), hq.store.log.db
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"probe")
        free_mb = shutil.disk_usage(folder).free // 1_000_000
        if free_mb < _LOW_DISK_MB:
            yield Finding("warning", f"only {free_mb} MB are free on the disk; make room")
        else:
            yield Finding("ok", f"the folder can be written, and {free_mb} MB are free")
    except OSError as error:
        yield Finding("fault", f"cannot write in {folder} ({error.strerror}); move the folder")
    if any(name in part.lower() for part in folder.parts for name in _SYNCED_FOLDERS):
        yield Finding("warning", "a cloud drive may damage the log while HQ runs; move the folder")
    if fault := soundness.fault_in(hq.store.log.path):
        yield Finding("fault", f"the log is damaged ({fault}); `hlaska serve` salvages it")
        return
    yield Finding("ok", "the log is sound")
    (newest,) = db.execute("SELECT max(stored_at) FROM log WHERE run = ?", (hq.run.id,)).fetchone()
    now = hq.setup.iso(hq.now())
    if newest and newest > hq.now() + _CLOCK_SLACK_S:
        yield Finding("warning", f"HQ's clock ({now}) is behind its own log; set the laptop's")
    else:
        yield Finding("note", f"HQ's clock says {now}; compare it with a phone")
    battery = getattr(psutil, "sensors_battery", lambda: None)()
    if battery and battery.power_plugged is False:
        yield Finding(
            "warning", f"running on battery ({battery.percent:.0f} %); plug the laptop in"
        )
    try:
        tools.require()
        yield Finding("ok", "mpremote, mpy-cross and esptool are installed")
    except Problem as problem:
        yield Finding("warning", str(problem))


def game(hq: Hq) -> Iterator[Finding]:
    setup = hq.setup
    if hq.run.rehearsal:
        yield Finding("warning", "a rehearsal is on; end it before you flash boxes for the game")
    if setup.time(setup.days[-1], setup.days[-1].end) < hq.now():
        yield Finding("warning", "the last day is over; check the days and the laptop's date")
    boxes = hq.fleet.view(hq.now())
    if unloaded := [id for id, box in boxes.items() if not box["loaded"]]:
        yield Finding("warning", f"no box yet for {_listed(unloaded)}; {_REFLASH}")
    if outdated := hq.fleet.sites_with_old_keys():
        yield Finding("fault", f"keys from before the rekey at {_listed(outdated)}; {_REFLASH}")
    if boxes and not unloaded and not outdated:
        yield Finding("ok", "every village and dungeon has a box")
    if cardless := cards.without_card(setup):
        yield Finding(
            "warning", f"no card for {count(len(cardless), 'player')}; run `hlaska cards`"
        )
    elif setup.players:
        yield Finding("ok", "everyone has a card")
    if not boxes or not setup.players:
        yield Finding("warning", "the game lacks sites or players; add them on HQ's set-up page")


def _settings(hq: Hq, me: Identity) -> Iterator[Finding]:
    radio, keys, runs = hq.setup.radio, hq.keys, hq.store.runs()
    faults = []
    if me.run not in runs:
        faults.append("it is loaded for another game")
    else:
        if me.run != hq.run.id:
            was = "a rehearsal" if runs[me.run].rehearsal else "the real game"
            now = "a new rehearsal" if hq.run.rehearsal else "the real game"
            faults.append(f"it is loaded for {was}, but HQ now runs {now}")
        if (me.box_key.secret, me.channel_key) != (keys.box(me.box).secret, keys.channel[1]):
            faults.append("wrong key: it was loaded before the last rekey")
    for name, has, wanted in (
        ("region", me.region, radio.region),
        ("preset", me.preset, radio.preset),
        ("channel", me.channel, keys.channel[0]),
    ):
        if has != wanted:
            faults.append(f"wrong {name}: {has!r}, but the game has {wanted!r}")
    yield Finding("note" if faults else "ok", f"box {me.box:08x} is loaded as {me.name}")
    yield from (Finding("fault", f"{fault}; {_REFLASH}") for fault in faults)


def _clock(hq: Hq, console: Console) -> Finding:
    try:
        seconds = console.ask("desk.read_clock()")
    except BoxError:
        return Finding("fault", f"the clock chip does not answer; {flash.CLOCK_CURE}")
    if seconds is None:
        return Finding("warning", f"the clock has stopped; change its coin cell and {_REFLASH}")
    ahead_s = seconds - hq.now()
    if abs(ahead_s) <= _CLOCK_SLACK_S:
        return Finding("ok", "the clock agrees with HQ's")
    way = "ahead of" if ahead_s > 0 else "behind"
    return Finding(
        "warning", f"the clock is {abs(ahead_s)} s {way} HQ's; if HQ is right, {_REFLASH}"
    )


def _parts(hq: Hq, console: Console) -> Iterator[Finding]:
    try:
        console.run("from hlaska_node.board import desk")
    except BoxError:
        return  # the firmware's finding says why
    yield _clock(hq, console)
    try:
        console.run(f"desk.Desk().wait({_READER_MS})")
        yield Finding("ok", "the card reader answers")
    except BoxError:
        yield Finding("fault", f"the card reader does not answer; {cards.READER_CURE}")
    if console.ask("desk.radio_answers()"):
        yield Finding("ok", "the radio chip answers")
    else:
        yield Finding("fault", "the radio chip does not answer; replace the Heltec board")
    percent = console.ask("desk.battery_percent()")
    if percent is None:
        yield Finding("warning", "no battery; put the cells in and the switch on")
    elif percent <= report.LOW_BATTERY_PERCENT:
        yield Finding("warning", f"the battery is at {percent} %; charge it")
    else:
        yield Finding("ok", f"the battery is at {percent} % (it reads high while charging)")


def box(hq: Hq, console: Console, store: BoxStore) -> Iterator[Finding]:
    fatal, trouble = flash.micropython_trouble(console)
    if trouble:
        yield Finding("fault" if fatal else "warning", str(trouble))
    if me := journals.identity_of(console, store):
        yield from _settings(hq, me)
    else:
        yield Finding("fault", f"it is not set up; {_REFLASH}")
    if store.path(store.table_file) in console.files(store.folder):
        yield Finding("warning", f"it is in table mode; leave that by its menu, or {_REFLASH}")
    if (free_kb := console.free_bytes() // 1024) < _LOW_FLASH_KB:
        yield Finding("warning", f"only {free_kb} KB of flash are free; {_REFLASH} with --image")
    if any(flash.firmware_changes(console)):
        yield Finding("warning", f"its firmware is not the one of this Hláska; {_REFLASH}")
    else:
        yield Finding("ok", "the firmware is complete and up to date")
    yield from _parts(hq, console)
