"""Which dice an attack gets, so that undo grants no reroll whatever is rolled in between.

Dice are known by their number (`dice.py`). Those of an undone roll wait for the same roll to be
made again. Meanwhile they are also lent to the next roll of their kind, which may be the same one
corrected. The kinds are attacks, and rolls against no defence, as when leaving an engagement.
"""

_MOST_WAITING = 32


class UndoneRolls:
    """`what` tells one roll from another, and starts with its kind."""

    def __init__(self) -> None:
        self.unseen = 0  # No dice from this number on were ever shown.
        self._waiting: "list[tuple[int, list[int]]]" = []
        self._in_force: "list[int]" = []  # the waiting numbers that a roll in force has too

    def number_for(self, what: "list[int]") -> "int | None":
        """None if the roll gets new dice."""
        same = [number for number, other in self._waiting if other == what]
        free = [n for n, other in self._waiting if other[0] == what[0] and n not in self._in_force]
        return min(same or free) if same or free else None

    def record(self, number: int, what: "list[int]", undone: bool) -> None:
        """Takes every roll that was ever made, in order."""
        self.unseen = max(self.unseen, number + 1)
        waiting = [each for each in self._waiting if each != (number, what)]
        self._waiting = (waiting + [(number, what)])[-_MOST_WAITING:] if undone else waiting
        in_force = self._in_force if undone else self._in_force + [number]
        self._in_force = [n for n, _ in self._waiting if n in in_force]
