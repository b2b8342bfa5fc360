"""Starts the box, and starts it again whenever it crashes or hangs.

This file needs no other, so that it also copes with an upload that broke off halfway.
"""

import gc
import io
import sys
import time

import machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.board.loop import Board

WATCHDOG_MS = 20_000
# Collecting early lets what stays fill the gaps that garbage leaves, instead of splitting the heap.
# Collecting much more often would take a quarter of the processor's time.
COLLECT_BYTES = 16_384

board: "Board | None" = None


def show(title: str, lines: "list[str]") -> None:
    try:
        from hlaska_node.board import panel

        panel.show_notice(title, lines)
    except Exception:
        pass  # the display, or its code, may be the very thing that is broken


def stop_board() -> None:
    """Frees the parts and the heap."""
    global board
    try:
        if board:
            board.stop()
    except Exception:
        pass
    board = None
    gc.collect()


def remember(crashes: int, cause: str = "") -> None:
    """What the next start is to believe. It waits in memory that a reset leaves alone."""
    machine.RTC().memory(bytes([min(crashes, 7)]) + cause[:200].encode())


def recall() -> "tuple[int, str]":
    """How many runs in a row have ended badly, and how the last one did."""
    note, reset = bytes(machine.RTC().memory() or b"\0"), machine.reset_cause()
    if reset == machine.WDT_RESET:
        return note[0], note[1:].decode() or "watchdog"
    if reset == machine.PWRON_RESET or not note[0]:
        return 0, ""
    return note[0], note[1:].decode()


def pause_after(error: Exception) -> None:
    stop_board()
    trace = io.StringIO()
    sys.print_exception(error, trace)
    print(trace.getvalue())
    frames = [line.split() for line in trace.getvalue().split("\n") if line.startswith('  File "')]
    place = f"{frames[-1][1][1:-2]}:{frames[-1][3][:-1]}" if frames else "?"
    cause = f"{type(error).__name__} {place} {error}"
    crashes = (machine.RTC().memory() or b"\1")[0]
    remember(crashes, cause)
    show("Chyba / Error", ["Restart...", cause[:60]])
    # Ever longer, so that a box that cannot start does not fill its journal with the fact.
    machine.WDT(timeout=WATCHDOG_MS + (500 << crashes))
    time.sleep_ms(500 << crashes)


def run() -> None:
    global board
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    gc.threshold(COLLECT_BYTES)
    try:
        crashes, cause = recall()
        remember(crashes + 1)  # a hang leaves no time for it
        from hlaska_node.board.loop import Board

        board = Board(watchdog, lambda: remember(1))
        board.run(crashes, cause)
        remember(0)
    except Exception as error:
        pause_after(error)
    machine.reset()


if not machine.Pin(0, machine.Pin.IN).value():  # PRG is held: no watchdog and no game
    show("Údržba / Service", ["RST = start"])
else:
    try:
        run()
    except KeyboardInterrupt:
        # It may be only noise on the serial line. A cable command at once asks for longer.
        machine.WDT(timeout=WATCHDOG_MS)
        remember(0, "Ctrl-C on the serial line")
        stop_board()
        show("Kabel / Cable", ["USB"])
