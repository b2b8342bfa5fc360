"""The first start after the cable: journal the site and state that HQ gave us.

A spare gets a record for each hero and each blocked card, which is more than the heap holds. So
they go in a few at a time, and a start that loses power on the way is carried on by the next.
"""

from hlaska_core import identity, records
from hlaska_core.wire import Reader
from hlaska_node.box import NotLoaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from hlaska_core.records import Record
    from hlaska_node.box import Box
    from hlaska_node.link.notes import Notes
    from hlaska_node.storage.journal import Journal

_AT_ONCE = 32


def _each(load: bytes) -> "Iterator[Record]":
    reader, batch = Reader(load), records.Batch()
    while reader.more():
        yield batch.read(reader)


def take_load(box: "Box", journal: "Journal", notes: "Notes", now_ms: int) -> None:
    load = box.store.read(identity.LOAD_FILE)
    try:
        count = sum(1 for _ in _each(load))
    except ValueError:
        count = 0
    first = next(_each(load)) if count else None
    if not first or first.kind != records.LOADED or first.arg("run") != box.identity.run:
        if box.ledger.seq:
            return
        raise NotLoaded("load.bin is missing or damaged")
    batch = []
    for seq, record in enumerate(_each(load), 1):
        if seq > box.ledger.seq:
            batch.append(record)
        if batch and (seq % _AT_ONCE == 0 or seq == count):
            if not journal.append(batch):
                raise NotLoaded("the journal cannot be written")
            batch = []
            if journal.is_untidy():
                journal.tidy()
    if box.ledger.seq == count:
        # HQ stored these records when it made them.
        notes.epoch = first.arg("epoch")
        notes.acked = notes.time_checked = count
        notes.save(now_ms)
    # If the journal were ever lost, loading it again would use its numbers a second time.
    box.store.remove(identity.LOAD_FILE)
