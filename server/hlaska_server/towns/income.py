"""Who gets what in a town each period: owners (T2, T3), the market box (M1), the king (H2, K2).

A line is one payee's due. What is owed is what accrued less what was ticked off, so a building
that is entered late, with its true time, still gets its arrears.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from hlaska_server.towns.tables import Basket, Stuff, Tables
from hlaska_server.towns.town import KING, PRODUCES, Building, Charter, Town

Line = tuple[str, int]  # (one of kinds.LINES, the payee)


@dataclass(frozen=True)
class Reward:
    xp: int = 0
    groschen: int = 0


def shrine_column(tables: Tables, tears: int) -> Reward:
    reached = [column for column in tables.shrine if column.tears <= tears]
    return Reward(reached[-1].xp, reached[-1].groschen) if reached else Reward()


def shrine_reward(charter: Charter, town: Town, period: int) -> Reward:
    """H2: by the tears at the period's start."""
    tables = charter.tables
    reward = shrine_column(tables, town.tears_before(period))
    paid_before = reward == shrine_column(tables, town.tears_before(period - 1))
    return Reward() if tables.shrine_pays == "once" and paid_before else reward


def kings_due(charter: Charter, town: Town, period: int) -> Reward:
    """K2: by the buildings at the period's start."""
    tables = charter.tables
    standing = sum(building.period < period for building in town.buildings)
    return Reward(tables.king_xp, tables.taxes + tables.taxes_per_building * standing)


def _working(charter: Charter, town: Town, period: int) -> list[Building]:
    last = period if charter.tables.output_in_first_period else period - 1
    return [building for building in town.buildings if building.period <= last]


def manufactory_pay(charter: Charter, town: Town, period: int) -> list[tuple[int, int]]:
    """T3: each working manufactory's owner and groschen."""
    tables = charter.tables
    owners = [b.owner for b in _working(charter, town, period) if b.kind == "manufactory"]
    fixed = tables.manufactory_count == "when-built"
    return [
        (owner, tables.manufactory_pay + (rank if fixed else len(owners)))
        for rank, owner in enumerate(owners, 1)
    ]


def accrued(charter: Charter, town: Town, period: int) -> dict[Line, Counter[Stuff]]:
    charter = charter.in_period(period)
    tables, makes = charter.tables, charter.makes
    lines: dict[Line, Counter[Stuff]] = defaultdict(Counter)
    for name, reward in (
        ("taxes", kings_due(charter, town, period)),
        ("shrine", shrine_reward(charter, town, period)),
    ):
        lines[name, KING].update({"groschen": reward.groschen, "xp": reward.xp})
    box = lines["box", KING]
    box.update({makes.resource: makes.resources_per_period, makes.good: makes.goods_per_period})
    for building in _working(charter, town, period):
        if building.kind in PRODUCES:
            lines["output", building.owner][PRODUCES[building.kind]] += tables.output
    for owner, groschen in manufactory_pay(charter, town, period):
        lines["output", owner]["groschen"] += groschen
        box[makes.good] += tables.manufactory_goods
    return lines


def owed(charter: Charter, town: Town, period: int) -> dict[Line, Basket]:
    """What is still to be handed out for the periods up to that one."""
    balance: dict[Line, Counter[Stuff]] = defaultdict(Counter)
    for each in range(1, period + 1):
        if not charter.tables.output_piles_up:
            for line in balance:
                if line[0] in ("output", "box"):
                    balance[line] = Counter()
        for line, goods in accrued(charter, town, each).items():
            balance[line] += goods
        for handed in town.handed:
            # A tick for a later period settled this one too. Counter drops what goes below
            # nothing, so what was handed over in error is never taken off a later due.
            if min(handed.period, period) == each:
                balance[handed.line, handed.payee] -= Counter(handed.goods)
    return {line: dict(goods) for line, goods in balance.items() if goods}


def xp_to_award(charter: Charter, town: Town, period: int) -> int:
    """K2: the king's XP so far, the shrine's included, less what was awarded."""
    earned = sum(
        goods["xp"] for each in range(period) for goods in accrued(charter, town, each + 1).values()
    )
    return max(0, earned - town.awarded_xp)
