"""Heroscape's screens. `look` is the game as it stands, and `act` follows up an answer to it."""

from hlaska_node.modes.table import fighting
from hlaska_node.modes.table.mode import screens_of
from hlaska_node.modes.table.names import shorten
from hlaska_node.modes.table.prompter import Tap, index_of
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.heroscape import Heroscape
    from hlaska_node.modes.table.prompter import Dialogue, Prompter

# name: (label, the names of its values, or "" for a number)
SETTINGS = {
    "limit": ("Points limit|Limit bodů", ""),
    "rounds": ("Rounds|Počet kol", ""),
    "draft": ("Armies|Armády", "brought,drafted|vlastní,střídavý výběr"),
    "share_commons": ("Commons|Běžné karty", "separate,one card|zvlášť,společně"),
    "skulls": ("Skull faces|Stěn s lebkou", ""),
    "shields": ("Shield faces|Stěn se štítem", ""),
}
COUNTERS = (
    ("attack", "Attack bonus|Bonus útoku"),
    ("defence", "Defence bonus|Bonus obrany"),
    ("range", "Range bonus|Bonus dosahu"),
    ("initiative", "Initiative bonus|Bonus iniciativy"),
    ("points", "Extra points|Body navíc"),
)
CORRECTIONS = "Wound or heal,Starts the draft,End the game|Zranit či léčit,Vybírá první,Ukončit hru"
MARKERS = ("1", "2", "3", "X")


def _game(prompter: "Prompter") -> "Heroscape":
    return prompter.table.game  # type: ignore[return-value]


def prepare(prompter: "Prompter") -> "Dialogue[None]":
    game = _game(prompter)
    if not game.full:
        return
    for name in ("limit", "rounds", "draft"):
        yield from prompter.setting(name, *SETTINGS[name])
    if game.settings["draft"]:
        labels = [prompter.say("draw|losovat")] + [prompter.name(seat) for seat in game.seats]
        choice = yield from prompter.choose(prompter.say("Who starts?|Kdo začíná?"), labels, True)
        prompter.do(*(("first", choice - 1) if choice else ("draw",)))


def look(prompter: "Prompter") -> Screen:
    game, onward = _game(prompter), prompter.say("OK next|OK dál")
    limit = game.settings["rounds"]
    rounds = f"{game.round}/{limit} " if limit else f"{game.round}. "
    if prompter.table.seen_before("turn", coming=True):
        onward = prompter.say("Next marker was seen!  OK|Další tah byl vidět!  OK")
    elif prompter.table.seen_before("turn") and game.phase == "turns":
        onward = prompter.say("Second reveal!  OK|Odhaleno podruhé!  OK")
    if game.phase == "draft":
        return screens_of("drafting").look(prompter, game)  # type: ignore[no-any-return]
    if game.strike:
        return fighting.result(prompter, game.strike)
    if game.phase == "markers":
        rows = prompter.readiness(game.standing())
        if prompter.table.seen_before("turn", coming=True):
            rows.append(prompter.say("Markers were seen!|Pořadníky už byly vidět!"))
        elif prompter.table.seen_before("initiative", coming=True):
            rows.append(prompter.say("The d20s were seen!|Iniciativa už byla vidět!"))
        footer = prompter.say("Tap your card  OK armies|Přilož kartu  OK armády")
        return Screen(rounds + prompter.say("Markers|Pořadníky"), rows, footer=footer)
    if game.phase == "initiative" or game.tied:
        rows = prompter.options("OK roll for all,1 real dice|OK hodit všem,1 vlastní kostky")
        if game.tied:
            rows.insert(0, prompter.say("Tie: {}|Remíza: {}", prompter.names(game.tied)))
        return Screen(prompter.say("Initiative|Iniciativa"), rows)
    if game.phase == "order":
        return Screen(_starts(prompter), _rolls(prompter), footer=onward)
    if game.phase == "dice":
        keys = "attack,real dice,leave,initiative|útok,vlastní,odchod,iniciativa"
        title = _starts(prompter) if game.initiative else "Heroscape"
        return Screen(title, _rolls(prompter) + prompter.keyed(prompter.options(keys)))
    lost = [
        prompter.say("{} loses turn {}|{} ztrácí tah {}", prompter.name(s), n) for s, n in game.lost
    ]
    if game.phase == "round-end":
        rows = (lost[-2:] + prompter.ranking())[:4]
        return Screen(rounds + prompter.say("Round end|Konec kola"), rows, footer=onward)
    if game.phase == "turns":
        army, name = game.armies[game.turn][game.army], fighting.army_names(game, game.turn, 14)
        words = "Turn {}: {} ×{}|Tah {}: {} ×{}"
        rows = [prompter.say(words, game.marker, name[game.army], army.activates())] + lost[-1:]
        if army.alive():
            keys = "attack,real dice,leave,armies|útok,vlastní,odchod,armády"
            rows += prompter.keyed(prompter.options(keys))
        else:
            rows += prompter.options("Destroyed: no attack.,4 armies|Padla a neútočí.,4 armády")
        return Screen(rounds + prompter.name(game.turn), rows, footer=onward)
    return prompter.ending()


