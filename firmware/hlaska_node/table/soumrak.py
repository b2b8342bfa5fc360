"""Soumrak's screens. `look` is the game as it stands, and `act` follows up an answer to it."""

from hlaska_core.table import Refused
from hlaska_node.screen import Screen
from hlaska_node.table.desk import Tap, index_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.soumrak import Soumrak
    from hlaska_node.table.desk import Desk, Dialogue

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


def _game(desk: "Desk") -> "Soumrak":
    return desk.table.game  # type: ignore[return-value]


def prepare(desk: "Desk") -> "Dialogue[None]":
    mana = yield from desk.number("Soumrak", desk.say("Starting mana|Mana na začátku"))
    if mana:
        desk.do("stock", mana)


def look(desk: "Desk") -> Screen:
    game, onward = _game(desk), desk.say("OK next|OK dál")
    if game.phase in _CHECKLISTS:
        title, words = _CHECKLISTS[game.phase]
        rows = [desk.say(words, game.places_on_offer())]
        return Screen(f"{game.round}/3 {desk.say(title)}", rows, footer=onward)
    if game.phase == "actions":
        home = game.at_home(game.turn, "witches"), game.at_home(game.turn, "elders")
        footer = desk.say("witches {}  elders {}|čarod. {}  stařeš. {}", *home)
        rows = desk.keyed(desk.options(_ACTION_LABELS))
        return Screen(f"{game.round}/3 {desk.name(game.turn)}", rows, footer=footer)
    if game.phase == "mana":
        rows = [f"{s + 1} {desk.name(s)}: {game.counters['mana'][s]}" for s in game.seats]
        return Screen(desk.say("Is the mana right?|Sedí mana?"), rows, footer=onward)
    if game.phase == "bids":
        rows = desk.readiness(game.bidders())
        if desk.table.seen_before("bids", coming=True):
            rows.append(desk.say("Bids were seen once!|Příhozy už byly vidět!"))
        return Screen(_battle(desk), rows, footer=desk.say("Tap your card|Přilož svou kartu"))
    if game.phase == "revealed":
        return _revealed(desk)
    if game.phase == "scoring":
        rows = [f"{s + 1} {desk.name(s)}: {total}" for s, total in enumerate(game.totals())]
        footer = desk.say("1-4 add  OK finish|1-4 zadat  OK konec")
        return Screen(desk.say("Final scoring|Bodování"), rows, footer=footer)
    return desk.ending()


def _battle(desk: "Desk") -> str:
    game = _game(desk)
    if game.full:
        return desk.say("{}/3 Region {}|{}/3 Oblast {}", game.round, game.region + 1)
    return desk.say("Battle {}|Boj {}", game.round)


def _revealed(desk: "Desk") -> Screen:
    game = _game(desk)
    strengths, rows = game.strengths(), []
    for seat in sorted(strengths, key=lambda seat: (-strengths[seat], seat)):
        extra, mana = game.counters["strength"][seat], game.counters["mana"][seat]
        total = f"{game.witches[game.region][seat]}+{game.bids[seat]}"
        total += f"{extra:+d}" if extra else ""
        rows.append(f"{desk.name(seat)[:8]} {total}={strengths[seat]} ({mana})")
    if game.winner is not None:
        title = desk.say("Won: {}|Vítězí {}", desk.name(game.winner))
    else:
        title = desk.say("A tie|Remíza" if rows else "No battle|Bez boje")
    footer = "(mana left)  OK next|(zbylá mana)  OK dál"
    if desk.table.seen_before("bids"):
        footer = "Second reveal!  OK|Odhaleno podruhé!  OK"
    return Screen(title, rows, footer=desk.say(footer))


def act(desk: "Desk", answer: "str | Tap") -> "Dialogue[None]":
    game, index = _game(desk), index_of(answer)
    if game.phase == "revealed" and isinstance(answer, Tap) and not game.full:
        if answer.number not in desk.table.cards:
            return
        desk.do("next")
    if game.phase == "bids":
        yield from _bid(desk, answer)
    elif game.phase == "actions":
        if index >= 0:
            yield from _action(desk, _ACTIONS[index])
    elif game.phase == "mana" and index in game.seats:
        yield from desk.adjust("mana", "Mana", index)
    elif game.phase == "scoring" and index in game.seats:
        yield from _fill_sheet(desk, index)
    elif answer == "ok" and game.undecided():
        seats = sorted(game.bids)
        desk.do("winner", (yield from desk.seat(desk.say("Who wins?|Kdo vítězí?"), seats)))
    elif answer == "ok" and game.phase != "over":
        desk.do("next")


