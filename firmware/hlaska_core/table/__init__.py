"""The rules of the evening's table games, Soumrak and Heroscape. Nothing of Ovčina imports them.

A game is a list of steps such as `["pass", 1]`, and its state is their replay (`table.py`). The
box's keys and the page both make steps; only the rules decide whether one is allowed.
"""

from hlaska_core.words import say


class Refused(Exception):
    """A step that the rules do not allow. Its arguments are those of `say`."""

    def text(self, language: str) -> str:
        return say(language, *self.args)


def whole(value: object, low: int, high: int) -> int:
    """`value`, if it is a whole number in the range."""
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise Refused("Enter a number from {} to {}.|Zadej číslo od {} do {}.", low, high)
    return value


def leaders(scores: "dict[int, int]") -> "list[int]":
    """The seats that share the highest score."""
    best = max(scores.values()) if scores else 0
    return sorted(seat for seat in scores if scores[seat] == best)
