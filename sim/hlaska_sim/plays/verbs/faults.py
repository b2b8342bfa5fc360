"""What goes wrong, and how it is put right."""

from functools import partial

from hlaska_server.texts.problem import Problem
from hlaska_sim.forest.camp import Camp
from hlaska_sim.forest.forest import Forest
from hlaska_sim.plays.actor import Declined
from hlaska_sim.plays.verbs import PART, RADIO, SECONDS, SITE, Result, Verb
from hlaska_sim.plays.verbs.sites import at_hq


def _camp(forest: Forest) -> Camp:
    if not forest.camp:
        raise Problem("play.real_camp")
    return forest.camp


def _power(on: bool, forest: Forest, part: str) -> None:
    if part in forest.boxes:
        forest.boxes[part].power(on)
    elif part in forest.stock_radios and part not in forest.gateway_radios:
        forest.stock_radios[part].power(on)
    else:
        _camp(forest).power(part, on)


def _set_links(forest: Forest, name: str, deaf: bool = False, one_way: bool = False) -> None:
    antenna = (forest.boxes.get(name) or forest.stock_radios[name]).antenna
    antenna.deaf, antenna.one_way = deaf, one_way


def _clock(forest: Forest, part: str, seconds: int) -> None:
    if part in forest.boxes:
        chip = forest.boxes[part].clock
        chip.error_s = None if chip.error_s is None else chip.error_s + seconds
    elif part in ("hq", "server"):
        _camp(forest).laptop.error_s += seconds
    else:
        raise Declined("no_clock")


def _forget_time(forest: Forest, site: str) -> None:
    forest.box(site).clock.error_s = None


def _swap(forest: Forest, site: str) -> None:
    at_hq(forest, lambda hq: forest.swap(site))


def _cable(forest: Forest, site: str) -> Result:
    return {"records": at_hq(forest, lambda hq: forest.cable(site))}


def _confirm(forest: Forest, whose: str) -> None:
    at_hq(forest, lambda hq: hq.confirm_restore(whose == "boxes", "play"))


VERBS = [
    Verb("off", (PART,), partial(_power, False)),
    Verb("on", (PART,), partial(_power, True)),
    Verb("deaf", (RADIO,), partial(_set_links, deaf=True)),
    Verb("oneway", (RADIO,), partial(_set_links, one_way=True)),
    Verb("hear", (RADIO,), _set_links),
    Verb("clock", (PART, SECONDS), _clock),
    Verb("forget-time", (SITE,), _forget_time),
    Verb("swap", (SITE,), _swap),
    Verb("cable", (SITE,), _cable),
    Verb("wipe", (), lambda forest: _camp(forest).wipe()),
    Verb("confirm", (("boxes", "hq"),), _confirm),
]
