"""Soumrak's screens. `look` is the game as it stands, and `act` follows up an answer to it."""

from hlaska_core.table import Refused
from hlaska_node.modes.table.prompter import Tap, index_of
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.soumrak import Soumrak
    from hlaska_node.modes.table.prompter import Dialogue, Prompter

# name: (label, the names of its values)
SETTINGS = {
    "tie": ("Tie|Remíza", "earlier wins,nobody wins,table decides|dřívější,nikdo,určí stůl"),
    "double_ritual": ("Stone doubles|Kámen zdvojí", "place,with ritual|vřídlo,i rituál"),
    "rotate": ("First player|První hráč", "stays,moves on|zůstává,se střídá"),
}
COUNTERS = (
    ("mana", "Mana"),
    ("points", "Points|Body"),
    ("strength", "Extra strength|Síla navíc"),
    ("stones", "Runestones|Runové kameny"),
    ("witches", "Witches|Čarodějnice"),
    ("elders", "Elders|Stařešinové"),
)
CORRECTIONS = (
    "Witches in a region,Takes the turn,Is the first player,Wins this battle"
    "|Čarodějnice v oblasti,Je na tahu,Je první hráč,Vyhrává tento boj"
)
_ACTIONS = ("discover", "activate", "card", "space", "catalyst", "pass")
_ACTION_LABELS = "discover,activate,card,space,catalyst,pass|vřídlo,aktivace,karta,pole,činidlo,pas"
_CHECKLISTS = {
    "setup": (
        "Set-up|Příprava",
        "A region: 4 stones, {} places. A player: 4 witches, 4 elders, 3 herbs, 3 potions."
        "|Oblast: 4 kameny, {} vřídla. Hráč: 4 čarodějnice, 4 stařešinové, 3 byliny, 3 lektvary.",
    ),
    "scouting": (
        "Scouting|Průzkum",
        "Take the resources and cards on your clan board.|Vezměte si suroviny a karty podle desky.",
    ),
    "round-end": (
        "Round end|Konec kola",
        "Apply effects, refill the offers, take back your figures."
        "|Vyhodnoťte efekty, doplňte nabídky, vezměte si figurky.",
    ),
}


def _game(prompter: "Prompter") -> "Soumrak":
    return prompter.table.game  # type: ignore[return-value]


def prepare(prompter: "Prompter") -> "Dialogue[None]":
    mana = yield from prompter.number("Soumrak", prompter.say("Starting mana|Mana na začátku"))
    if mana:
        prompter.do("stock", mana)


def look(prompter: "Prompter") -> Screen:
    game, onward = _game(prompter), prompter.say("OK next|OK dál")
    if game.phase in _CHECKLISTS:
        title, words = _CHECKLISTS[game.phase]
        rows = [prompter.say(words, game.places_on_offer())]
        return Screen(f"{game.round}/3 {prompter.say(title)}", rows, footer=onward)
    if game.phase == "actions":
        home = game.at_home(game.turn, "witches"), game.at_home(game.turn, "elders")
        footer = prompter.say("witches {}  elders {}|čarod. {}  stařeš. {}", *home)
        rows = prompter.keyed(prompter.options(_ACTION_LABELS))
        return Screen(f"{game.round}/3 {prompter.name(game.turn)}", rows, footer=footer)
    if game.phase == "mana":
        rows = [f"{s + 1} {prompter.name(s)}: {game.counters['mana'][s]}" for s in game.seats]
        return Screen(prompter.say("Is the mana right?|Sedí mana?"), rows, footer=onward)
    if game.phase == "bids":
        rows = prompter.readiness(game.bidders())
        if prompter.table.seen_before("bids", coming=True):
            rows.append(prompter.say("Bids were seen once!|Příhozy už byly vidět!"))
        return Screen(
            _battle(prompter), rows, footer=prompter.say("Tap your card|Přilož svou kartu")
        )
    if game.phase == "revealed":
        return _revealed(prompter)
    if game.phase == "scoring":
        rows = [f"{s + 1} {prompter.name(s)}: {total}" for s, total in enumerate(game.totals())]
        footer = prompter.say("1-4 add  OK finish|1-4 zadat  OK konec")
        return Screen(prompter.say("Final scoring|Bodování"), rows, footer=footer)
    return prompter.ending()


