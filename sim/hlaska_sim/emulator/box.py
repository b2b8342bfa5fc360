"""The emulated box as people meet it: a power switch, cards, keys, a display and a USB port."""

import functools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from hlaska_node.board import DATA_FOLDER
from hlaska_node.screens.render import render
from hlaska_node.screens.screen import Screen
from hlaska_server import firmware_build
from hlaska_sim.chips import ChipError, flash
from hlaska_sim.chips.tags import Tag
from hlaska_sim.emulator.processor import Processor
from hlaska_sim.radio.air import Air
from hlaska_sim.scheduler import Scheduler

HEAP_BYTES = 264 * 1024  # on the 64-bit port, which is about 192 KB on the ESP32
# The stand-ins for `machine` and `time` are C on a real board, so their room comes on top.
STAND_IN_BYTES = 14 * 1024


@functools.cache
def _firmware_image() -> bytes:
    return flash.image_of(firmware_build.compiled())


class EmulatedBox:
    """Starts switched off. Its flash is `folder`/flash.bin, formatted and empty if that is new."""

    def __init__(
        self,
        micropython: Path,
        folder: Path,
        scheduler: Scheduler,
        air: Air | None = None,
        name: str = "box",
        revision: str = "V3.2",
        heap_bytes: int = HEAP_BYTES,
        seed: int = 0,
    ) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.scheduler = scheduler
        self.processor = Processor(
            micropython, folder, scheduler, air, name, revision, heap_bytes + STAND_IN_BYTES, seed
        )
        self.circuit = self.processor.circuit
        self.flash = self.processor.flash
        self._random = random.Random(seed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.switch_off()
        self.flash.close()

    def install(self, data: Mapping[str, bytes] | None = None) -> None:
        """Erases the flash, and puts on it the firmware and the store's files, with no cable."""
        self.flash.cells[:] = _firmware_image()
        self.flash.put(data or {}, DATA_FOLDER)

    def switch_on(self, wait: bool = True) -> None:
        self.processor.power(True)
        if wait:
            self.run_until(lambda: self.circuit.display.lit, 30_000)

    def switch_off(self) -> None:
        self.processor.power(False)

    def run(self, ms: int) -> None:
        self.scheduler.run_until(self.scheduler.now_ms + ms)

    def run_until(self, condition: Callable[[], object], limit_ms: int, step_ms: int = 10) -> None:
        deadline_ms = self.scheduler.now_ms + limit_ms
        while not condition():
            if self.scheduler.now_ms >= deadline_ms:
                console = self.processor.printed().decode(errors="replace")
                raise ChipError(f"still waiting after {limit_ms} ms; the console says: {console}")
            self.run(step_ms)

    def tap(self, tag: Tag, hold_ms: int = 700) -> None:
        self.circuit.reader.tag = tag
        self.run(hold_ms)
        self.circuit.reader.tag = None
        self.run(500)

    def press(self, key: str, hold_ms: int = 150, bounce_ms: int = 0) -> None:
        """Keys are "1" to "6", "ok", "back" and "menu". It chatters going down and coming up."""
        closed = self.circuit.keypad.closed
        for settle, steady_ms in ((closed.add, hold_ms), (closed.discard, 300)):
            for _ in range(bounce_ms):
                self._random.choice((closed.add, closed.discard))(key)
                self.run(1)
            settle(key)
            self.run(steady_ms)

    def hand_over(self, tags: Iterable[Tag]) -> None:
        """Someone at the desk: lays each tag on the reader, and takes it off after its beep."""
        waiting = iter(tags)
        reader, tones = self.circuit.reader, self.circuit.tones

        def lay() -> None:
            reader.tag = next(waiting, None)
            if reader.tag:
                listen(len(tones))

        def listen(heard: int) -> None:
            if len(tones) > heard:
                reader.tag = None
                self.scheduler.after(1500, lay)
            else:
                self.scheduler.after(200, lambda: listen(heard))

        lay()

    def peek(self, expression: str) -> Any:
        """Evaluates among main.py's globals, in no time. It must not touch hardware or files."""
        return self.processor.peek(expression)

    def words(self) -> str:
        """The words on the display. They count only once the chip shows their very pixels."""
        for _ in range(50):
            shown = self.peek("board and board.panel.shown")
            if shown and self.circuit.display.pixels() == render(Screen(**shown)):
                return "\n".join(Screen(**shown).text())
            self.run(10)
        return ""

    def heap_used(self) -> int:
        """The firmware's live bytes."""
        live = self.peek("(lambda gc: (gc.collect(), gc.mem_alloc()))(__import__('gc').real)[1]")
        return int(live) - STAND_IN_BYTES

    @contextmanager
    def plugged_in(self) -> Iterator[str]:
        """The path of a serial port for mpremote. Hold `cable.lock` to touch the box meanwhile."""
        from hlaska_sim.emulator.cable import Cable  # Windows has no pseudo-terminals

        self.cable = Cable(self.processor)
        try:
            yield self.cable.port
        finally:
            self.cable.unplug()
