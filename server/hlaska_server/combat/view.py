"""What the referee's page is told. It draws this, and knows no rule."""

from functools import partial

from hlaska_core import dice
from hlaska_server import Json
from hlaska_server.combat import blows, referee, spoils
from hlaska_server.combat.fight import Fight, Fighter, Line
from hlaska_server.texts import translate

_LINES_SHOWN = 200
_OF_A_CALLING = {"mage": ["spell", "concentrate"], "thief": ["hide"]}
_OF_AN_ARTEFACT = {"A1": "two_shots", "A2": "burn", "A4": "flare"}


def _words(line: Line, language: str) -> str:
    values: Json = dict(line.values)
    if "effects" in values:
        changes = [
            translate(language, "fight.effect." + name, change=f"{change:+}".replace("-", "−"))
            for name, change in values["effects"].items()
            if change
        ]
        values["effects"] = ", ".join(changes) or "–"
    return translate(language, "fight.story." + line.what, **values)


def _marks(fighter: Fighter) -> list[str]:
    if fighter.place != "field":
        return [fighter.place]
    if not fighter.lives:
        return ["down"]
    marks = {
        "covered": fighter.covered,
        "hidden": fighter.hidden,
        "defending": fighter.turn.defending,
        "fleeing": fighter.turn.fleeing,
    }
    return [mark for mark, holds in marks.items() if holds]


def _offers(fight: Fight, fighter: Fighter) -> list[str]:
    """The actions worth a button of their own. Any other can still be tried."""
    allies = [each for each in fight.side(fighter.side) if each is not fighter and each.ready]
    return [
        *(offer for artefact, offer in _OF_AN_ARTEFACT.items() if fighter.has(artefact)),
        *_OF_A_CALLING.get(fighter.creature.calling or "", ()),
        *(["help"] if allies and fighter.has("melee") else []),
        "defend",
        "flee",
        "pass",
    ]


def _fighter(fight: Fight, number: int) -> Json:
    fighter = fight.fighters[number]
    return {
        "id": number,
        "name": fighter.name,
        "side": fighter.side,
        "kind": fighter.creature.kind,
        "place": fighter.place,
        "stands": fighter.stands,
        "lives": fighter.lives,
        "most_lives": fighter.most_lives,
        "attack": fight.attack_number(fighter),
        "defence": fight.defence_number(fighter),
        "help": fighter.turn.help,
        "mana": fighter.mana if fighter.creature.mana or fighter.mana else None,
        "actions": fighter.turn.actions if fighter.stands else 0,
        "marks": _marks(fighter),
        "gear": [item.model_dump() for item in fighter.shown],
        "offers": _offers(fight, fighter),
    }


def _question(fight: Fight, language: str) -> Json | None:
    if not fight.asks:
        return None
    say, rules = partial(translate, language), fight.rules
    question: Json = {"about": fight.asks, "answers": referee.open_moves(fight)}
    if fight.asks == "staff":
        return question | {"text": say("fight.ask.staff", face=rules.staff_free_from)}
    blow = fight.blow
    assert blow
    key: str = fight.asks
    if key == "dice" and blow.faces:
        key = "six" if blow.faces[-1] == 6 else "second_die"
    elif key == "dice" and blow.dice == dice.dice_for(True):
        key = "volley"
    return question | {
        "text": say("fight.ask." + key, n=blows.harm(blow), wins=rules.thorn_wins),
        "blow": f"{blow.attacker.name} → {blow.target.name}: {blows.sum_of(blow)}",
        "who": fight.fighters.index(blow.attacker),
    }


def share_words(share: spoils.Share, language: str) -> list[str]:
    def amounts(pay: spoils.Pay) -> str:
        parts = pay._asdict().items()
        return ", ".join(translate(language, "common.amount." + name, n=n) for name, n in parts)

    lines = [amounts(share.total)]
    if share.heroes > 1:
        lines.append(translate(language, "fight.end.each", n=share.heroes, pay=amounts(share.each)))
    if any(share.over):
        lines.append(translate(language, "fight.end.over", pay=amounts(share.over)))
    return lines


def _ending(fight: Fight, language: str) -> Json | None:
    if fight.phase != "over":
        return None
    say, winner = partial(translate, language), spoils.winner(fight)
    result = "truce" if fight.truce else "nobody" if winner is None else f"won_{winner}"
    rewards, notes = [], []
    for side in (0, 1):
        share = spoils.earned(fight, side)
        if share and fight.holds_out(side):
            rewards += share_words(share, language)
        elif share:
            notes.append(say("fight.end.brave", n=share.total.xp))
    for fighter in fight.fighters:
        fate, lives = spoils.fate(fight, fighter)
        notes.append(say("fight.fate." + fate, who=fighter.name, n=lives))
        if fighter.mana_spent > 0:
            notes.append(say("fight.end.mana", who=fighter.name, n=fighter.mana_spent))
    return {
        "winner": winner,
        "result": say("fight.end." + result),
        "rewards": rewards,
        "notes": notes,
        "paying": [each.name for each in fight.fighters if spoils.pays(fight, each)],
    }


def view(fight: Fight, language: str) -> Json:
    return {
        "round": fight.round,
        "phase": fight.phase,
        "turn": fight.turn,
        "passing_items": fight.passing_items,
        "cards": [vars(card) for card in fight.cards],
        "fighters": [_fighter(fight, number) for number in range(len(fight.fighters))],
        "question": _question(fight, language),
        "news": [
            _words(line, language) for line in fight.story[fight.news :] if line.what != "round"
        ],
        "story": [_words(line, language) for line in fight.story[-_LINES_SHOWN:]],
        "ending": _ending(fight, language),
    }
