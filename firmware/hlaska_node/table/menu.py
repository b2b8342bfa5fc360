"""What MENU and BACK offer in both games: undo, corrections, the score, settings, history."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_node.table.desk import Desk, Dialogue
    from hlaska_node.table.mode import TableMode

_ITEMS = (
    "Correct,Score,Settings,History,New game,Leave|Opravit,Skóre,Pravidla,Historie,Nová hra,Odejít"
)
_HISTORY_STEPS = 16
_LINE_LETTERS = 24


def describe(desk: "Desk", screens: "Any", step: "list[Any]") -> str:
    """A step in words. `step` comes from the table's history, so it holds no secret."""
    verb, name = step[0], desk.name
    if verb == "next":
        return desk.say("Next|Dál")
    if verb == "first":
        return desk.say("{} starts|Začíná {}", name(step[1]))
    if verb == "set":
        label, values = screens.SETTINGS[step[1]]
        return f"{desk.say(label)}: {desk.options(values)[step[2]] if values else step[2]}"
    if verb == "adjust":
        return f"{name(step[2])}: {desk.say(dict(screens.COUNTERS)[step[1]])} {step[3]:+d}"
    if verb == desk.table.game.SECRET[0]:
        sealed = "{}: sealed|{}: zvoleno" if step[2] else "{}: sealed, no card|{}: bez karty"
        return desk.say(sealed, name(step[1]))
    return str(screens.describe(desk, step))


def undo(desk: "Desk", screens: "Any") -> "Dialogue[None]":
    if desk.table.last:
        what = describe(desk, screens, desk.table.last)
        yield from desk.confirm(desk.say("Undo this?|Vrátit krok?"), [what])
    desk.table.undo()
    desk.beep("alarm")


def menu(mode: "TableMode", screens: "Any") -> "Dialogue[None]":
    desk = mode.desk
    choice = yield from desk.choose("Menu", desk.options(_ITEMS), True)
    title = desk.options(_ITEMS)[choice]
    if choice == 0:
        yield from _correct(desk, screens, title)
    elif choice == 1:
        yield from desk.tell(title, screens.score(desk))
    elif choice == 2:
        yield from _settings(desk, screens, title)
    elif choice == 3:
        yield from desk.tell(title, _history(desk, screens))
    elif choice == 4:
        yield from desk.confirm(title, [desk.say("Erase this game?|Smazat tuto hru?")])
        mode.close_game()
    else:
        kept = "Leave table games? The game stays saved.|Ukončit stolní hry? Hra zůstane uložená."
        yield from desk.confirm(title, [desk.say(kept)])
        mode.leaving = True


def _correct(desk: "Desk", screens: "Any", title: str) -> "Dialogue[None]":
    """Every counter, and then the game's own corrections."""
    seat = yield from desk.seat(title, desk.table.game.seats)
    labels = [desk.say(label) for _, label in screens.COUNTERS]
    choice = yield from desk.choose(desk.name(seat), labels + desk.options(screens.CORRECTIONS))
    if choice < len(labels):
        yield from desk.adjust(screens.COUNTERS[choice][0], labels[choice], seat)
    else:
        yield from screens.correct(desk, choice - len(labels), seat)


def _settings(desk: "Desk", screens: "Any", title: str) -> "Dialogue[None]":
    names = sorted(screens.SETTINGS)
    labels = [describe(desk, screens, ["set", n, desk.table.game.settings[n]]) for n in names]
    name = names[(yield from desk.choose(title, labels))]
    yield from desk.setting(name, *screens.SETTINGS[name])


def _history(desk: "Desk", screens: "Any") -> "list[str]":
    """The newest steps, newest first."""
    newest: "list[tuple[list[Any], bool]]" = []
    for entry in desk.table.history():
        newest = [entry] + newest[: _HISTORY_STEPS - 1]
    lines = [("← " if undone else "") + describe(desk, screens, step) for step, undone in newest]
    return [line[:_LINE_LETTERS] for line in lines] or ["-"]
