"""For someone who has just soldered a box: does each part answer, does each key work?

It takes cards and keys in place of the box's logic. It never transmits: no antenna may be fitted.
"""

from hlaska_core.lora import Modem
from hlaska_node import pins
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.board.loop import Board

_IDLE_MS = 120_000  # a stuck MENU key must not keep a box out of the game
_PROBE_FILE = "probe"
_KEY_LABELS = {"back": "<", "menu": "M", "ok": "OK"}


class SelfTest:
    """Its first screen says if the box has no settings, and a key chooses the language."""

    def __init__(self, board: "Board", loaded: bool) -> None:
        self._board = board
        self._loaded = loaded
        self._language = ""
        self._keys = [key for row in pins.KEY_LAYOUT for key in row]
        self._card = self._left = False
        self._beep = "tap"
        self._touched_ms = board.now_ms()
        self._radio = self._radio_answers()
        self._flash = self._flash_keeps()

    def _radio_answers(self) -> bool:
        chip = self._board.radio.chip
        try:
            chip.start(Modem("EU_868", "LONG_FAST", ""))
            chip.channel_active()  # this needs the oscillator and the interrupt line
        except OSError:
            return False
        return True

    def _flash_keeps(self) -> bool:
        store = self._board.store
        try:
            store.write(_PROBE_FILE, b"probe")
            kept = store.read(_PROBE_FILE) == b"probe"
            store.remove(_PROBE_FILE)
        except OSError:
            return False
        return kept

    def finished(self, now_ms: int) -> bool:
        return self._left or (self._loaded and now_ms - self._touched_ms > _IDLE_MS)

    def key(self, now_ms: int, key: str) -> None:
        self._touched_ms, self._beep = now_ms, "tap"
        if not self._language:
            self._language = {"ok": "cs", "menu": "en"}.get(key, "")
        elif key in self._keys:
            self._keys.remove(key)
            self._beep = "tap" if self._keys else "yes"
        elif key == "back":
            self._left = True

    def card(self, now_ms: int, uid: bytes, data: bytes) -> None:
        self._touched_ms, self._beep, self._card = now_ms, "yes", True

    def bad_card(self, now_ms: int, why: str) -> None:
        """Some look-alike readers see only Classic cards, so only an NTAG passes."""
        self._touched_ms, self._beep = now_ms, "no"

    def card_gone(self, now_ms: int) -> None:
        pass

    def take_beep(self) -> str:
        beep, self._beep = self._beep, ""
        return beep

    def _say(self, czech: str, english: str) -> str:
        return czech if self._language == "cs" else english

    def screen(self, now_ms: int) -> Screen:
        if not self._language:
            lines = [] if self._loaded else ["Nenahráno / Not set up", "USB: hlaska flash"]
            return Screen("Hláska", lines + ["OK: zkouška dílů", "MENU: self-test"])
        board, say = self._board, self._say
        board.clock.read()
        parts = (
            (say("rádio", "radio"), self._radio),
            (say("čtečka", "reader"), not board.reader.recovery.dead),
            (say("hodiny", "clock"), not board.clock.dead),
            (say("paměť", "flash"), self._flash),
            (say("baterie", "battery"), board.battery_mv is not None),
        )
        broken = ", ".join([name for name, works in parts if not works])
        if broken:
            lines = [say("CHYBA: ", "FAULT: ") + broken]
        elif board.reader.answered:
            lines = [say("Všechny díly OK", "All parts OK")]
        else:
            lines = [say("Zkouším čtečku", "Trying the reader")]
        if not board.reader.recovery.dead:
            tapped = say("Karta OK", "Card OK")
            lines.append(tapped if self._card else say("Přilož kartu NTAG", "Tap an NTAG card"))
        keys = " ".join([_KEY_LABELS.get(key, key) for key in self._keys])
        lines.append("? " + keys if keys else say("Klávesy OK", "Keys OK"))
        centivolts = (board.battery_mv or 0) // 10
        return Screen(
            say("Zkouška dílů", "Self-test"),
            lines,
            corner=f"{centivolts // 100}{say(',', '.')}{centivolts % 100:02d} V",
            footer=say("Stiskni každou klávesu", "Press every key")
            if keys
            else say("ZPĚT = konec", "BACK = leave"),
        )
