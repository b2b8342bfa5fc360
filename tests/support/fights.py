"""Fights written down briefly, for tests of the referee."""

import pytest

from hlaska_server.combat import referee, view
from hlaska_server.combat.fight import Foul
from hlaska_server.combat.sheet import Lineup, Move, Terms
from hlaska_server.setup.fight_rules import FightRules


def gear(text):
    """From "melee 4/3, armour 0/2, A7"."""
    items = []
    for what, *numbers in (part.replace("/", " ").split() for part in text.split(",") if part):
        items.append({"what": what} | dict(zip(("attack", "defence"), numbers, strict=False)))
    return items


def hero(name, shown="", **more):
    return {"name": name, "side": 0, "level": 5, "gear": gear(shown)} | more


def monster(name, shown="", **more):
    return {"name": name, "side": 1, "kind": "monster", "lives": 50, "gear": gear(shown)} | more


class Bout:
    def __init__(self, *creatures, bonus=0, tagger=0, override=None, seed="s", **tables):
        self.lineup = Lineup(creatures=creatures, tagger=tagger, override=override)
        self.terms = Terms(rules=FightRules(**tables), bonus=bonus, seed=seed)
        self.names = [creature["name"] for creature in creatures]
        self.moves = []
        self.fight = referee.replay(self.lineup, self.terms, [])

    def do(self, steps, **more):
        """Steps are "DO [WHO] [WHOM] [FACE…]", with commas between. `more` is for the first."""
        for step in steps.split(","):
            do, *words = step.split()
            named = [self.names.index(word) for word in words if not word.isdigit()]
            roles = ("whom",) if do == "shoot" else ("who", "whom")
            moves = [Move(do=do, **dict(zip(roles, named, strict=False)), **more)]
            faces = [Move(do="die", face=int(word)) for word in words if word.isdigit()]
            moves = faces if do == "die" and faces else moves + faces
            self.fight = referee.replay(self.lineup, self.terms, self.moves + moves)
            self.moves += moves
            more = {}
        return self

    def idle(self):
        """Everyone passes to the end of the round."""
        if self.fight.phase == "pre-round":
            self.do("begin")
        while self.fight.phase == "actions":
            ready = [each for each in self.fight.side(self.fight.turn) if each.ready]
            self.do("pass " + ready[0].name)
        return self

    def refuses(self, steps, **more):
        return refusal(self.do, steps, **more)

    def view(self, language="en"):
        return view.view(self.fight, language)

    def __getitem__(self, name):
        return self.view()["fighters"][self.names.index(name)]

    def lost(self, name):
        return self[name]["most_lives"] - self[name]["lives"]


def refusal(action, *arguments, **more):
    """As "RULE why"."""
    with pytest.raises(Foul) as caught:
        action(*arguments, **more)
    assert "{" not in caught.value.say("cs")
    return f"{caught.value.rule} {caught.value.why}"