def _starts(prompter: "Prompter") -> str:
    again = prompter.say("Again! |Znovu! ") if prompter.table.seen_before("initiative") else ""
    return again + prompter.say("{} starts|Začíná {}", prompter.name(_game(prompter).first))


def _rolls(prompter: "Prompter") -> "list[str]":
    """Each player's rolls and rerolls, in the order of play."""
    game, cells = _game(prompter), []
    for seat in game.order():
        faces = [str(rolls[seat]) for rolls in game.initiative if seat in rolls]
        if faces:
            cells.append(f"{prompter.name(seat, 6)} {'→'.join(faces)}")
    return prompter.in_pairs(cells)


def act(prompter: "Prompter", answer: "str | Tap") -> "Dialogue[None]":
    game, index = _game(prompter), index_of(answer)
    if game.phase == "draft":
        yield from screens_of("drafting").act(prompter, game, answer)
    elif game.phase == "markers" and answer == "ok":
        yield from prompter.tell(prompter.say("Armies|Armády"), score(prompter))
    elif game.phase == "markers":
        yield from _place_markers(prompter, answer)
    elif isinstance(answer, Tap):
        seat = prompter.take_box(answer)
        if seat >= 0:
            yield from prompter.tell(prompter.name(seat), _listed(game, seat, answer.holder))
    elif game.strike:
        yield from fighting.settle(prompter, game, game.strike, answer)
    elif game.phase == "initiative" or game.tied:
        if answer in ("ok", "1"):
            yield from _initiative(prompter, answer == "1")
    elif answer == "ok" and game.phase not in ("dice", "over"):
        prompter.do("next")
    elif index == 3 and game.phase == "dice":
        labels = prompter.options("roll for all,real dice|hodit všem,vlastní kostky")
        real_dice = yield from prompter.choose(prompter.say("Initiative|Iniciativa"), labels)
        yield from _initiative(prompter, bool(real_dice))
    elif index == 3:
        yield from prompter.tell(prompter.say("Armies|Armády"), score(prompter))
    elif game.phase in ("turns", "dice") and 0 <= index < 3:
        game.check_active()
        yield from (
            fighting.leave(prompter, game)
            if index == 2
            else fighting.attack(prompter, game, index > 0)
        )


def _listed(game: "Heroscape", seat: int, holder: str) -> "list[str]":
    markers, names = game.own_markers(seat, holder), fighting.army_names(game, seat, 20)
    return [f"{mark}: {names[army]}" for mark, army in zip(MARKERS, markers)]


def _place_markers(prompter: "Prompter", answer: "str | Tap") -> "Dialogue[None]":
    game, seat = _game(prompter), prompter.take_box(answer)
    if seat < 0:
        return
    name, holder = prompter.name(seat), prompter.holder or ""
    game.check_holder(seat, holder)
    if holder and game.is_sealed(seat):
        footer = prompter.say("OK keep  1 change|OK nechat  1 změnit")
        if (
            yield from prompter.ask(Screen(name, _listed(game, seat, holder), footer=footer))
        ) != "1":
            return
    labels = [(army.name if army.alive() else "-") for army in game.armies[seat]]
    markers = []
    for mark in MARKERS:
        title = prompter.say("Marker {}: {}|Pořadník {}: {}", mark, name)
        markers.append((yield from prompter.choose(title, labels, True)))
        game.check_alive(seat, markers[-1])
    yield from prompter.confirm(name, ["* * * *", prompter.say("Place them?|Položit?")])
    prompter.do("markers", seat, holder, *markers)


