"""Choosing a game and taking seats."""

from hlaska_core.table.table import new_game
from hlaska_node.modes.table.mode import screens_of
from hlaska_node.modes.table.prompter import Back, Tap
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.modes.table.mode import TableMode
    from hlaska_node.modes.table.prompter import Dialogue, Prompter

GAMES = (("soumrak", True), ("soumrak", False), ("heroscape", True), ("heroscape", False))
_LABELS = (
    "Soumrak,Soumrak: bids only,Heroscape,Heroscape: dice only"
    "|Soumrak,Soumrak: jen boje,Heroscape,Heroscape: jen kostky"
)


def start_game(mode: "TableMode") -> "Dialogue[None]":
    prompter = mode.prompter
    try:
        title = prompter.say("Table games|Stolní hry")
        choice = yield from prompter.choose(title, prompter.options(_LABELS), tag="table:games")
    except Back:
        mode.leaving = True
        return
    name, full = GAMES[choice]
    taps = yield from _take_seats(prompter, new_game(name, ["", ""], full, "").MOST_PLAYERS)
    mode.start(name, full, [tap.name for tap in taps], [tap.number for tap in taps])
    yield from screens_of(name).prepare(prompter)


def _take_seats(prompter: "Prompter", most: int) -> "Dialogue[list[Tap]]":
    taps: "list[Tap]" = []
    while True:
        rows = prompter.keyed([tap.name for tap in taps])
        if len(taps) < most:
            rows.append(prompter.say("Tap in seat order|Přiložte karty popořadě"))
        footer = prompter.say("1 no card|1 bez karty") + ("  OK start" if len(taps) > 1 else "")
        answer = yield Screen(prompter.say("Who plays?|Kdo hraje?"), rows, footer=footer)
        if answer == "1":
            answer = Tap(0, prompter.say("Player {}|Hráč {}", len(taps) + 1), "")
        if isinstance(answer, Tap):
            seated = answer.number and any(tap.number == answer.number for tap in taps)
            if seated or len(taps) == most:
                prompter.beep("no")
            else:
                if any(tap.name == answer.name for tap in taps):
                    answer.name += f" ({len(taps) + 1})"
                taps.append(answer)
        elif answer == "ok" and len(taps) > 1:
            return taps
        elif answer == "back":
            if not taps:
                raise Back
            taps.pop()
