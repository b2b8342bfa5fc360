"""A run is the real game or one rehearsal. Cards carry over between runs; records never do."""

from collections.abc import Callable
from typing import Any, NamedTuple

KIND = "run"  # of the log's row; the last one says which run is on


class Restore(NamedTuple):
    """HQ has lost part of its log. The changes in that span came from the HQ that knew more."""

    at: int
    lost_from: int
    lost_until: int

    def has_lost(self, change_number: int) -> bool:
        return self.lost_from <= change_number < self.lost_until


class Run(NamedTuple):
    id: int  # random; every report and bulletin is signed for it
    rehearsal: bool
    epoch: int  # random; a new one tells the boxes that HQ may have forgotten something
    clock_offset_s: int = 0  # HQ's clock minus the laptop's
    restored: Restore | None = None  # until an organiser has confirmed

    @classmethod
    def fresh(cls, random_bytes: Callable[[int], bytes], rehearsal: bool) -> "Run":
        return cls(
            int.from_bytes(random_bytes(4)) or 1, rehearsal, int.from_bytes(random_bytes(2)) or 1
        )

    @classmethod
    def read(cls, data: dict[str, Any]) -> "Run":
        restored = data["restored"]
        return cls(**data)._replace(restored=Restore(*restored) if restored else None)