def _battle(prompter: "Prompter") -> str:
    game = _game(prompter)
    if game.full:
        return prompter.say("{}/3 Region {}|{}/3 Oblast {}", game.round, game.region + 1)
    return prompter.say("Battle {}|Boj {}", game.round)


def _revealed(prompter: "Prompter") -> Screen:
    game = _game(prompter)
    strengths, rows = game.strengths(), []
    for seat in sorted(strengths, key=lambda seat: (-strengths[seat], seat)):
        extra, mana = game.counters["strength"][seat], game.counters["mana"][seat]
        total = f"{game.witches[game.region][seat]}+{game.bids[seat]}"
        total += f"{extra:+d}" if extra else ""
        rows.append(f"{prompter.name(seat, 8)} {total}={strengths[seat]} ({mana})")
    if game.winner is not None:
        title = prompter.say("Won: {}|Vítězí {}", prompter.name(game.winner))
    else:
        title = prompter.say("A tie|Remíza" if rows else "No battle|Bez boje")
    footer = "(mana left)  OK next|(zbylá mana)  OK dál"
    if prompter.table.seen_before("bids"):
        footer = "Second reveal!  OK|Odhaleno podruhé!  OK"
    return Screen(title, rows, footer=prompter.say(footer))


def act(prompter: "Prompter", answer: "str | Tap") -> "Dialogue[None]":
    game, index = _game(prompter), index_of(answer)
    if game.phase == "revealed" and isinstance(answer, Tap) and not game.full:
        if answer.number not in prompter.table.cards:
            return
        prompter.do("next")
    if game.phase == "bids":
        yield from _bid(prompter, answer)
    elif game.phase == "actions":
        if index >= 0:
            yield from _action(prompter, _ACTIONS[index])
    elif game.phase == "mana" and index in game.seats:
        yield from prompter.adjust("mana", "Mana", index)
    elif game.phase == "scoring" and index in game.seats:
        yield from _fill_sheet(prompter, index)
    elif answer == "ok" and game.undecided():
        seats = sorted(game.bids)
        prompter.do(
            "winner", (yield from prompter.seat(prompter.say("Who wins?|Kdo vítězí?"), seats))
        )
    elif answer == "ok" and game.phase != "over":
        prompter.do("next")


def _region(prompter: "Prompter", seat: int) -> "Dialogue[int]":
    words = "region, mine: {}|oblast, mých: {}"
    labels = [prompter.say(words, there[seat]) for there in _game(prompter).witches]
    return (yield from prompter.choose(prompter.say("Which region?|Která oblast?"), labels))


def _action(prompter: "Prompter", verb: str) -> "Dialogue[None]":
    seat = _game(prompter).turn
    if verb == "discover":
        region = yield from _region(prompter, seat)
        count = yield from prompter.number(prompter.name(seat), prompter.say("Witches|Čarodějnice"))
        prompter.do(verb, seat, region, count)
    elif verb == "space":
        labels = prompter.options("a witch,an elder|čarodějnice,stařešina")
        choice = yield from prompter.choose(prompter.say("Who goes?|Kdo půjde?"), labels)
        prompter.do(verb, seat, ("witches", "elders")[choice])
    else:
        prompter.do(verb, seat)


def _bid(prompter: "Prompter", answer: "str | Tap") -> "Dialogue[None]":
    game, seat, witches = _game(prompter), prompter.take_box(answer), 0
    if seat < 0:
        return
    game.check_bidder(seat, prompter.holder or "")
    if not game.full:
        witches = yield from prompter.number(
            prompter.name(seat), prompter.say("Witches|Čarodějnice")
        )
    label = prompter.say("Bid, of {} mana|Příhoz, máš many: {}", game.counters["mana"][seat])
    mana = yield from prompter.number(prompter.name(seat), label)
    prompter.do("bid", seat, prompter.holder, mana, witches)


