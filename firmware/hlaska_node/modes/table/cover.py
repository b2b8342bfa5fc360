"""What shows in place of a question that was taken away from a player.

The player's next keys were meant for that question, so they must not reach the game's own screen.
Any single key could be part of an answer. BACK twice would have left the question anyway.
"""

from hlaska_core.words import say
from hlaska_node.screens.screen import Screen


class Cover:
    """`why` is in both languages."""

    def __init__(self, why: str) -> None:
        self._why = why
        self._backs = 0

    def lifts(self, answer: object) -> bool:
        """A card lifts it too, because a card says who is playing."""
        self._backs = self._backs + 1 if answer == "back" else 0
        return self._backs == 2 or not isinstance(answer, str)

    def screen(self, language: str) -> Screen:
        footer = "Your card, or BACK twice|Karta, nebo 2× ZPĚT"
        if self._backs:
            footer = "BACK once more|Ještě jednou ZPĚT"
        title = say(language, "Start again|Začni znovu")
        return Screen(
            title, [say(language, self._why)], footer=say(language, footer), tag="covered"
        )
