"""What MENU and BACK offer in both games: undo, corrections, the score, settings, history."""

from hlaska_core.table import Refused
from hlaska_core.table.game import split_note
from hlaska_node.modes.table.prompter import ROWS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_node.modes.table.mode import TableMode
    from hlaska_node.modes.table.prompter import Dialogue, Prompter

_ITEMS = (
    "Correct,Score,Settings,History,New game,Leave|Opravit,Skóre,Pravidla,Historie,Nová hra,Odejít"
)
_HISTORY_STEPS = 16
_LINE_LETTERS = 24


def account(prompter: "Prompter", screens: "Any", step: "list[Any]", undone: bool) -> "list[str]":
    """A step and what came of it. `step` comes from the table's history, so it holds no secret."""
    step, note = split_note(step)
    lines: "list[str]" = [_describe(prompter, screens, step)] + screens.outcome(prompter, note)
    if undone and "shown" in note:
        lines.append(prompter.say("its reveal was seen|odhalení bylo vidět"))
    return lines


def _describe(prompter: "Prompter", screens: "Any", step: "list[Any]") -> str:
    verb, name = step[0], prompter.name
    if verb == "next":
        return prompter.say("Next|Dál")
    if verb == "first":
        return prompter.say("{} starts|Začíná {}", name(step[1]))
    if verb == "set":
        label, values = screens.SETTINGS[step[1]]
        return f"{prompter.say(label)}: {prompter.options(values)[step[2]] if values else step[2]}"
    if verb == "adjust":
        return f"{name(step[2])}: {prompter.say(dict(screens.COUNTERS)[step[1]])} {step[3]:+d}"
    if verb == prompter.table.game.SECRET[0]:
        sealed = "{}: sealed|{}: zvoleno" if step[2] else "{}: sealed, no card|{}: bez karty"
        return prompter.say(sealed, name(step[1]))
    return str(screens.describe(prompter, step))


def undo(prompter: "Prompter", screens: "Any") -> "Dialogue[None]":
    count = prompter.table.count
    if prompter.table.last:
        lines = account(prompter, screens, prompter.table.last, False)
        if "shown" in split_note(prompter.table.last)[1]:
            lines[1:] = [
                prompter.say("All have seen what it revealed!|Odhalení už všichni viděli!")
            ]
        yield from prompter.confirm(prompter.say("Undo this?|Vrátit krok?"), lines[:ROWS])
    if prompter.table.count != count:
        raise Refused("A newer step came. Nothing is undone.|Přibyl nový krok. Nic se nevrací.")
    prompter.table.undo()
    prompter.beep("alarm")


def menu(mode: "TableMode", screens: "Any") -> "Dialogue[None]":
    prompter = mode.prompter
    choice = yield from prompter.choose("Menu", prompter.options(_ITEMS), True)
    title = prompter.options(_ITEMS)[choice]
    if choice == 0:
        yield from _correct(prompter, screens, title)
    elif choice == 1:
        yield from prompter.tell(title, screens.score(prompter))
    elif choice == 2:
        yield from _settings(prompter, screens, title)
    elif choice == 3:
        yield from prompter.tell(title, _history(prompter, screens))
    elif choice == 4:
        yield from prompter.confirm(title, [prompter.say("Erase this game?|Smazat tuto hru?")])
        mode.close_game()
    else:
        kept = "Leave table games? The game stays saved.|Ukončit stolní hry? Hra zůstane uložená."
        yield from prompter.confirm(title, [prompter.say(kept)])
        mode.leaving = True


def _correct(prompter: "Prompter", screens: "Any", title: str) -> "Dialogue[None]":
    """Every counter, and then the game's own corrections."""
    seat = yield from prompter.seat(title, prompter.table.game.seats)
    labels = [prompter.say(label) for _, label in screens.COUNTERS]
    choice = yield from prompter.choose(
        prompter.name(seat), labels + prompter.options(screens.CORRECTIONS)
    )
    if choice < len(labels):
        yield from prompter.adjust(screens.COUNTERS[choice][0], labels[choice], seat)
    else:
        yield from screens.correct(prompter, choice - len(labels), seat)


def _settings(prompter: "Prompter", screens: "Any", title: str) -> "Dialogue[None]":
    names = sorted(screens.SETTINGS)
    labels = [
        _describe(prompter, screens, ["set", n, prompter.table.game.settings[n]]) for n in names
    ]
    name = names[(yield from prompter.choose(title, labels))]
    yield from prompter.setting(name, *screens.SETTINGS[name])


def _history(prompter: "Prompter", screens: "Any") -> "list[str]":
    """The newest steps, newest first."""
    newest: "list[tuple[list[Any], bool]]" = []
    for entry in prompter.table.history():
        newest = [entry] + newest[: _HISTORY_STEPS - 1]
    lines = []
    for step, undone in newest:
        first, *more = account(prompter, screens, step, undone)
        lines += [("← " if undone else "") + first] + [" " + line for line in more]
    return [line[:_LINE_LETTERS] for line in lines] or ["-"]
