"""Heroscape's attacks: choosing the target, counting dice, and the wounds."""

from hlaska_node.modes.table.names import shorten
from hlaska_node.modes.table.prompter import ROWS
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_core.table.armies import Army
    from hlaska_core.table.heroscape import Heroscape, Strike
    from hlaska_node.modes.table.prompter import Dialogue, Prompter

_STANCES = (
    "level,attacker higher,defender higher,higher, special attack"
    "|stejně vysoko,útočník výš,obránce výš,výš, zvláštní útok"
)


def left_of(army: "Army") -> str:
    """A lone figure's lives, or how many figures are left."""
    return f"♥{army.lives[0]}" if len(army.lives) == 1 else f"×{army.alive()}"


def army_names(game: "Heroscape", seat: int, letters: int) -> "list[str]":
    return shorten([army.name for army in game.armies[seat]], letters)


def which_army(prompter: "Prompter", game: "Heroscape", seat: int) -> "Dialogue[int]":
    names = army_names(game, seat, 7 if len(game.armies[seat]) > ROWS else 16)
    labels = [f"{left_of(army)} {name}" for army, name in zip(game.armies[seat], names)]
    return (yield from prompter.choose(prompter.name(seat), labels, True))


def which_figure(prompter: "Prompter", army: "Army") -> "Dialogue[int]":
    """Only repeated heroes on one card differ from each other."""
    if len(army.lives) == 1 or army.card.life == 1:
        return -1
    labels = [f"♥{life}" for life in army.lives]
    return (yield from prompter.choose(prompter.say("Which figure?|Která figurka?"), labels, True))


def attack(prompter: "Prompter", game: "Heroscape", real_dice: bool) -> "Dialogue[None]":
    attacker = defender = attack = defence = 0
    target: "list[int]" = []
    glyphs = any(game.counters["attack"]) or any(game.counters["defence"])
    if game.full or (glyphs and not real_dice):
        attacker = game.turn
        if not game.full:
            attacker = yield from prompter.seat(prompter.say("Who attacks?|Kdo útočí?"), game.seats)
        others = [seat for seat in game.standing() if seat != attacker]
        defender = yield from prompter.seat(prompter.say("Who defends?|Kdo se brání?"), others)
    if game.full:
        target = [defender, (yield from which_army(prompter, game, defender))]
        game.check_alive(*target)
        attack = game.armies[attacker][game.army].card.attack
        defence = game.armies[defender][target[1]].card.defence
    if real_dice:
        yield from _key_in(prompter, target, True)
        return
    title = prompter.say("Attack|Útok")
    attack = yield from prompter.number(title, prompter.say("Attack dice|Kostky útoku"), attack)
    defence = yield from prompter.number(title, prompter.say("Defence dice|Kostky obrany"), defence)
    stance = yield from prompter.choose(
        prompter.say("Height|Výška"), prompter.say(_STANCES).split(",", 3)
    )
    yield from _throw(prompter, target, *game.dice_for(attacker, defender, attack, defence, stance))


def leave(prompter: "Prompter", game: "Heroscape") -> "Dialogue[None]":
    title = prompter.say("Leaving|Odchod ze střetu")
    enemies = yield from prompter.number(
        title, prompter.say("Enemies left behind|Opuštění nepřátelé"), 1
    )
    yield from _throw(prompter, [game.turn, game.army] if game.full else [], enemies, 0)


def _throw(
    prompter: "Prompter", target: "list[int]", attack: int, defence: int
) -> "Dialogue[None]":
    title, footer = prompter.options("Dice,OK roll  1 real dice|Kostky,OK hodit  1 vlastní")
    lines = [prompter.say("attack : defence|útok : obrana")]
    answer = None
    while answer not in ("ok", "1"):
        answer = yield from prompter.ask(
            Screen(title, lines, big=f"{attack}:{defence}", footer=footer)
        )
    if answer == "ok":
        prompter.do("roll", attack, defence, *target)
    else:
        yield from _key_in(prompter, target, defence > 0)


def _key_in(prompter: "Prompter", target: "list[int]", defended: bool) -> "Dialogue[None]":
    title, shields = prompter.say("Real dice|Vlastní kostky"), 0
    skulls = yield from prompter.number(title, prompter.say("Skulls|Lebky"))
    if defended:
        shields = yield from prompter.number(title, prompter.say("Shields|Štíty"))
    prompter.do("strike", skulls, shields, *target)


def result(prompter: "Prompter", strike: "Strike") -> Screen:
    title = prompter.say("Wounds|Zranění")
    if strike.again:
        title = prompter.say("Wounds: again!|Zranění: znovu!")
    elif prompter.table.seen_before("strike"):
        title = prompter.say("Wounds: redone!|Zranění: oprava!")
    lines = [
        prompter.say("skulls {}, shields {}|lebky {}, štíty {}", strike.skulls, strike.shields)
    ]
    footer = prompter.say("OK apply  1 change|OK platí  1 změnit")
    return Screen(title, lines, big=str(strike.wounds), footer=footer)


def settle(
    prompter: "Prompter", game: "Heroscape", strike: "Strike", answer: object
) -> "Dialogue[None]":
    if answer == "1":
        title = prompter.say("Wounds|Zranění")
        prompter.do("modify", (yield from prompter.number(title, "", strike.wounds, (1, -1))))
    elif answer == "ok":
        figure = -1
        if strike.target and strike.wounds:
            figure = yield from which_figure(
                prompter, game.armies[strike.target[0]][strike.target[1]]
            )
        prompter.do("apply", figure)
