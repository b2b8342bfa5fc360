"""Heroscape's screens. `look` is the game as it stands, and `act` follows up an answer to it."""

from hlaska_node.screen import Screen
from hlaska_node.table import fighting
from hlaska_node.table.desk import Tap, index_of
from hlaska_node.table.mode import screens_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.heroscape import Heroscape
    from hlaska_node.table.desk import Desk, Dialogue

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


def _game(desk: "Desk") -> "Heroscape":
    return desk.table.game  # type: ignore[return-value]


def prepare(desk: "Desk") -> "Dialogue[None]":
    game = _game(desk)
    if not game.full:
        return
    for name in ("limit", "rounds", "draft"):
        yield from desk.setting(name, *SETTINGS[name])
    if game.settings["draft"]:
        labels = [desk.say("draw|losovat")] + [desk.name(seat) for seat in game.seats]
        choice = yield from desk.choose(desk.say("Who starts?|Kdo začíná?"), labels, True)
        desk.do(*(("first", choice - 1) if choice else ("draw",)))


def look(desk: "Desk") -> Screen:
    game, onward = _game(desk), desk.say("OK next|OK dál")
    limit = game.settings["rounds"]
    rounds = f"{game.round}/{limit} " if limit else f"{game.round}. "
    if game.phase == "draft":
        return screens_of("drafting").look(desk, game)  # type: ignore[no-any-return]
    if game.strike:
        return fighting.result(desk, game.strike)
    if game.phase == "markers":
        rows = desk.readiness(game.standing())
        if desk.table.seen_before("initiative", coming=True):
            rows.append(desk.say("The d20s were seen!|Iniciativa už byla vidět!"))
        footer = desk.say("Tap your card  OK armies|Přilož kartu  OK armády")
        return Screen(rounds + desk.say("Markers|Pořadníky"), rows, footer=footer)
    if game.phase == "initiative" or game.tied:
        rows = desk.options("OK roll for all,1 real dice|OK hodit všem,1 vlastní kostky")
        if game.tied:
            rows.insert(0, desk.say("Tie: {}|Remíza: {}", desk.names(game.tied)))
        return Screen(desk.say("Initiative|Iniciativa"), rows)
    if game.phase == "order":
        return Screen(_starts(desk), _rolls(desk), footer=onward)
    if game.phase == "dice":
        keys = "attack,real dice,leave,initiative|útok,vlastní,odchod,iniciativa"
        title = _starts(desk) if game.initiative else "Heroscape"
        return Screen(title, _rolls(desk) + desk.keyed(desk.options(keys)))
    lost = [desk.say("{} loses turn {}|{} ztrácí tah {}", desk.name(s), n) for s, n in game.lost]
    if game.phase == "round-end":
        rows = (lost[-2:] + desk.ranking())[:4]
        return Screen(rounds + desk.say("Round end|Konec kola"), rows, footer=onward)
    if game.phase == "turns":
        army = game.armies[game.turn][game.army]
        rows = [
            desk.say(
                "Turn {}: {} ×{}|Tah {}: {} ×{}", game.marker, army.name[:14], army.activates()
            )
        ] + lost[-1:]
        rows += desk.keyed(desk.options("attack,real dice,leave,armies|útok,vlastní,odchod,armády"))
        return Screen(rounds + desk.name(game.turn), rows, footer=onward)
    return desk.ending()


def _starts(desk: "Desk") -> str:
    again = desk.say("Again! |Znovu! ") if desk.table.seen_before("initiative") else ""
    return again + desk.say("{} starts|Začíná {}", desk.name(_game(desk).first))


def _rolls(desk: "Desk") -> "list[str]":
    """Each player's rolls and rerolls, in the order of play."""
    game, cells = _game(desk), []
    for seat in game.order():
        faces = [str(rolls[seat]) for rolls in game.initiative if seat in rolls]
        if faces:
            cells.append(f"{desk.name(seat)[:6]} {'→'.join(faces)}")
    return desk.in_pairs(cells)


