"""A village's state, and what each record does to it. Its rules are in economy.py and sieges.py."""

from hlaska_core import records
from hlaska_core.players import may_be_same, nation_of
from hlaska_core.records import Record
from hlaska_core.site import TWIN_S, Site
from hlaska_core.wire import numbered

# The first four have the numbers of the resources that they make.
BUILDINGS = numbered({0: "sawmill", 1: "mine", 2: "vineyard", 3: "farm", 4: "infirmary"})
FARM, INFIRMARY = 3, 4
OUTCOMES = numbered({0: "captured", 1: "held", 2: "militia", 3: "no-show"})
CAPTURED = 0
UNDECIDED, TO_STEWARD, TO_OWNERS = 0, 1, 2  # V7
MAX_BUILDINGS = 12  # so that the state fits a bulletin
_FIELDS = 11


class Village(Site):
    def __init__(self, values: "tuple[int, ...]" = (0,) * _FIELDS) -> None:
        (
            self.steward,
            self.paid_through,  # the last period whose own yield is no longer due
            self.collector,
            self.collected_at,
            self.share,
            self.last_battle_at,
            self.attacker,  # 0 with no siege
            self.declared_at,
            self.fixed_at,  # when the battle's time was last set; later pauses move it
            self.battle_at,
            self.siege_wood,
        ) = values[:_FIELDS]
        # Each is (kind, owner, built at, paid through).
        self.buildings = [values[i : i + 4] for i in range(_FIELDS, len(values) - 3, 4)]

    def ints(self) -> "tuple[int, ...]":
        values: tuple[int, ...] = (
            self.steward,
            self.paid_through,
            self.collector,
            self.collected_at,
            self.share,
            self.last_battle_at,
            self.attacker,
            self.declared_at,
            self.fixed_at,
            self.battle_at,
            self.siege_wood,
        )
        for building in self.buildings:
            values += building
        return values

    def restored(self, values: "tuple[int, ...]") -> "Village":
        return Village(values) if len(values) >= _FIELDS else self

    def part(self, index: int) -> int:
        """That building's bit in a payout; bit 0 is the village's own yield.

        It is "the second farm" rather than "the third building", which stays true when HQ knows
        of a building that the box does not.
        """
        kinds = [max(building[0], FARM - 1) for building in self.buildings[: index + 1]]
        if kinds[-1] == INFIRMARY:
            return 0
        return 1 << (2 * kinds.count(kinds[-1]) - (kinds[-1] != FARM))

    def has(self, record: Record) -> bool:
        if record.kind == records.SIEGE:
            return self.last_battle_at > record.at
        return record.kind == records.BUILD and any(
            kind == record.arg("building")
            and may_be_same(owner, record.player)
            and abs(built_at - record.at) <= TWIN_S
            for kind, owner, built_at, _ in self.buildings
        )

    def after(self, record: Record) -> "Village":
        effect = _EFFECTS.get(record.kind)
        if effect is None:
            return self
        village = Village(self.ints())
        effect(village, record)
        return village


def battle_time_in(record: Record) -> int:
    """The time that a siege's or a move's record fixes."""
    return record.at + record.arg("wait_s")


def _found(village: Village, record: Record) -> None:
    if not village.steward:
        village.steward = record.player
        village.paid_through = max(village.paid_through, record.arg("paid_through"))


def _owner(village: Village, record: Record) -> None:
    _found(village, record)
    if village.steward != record.player:
        village.steward, village.share = record.player, UNDECIDED
    if not record.player or nation_of(record.player) == nation_of(village.attacker):
        _lift_siege(village, record)


def _payout(village: Village, record: Record) -> None:
    period, parts = record.arg("period"), record.arg("parts")
    if parts & 1 and period > village.paid_through:
        village.paid_through = period
        village.collector, village.collected_at = record.player, record.at
    for index, building in enumerate(village.buildings):
        if parts & village.part(index):
            village.buildings[index] = building[:3] + (max(building[3], period),)


def _build(village: Village, record: Record) -> None:
    kind, paid_through = record.arg("building"), record.arg("paid_through")
    if kind < len(BUILDINGS) and len(village.buildings) < MAX_BUILDINGS:
        village.buildings.append((kind, record.player, record.at, paid_through))


def _share(village: Village, record: Record) -> None:
    village.share = TO_OWNERS if record.arg("to_owners") else TO_STEWARD


def _siege(village: Village, record: Record) -> None:
    if not village.attacker and record.player:
        village.attacker, village.declared_at = record.player, record.at
        village.siege_wood = record.arg("wood")
        village.fixed_at, village.battle_at = record.at, battle_time_in(record)


def _move(village: Village, record: Record) -> None:
    if village.attacker:
        village.fixed_at, village.battle_at = record.at, battle_time_in(record)


def _lift_siege(village: Village, record: Record) -> None:
    if village.declared_at <= record.at:
        village.attacker = village.declared_at = village.fixed_at = 0
        village.battle_at = village.siege_wood = 0


def _battle(village: Village, record: Record) -> None:
    reopened_period = record.arg("reopened_period")
    village.last_battle_at = max(village.last_battle_at, record.at)
    if record.arg("outcome") == CAPTURED:
        # If only one account of the siege names the attacker, keep the name.
        named = may_be_same(village.attacker, record.player)
        village.steward = max(village.attacker, record.player) if named else record.player
        village.share = UNDECIDED
        if record.arg("razed"):
            village.buildings = []
        if reopened_period:
            last = reopened_period - 1
            village.paid_through = min(village.paid_through, last)
            village.buildings = [
                # One that was built after the last payout has no output to pay again.
                (kind, owner, at, min(paid, last) if at < village.collected_at else paid)
                for kind, owner, at, paid in village.buildings
            ]
    _lift_siege(village, record)


_EFFECTS = {
    records.FOUND: _found,
    records.OWNER: _owner,
    records.PAYOUT: _payout,
    records.BUILD: _build,
    records.SHARE: _share,
    records.SIEGE: _siege,
    records.MOVE: _move,
    records.CANCEL: _lift_siege,
    records.BATTLE: _battle,
}
