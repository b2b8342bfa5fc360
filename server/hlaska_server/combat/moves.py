"""The actions of a round (C6, C7), but for the attack, which is in `blows`."""

from hlaska_core import dice
from hlaska_server.combat.fight import Fight, Fighter, Foul
from hlaska_server.combat.sheet import Move


def take(fight: Fight, move: Move) -> Fighter:
    """Spends one action of whoever makes the move, and hands the turn over."""
    fighter = fight.awake(move.who)
    if fight.phase != "actions":
        raise Foul("C4", "round_not_begun", True)
    fight.require(not fighter.turn.fleeing, "C7", "fleeing", who=fighter.name)
    fight.require(fighter.turn.actions, "C6", "no_action_left", who=fighter.name)
    fight.require(fighter.side == fight.turn, "C6", "other_sides_turn")
    fighter.turn.actions = max(0, fighter.turn.actions - 1)
    fight.turn = 1 - fighter.side
    return fighter


def aim(fight: Fight, attacker: Fighter, number: int | None) -> Fighter:
    target = fight.awake(number)
    fight.require(target.side != attacker.side, "C7", "not_a_foe", who=target.name)
    unseen = target.hidden and fight.rules.hiding_protects
    fight.require(not unseen, "C7", "hidden", who=target.name)
    return target


def _mage(fight: Fight, move: Move) -> Fighter:
    mage = take(fight, move)
    fight.require(mage.creature.calling == "mage", "C7", "only_mages")
    return mage


def _pay(fight: Fight, mage: Fighter, cost: int) -> None:
    fight.require(cost <= mage.mana, "C7", "mana", who=mage.name, n=mage.mana, cost=cost)
    paid = min(cost, mage.mana)
    mage.mana_spent += paid
    mage.hidden = False
    if paid and mage.has("A4"):
        fight.asks, fight.casting = "staff", (mage, paid)


def spell(fight: Fight, move: Move) -> None:
    """The referee reads the card. A spell on several foes is not a targeted one (C5)."""
    mage = _mage(fight, move)
    _pay(fight, mage, max(0, move.mana))
    targets = [fight.present(number) for number in dict.fromkeys(move.targets)]
    foes = [each for each in targets if each.side != mage.side]
    if len(foes) == 1:
        aim(fight, mage, fight.fighters.index(foes[0]))
    else:
        for foe in foes:
            fight.require(not foe.covered, "C5", "covered", who=foe.name)
    effects = move.model_dump(include={"lives", "attack", "defence"})
    names = ", ".join(each.name for each in targets) or "–"
    fight.tell("spell", who=mage.name, whom=names, effects=effects)
    for target in targets:
        fight.change_lives(target, move.lives, move.revives)
        bonus = target.bonus if move.lasting else target.turn.bonus
        bonus.attack += move.attack
        bonus.defence += move.defence


def flare(fight: Fight, move: Move) -> None:
    mage = _mage(fight, move)
    if not mage.has("A4"):
        raise Foul("A4", "no_artefact", True, who=mage.name)
    target = aim(fight, mage, move.whom)
    _pay(fight, mage, fight.rules.flare_mana)
    fight.tell("flare", who=mage.name, whom=target.name, n=fight.rules.flare_fire)
    fight.wound(target, fight.rules.flare_fire)


def staff_die(fight: Fight, move: Move) -> None:
    """A4: a plain d6, which does not explode."""
    assert fight.casting
    (mage, paid), faces = fight.casting, [move.face] if move.face else []
    if not faces:
        dice.finish_roll(faces, 1, fight.next_roll().randbytes)
    free = faces[0] >= fight.rules.staff_free_from
    mage.mana_spent -= paid if free else 0
    fight.tell("staff_free" if free else "staff_paid", face=faces[0])
    fight.asks = fight.casting = None


def concentrate(fight: Fight, move: Move) -> None:
    mage = _mage(fight, move)
    regained = max(0, min(mage.level, mage.mana_spent))
    mage.mana_spent -= regained
    fight.tell("concentrate", who=mage.name, n=regained)


def defend(fight: Fight, move: Move) -> None:
    fighter = take(fight, move)
    fighter.turn.defending = True
    fight.tell("defend", who=fighter.name, n=fight.defence_number(fighter))


def help_ally(fight: Fight, move: Move) -> None:
    helper, ally = take(fight, move), fight.awake(move.whom)
    if ally is helper or ally.side != helper.side:
        raise Foul("C7", "only_an_ally", True)
    fight.require(helper.has("melee"), "C7", "help_needs_melee")
    fight.require(ally.turn.actions, "C7", "no_action_left", who=ally.name)
    ally.turn.help += fight.attack_number(helper)
    fight.tell("help", who=helper.name, whom=ally.name, n=fight.attack_number(helper))


def flee(fight: Fight, move: Move) -> None:
    fighter = take(fight, move)
    fighter.turn.fleeing, fighter.turn.actions = True, 0
    fight.tell("flee", who=fighter.name)


def hide(fight: Fight, move: Move) -> None:
    thief = take(fight, move)
    fight.require(thief.creature.calling == "thief", "C7", "only_thieves")
    thief.hidden = True
    fight.tell("hide", who=thief.name)


def spend(fight: Fight, move: Move) -> None:
    """A pass, or a skill card whose effect the referee then enters."""
    fight.tell(move.do, who=take(fight, move).name)