def act(desk: "Desk", answer: "str | Tap") -> "Dialogue[None]":
    game, index = _game(desk), index_of(answer)
    if game.phase == "draft":
        yield from screens_of("drafting").act(desk, game, answer)
    elif game.phase == "markers" and answer == "ok":
        yield from desk.tell(desk.say("Armies|Armády"), score(desk))
    elif game.phase == "markers":
        yield from _place_markers(desk, answer)
    elif isinstance(answer, Tap):
        seat = desk.take_box(answer)
        if seat >= 0:
            yield from desk.tell(desk.name(seat), _listed(game, seat, answer.holder))
    elif game.strike:
        yield from fighting.settle(desk, game, game.strike, answer)
    elif game.phase == "initiative" or game.tied:
        if answer in ("ok", "1"):
            yield from _initiative(desk, answer == "1")
    elif answer == "ok" and game.phase not in ("dice", "over"):
        desk.do("next")
    elif index == 3 and game.phase == "dice":
        labels = desk.options("roll for all,real dice|hodit všem,vlastní kostky")
        real_dice = yield from desk.choose(desk.say("Initiative|Iniciativa"), labels)
        yield from _initiative(desk, bool(real_dice))
    elif index == 3:
        yield from desk.tell(desk.say("Armies|Armády"), score(desk))
    elif game.phase in ("turns", "dice") and 0 <= index < 3:
        yield from (
            fighting.leave(desk, game) if index == 2 else fighting.attack(desk, game, index > 0)
        )


def _listed(game: "Heroscape", seat: int, holder: str) -> "list[str]":
    markers = game.own_markers(seat, holder)
    return [f"{mark}: {game.armies[seat][army].name[:20]}" for mark, army in zip(MARKERS, markers)]


def _place_markers(desk: "Desk", answer: "str | Tap") -> "Dialogue[None]":
    game, seat = _game(desk), desk.take_box(answer)
    if seat < 0:
        return
    name, holder = desk.name(seat), desk.holder or ""
    game.check_holder(seat, holder)
    if holder and game.is_sealed(seat):
        footer = desk.say("OK keep  1 change|OK nechat  1 změnit")
        if (yield from desk.ask(Screen(name, _listed(game, seat, holder), footer=footer))) != "1":
            return
    labels = [(army.name[:20] if army.alive() else "-") for army in game.armies[seat]]
    markers = []
    for mark in MARKERS:
        title = desk.say("Marker {}: {}|Pořadník {}: {}", mark, name)
        markers.append((yield from desk.choose(title, labels, True)))
        game.check_alive(seat, markers[-1])
    yield from desk.confirm(name, ["* * * *", desk.say("Place them?|Položit?")])
    desk.do("markers", seat, holder, *markers)


def _initiative(desk: "Desk", real_dice: bool) -> "Dialogue[None]":
    faces = []
    for seat in _game(desk).rollers() if real_dice else []:
        faces.append((yield from desk.number(desk.name(seat), desk.say("d20|k20"))))
    desk.do("initiative", *faces)


def correct(desk: "Desk", choice: int, seat: int) -> "Dialogue[None]":
    game = _game(desk)
    if choice == 1:
        desk.do("first", seat)
    elif choice == 2:
        yield from desk.confirm(desk.say("End the game?|Ukončit hru?"), desk.ranking()[:4])
        desk.do("finish")
    elif game.armies[seat]:
        army = yield from fighting.which_army(desk, game, seat)
        figure = yield from fighting.which_figure(desk, game.armies[seat][army])
        label = desk.say("Wounds; minus heals|Zranění; minus léčí")
        wounds = yield from desk.number(desk.name(seat), label, 0, (1, -1))
        desk.do("wound", seat, army, wounds, figure)


def score(desk: "Desk") -> "list[str]":
    """Each army with what is left of it, and a star for each marker on it."""
    game, lines = _game(desk), []
    for seat, total in enumerate(game.totals()):
        lines.append(desk.say("{}: {} points|{}: body {}", desk.name(seat), total))
        for army, markers in zip(game.armies[seat], game.marker_counts(seat)):
            lines.append(f"  {army.name[:12]} {fighting.left_of(army)} {'*' * markers}")
        for counter, label in COUNTERS:
            if game.counters[counter][seat]:
                lines.append(f"  {desk.say(label)} {game.counters[counter][seat]:+d}")
    return lines


def describe(desk: "Desk", step: "list[Any]") -> str:
    verb = step[0]
    if verb == "pick":
        return f"{desk.name(step[1])}: {step[2]}"
    if verb == "done":
        return desk.say("{}: army complete|{}: armáda hotova", desk.name(step[1]))
    if verb == "wound":
        return desk.say("{}: wounds {:+d}|{}: zranění {:+d}", desk.name(step[1]), step[3])
    if verb == "initiative":
        return " ".join([desk.say("Initiative|Iniciativa")] + [str(face) for face in step[1:]])
    words = {
        "draw": "Draw|Losování",
        "roll": "Roll of {}:{} dice|Hod kostkami {}:{}",
        "strike": "Skulls {}, shields {}|Lebky {}, štíty {}",
        "modify": "Wounds changed to {}|Zranění změněna na {}",
        "apply": "Wounds applied|Zranění platí",
        "finish": "End of the game|Konec hry",
    }
    return desk.say(words[verb], *step[1:])
