"""Replays a fight. HQ keeps none: the same sheet always gives the same fight, however often."""

from collections.abc import Callable, Iterable

from hlaska_server.combat import blows, moves, rounds
from hlaska_server.combat.fight import Fight, Foul, Question
from hlaska_server.combat.sheet import Do, Lineup, Move, Terms

Rule = Callable[[Fight, Move], None]

_MOVES: dict[Question | None, dict[Do, Rule]] = {
    None: {
        "card": rounds.card,
        "adjust": rounds.adjust,
        "join": rounds.join,
        "leave": rounds.leave,
        "stop": rounds.stop,
        "give": rounds.give,
        "gear": rounds.change_gear,
        "potion": rounds.potion,
        "cover": rounds.cover,
        "begin": rounds.begin,
        "attack": blows.attack,
        "spell": moves.spell,
        "flare": moves.flare,
        "defend": moves.defend,
        "help": moves.help_ally,
        "flee": moves.flee,
        "hide": moves.hide,
        "concentrate": moves.concentrate,
        "skill": moves.spend,
        "pass": moves.spend,
    },
    "dice": {"die": blows.die},
    "choice": {"land": blows.land, "reroll": blows.reroll, "block": blows.block},
    "poison": {"poison": blows.poison, "spare": blows.spare},
    "second_shot": {"shoot": blows.shoot, "spare": blows.spare},
    "staff": {"die": moves.staff_die},
}


def open_moves(fight: Fight) -> list[Do]:
    spent = {"reroll", "block"} - set(blows.choices(fight)) if fight.asks == "choice" else set()
    return [do for do in _MOVES[fight.asks] if do not in spent]


def replay(lineup: Lineup, terms: Terms, moves: Iterable[Move]) -> Fight:
    """Raises `Foul` at the first move that breaks a rule and is not overridden."""
    fight = rounds.start(lineup, terms)
    for move in moves:
        if fight.phase == "over":
            raise Foul("C11", "over", True)
        if move.do not in open_moves(fight):
            raise Foul("C6", "answer_first" if fight.asks else "nothing_asked", True)
        fight.override = move.override
        if fight.asks != "dice":
            fight.news = len(fight.story)
        _MOVES[fight.asks][move.do](fight, move)
        rounds.carry_on(fight)
    return fight
