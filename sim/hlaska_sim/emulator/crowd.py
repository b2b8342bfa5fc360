"""The example game, grown to the size that a box must hold."""

from typing import Any

from hlaska_core import dungeon, identity, records, schedule
from hlaska_core.records import Record
from hlaska_server.hq import Hq

HEROES = 250
STILL_INSIDE = dungeon.MAX_INSIDE - 5  # so that a few more can come in
BLOCKED_CARDS = 200
SITES = 100


def gather(hq: Hq, site: str) -> None:
    """Adds players `hero-1` and up, and sites. In a dungeon, each hero has been through once."""
    setup = hq.setup
    nations, first = list(setup.nations), max(p.number for p in setup.players.values()) + 1
    players = {
        f"hero-{index + 1}": {
            "number": first + index,
            "name": f"Hrdina {index + 1}",
            "nation": nations[index % len(nations)],
            "generation": int(index < BLOCKED_CARDS),
        }
        for index in range(HEROES)
    }
    last = max(each.number for each in setup.sites.values())
    sites: dict[str, Any] = {
        f"village-{number}": {"number": number, "name": f"Horní Třešňová {number}", "cp": "staff-1"}
        for number in range(last + 1, last + 1 + SITES - len(setup.sites))
    }
    hq.change_setup({"players": players, "sites": sites, "rules": {"passes_per_period": 2}})
    if setup.sites[site].kind == "dungeon":
        _send_in(hq, site, [card.player for id in players if (card := hq.setup.card(id))])


def _send_in(hq: Hq, site: str, heroes: list[int]) -> None:
    """Through an earlier box, so that the next one for the site is its spare."""
    earlier, now = hq.provision(site), hq.now()
    journal = records.decode(earlier.files[identity.LOAD_FILE])
    period = schedule.periods_begun(hq.game.live_settings(hq.setup.sites[site].number), now)
    for kind, args, some in (
        (records.ENTER, (1,), heroes),
        (records.PASS, (5, period), heroes),
        (records.ENTER, (1,), heroes[:STILL_INSIDE]),
    ):
        journal += [Record(kind, now, hero, 1, args) for hero in some]
    hq.take_journal(earlier.box, journal)
