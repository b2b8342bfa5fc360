"""What a box sends while HQ does not answer. HQ may hear it all the same.

Each report carries the newest records, so that the map stays live, and then the next stretch of
the older ones, round and round. So every record is sent again and again, in frames of one size.
"""

from hlaska_core import report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hlaska_core.records import Record
    from hlaska_core.report import Report
    from hlaska_node.storage.journal import Journal

_REPEATS = 4  # a record counts as new for this many reports
_NEWEST = 8


class Sweep:
    def __init__(self, journal: "Journal") -> None:
        self._journal = journal
        self._next = 0  # the first of the older records to send
        self._crowded_out = False  # they got no room last time, so they have the next report
        self._heads = [0] * _REPEATS  # the journal's last record at each of the last reports

    def _first_new(self, first: int) -> int:
        return max(first, self._heads[0] + 1, self._journal.ledger.seq + 1 - _NEWEST)

    def _due(self, first: int) -> "Iterator[tuple[int, Record]]":
        new = self._first_new(first)
        older = self._next if first <= self._next < new else first
        spans = ((new, self._journal.ledger.seq + 1), (older, new), (first, older))
        for start, end in spans[self._crowded_out and first < new :]:
            for numbered in self._journal.read(start) if start < end else ():
                if numbered[0] >= end:
                    break
                yield numbered

    def fill(self, outgoing: "Report", payload_bytes: int) -> None:
        outgoing.packed, outgoing.packed_count, outgoing.more = b"", 0, True
        report.fill_ahead(outgoing, self._due(outgoing.first), payload_bytes)

    def sent(self, outgoing: "Report") -> None:
        new = self._first_new(outgoing.first)
        older = [seq for seq, _ in outgoing.ahead if seq < new]
        self._crowded_out = bool(outgoing.ahead) and not older
        if older:
            self._next = older[-1] + 1
        self._heads = self._heads[1:] + [self._journal.ledger.seq]
