"""The questions that table mode asks.

A dialogue is a generator. It yields a screen, and is sent the key or the `Tap` that answers it;
`yield from` nests one in another. BACK raises `Back`, which returns to the game's own screen.
"""

from hlaska_core.words import say
from hlaska_node.modes.table.names import shorten
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Sequence
    from typing import Any, TypeVar

    from hlaska_core.table.table import Table

    Answer = TypeVar("Answer")
    Dialogue = Generator[Screen, "str | Tap", Answer]

ROWS = 4
NUMBER_KEYS = ("1", "2", "3", "4", "5", "6")
_HALF_ROW_LETTERS = 10
_ROW_LETTERS = 20


class Back(Exception):
    pass


class Tap:
    """`number` finds the seat. `holder` tells this very card, or phone, from any other."""

    def __init__(self, number: int, name: str, holder: str) -> None:
        self.number = number
        self.name = name
        self.holder = holder


def index_of(answer: "str | Tap") -> int:
    """0 to 5 for a number key, else -1."""
    return NUMBER_KEYS.index(answer) if answer in NUMBER_KEYS else -1


class Prompter:
    """`holder` is None, except while the screen belongs to one player: then it says to whom."""

    table: "Table"
    name_letters = 10

    def __init__(self, language: str, beep: "Callable[[str], None]") -> None:
        self.language = language
        self.beep = beep
        self.holder: "str | None" = None

    def say(self, words: str, *values: object) -> str:
        return say(self.language, words, *values)

    def options(self, words: str) -> "list[str]":
        """Splits "one,two|jedna,dvě"."""
        return self.say(words).split(",")

    def name(self, seat: int, letters: int = 0) -> str:
        return shorten(self.table.game.players, letters or self.name_letters)[seat]

    def names(self, seats: "Sequence[int]") -> str:
        return ", ".join(self.name(seat) for seat in seats)

    def do(self, *step: "Any") -> None:
        self.table.do(list(step))
        self.beep("yes")

    def ask(self, screen: Screen) -> "Dialogue[str | Tap]":
        answer = yield screen
        if answer == "back":
            raise Back
        return answer

    def confirm(self, title: str, lines: "list[str]") -> "Dialogue[None]":
        screen = Screen(title, lines, footer=self.say("OK yes  BACK no|OK ano  ZPĚT ne"))
        while (yield from self.ask(screen)) != "ok":
            pass

    def tell(self, title: str, lines: "list[str]") -> "Dialogue[None]":
        """Shows any number of short lines, a screenful at a time."""
        for top in range(0, len(lines), ROWS):
            footer = self.say("OK more|OK dál") if top + ROWS < len(lines) else "OK"
            yield from self.ask(Screen(title, lines[top : top + ROWS], footer=footer))

    def in_pairs(self, cells: "list[str]") -> "list[str]":
        return ["  ".join(cells[left : left + 2]) for left in range(0, len(cells), 2)]

    def keyed(self, labels: "Sequence[str]") -> "list[str]":
        """Up to six labels with their keys, two to a row."""
        labels = shorten(labels, _HALF_ROW_LETTERS)
        return self.in_pairs([f"{key} {label}" for key, label in zip(NUMBER_KEYS, labels)])

    def choose(
        self, title: str, labels: "Sequence[str]", pairs: bool = False, tag: str = ""
    ) -> "Dialogue[int]":
        """With `pairs` a page holds six labels, cut short. MENU turns the page."""
        size, top = 6 if pairs else ROWS, 0
        footer = self.say("MENU more|MENU další") if len(labels) > size else ""
        while True:
            in_pairs = pairs and len(labels) - top > ROWS
            letters = _HALF_ROW_LETTERS if in_pairs else _ROW_LETTERS
            page = (shorten(labels, letters) if pairs else labels)[top : top + size]
            rows = [f"{key} {label}" for key, label in zip(NUMBER_KEYS, page)]
            rows = self.keyed(page) if in_pairs else rows
            answer = yield from self.ask(Screen(title, rows, footer=footer, tag=tag))
            if 0 <= index_of(answer) < len(page):
                return top + index_of(answer)
            if answer == "menu":
                top = top + size if top + size < len(labels) else 0

    def seat(self, title: str, seats: "Sequence[int]") -> "Dialogue[int]":
        """Asks only if there is a choice."""
        if len(seats) == 1:
            return seats[0]
        return seats[(yield from self.choose(title, [self.name(seat) for seat in seats], True))]

    def number(
        self, title: str, label: str, value: int = 0, units: "Sequence[int]" = (1, 10)
    ) -> "Dialogue[int]":
        """The keys add up, times a unit that MENU changes. BACK clears, and at 0 leaves.

        `value` is a suggestion, which the first key replaces, unless a unit is negative: then it
        is a counter, which the keys change.
        """
        unit, suggested = 0, min(units) > 0
        while True:
            footer = self.say("1-6 add|1-6 přidá" if units[unit] > 0 else "1-6 take|1-6 ubere")
            footer += f" ×{abs(units[unit])}" if abs(units[unit]) > 1 else ""
            footer += f"  MENU {units[(unit + 1) % len(units)]:+d}"
            answer = yield Screen(title, [label], big=str(value), footer=footer)
            if answer == "ok":
                return value
            if answer == "back" and not value:
                raise Back
            if answer == "back":
                value = 0
            elif answer == "menu":
                unit = (unit + 1) % len(units)
            elif index_of(answer) >= 0:
                value = (0 if suggested else value) + (index_of(answer) + 1) * units[unit]
                value, suggested = max(-9999, min(9999, value)), False

    def adjust(self, counter: str, label: str, seat: int) -> "Dialogue[None]":
        old = self.table.game.counters[counter][seat]
        new = yield from self.number(self.name(seat), label, old, (1, -1, 10, -10))
        if new != old:
            self.do("adjust", counter, seat, new - old)

    def take_box(self, answer: "str | Tap") -> int:
        """Gives the screen to the player who tapped, or who pressed their seat's number.

        Returns the seat, or -1. The key is for a lost card: it seals, but never looks.
        """
        if isinstance(answer, Tap):
            cards = self.table.cards
            seat, holder = (
                cards.index(answer.number) if answer.number in cards else -1,
                answer.holder,
            )
        else:
            seat, holder = index_of(answer), ""
        if seat not in self.table.game.seats:
            self.beep("no")
            return -1
        self.holder = holder
        return seat

    def readiness(self, seats: "Sequence[int]") -> "list[str]":
        """Who has sealed a choice, each with the key that stands for their card."""
        game = self.table.game
        cells = [f"{'✓' if game.is_sealed(s) else s + 1} {self.name(s, 8)}" for s in sorted(seats)]
        return self.in_pairs(cells)

    def setting(self, name: str, label: str, values: str) -> "Dialogue[None]":
        """Asks for one of `values`, or for a number if there are none."""
        old, title = self.table.game.settings[name], self.say(label)
        if values:
            new = yield from self.choose(title, self.options(values))
        else:
            units = (100, 10, 1) if name == "limit" else (1, 10)
            hint = "" if self.table.game.SETTINGS[name][1] else "0 = no limit|0 = bez omezení"
            new = yield from self.number(title, self.say(hint), old, units)
        if new != old:
            self.do("set", name, new)

    def ranking(self) -> "list[str]":
        totals = self.table.game.totals()
        seats = sorted(self.table.game.seats, key=lambda seat: (-totals[seat], seat))
        return [f"{self.name(seat)} {totals[seat]}" for seat in seats]

    def ending(self) -> Screen:
        winners = self.table.game.winners()
        title = "A shared win|Společné vítězství" if winners[1:] else "Won: {}|Vítězí {}"
        title = self.say(title, self.name(winners[0]))
        return Screen(title, self.ranking()[:ROWS], footer="MENU")
