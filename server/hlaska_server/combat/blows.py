"""An attack from its declaration to its last effect (C5, C9, C10; A1 to A3, A6, A7, A9).

It asks for `dice`; then for a `choice`, if a reroll or a block is open; then about `poison` or
for the `second_shot`, if the weapon has one.
"""

from hlaska_core import dice
from hlaska_server.combat import moves
from hlaska_server.combat.fight import Blow, Fight, Fighter, Foul
from hlaska_server.combat.sheet import Move


def attack(fight: Fight, move: Move) -> None:
    """The weapon that was shown decides whether it is melee or ranged."""
    attacker = moves.take(fight, move)
    if move.two_shots and not attacker.has("A1"):
        raise Foul("A1", "no_artefact", True, who=attacker.name)
    _declare(fight, attacker, move, move.two_shots, int(move.two_shots))


def shoot(fight: Fight, move: Move) -> None:
    _declare(fight, _blow(fight).attacker, move, True, 0)


def _declare(fight: Fight, attacker: Fighter, move: Move, split: bool, shots_left: int) -> None:
    rules, ranged = fight.rules, attacker.has("ranged")
    target = moves.aim(fight, attacker, move.whom)
    number = fight.attack_number(attacker) + move.attack
    if not ranged:
        fight.require(not attacker.covered, "C5", "covered_melees", who=attacker.name)
        fight.require(not target.covered, "C5", "covered", who=target.name)
        number += attacker.turn.help
        attacker.turn.help = 0
    if split:
        number += rules.whistler_shots - rules.artefact("A1").attack
    if attacker.hidden:
        number += rules.ambush_bonus
        attacker.hidden = False
    burn = target if move.burn is None else moves.aim(fight, attacker, move.burn)
    count = dice.dice_for(ranged and fight.round == 1)
    defence = max(0, fight.defence_number(target) + move.defence)
    fight.blow = Blow(attacker, target, max(0, number), defence, count, burn, shots_left)
    fight.asks = "dice"


def _blow(fight: Fight) -> Blow:
    assert fight.blow
    return fight.blow


def choices(fight: Fight) -> list[str]:
    """What may still be done about the dice that fell."""
    blow, rules = _blow(fight), fight.rules
    open_to = {
        "reroll": blow.attacker.has("A6") and blow.attacker.turn.rerolls < rules.axe_rerolls,
        "block": blow.target.has("A7") and blow.target.blocks < rules.disc_blocks and harm(blow),
    }
    return [choice for choice, is_open in open_to.items() if is_open]


def harm(blow: Blow) -> int:
    return dice.damage(blow.attack, blow.defence, blow.faces)


def die(fight: Fight, move: Move) -> None:
    blow = _blow(fight)
    if move.face:
        blow.faces.append(move.face)
    else:
        dice.finish_roll(blow.faces, blow.dice, fight.next_roll().randbytes)
    if dice.dice_left(blow.faces, blow.dice):
        return
    if choices(fight):
        fight.asks = "choice"
    else:
        land(fight, move)


def reroll(fight: Fight, move: Move) -> None:
    blow = _blow(fight)
    blow.attacker.turn.rerolls += 1
    fight.tell("reroll", who=blow.attacker.name)
    blow.faces, fight.asks = [], "dice"


def block(fight: Fight, move: Move) -> None:
    blow = _blow(fight)
    blow.target.blocks += 1
    fight.tell("block", who=blow.target.name)
    _aftermath(fight, blow, hit=False)


def sum_of(blow: Blow) -> str:
    return f"{blow.attack} + ({'+'.join(map(str, blow.faces)) or '?'}) − {blow.defence}"


def land(fight: Fight, move: Move) -> None:
    blow = _blow(fight)
    fight.tell("hit", who=blow.attacker.name, whom=blow.target.name, n=harm(blow), sum=sum_of(blow))
    fight.wound(blow.target, harm(blow))
    _aftermath(fight, blow, hit=harm(blow) > 0)


def _scorch(fight: Fight, fighter: Fighter, what: str, damage: int) -> None:
    if fighter.stands:
        fight.tell(what, who=fighter.name, n=damage)
        fight.wound(fighter, damage)


def _aftermath(fight: Fight, blow: Blow, hit: bool) -> None:
    attacker, target, rules = blow.attacker, blow.target, fight.rules
    if attacker.has("A2") and not attacker.turn.burned:
        attacker.turn.burned = True
        _scorch(fight, blow.burn, "blade", rules.blade_fire)
    if target.has("A9") and not attacker.has("ranged"):
        _scorch(fight, attacker, "armour", rules.armour_fire)
    fight.asks = None
    if hit and attacker.has("A3") and target.stands:
        fight.asks = "poison"
    elif blow.shots_left and any(foe.stands for foe in fight.side(1 - attacker.side)):
        fight.asks = "second_shot"


def poison(fight: Fight, move: Move) -> None:
    _scorch(fight, _blow(fight).target, "poison", fight.rules.thorn_poison)
    fight.asks = None


def spare(fight: Fight, move: Move) -> None:
    """No poison, or no second shot."""
    fight.asks = None
