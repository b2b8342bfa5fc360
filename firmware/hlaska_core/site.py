"""What every kind of site has in common."""

from hlaska_core import records, schedule
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings
from hlaska_core.wire import Reader, counted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

TWIN_S = 600  # two accounts of one action, this close in time, are one happening


class Site:
    """A site's state; never changed in place. This base remembers nothing, as a town's box does."""

    def after(self, record: Record) -> "Site":
        """The state once that has happened, whether or not the rules allowed it."""
        return self

    def has(self, record: Record) -> bool:
        """Whether HQ's account of this happening is in the state, where applying it twice hurts."""
        return False

    def ints(self) -> "tuple[int, ...]":
        return ()

    def restored(self, values: "tuple[int, ...]") -> "Site":
        """The state that `ints` gave those values."""
        return self

    def pieces(self) -> "Iterator[bytearray]":
        """`ints` as counted varints. A large state does this, and `read`, a little at a time."""
        yield counted(tuple([abs(value) for value in self.ints()]))

    def read(self, reader: Reader) -> "Site":
        return self.restored(reader.varints())

    def corrected(self, values: "tuple[int, ...]") -> "Site":
        """The state with HQ's correction laid over it."""
        return self.restored(values)


def moved(settings: Settings, record: Record, at: int) -> Record:
    """The same record at its true time. A period that it names moves with it; goods do not."""
    args, kind = list(record.args), record.kind
    step = schedule.periods_begun(settings, at) - schedule.periods_begun(settings, record.at)
    for index, name in enumerate(records.KINDS.get(kind, ("",))[1:]):
        # In an arg such as "capped_period", 0 stands for no period at all.
        if name in ("period", "paid_through") or (name.endswith("_period") and args[index]):
            args[index] = max(0, args[index] + step)
    return Record(kind, max(0, min(at, 0xFFFFFFFF)), record.player, record.staff, tuple(args))


def outside_play(settings: Settings, at: int) -> "Refusal | None":
    """P1: nothing starts and nothing is paid at night or in a pause."""
    if schedule.period_at(settings, at):
        return None
    reason = "paused" if schedule.pause_end(settings, at) else "night"
    return Refusal(reason, schedule.play_resumes(settings, at))
