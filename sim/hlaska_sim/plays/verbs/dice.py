"""Real dice keyed in on a box. The damage is read from its screen."""

from functools import partial

from hlaska_sim.forest.forest import Forest
from hlaska_sim.plays.actor import Actor, Declined
from hlaska_sim.plays.verbs import NUMBER, SITE, Result, Verb


def _open(actor: Actor) -> None:
    if actor.sees() == "dice:damage":
        actor.press("ok")
        return
    while actor.sees().startswith("dice:"):  # someone walked away from it
        actor.press("back")
    actor.press("menu", "3")
    if actor.sees() != "dice:attack":
        actor.press("back")
        raise Declined("no_dice")


def _key_in(actor: Actor, number: int) -> None:
    for _ in range(number // 6):
        shown = actor.box.screen().big
        actor.press("6")
        if actor.box.screen().big == shown:
            break
    if number % 6:
        actor.press(str(number % 6))
    if actor.box.screen().big != str(number):
        raise Declined("number_too_large")
    actor.press("ok")


def _roll(shot: bool, forest: Forest, site: str, attack: int, defence: int, *faces: int) -> Result:
    actor = Actor(forest, site)
    _open(actor)
    _key_in(actor, attack)
    _key_in(actor, defence)
    if shot:
        actor.press("menu")
    for face in faces:
        if not 1 <= face <= 6:
            raise Declined("no_such_face")
        if actor.sees() != "dice:face":
            raise Declined("too_many_dice")
        actor.press(str(face))
    if actor.sees() != "dice:damage":
        raise Declined("roll_unfinished")
    return {"damage": int(actor.box.screen().big)}


VERBS = [
    Verb(name, (SITE, NUMBER, NUMBER, NUMBER + "…"), partial(_roll, shot))
    for name, shot in (("roll", False), ("volley", True))
]
