"""Table mode's dialogues, run one at a time, for a real box or a virtual one."""

from hlaska_core.table import Refused
from hlaska_core.table.table import Table, opening
from hlaska_node.screen import Screen
from hlaska_node.table.desk import Back, Desk
from hlaska_node.table.saved import SavedGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hlaska_node.store import Store
    from hlaska_node.table.desk import Dialogue, Tap

# A box put down with a secret on its screen hides it.
PRIVATE_MS = 20_000


def screens_of(name: str) -> "Any":
    """Loads a part of table mode when it is first needed, to spare the heap."""
    return __import__("hlaska_node.table." + name, None, None, [name])


class TableMode:
    """`leaving` turns true when the players ask to leave table mode."""

    def __init__(
        self, store: "Store", language: str, random_bytes: "Callable[[int], bytes]", now_ms: int
    ) -> None:
        self.saved = SavedGame(store)
        self.desk = Desk(language, self.beep)
        self.playing = self.leaving = False
        self.touched_ms = now_ms
        self._random_bytes = random_bytes
        self._beep = ""
        self.restart()

    def restart(self) -> None:
        """Drops whatever was half entered, and shows the game as it stands."""
        self._dialogue = self._run()
        self._screen = next(self._dialogue)

    def is_private(self, now_ms: int) -> bool:
        if self.desk.holder is not None and now_ms >= self.touched_ms + PRIVATE_MS:
            self.restart()
        return self.desk.holder is not None

    def answer(self, now_ms: int, answer: "str | Tap") -> None:
        self.is_private(now_ms)
        self.touched_ms, self._beep = now_ms, "tap"
        self._screen = self._dialogue.send(answer)

    def screen(self, now_ms: int) -> Screen:
        self.is_private(now_ms)
        return self._screen

    def beep(self, kind: str) -> None:
        self._beep = kind

    def take_beep(self) -> str:
        beep, self._beep = self._beep, ""
        return beep

    def start(self, name: str, full: bool, players: "list[str]", cards: "list[int]") -> None:
        first_line = opening(name, full, players, cards, self._random_bytes(12).hex())
        self.close_game()
        self.saved.append(first_line)
        self._resume()

    def close_game(self) -> None:
        self.playing = False
        self.saved.erase()

    def _resume(self) -> None:
        self.desk.table = Table(self.saved)
        self.playing = True

    def _run(self) -> "Dialogue[None]":
        desk = self.desk
        while True:
            desk.holder = None
            try:
                yield from self._play() if self.playing else self._open()
                continue
            except Back:
                continue
            except Refused as refused:
                reason = refused.text(desk.language)
            except OSError:
                reason = desk.say("Cannot save. This step is void.|Nejde uložit. Krok neplatí.")
            desk.beep("no")
            yield Screen(
                desk.say("Not possible|To nejde"), [reason], footer="OK", tag="refused:table"
            )
            if not self.playing:
                yield from self._give_up()

    def _open(self) -> "Dialogue[None]":
        desk = self.desk
        if not self.saved.exists():
            yield from screens_of("joining").start_game(self)
            return
        self._resume()
        if desk.table.damaged:
            words = (
                "The last steps are damaged. Check the state.|Konec hry je poškozen. Ověřte stav."
            )
            yield Screen(desk.say("Take care|Pozor"), [desk.say(words)], footer="OK")

    def _give_up(self) -> "Dialogue[None]":
        """A game that cannot be opened or started must not trap the box."""
        desk = self.desk
        labels = desk.options("Try again,Erase the game,Leave|Zkusit znovu,Smazat hru,Odejít")
        try:
            choice = yield from desk.choose(desk.say("Table games|Stolní hry"), labels)
            self.leaving = choice == 2
            if choice == 1:
                self.close_game()
        except (Back, OSError):
            pass

    def _play(self) -> "Dialogue[None]":
        """Shows the game's own screen, and follows up one answer to it."""
        desk = self.desk
        screens = screens_of(desk.table.name)
        screen = screens.look(desk)
        screen.tag = "table:" + desk.table.game.phase
        if desk.table.undone:
            screen.corner = f"←{desk.table.undone}"
        answer = yield screen
        if answer == "menu":
            yield from screens_of("menu").menu(self, screens)
        elif answer == "back":
            yield from screens_of("menu").undo(desk, screens)
        else:
            yield from screens.act(desk, answer)