def _region(desk: "Desk", seat: int) -> "Dialogue[int]":
    words = "region, mine: {}|oblast, mých: {}"
    labels = [desk.say(words, there[seat]) for there in _game(desk).witches]
    return (yield from desk.choose(desk.say("Which region?|Která oblast?"), labels))


def _action(desk: "Desk", verb: str) -> "Dialogue[None]":
    seat = _game(desk).turn
    if verb == "discover":
        region = yield from _region(desk, seat)
        count = yield from desk.number(desk.name(seat), desk.say("Witches|Čarodějnice"))
        desk.do(verb, seat, region, count)
    elif verb == "space":
        labels = desk.options("a witch,an elder|čarodějnice,stařešina")
        choice = yield from desk.choose(desk.say("Who goes?|Kdo půjde?"), labels)
        desk.do(verb, seat, ("witches", "elders")[choice])
    else:
        desk.do(verb, seat)


def _bid(desk: "Desk", answer: "str | Tap") -> "Dialogue[None]":
    game, seat, witches = _game(desk), desk.take_box(answer), 0
    if seat < 0:
        return
    game.check_bidder(seat, desk.holder or "")
    if not game.full:
        witches = yield from desk.number(desk.name(seat), desk.say("Witches|Čarodějnice"))
    label = desk.say("Bid, of {} mana|Příhoz, máš many: {}", game.counters["mana"][seat])
    mana = yield from desk.number(desk.name(seat), label)
    desk.do("bid", seat, desk.holder, mana, witches)


def _fill_sheet(desk: "Desk", seat: int) -> "Dialogue[None]":
    """Runestone types are numbers here: the table agrees which is which."""
    name, kind_label = desk.name(seat), desk.say("Type, as a number|Typ, jako číslo")
    while True:
        game = _game(desk)
        sheet = game.sheets[seat]
        places, stones, council = list(sheet.places), list(sheet.stones), sheet.council
        labels = desk.say(
            "+ inner place ({}),+ stone ({} of {}),council: {},track: {}"
            "|+ vnitřní vřídlo ({}),+ kámen ({} z {}),rada: {},stupnice: {}",
            len(places),
            len(stones),
            game.counters["stones"][seat],
            council,
            game.counters["points"][seat],
        )
        choice = yield from desk.choose(f"{name}: {game.totals()[seat]}", labels.split(","))
        if choice == 3:
            yield from desk.adjust("points", desk.say("Points|Body"), seat)
            continue
        if choice == 0:
            value = yield from desk.number(name, desk.say("The place's points|Body za vřídlo"))
            ritual = yield from desk.number(name, desk.say("Its ritual's points|Body za rituál"))
            places.append((value, ritual, str((yield from desk.number(name, kind_label)))))
        elif choice == 1:
            stones.append(str((yield from desk.number(name, kind_label))))
        else:
            council = yield from desk.number(name, desk.say("Council's points|Body za radu"))
        desk.do("sheet", seat, places, stones, council)


def correct(desk: "Desk", choice: int, seat: int) -> "Dialogue[None]":
    game = _game(desk)
    if choice:
        desk.do(("turn", "first", "winner")[choice - 1], seat)
        return
    if not game.full:
        raise Refused("Enter witches with the bid.|Čarodějnice se zadávají s příhozem.")
    region = yield from _region(desk, seat)
    old = game.witches[region][seat]
    new = yield from desk.number(desk.name(seat), desk.say("Witches|Čarodějnice"), old, (1, -1))
    desk.do("move", seat, region, new - old)


def score(desk: "Desk") -> "list[str]":
    game, lines = _game(desk), []
    for seat, total in enumerate(game.totals()):
        counts = game.counters["mana"][seat], game.counters["stones"][seat]
        lines.append(desk.say("{}: {} points|{}: body {}", desk.name(seat), total))
        lines.append(desk.say("  mana {}, stones {}|  mana {}, kameny {}", *counts))
    return lines


def describe(desk: "Desk", step: "list[Any]") -> str:
    verb = step[0]
    if verb == "stock":
        return desk.say("Mana for all: {}|Mana všem: {}", step[1])
    if verb in _ACTIONS:
        what = desk.options(_ACTION_LABELS)[_ACTIONS.index(verb)]
    elif verb == "sheet":
        what = desk.say("scoring|bodování")
    else:
        what = desk.options(CORRECTIONS)[("move", "turn", "first", "winner").index(verb)]
    if verb in ("discover", "move"):
        what = desk.say("region {}, witches {:+d}|oblast {}, čarod. {:+d}", step[2] + 1, step[3])
    return f"{desk.name(step[1])}: {what}"
