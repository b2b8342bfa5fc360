"""The page that the box shows in table mode. It runs one dialogue at a time."""

from hlaska_core.table import Refused
from hlaska_core.table.table import Table
from hlaska_node.box import TABLE_FILE
from hlaska_node.screen import Screen
from hlaska_node.table.desk import Back, Desk, Tap
from hlaska_node.table.saved import SavedGame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Protocol

    from hlaska_core.card import Card
    from hlaska_node.store import Store
    from hlaska_node.table.desk import Dialogue

    class Host(Protocol):
        """All that table mode may touch of a box."""

        store: Store
        language: str
        random_bytes: Callable[[int], bytes]

        def beep(self, kind: str) -> None: ...
        def go_home(self, now_ms: int) -> None: ...


# A box put down with a secret on its screen hides it.
PRIVATE_MS = 20_000
# A box forgotten on the table is a village's again by the morning. The game stays saved.
FORGOTTEN_MS = 3 * 3600_000


def screens_of(name: str) -> "Any":
    """Loads a part of table mode when it is first needed, to spare the heap."""
    return __import__("hlaska_node.table." + name, None, None, [name])


class TableMode:
    def __init__(self, box: "Host") -> None:
        self._box = box
        self.saved = SavedGame(box.store)
        self.desk = Desk(box.language, box.beep)
        self.playing = self.leaving = False
        self.timeout_ms = FORGOTTEN_MS
        self.restart()

    def restart(self) -> None:
        """Drops whatever was half entered, and shows the game as it stands."""
        self._dialogue = self._run()
        self._show(next(self._dialogue))

    def card(self, now_ms: int, card: "Card") -> None:
        name = card.nickname or f"#{card.number}"
        self.answer(now_ms, Tap(card.number, name, f"{card.number}.{card.generation}"))

    def key(self, now_ms: int, key: str) -> None:
        self.answer(now_ms, key)

    def answer(self, now_ms: int, answer: "str | Tap") -> None:
        self._show(self._dialogue.send(answer))
        if self.leaving:
            self._leave(now_ms)

    def screen(self, now_ms: int) -> Screen:
        return self._screen

    def time_out(self, now_ms: int) -> None:
        if self.desk.holder is None:
            self._leave(now_ms)
        else:
            self.restart()

    def start(self, opening: bytes) -> None:
        self.saved.erase()
        self.playing = False
        self.saved.append(opening)
        self._resume()

    def close_game(self) -> None:
        self.saved.erase()
        self.playing = False

    def new_seed(self) -> str:
        return self._box.random_bytes(12).hex()

    def _resume(self) -> None:
        self.desk.table = Table(self.saved)
        self.playing = True

    def _show(self, screen: Screen) -> None:
        self._screen = screen
        self.timeout_ms = FORGOTTEN_MS if self.desk.holder is None else PRIVATE_MS

    def _leave(self, now_ms: int) -> None:
        self.leaving = False
        try:
            self._box.store.remove(TABLE_FILE)
        except OSError:
            pass  # At worst the box starts in table mode once more.
        self._box.go_home(now_ms)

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
        desk, store = self.desk, self._box.store
        if not store.read(TABLE_FILE):
            store.write(TABLE_FILE, b"1")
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
