"""A dungeon's state and rules (D1-D6). Heroes do not affect each other, so HQ folds each alone."""

from hlaska_core import records, schedule
from hlaska_core.players import number_of
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_core.site import Site, outside_play

MAX_INSIDE = 250  # bounds a box's memory
MAX_UNNAMED = 20  # of one nation, so that they fit a bulletin


class Dungeon(Site):
    """`heroes` maps a player to (period, passes in that period, times of open entries...).

    Passes are counted only under a cap. Only unnamed players have several open entries.
    """

    def __init__(
        self, heroes: "dict[int, tuple[int, ...]] | None" = None, passed: bool = False
    ) -> None:
        self.heroes = heroes or {}
        self.passed = passed  # whether anyone has come through, as far as this box saw

    def hero(self, player: int) -> "tuple[int, ...]":
        return self.heroes.get(player, (0, 0))

    def inside(self) -> "list[tuple[int, int]]":
        """(entered at, player), the longest inside first."""
        return sorted((at, player) for player, hero in self.heroes.items() for at in hero[2:])

    def _with(self, player: int, hero: "tuple[int, ...]", passed: bool) -> "Dungeon":
        heroes = dict(self.heroes)
        heroes[player] = hero
        if hero == (0, 0):
            del heroes[player]
        return Dungeon(heroes, self.passed or passed)

    def after(self, record: Record) -> "Dungeon":
        hero = self.hero(record.player)
        if record.kind == records.ENTER:
            if number_of(record.player):
                hero = hero[:2]
            return self._with(record.player, hero[: MAX_UNNAMED + 1] + (record.at,), False)
        if record.kind == records.CAUGHT:
            return self._with(record.player, hero[:2] + hero[3:], False)
        if record.kind == records.PASS:
            period = record.arg("capped_period")
            passes = (period, hero[1] + 1 if hero[0] == period else 1) if period else hero[:2]
            return self._with(record.player, passes + hero[3:], True)
        return self

    def ints(self) -> "tuple[int, ...]":
        values = [int(self.passed)]
        for player in sorted(self.heroes):
            values.extend((player, len(self.heroes[player])) + self.heroes[player])
        return tuple(values)

    def restored(self, values: "tuple[int, ...]") -> "Dungeon":
        heroes = {}
        index = 1
        while index < len(values):
            end = index + 2 + values[index + 1]
            heroes[values[index]] = values[index + 2 : end]
            index = end
        return Dungeon(heroes, bool(values[0]))

    def corrected(self, values: "tuple[int, ...]") -> "Dungeon":
        """HQ corrects one hero at a time: the player, then the entry of `heroes`."""
        return self._with(values[0], values[1:], False) if len(values) >= 3 else self


def is_inside(dungeon: Dungeon, player: int) -> bool:
    return len(dungeon.hero(player)) > 2


def is_overdue(settings: Settings, entered_at: int, now: int) -> bool:
    """By the real clock, not play time: this is about a child, not a timer of the game."""
    return now - entered_at > settings.overdue_minutes * 60


def enter(settings: Settings, dungeon: Dungeon, player: int, at: int) -> "Record | Refusal":
    refusal = outside_play(settings, at)
    if refusal:
        return refusal
    hero = dungeon.hero(player)
    if number_of(player):
        if is_inside(dungeon, player):
            return Refusal("inside")
        period = schedule.period_at(settings, at)
        if hero[0] == period and 0 < settings.passes_per_period <= hero[1]:
            return Refusal("passes_used", schedule.period_start(settings, period + 1))
    crowded = len(dungeon.heroes) >= MAX_INSIDE and len(dungeon.inside()) >= MAX_INSIDE
    if crowded or len(hero) - 2 >= MAX_UNNAMED:
        return Refusal("dungeon_full")
    return Record(records.ENTER, at, player, 0, (settings.dungeon_mana,))


def leave(
    settings: Settings, dungeon: Dungeon, player: int, at: int, passed: bool
) -> "Record | Refusal":
    """Whoever is inside may come out at any hour."""
    if not is_inside(dungeon, player):
        return Refusal("not_inside")
    if not passed:
        return Record(records.CAUGHT, at, player)
    period = schedule.periods_begun(settings, at) if settings.passes_per_period else 0
    return Record(records.PASS, at, player, 0, (settings.dungeon_xp, period))
