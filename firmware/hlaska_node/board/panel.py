"""Draws a screen when it has changed, and revives the display."""

from micropython import const

from hlaska_node.board import speed
from hlaska_node.board.recovery import Recovery
from hlaska_node.drivers.ssd1306 import SSD1306
from hlaska_node.screens.render import draw
from hlaska_node.screens.screen import Screen

_CHECK_MS = const(5_000)


def _copy(screen: Screen) -> "dict[str, object]":
    """Pages may go on changing the lists that they hand over."""
    parts = screen.__dict__.items()
    return {name: part[:] if isinstance(part, list) else part for name, part in parts}


class Panel:
    def __init__(self) -> None:
        self.recovery = Recovery()
        self.shown: "dict[str, object] | None" = None
        self._chip = SSD1306()
        self._started = False
        self._check_ms = 0

    def show(self, now_ms: int, screen: "Screen | None") -> None:
        """None puts the light out."""
        if now_ms < self.recovery.retry_ms:
            return
        wanted = _copy(screen) if screen else None
        changed = wanted != self.shown
        if not changed and self._started and now_ms < self._check_ms:
            return
        if screen and changed:
            speed.hurry()
            draw(self._chip.pixels, screen)
        try:
            if not self._started:
                self._chip.start()
                self._started = True
            if screen and changed:
                self._chip.show()
            self._chip.light(bool(screen))
        except OSError:
            self._chip.switch_off()
            self._started, self.shown = False, None
            self.recovery.failed(now_ms)
            return
        self.shown, self._check_ms = wanted, now_ms + _CHECK_MS
        self.recovery.worked()


def show_notice(title: str, lines: "list[str]") -> None:
    """For when the board's loop is not running."""
    Panel().show(0, Screen(title, lines))