def _initiative(prompter: "Prompter", real_dice: bool) -> "Dialogue[None]":
    faces = []
    for seat in _game(prompter).rollers() if real_dice else []:
        faces.append((yield from prompter.number(prompter.name(seat), prompter.say("d20|k20"))))
    prompter.do("initiative", *faces)


def correct(prompter: "Prompter", choice: int, seat: int) -> "Dialogue[None]":
    game = _game(prompter)
    if choice == 1:
        prompter.do("first", seat)
    elif choice == 2:
        yield from prompter.confirm(
            prompter.say("End the game?|Ukončit hru?"), prompter.ranking()[:4]
        )
        prompter.do("finish")
    elif game.armies[seat]:
        army = yield from fighting.which_army(prompter, game, seat)
        figure = yield from fighting.which_figure(prompter, game.armies[seat][army])
        label = prompter.say("Wounds; minus heals|Zranění; minus léčí")
        wounds = yield from prompter.number(prompter.name(seat), label, 0, (1, -1))
        prompter.do("wound", seat, army, wounds, figure)


def score(prompter: "Prompter") -> "list[str]":
    """Each army with what is left of it, and a star for each marker on it."""
    game, lines = _game(prompter), []
    for seat, total in enumerate(game.totals()):
        lines.append(prompter.say("{}: {} points|{}: body {}", prompter.name(seat), total))
        names = fighting.army_names(game, seat, 12)
        for army, name, markers in zip(game.armies[seat], names, game.marker_counts(seat)):
            lines.append(f"  {name} {fighting.left_of(army)} {'*' * markers}")
        for counter, label in COUNTERS:
            if game.counters[counter][seat]:
                lines.append(f"  {prompter.say(label)} {game.counters[counter][seat]:+d}")
    return lines


def _owned(prompter: "Prompter", seat: int, army: str) -> str:
    """An army goes by its name, because an undone draft may have had other armies."""
    owner, names = (
        prompter.name(seat),
        [each.name for each in _game(prompter).armies[seat]] + [army],
    )
    return f"{owner}: {shorten(names, 2 * prompter.name_letters - len(owner))[names.index(army)]}"


def outcome(prompter: "Prompter", note: "dict[str, Any]") -> "list[str]":
    lines = []
    if "first" in note:
        lines.append(prompter.say("{} starts|Začíná {}", prompter.name(note["first"])))
    for seat in _game(prompter).seats:
        if faces := [str(face) for roller, face in note.get("d20", []) if roller == seat]:
            lines.append(f"{prompter.name(seat)} {'→'.join(faces)}")
    if note.get("shown"):
        seat, marker, army = note["shown"]
        lines += [prompter.say("marker {}|pořadník {}", marker), _owned(prompter, seat, army)]
    if "faces" in note:
        lines.append(prompter.say("skulls {}, shields {}|lebky {}, štíty {}", *note["faces"]))
    if "army" in note:
        lines.append("→" + _owned(prompter, *note["army"]))
    return lines


def describe(prompter: "Prompter", step: "list[Any]") -> str:
    verb = step[0]
    if verb == "pick":
        return _owned(prompter, step[1], step[2])
    if verb == "done":
        return prompter.say("{}: army complete|{}: armáda hotova", prompter.name(step[1]))
    if verb == "wound":
        return prompter.say("{}: wounds {:+d}|{}: zranění {:+d}", prompter.name(step[1]), step[3])
    if verb == "initiative":
        return " ".join([prompter.say("Initiative|Iniciativa")] + [str(face) for face in step[1:]])
    words = {
        "draw": "Draw|Losování",
        "roll": "Roll of {}:{} dice|Hod kostkami {}:{}",
        "strike": "Skulls {}, shields {}|Lebky {}, štíty {}",
        "modify": "Wounds changed to {}|Zranění změněna na {}",
        "apply": "Wounds applied|Zranění platí",
        "finish": "End of the game|Konec hry",
    }
    return prompter.say(words[verb], *step[1:])
