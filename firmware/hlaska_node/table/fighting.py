"""Heroscape's attacks: choosing the target, counting dice, and the wounds."""

from hlaska_node.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_core.table.armies import Army
    from hlaska_core.table.heroscape import Heroscape, Strike
    from hlaska_node.table.desk import Desk, Dialogue

_STANCES = (
    "level,attacker higher,defender higher,higher, special attack"
    "|stejně vysoko,útočník výš,obránce výš,výš, zvláštní útok"
)


def left_of(army: "Army") -> str:
    """A lone figure's lives, or how many figures are left."""
    return f"♥{army.lives[0]}" if len(army.lives) == 1 else f"×{army.alive()}"


def which_army(desk: "Desk", game: "Heroscape", seat: int) -> "Dialogue[int]":
    labels = [f"{left_of(army)} {army.name[:16]}" for army in game.armies[seat]]
    return (yield from desk.choose(desk.name(seat), labels, True))


def which_figure(desk: "Desk", army: "Army") -> "Dialogue[int]":
    """Only repeated heroes on one card differ from each other."""
    if len(army.lives) == 1 or army.card.life == 1:
        return -1
    labels = [f"♥{life}" for life in army.lives]
    return (yield from desk.choose(desk.say("Which figure?|Která figurka?"), labels, True))


def attack(desk: "Desk", game: "Heroscape", real_dice: bool) -> "Dialogue[None]":
    attacker = defender = attack = defence = 0
    target: "list[int]" = []
    glyphs = any(game.counters["attack"]) or any(game.counters["defence"])
    if game.full or (glyphs and not real_dice):
        attacker = game.turn
        if not game.full:
            attacker = yield from desk.seat(desk.say("Who attacks?|Kdo útočí?"), game.seats)
        others = [seat for seat in game.standing() if seat != attacker]
        defender = yield from desk.seat(desk.say("Who defends?|Kdo se brání?"), others)
    if game.full:
        target = [defender, (yield from which_army(desk, game, defender))]
        game.check_alive(*target)
        attack = game.armies[attacker][game.army].card.attack
        defence = game.armies[defender][target[1]].card.defence
    if real_dice:
        yield from _key_in(desk, target, True)
        return
    title = desk.say("Attack|Útok")
    attack = yield from desk.number(title, desk.say("Attack dice|Kostky útoku"), attack)
    defence = yield from desk.number(title, desk.say("Defence dice|Kostky obrany"), defence)
    stance = yield from desk.choose(desk.say("Height|Výška"), desk.say(_STANCES).split(",", 3))
    yield from _throw(desk, target, *game.dice_for(attacker, defender, attack, defence, stance))


def leave(desk: "Desk", game: "Heroscape") -> "Dialogue[None]":
    title = desk.say("Leaving|Odchod ze střetu")
    enemies = yield from desk.number(title, desk.say("Enemies left behind|Opuštění nepřátelé"), 1)
    yield from _throw(desk, [game.turn, game.army] if game.full else [], enemies, 0)


def _throw(desk: "Desk", target: "list[int]", attack: int, defence: int) -> "Dialogue[None]":
    title, footer = desk.options("Dice,OK roll  1 real dice|Kostky,OK hodit  1 vlastní")
    lines = [desk.say("attack : defence|útok : obrana")]
    answer = None
    while answer not in ("ok", "1"):
        answer = yield from desk.ask(Screen(title, lines, big=f"{attack}:{defence}", footer=footer))
    if answer == "ok":
        desk.do("roll", attack, defence, *target)
    else:
        yield from _key_in(desk, target, defence > 0)


def _key_in(desk: "Desk", target: "list[int]", defended: bool) -> "Dialogue[None]":
    title, shields = desk.say("Real dice|Vlastní kostky"), 0
    skulls = yield from desk.number(title, desk.say("Skulls|Lebky"))
    if defended:
        shields = yield from desk.number(title, desk.say("Shields|Štíty"))
    desk.do("strike", skulls, shields, *target)


def result(desk: "Desk", strike: "Strike") -> Screen:
    title = desk.say("Wounds|Zranění")
    if desk.table.seen_before("strike"):
        title = desk.say("Wounds: again!|Zranění: znovu!")
    lines = [desk.say("skulls {}, shields {}|lebky {}, štíty {}", strike.skulls, strike.shields)]
    footer = desk.say("OK apply  1 change|OK platí  1 změnit")
    return Screen(title, lines, big=str(strike.wounds), footer=footer)


def settle(desk: "Desk", game: "Heroscape", strike: "Strike", answer: object) -> "Dialogue[None]":
    if answer == "1":
        title = desk.say("Wounds|Zranění")
        desk.do("modify", (yield from desk.number(title, "", strike.wounds, (1, -1))))
    elif answer == "ok":
        figure = -1
        if strike.target and strike.wounds:
            figure = yield from which_figure(desk, game.armies[strike.target[0]][strike.target[1]])
        desk.do("apply", figure)
