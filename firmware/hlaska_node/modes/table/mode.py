"""Table mode's dialogues, run one at a time, for a real box or a virtual one."""

from hlaska_core.table import Refused
from hlaska_core.table.table import Table, opening
from hlaska_node.modes.table.cover import Cover
from hlaska_node.modes.table.prompter import Back, Prompter, Tap
from hlaska_node.modes.table.saved import SavedGame
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from hlaska_node.modes.table.prompter import Dialogue
    from hlaska_node.storage.store import Store

# A box put down with a secret on its screen hides it.
PRIVATE_MS = 20_000


def screens_of(name: str) -> "Any":
    """Loads a part of table mode when it is first needed, to spare the heap."""
    return __import__("hlaska_node.modes.table." + name, None, None, [name])


class TableMode:
    """`leaving` turns true when the players ask to leave table mode.

    While there is a `cover`, it takes the place of the screen and the keys.
    """

    def __init__(
        self, store: "Store", language: str, random_bytes: "Callable[[int], bytes]", now_ms: int
    ) -> None:
        self.saved = SavedGame(store)
        self.prompter = Prompter(language, self.beep)
        self.playing = self.leaving = False
        self.touched_ms = now_ms
        self._random_bytes = random_bytes
        self._beep = ""
        self.cover: "Cover | None" = None
        self._card = 0  # the number of the card that opened the private screen
        self.restart()

    def restart(self) -> None:
        """Drops whatever was half entered, and shows the game as it stands."""
        self._dialogue = self._run()
        self._screen = next(self._dialogue)

    def is_private(self, now_ms: int) -> bool:
        if self.prompter.holder is not None and now_ms >= self.touched_ms + PRIVATE_MS:
            self._hide("Hidden after 20 s. Nothing was entered.|Po 20 s skryto. Nic se nezadalo.")
        return self.prompter.holder is not None

    def answer(self, now_ms: int, answer: "str | Tap") -> None:
        private = self.is_private(now_ms)
        self.touched_ms, self._beep = now_ms, "tap"
        if self.cover:
            if self.cover.lifts(answer):
                self.cover = None
            elif answer != "back":
                self._beep = "no"
            if not isinstance(answer, Tap):
                return
        if isinstance(answer, Tap) and self.playing and self._screen.tag == "refused:table":
            self.restart()
        elif isinstance(answer, Tap) and private:
            if answer.number != self._card:
                self._hide("Another card. Nothing was entered.|Jiná karta. Nic se nezadalo.")
                self._beep = "no"
            return
        if self.prompter.holder is None:
            self._card = answer.number if isinstance(answer, Tap) else 0
        self._screen = self._dialogue.send(answer)

    def screen(self, now_ms: int) -> Screen:
        self.is_private(now_ms)
        return self.cover.screen(self.prompter.language) if self.cover else self._screen

    def is_asking(self) -> bool:
        """Whether the box is in the middle of something, and not on the game's own screen."""
        return not self._screen.tag.startswith("table:")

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

    def _hide(self, why: str) -> None:
        self.restart()
        self.cover = Cover(why)

    def _resume(self) -> None:
        self.prompter.table = Table(self.saved)
        self.playing = True

    def _run(self) -> "Dialogue[None]":
        prompter = self.prompter
        while True:
            prompter.holder = None
            try:
                yield from self._play() if self.playing else self._open()
                continue
            except Back:
                continue
            except Refused as refused:
                reason = refused.text(prompter.language)
            except OSError:
                reason = prompter.say("Cannot save. This step is void.|Nejde uložit. Krok neplatí.")
            title, answer = prompter.say("Not possible|To nejde"), None
            while answer not in ("ok", "back"):
                prompter.beep("no")
                answer = yield Screen(title, [reason], footer="OK", tag="refused:table")
            if not self.playing:
                yield from self._give_up()

    def _open(self) -> "Dialogue[None]":
        prompter = self.prompter
        if not self.saved.exists():
            yield from screens_of("joining").start_game(self)
            return
        self._resume()
        if prompter.table.damaged:
            words = (
                "The last steps are damaged. Check the state.|Konec hry je poškozen. Ověřte stav."
            )
            yield Screen(prompter.say("Take care|Pozor"), [prompter.say(words)], footer="OK")

    def _give_up(self) -> "Dialogue[None]":
        """A game that cannot be opened or started must not trap the box."""
        prompter = self.prompter
        labels = prompter.options("Try again,Erase the game,Leave|Zkusit znovu,Smazat hru,Odejít")
        try:
            choice = yield from prompter.choose(prompter.say("Table games|Stolní hry"), labels)
            self.leaving = choice == 2
            if choice == 1:
                self.close_game()
        except (Back, OSError):
            pass

    def _play(self) -> "Dialogue[None]":
        """Shows the game's own screen, and follows up one answer to it."""
        prompter = self.prompter
        screens = screens_of(prompter.table.name)
        screen = screens.look(prompter)
        screen.tag = "table:" + prompter.table.game.phase
        if prompter.table.undone:
            screen.corner = f"←{prompter.table.undone}"
        answer = yield screen
        if answer == "menu":
            yield from screens_of("menu").menu(self, screens)
        elif answer == "back":
            yield from screens_of("menu").undo(prompter, screens)
        else:
            yield from screens.act(prompter, answer)
