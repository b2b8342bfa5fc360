"""The first start after the cable: journal the site and state that HQ gave us."""

from hlaska_core import identity, records
from hlaska_node.box import NotLoaded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box
    from hlaska_node.link.notes import Notes
    from hlaska_node.storage.journal import Journal


def take_load(box: "Box", journal: "Journal", notes: "Notes", now_ms: int) -> None:
    try:
        load = records.decode(box.store.read(identity.LOAD_FILE))
    except ValueError:
        load = []
    if not load or load[0].kind != records.LOADED or load[0].arg("run") != box.identity.run:
        raise NotLoaded("load.bin is missing or damaged")
    if not journal.append(load):
        raise NotLoaded("the journal cannot be written")
    # HQ stored these records when it made them.
    notes.epoch = load[0].arg("epoch")
    notes.acked = notes.time_checked = box.ledger.seq
    notes.save(now_ms)
    # If the journal were ever lost, loading it again would use its numbers a second time.
    box.store.remove(identity.LOAD_FILE)
