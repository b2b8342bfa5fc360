"""A dungeon's state and rules (D1-D6). Heroes do not affect each other, so HQ folds each alone."""

from hlaska_core import records, schedule
from hlaska_core.packed_rows import PackedRows, no_rows
from hlaska_core.players import number_of
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_core.site import Site, outside_play
from hlaska_core.wire import Reader, counted, varints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_INSIDE = 250
MAX_UNNAMED = 20  # of one nation, so that they fit a bulletin
_NOBODY = no_rows(7)  # sixteen card numbers to a piece


class Dungeon(Site):
    """A hero is (period, passes in that period, times of open entries...).

    Passes are counted only under a cap. Only unnamed players have several open entries.
    """

    def __init__(self, rows: PackedRows = _NOBODY, count: int = 0, passed: bool = False) -> None:
        self._rows = rows
        self._unpacked: dict[int, tuple[int, ...]] | None = None
        self.count_inside = count
        self.passed = passed  # whether anyone has come through, as far as this box saw

    @property
    def heroes(self) -> "dict[int, tuple[int, ...]]":
        """By player. For HQ, as are `inside` and `ints`: a box has no heap for them all at once."""
        if self._unpacked is None:
            self._unpacked = dict(iter(self._rows))
        return self._unpacked

    def hero(self, player: int) -> "tuple[int, ...]":
        return self._rows.get(player) or (0, 0)

    def entries(self) -> "Iterator[tuple[int, int]]":
        """(entered at, player) of everyone inside."""
        return ((at, player) for player, hero in self._rows for at in hero[2:])

    def inside(self) -> "list[tuple[int, int]]":
        """The entries, the longest inside first."""
        return sorted(self.entries())

    def _with(self, player: int, hero: "tuple[int, ...]", passed: bool) -> "Dungeon":
        count = self.count_inside + len(hero) - len(self.hero(player))
        rows = self._rows.changed(player, () if hero == (0, 0) else hero)
        return Dungeon(rows, count, self.passed or passed)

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
        return Reader(b"".join(map(bytes, self.pieces()))).varints()

    def restored(self, values: "tuple[int, ...]") -> "Dungeon":
        return self.read(Reader(bytes(counted(values))))

    def pieces(self) -> "Iterator[bytearray]":
        """The numbers are `passed`, and for each hero the player, a count and the hero."""
        yield varints(1 + 4 * len(self._rows) + self.count_inside, int(self.passed))
        for player, hero in self._rows:
            yield varints(player, len(hero), *hero)

    def read(self, reader: Reader) -> "Dungeon":
        left = reader.varint() - 1
        dungeon = Dungeon(passed=bool(reader.varint()))
        while left > 0:
            player, hero = reader.varint(), reader.varints()
            dungeon = dungeon._with(player, hero, False)
            left -= 2 + len(hero)
        return dungeon

    def corrected(self, values: "tuple[int, ...]") -> "Dungeon":
        """HQ corrects one hero at a time: the player, then the hero."""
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
    if dungeon.count_inside >= MAX_INSIDE or len(hero) - 2 >= MAX_UNNAMED:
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
