"""What both games share: seats, settings, phases and sealed choices."""

from hlaska_core.table import Refused, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def split_note(step: "list[Any]") -> "tuple[list[Any], dict[str, Any]]":
    return (step[:-1], step[-1]) if isinstance(step[-1], dict) else (step, {})


class Game:
    """A step `[verb, ...]` calls the method `do_verb`, which checks before it changes anything.

    A bid or a set of markers lives only in `_sealed`, and no public attribute or refusal depends
    on it until it is revealed. Screens and pages read public attributes alone.

    A stored step may end with a note, a dict of what came of it, which the history tells. Secrets
    that the step revealed are under `shown`.
    """

    MOST_PLAYERS = 0
    # name: (default, lowest, highest)
    SETTINGS: "dict[str, tuple[int, int, int]]" = {}
    # The verb that carries a secret, and how many numbers. They follow the seat and the holder.
    SECRET = ("", 0)
    # Numbers that players may correct by hand, each a list by seat.
    counters: "dict[str, list[int]]"

    def __init__(self, players: "list[str]", full: bool, seed: str) -> None:
        if not 2 <= len(players) <= self.MOST_PLAYERS:
            raise Refused("This game takes 2 to {0} players.|Hrají 2 až {0}.", self.MOST_PLAYERS)
        self.players = players
        self.seats = range(len(players))
        self.full = full
        self.settings = {name: limits[0] for name, limits in self.SETTINGS.items()}
        self.phase = ""
        self.round = 1
        self.first = 0
        # Counts each kind of roll and reveal: what undo cannot make the players forget.
        self.shown: "dict[str, int]" = {}
        self._seed = seed
        self._note: "dict[str, Any]" = {}
        self._sealed: "dict[int, tuple[str, list[int]]]" = {}

    def plan(self, step: "list[Any]") -> "dict[str, Any]":
        """Begins a new step's note. A replay skips this, so what it refuses spares old games."""
        return {}

    def pass_over(self, step: "list[Any]") -> None:
        """A replay hands in each undone step here."""

    def apply(self, step: "list[Any]") -> None:
        step, self._note = split_note(step)
        action = getattr(self, "do_" + step[0], None)
        if action is None:
            raise Refused("This game has no such step.|Takový krok tato hra nemá.")
        action(*step[1:])

    def do_set(self, name: str, value: int) -> None:
        if name not in self.SETTINGS:
            raise Refused("There is no such setting.|Takové nastavení není.")
        self.settings[name] = whole(value, *self.SETTINGS[name][1:])

    def do_first(self, seat: int) -> None:
        self.first = self._seat(seat)

    def order(self) -> "list[int]":
        """The seats clockwise from the first player."""
        return [(self.first + place) % len(self.seats) for place in self.seats]

    def is_sealed(self, seat: int) -> bool:
        return seat in self._sealed

    def check_holder(self, seat: int, holder: str) -> None:
        """Only what sealed a choice may change it: the same card, or the same phone."""
        if seat in self._sealed and self._sealed[seat][0] != holder:
            raise Refused("{0} has already chosen.|{0} už má zvoleno.", self.players[seat])

    def totals(self) -> "list[int]":
        raise NotImplementedError

    def winners(self) -> "list[int]":
        raise NotImplementedError

    def _show(self, kind: str) -> None:
        self.shown[kind] = self.shown.get(kind, 0) + 1

    def _seat(self, seat: int) -> int:
        if seat not in self.seats:
            raise Refused("Nobody sits there.|Tam nikdo nesedí.")
        return whole(seat, 0, self.MOST_PLAYERS)

    def _during(self, *phases: str) -> None:
        if self.phase not in phases:
            raise Refused("Not in this phase.|V této fázi to nejde.")

    def _on_turn(self, seat: int, turn: int) -> None:
        if self._seat(seat) != turn:
            raise Refused("It is {}'s turn.|Na tahu je {}.", self.players[turn])
