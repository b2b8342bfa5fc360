"""One account of something that happened: a box's record, or an entry made at HQ."""

from typing import Any

from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.settings import Settings

Order = tuple[int, int, int]

_AFTER_EVERY_BOX = 1 << 32


class Happening:
    __slots__ = (
        "ahead",
        "amendments",
        "box",
        "counted",
        "note",
        "order",
        "original",
        "record",
        "refusal",
        "seq",
        "settings",
        "site",
        "stored_at",
        "twin",
        "undone_after_s",
        "unsure",
        "void",
    )

    def __init__(
        self,
        site: int,
        box: int,
        seq: int,
        record: Record,
        settings: Settings,
        stored_at: int,
        note: dict[str, Any] | None = None,
    ) -> None:
        self.site = site
        self.box = box  # 0 for an entry, whose `seq` is its row in the log
        self.seq = seq
        self.original = record
        self.record = record  # after clock corrections and amendments
        self.settings = settings  # those that it counts under
        self.stored_at = stored_at
        self.note = note  # an entry's reason, author, override and key
        self.amendments: tuple[dict[str, Any], ...] = ()
        self.undone_after_s: int | None = None  # on the box
        self.unsure = False  # the box could not tell whether its clock was wrong by then
        self.void = False  # at HQ
        self.ahead = False  # records before it are still on their way

        # Derived by the site's story.
        self.order: Order = self.place()
        self.twin: Happening | None = None
        self.counted: Record | None = None  # as it is folded; None if it is not
        self.refusal: Refusal | None = None

    @property
    def id(self) -> str:
        return f"{self.box:08x}-{self.seq}" if self.box else f"hq-{self.seq}"

    @property
    def undone(self) -> bool:
        return self.undone_after_s is not None

    def place(self) -> Order:
        """By time, never by arrival."""
        return self.record.at, self.box or _AFTER_EVERY_BOX, self.seq
