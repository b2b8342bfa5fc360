"""Records as varied as a game's, at any rate.

No game's rules allow thousands of payouts an hour, so these skip the screens and go straight into
the journal. What matters on air is their size, which is that of real ones: any of 120 players, a
staff card that sometimes changes, and goods that differ from one payout to the next.
"""

import random

from hlaska_core import players, records, schedule
from hlaska_core.dungeon import Dungeon
from hlaska_core.ledger import Ledger
from hlaska_core.records import Record
from hlaska_core.village import Village

_NATIONS, _NATION_SIZE = 4, 30
_STAFF = range(121, 126)
_OTHER_STAFF_SHARE = 0.2
_MOST_INSIDE = 12


def _player(rng: random.Random) -> int:
    number = rng.randrange(_NATIONS * _NATION_SIZE)
    return players.ref(number + 1, number // _NATION_SIZE + 1)


def _in_village(rng: random.Random, village: Village, period: int, at: int) -> Record:
    if not village.steward:
        return Record(records.FOUND, at, _player(rng), 0, (period - 1,))
    if rng.random() < 0.2:
        kind = rng.randrange(5)
        goods = records.pack_goods([0] * kind + [2])
        return Record(records.BUILD, at, _player(rng), 0, (kind, period, *goods))
    amounts = [rng.choice((4, 8)), *(rng.choice((0, 0, 0, 4)) for _ in range(4))]
    args = (period, rng.randrange(1, 16), *records.pack_goods(amounts))
    return Record(records.PAYOUT, at, _player(rng), 0, args)


def _war(rng: random.Random, village: Village, at: int) -> Record:
    if village.attacker:
        args = (rng.randrange(4), at - village.declared_at, 0, 0)
        return Record(records.BATTLE, at, village.attacker, 0, args)
    wait_s = schedule.whole_minute_from(at + 45 * 60) - at
    return Record(records.SIEGE, at, _player(rng), 0, (4, wait_s))


def _in_dungeon(rng: random.Random, dungeon: Dungeon, at: int) -> Record:
    inside = dungeon.inside()
    if rng.randrange(_MOST_INSIDE) >= len(inside):
        return Record(records.ENTER, at, _player(rng), 0, (1,))
    if rng.random() < 0.7:
        return Record(records.PASS, at, rng.choice(inside)[1], 0, (5, 0))
    return Record(records.CAUGHT, at, rng.choice(inside)[1])


def invent(rng: random.Random, ledger: Ledger, at: int, urgent: bool) -> Record:
    """An urgent record is a siege or its battle in a village, and a call for help in a dungeon."""
    site = ledger.state
    if isinstance(site, Dungeon):
        return Record(records.CALL, at) if urgent else _in_dungeon(rng, site, at)
    assert isinstance(site, Village)
    period = schedule.periods_begun(ledger.settings, at)
    return _war(rng, site, at) if urgent else _in_village(rng, site, period, at)


def staff_card(rng: random.Random, site_index: int) -> int:
    usual = _STAFF[site_index % len(_STAFF)]
    return rng.choice(_STAFF) if rng.random() < _OTHER_STAFF_SHARE else usual