def _fill_sheet(prompter: "Prompter", seat: int) -> "Dialogue[None]":
    """Runestone types are numbers here: the table agrees which is which."""
    name, kind_label = prompter.name(seat), prompter.say("Type, as a number|Typ, jako číslo")
    while True:
        game = _game(prompter)
        sheet = game.sheets[seat]
        labels = prompter.say(
            "+ inner place ({}),+ stone ({} of {}),council: {},track: {}"
            "|+ vnitřní vřídlo ({}),+ kámen ({} z {}),rada: {},stupnice: {}",
            len(sheet.places),
            len(sheet.stones),
            game.counters["stones"][seat],
            sheet.council,
            game.counters["points"][seat],
        )
        choice = yield from prompter.choose(f"{name}: {game.totals()[seat]}", labels.split(","))
        if choice == 3:
            yield from prompter.adjust("points", prompter.say("Points|Body"), seat)
            continue
        places, stones, council = [], [], None
        if choice == 0:
            value = yield from prompter.number(
                name, prompter.say("The place's points|Body za vřídlo")
            )
            ritual = yield from prompter.number(
                name, prompter.say("Its ritual's points|Body za rituál")
            )
            places.append((value, ritual, str((yield from prompter.number(name, kind_label)))))
        elif choice == 1:
            stones.append(str((yield from prompter.number(name, kind_label))))
        else:
            council = yield from prompter.number(
                name, prompter.say("Council's points|Body za radu")
            )
        sheet = game.sheets[seat]  # The page may have entered another meanwhile.
        council = sheet.council if council is None else council
        prompter.do("sheet", seat, sheet.places + places, sheet.stones + stones, council)


def correct(prompter: "Prompter", choice: int, seat: int) -> "Dialogue[None]":
    game = _game(prompter)
    if choice:
        prompter.do(("turn", "first", "winner")[choice - 1], seat)
        return
    if not game.full:
        raise Refused("Enter witches with the bid.|Čarodějnice se zadávají s příhozem.")
    region = yield from _region(prompter, seat)
    old = game.witches[region][seat]
    new = yield from prompter.number(
        prompter.name(seat), prompter.say("Witches|Čarodějnice"), old, (1, -1)
    )
    prompter.do("move", seat, region, new - old)


def score(prompter: "Prompter") -> "list[str]":
    game, lines = _game(prompter), []
    for seat, total in enumerate(game.totals()):
        counts = game.counters["mana"][seat], game.counters["stones"][seat]
        lines.append(prompter.say("{}: {} points|{}: body {}", prompter.name(seat), total))
        lines.append(prompter.say("  mana {}, stones {}|  mana {}, kameny {}", *counts))
    return lines


def outcome(prompter: "Prompter", note: "dict[str, Any]") -> "list[str]":
    words = "{}: {} + mana {}"
    return [words.format(prompter.name(seat), *bid) for seat, *bid in note.get("shown", [])]


def describe(prompter: "Prompter", step: "list[Any]") -> str:
    verb = step[0]
    if verb == "stock":
        return prompter.say("Mana for all: {}|Mana všem: {}", step[1])
    if verb in _ACTIONS:
        what = prompter.options(_ACTION_LABELS)[_ACTIONS.index(verb)]
    elif verb == "sheet":
        what = prompter.say("scoring|bodování")
        if any(step[5:]):
            what += prompter.say(", track {:+d}|, body {:+d}", step[5])
    else:
        what = prompter.options(CORRECTIONS)[("move", "turn", "first", "winner").index(verb)]
    if verb in ("discover", "move"):
        what = prompter.say(
            "region {}, witches {:+d}|oblast {}, čarod. {:+d}", step[2] + 1, step[3]
        )
    return f"{prompter.name(step[1])}: {what}"
