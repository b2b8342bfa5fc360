"""The ESP32: runs the interpreter in virtual time, and charges what its work would take."""

import calendar
import errno
import random
import struct
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

from hlaska_sim.chips import ChipError, flash
from hlaska_sim.emulator.circuit import Circuit
from hlaska_sim.emulator.computing import BRANCHES_PER_CALLBACK, Computing
from hlaska_sim.emulator.interpreter import Interpreter, Outcome, Request
from hlaska_sim.radio.air import Air
from hlaska_sim.scheduler import Scheduler, Timer

POWER_ON, HARD_RESET, WATCHDOG, SOFT_RESET = 1, 2, 3, 5
ROM_BOOT_MS = 600
_CALL_US = 30
_RTOS_TICK_US = 10_000
_TIMER_FIRED = 1 << 49  # among the pins' levels
# A real count starts at 0. This one wraps a few seconds in, so that every run meets the wrap.
_FIRST_TICK = 2**30 - 4000
_RUN_MAIN = b"import os\nif 'main.py' in os.listdir():\n del os\n execfile('main.py')"


class Processor:
    def __init__(
        self,
        micropython: Path,
        folder: Path,
        scheduler: Scheduler,
        air: Air | None,
        name: str,
        revision: str,
        heap_bytes: int,
        seed: int,
    ) -> None:
        self.scheduler = scheduler
        self._now_us = 0
        self.circuit = Circuit(self.now_us, air, name, revision)
        self.flash = flash.Flash(folder / "flash.bin")
        self.heap_bytes = heap_bytes
        self.resets: list[int] = []
        self.at_prompt = False
        self.interrupted = False
        self.on_prompt: Callable[[bytes], None] = lambda traceback: None
        self._micropython = micropython
        self._folder = folder
        self._random = random.Random(seed)
        self._interpreter: Interpreter | None = None
        self._steps: Iterator[int | None] = iter(())
        self._timer: Timer | None = None
        self._printed = b""
        self._code = b""
        self._hz = 160_000_000
        self._booted_us = 0
        self._rtc_memory = b""
        self._watchdog: Timer | None = None
        self._watchdog_ms = self._fed_ms = 0
        self._computing = Computing()
        self._period_us = self._fires_us = 0  # of the firmware's one periodic timer
        self._pins_at_callback = 0

    def now_us(self) -> int:
        return max(self._now_us, self.scheduler.now_ms * 1000)

    @property
    def running(self) -> bool:
        return self._interpreter is not None

    def power(self, on: bool) -> None:
        self._halt(hard=True)
        self._rtc_memory = b""
        self.circuit.radio.supply(on)
        self.circuit.meter.enter("board", "on" if on else "off", self.now_us())
        self.circuit.meter.enter("processor", "off", self.now_us())
        if on:
            self.reset(POWER_ON)

    def reset(self, cause: int, run_main: bool = True) -> None:
        self._halt(hard=cause != SOFT_RESET)
        self.resets.append(cause)
        self._steps = self._serve(_RUN_MAIN if run_main else b"")
        self._timer = self.scheduler.after(0 if cause == SOFT_RESET else ROM_BOOT_MS, self._resume)

    def execute(self, code: bytes) -> None:
        """Only at the prompt. `on_prompt` is called when it has finished."""
        self._code = code
        self.at_prompt = False
        self._timer = self.scheduler.after(0, self._resume)

    def peek(self, expression: str) -> Any:
        if not self._interpreter:
            raise ValueError("the box is off or restarting")
        return self._interpreter.peek(expression)

    def printed(self) -> bytes:
        """What has come out of the console since the last call."""
        text = self._printed + (self._interpreter.printed() if self._interpreter else b"")
        self._printed = b""
        return text

    def _halt(self, hard: bool) -> None:
        self._printed = self.printed()
        if self._interpreter:
            self._interpreter.stop()
        self._interpreter = None
        self.at_prompt = self.interrupted = False
        if self._timer:
            self._timer.cancel()
        self.circuit.stop_peripherals()
        if hard:  # the watchdog, the pins and the tick count all outlive a soft reset
            self.circuit.release_pins()
            if self._watchdog:
                self._watchdog.cancel()
            self._hz = 160_000_000
            self._booted_us = self.now_us()

    def _resume(self) -> None:
        for due_us in self._steps:
            if due_us is None:
                return
            if due_us // 1000 > self.scheduler.now_ms:
                self._timer = self.scheduler.at(due_us // 1000, self._resume)
                return

    def _serve(self, first_code: bytes) -> Iterator[int | None]:
        """Yields only while the interpreter awaits a reply: when to go on, or None for not yet."""
        interpreter = Interpreter(self._micropython, self._folder, self.flash.path, self.heap_bytes)
        self._interpreter, self._computing, self._period_us = interpreter, Computing(), 0
        while True:
            request = interpreter.request()
            self._work("busy", 0)
            reading_us = request.flash_reads * flash.READ_US + request.flash_bytes // 10
            cycles = self._computing.run(request.branches, request.allocated_bytes)
            self._now_us = self.now_us() + _CALL_US + reading_us + self._us(cycles)
            if request.code.islower():
                self._call(request)
                continue
            yield self._now_us
            outcome, data, taken_us = Outcome.DONE, b"", 0
            if request.code == "B":
                self._timer = self.scheduler.after(0, lambda: self.reset(HARD_RESET))
                yield None
            elif request.code == ">":
                data, first_code = first_code, b""
                if not data:
                    self._work("idle", 0)
                    self.at_prompt, self.interrupted = True, False
                    self.on_prompt(request.data)
                    yield None
                    data = self._code
            else:
                try:
                    data, taken_us = self._call(request)
                except OSError as error:
                    outcome, data = Outcome.OS_ERROR, bytes([error.errno or errno.EIO])
            due_us = self.now_us() + taken_us
            if request.code == "S" and self._period_us:
                woken_us = yield from self._doze(due_us)
                data, due_us = b"early" if woken_us < due_us else b"", woken_us
            yield due_us
            self._now_us = due_us
            if self.interrupted and request.code in "SZ":
                outcome, self.interrupted = Outcome.INTERRUPT, False
            ticks = (_FIRST_TICK + (self.now_us() - self._booted_us) // 1000) % 2**30
            interpreter.reply(outcome, ticks, self._timer_flag() | self.circuit.levels(), data)

    def _doze(self, until_us: int) -> Generator[int, None, int]:
        """Returns when the timer's callback is to break into this sleep, or else when it ends.

        To spare the wire, callbacks that would find the pins as the last one did wait for that end.
        """
        for at_us in range(self._fires_us, until_us, self._period_us):
            yield at_us
            if self._pins() != self._pins_at_callback:
                return max(at_us, self.now_us())
        return until_us

    def _pins(self) -> int:
        return self.circuit.levels() % _TIMER_FIRED

    def _us(self, cycles: int) -> int:
        return cycles * 1_000_000 // self._hz

    def _timer_flag(self) -> int:
        if not self._period_us or self.now_us() < self._fires_us:
            return 0
        calls = (self.now_us() - self._fires_us) // self._period_us + 1
        self._fires_us += calls * self._period_us
        self._now_us += self._us(self._computing.run(calls * BRANCHES_PER_CALLBACK, 0))
        self._pins_at_callback = self._pins()
        return _TIMER_FIRED

    def _work(self, state: str, in_us: int) -> None:
        speed = "fast " if self._hz > 80_000_000 else ""
        self.circuit.meter.enter("processor", speed + state, self.now_us() + in_us)

    def _call(self, request: Request) -> tuple[bytes, int]:
        circuit, a, b, data = self.circuit, request.a, request.b, request.data
        match request.code:
            case "S":
                # sleep_ms rests until the last RTOS tick, and spins for the remainder.
                spin_us = min(a * 1000, (self.now_us() + a * 1000) % _RTOS_TICK_US)
                self._work("idle", 0)
                self._work("busy", a * 1000 - spin_us)
                return b"", a * 1000
            case "d":
                self._feed(a)
            case "R":
                return circuit.uart_read(a, b >> 16, b & 0xFFFF)
            case "w":
                circuit.uart_write(data)
            case "Z" | "L":
                return b"", a
            case "G":
                return b"", self._us(self._computing.collect())
            case "g":
                self._computing.threshold_bytes = a
            case "t":
                self._period_us, self._fires_us = a * 1000, self.now_us() + a * 1000
            case "P":
                circuit.set_pin(a, b, data[0] if data else 0)
            case "X":
                return circuit.spi(a, b, data)
            case "I":
                return circuit.i2c(a >> 16, a & 0xFFFF, b & 0xFF, data, b >> 8)
            case "U":
                circuit.open_uart(a, b)
            case "T":
                circuit.tone(a, b)
            case "A":
                return b"%d" % circuit.microvolts(a), 100
            case "W" | "E" if self.flash.worn_out:
                return bytes([errno.EIO]), 0
            case "W":
                return b"\0", self.flash.program(self.now_us(), a, data)
            case "E":
                return b"\0", self.flash.erase(self.now_us(), a)
            case "N":
                return self._random.randbytes(a), 0
            case "M":
                return b"%d" % (calendar.timegm(struct.unpack("<6H", data)) - 946_684_800), 0
            case "K":
                self._rtc_memory = data if a else self._rtc_memory
                return self._rtc_memory, 0
            case "C":
                return b"%d" % self.resets[-1], 0
            case "F" if a in (80_000_000, 160_000_000, 240_000_000):
                self._hz = a
                return b"", 1000
            case _:
                raise ChipError(f"the ESP32 cannot do {request}")
        return b"", 0

    def _feed(self, timeout_ms: int) -> None:
        self._fed_ms = self.now_us() // 1000
        if timeout_ms:
            self._watchdog_ms = timeout_ms
            if self._watchdog:
                self._watchdog.cancel()
            self._watch()

    def _watch(self) -> None:
        deadline_ms = self._fed_ms + self._watchdog_ms
        if self.scheduler.now_ms >= deadline_ms:
            self.reset(WATCHDOG)
        else:
            self._watchdog = self.scheduler.at(deadline_ms, self._watch)
