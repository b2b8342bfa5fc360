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
# A watchdog cannot be stopped. This leaves time for any upload, yet revives a forgotten box.
CABLE_WATCHDOG_MS = 3_600_000
STEADY_MS = 600_000
# Collecting early lets what stays fill the gaps that garbage leaves, instead of splitting the heap.
COLLECT_BYTES = 4096

board: "Board | None" = None


def show(title: str, lines: "list[str]") -> None:
    try:
        from hlaska_node.board import panel

        panel.show_notice(title, lines)
    except Exception:
        pass  # the display, or its code, may be the very thing that is broken


def stop_board() -> int:
    """Frees the parts and the heap. Returns how long the board had run."""
    global board
    ran_ms = 0
    try:
        if board:
            ran_ms = board.now_ms()
            board.stop()
    except Exception:
        pass
    board = None
    gc.collect()
    return ran_ms


def pause_after(error: Exception, crashes: int) -> None:
    """The cause and the count of crashes in a row wait in memory that a reset leaves alone."""
    crashes = 0 if stop_board() > STEADY_MS else crashes
    trace = io.StringIO()
    sys.print_exception(error, trace)
    print(trace.getvalue())
    frames = [line for line in trace.getvalue().split("\n") if line.startswith("  File")]
    # The build keeps neither line numbers nor private names, so name the last public function.
    places = [line.split() for line in frames if ", in _" not in line]
    place = f"{places[-1][1][1:-2]}.{places[-1][-1]}" if places else "?"
    cause = f"{type(error).__name__} {place} {error}"
    machine.RTC().memory(bytes([min(crashes + 1, 6)]) + cause[:200].encode())
    show("Chyba / Error", ["Restart...", cause[:60]])
    # Ever longer, so that a box that cannot start does not fill its journal with the fact.
    machine.WDT(timeout=WATCHDOG_MS + (1000 << crashes))
    time.sleep_ms(1000 << crashes)


def run() -> None:
    global board
    watchdog = machine.WDT(timeout=WATCHDOG_MS)
    gc.threshold(COLLECT_BYTES)
    note = bytes(machine.RTC().memory() or b"\0")
    machine.RTC().memory(b"\0")
    try:
        from hlaska_node.board.loop import Board

        hung = machine.reset_cause() == machine.WDT_RESET
        board = Board(watchdog)
        board.run("watchdog" if hung else note[1:].decode())
    except Exception as error:
        pause_after(error, note[0])
    machine.reset()


if not machine.Pin(0, machine.Pin.IN).value():  # PRG is held: no watchdog and no game
    show("Údržba / Service", ["RST = start"])
else:
    try:
        run()
    except KeyboardInterrupt:  # mpremote wants the box
        machine.WDT(timeout=CABLE_WATCHDOG_MS)
        stop_board()
        show("Kabel / Cable", ["USB"])
