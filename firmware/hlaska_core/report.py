"""Reports, box to HQ. docs/protocol.md draws the bytes."""

from hlaska_core.records import Batch, Record
from hlaska_core.signing import MAC_BYTES, Key
from hlaska_core.wire import Malformed, Reader, numbered, put_fixed, put_varint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

VERSION = 1
TYPE_MASK = 0xE0  # the version in two bits, then 0 for a report or 1 for a bulletin
TYPE = VERSION << 6
_STATUS, _AHEAD, _HURRY, _ASK, _MORE = 1, 2, 4, 8, 16

# A fault's number is its bit in `Status.faults`.
FAULTS = numbered(
    {
        0: "reader",
        1: "radio",
        2: "display",
        3: "clock",
        4: "keys",
        5: "battery",
        6: "journal_low",
        7: "cannot_write",
    }
)
UNKNOWN_BATTERY = 255
LOW_BATTERY_PERCENT = 20


class Status:
    """`clock` is 0 when the box has lost the time. The counts run from the box's last start."""

    def __init__(
        self,
        clock: int,
        digest: int,
        battery: int,
        faults: int,
        head: int,
        change_number: int,
        air_s: int,
        bad_packets: int,
        bad_cards: int,
    ) -> None:
        self.clock = clock
        self.digest = digest
        self.battery = battery
        self.faults = faults
        self.head = head  # the journal's last record
        self.change_number = change_number
        self.air_s = air_s  # sent in the last hour
        self.bad_packets = bad_packets
        self.bad_cards = bad_cards

    def counts(self) -> "tuple[int, ...]":
        """The fields that travel as varints."""
        return (
            self.battery,
            self.faults,
            self.head,
            self.change_number,
            self.air_s,
            self.bad_packets,
            self.bad_cards,
        )


class Report:
    def __init__(self, first: int) -> None:
        self.first = first  # the number of `records[0]`, or of the next record if there are none
        self.records: list[Record] = []
        self.packed = b""  # from `fill`, in place of `records`
        self.packed_count = 0
        self.ahead: list[tuple[int, Record]] = []  # any from behind a backlog, in any order
        self.status: Status | None = None
        self.hurry = False  # acknowledge at once
        self.ask = False  # answer this very report
        self.more = False  # the journal goes on after `records`


def _context(run: int, box: int, packet_id: int) -> bytes:
    """Signing the packet id makes each report one of a kind, and lets HQ answer it by that id."""
    out = bytearray(b"report")
    for value in (run, box, packet_id):
        put_fixed(out, value, 4)
    return bytes(out)


def _head(report: Report) -> bytearray:
    status = report.status
    flags = bool(status) * _STATUS | bool(report.ahead) * _AHEAD | report.hurry * _HURRY
    out = bytearray([TYPE | flags | report.ask * _ASK | report.more * _MORE])
    put_varint(out, report.first)
    if status:
        put_fixed(out, status.clock, 4)
        put_fixed(out, status.digest, 2)
        for value in status.counts():
            put_varint(out, value)
    return out


def _run(report: Report, records: "Iterable[Record]", room: int, most: int) -> "tuple[bytes, int]":
    """What follows the head, and how many of the records fit in that room."""
    out = bytearray()
    batch = None
    for index, (seq, record) in enumerate(report.ahead):
        batch = batch or _begin(out, record)
        put_varint(out, (seq - report.first) << 1 | (index + 1 < len(report.ahead)))
        batch.write(out, record)
    size, count = len(out), 0
    for record in records:
        batch = batch or _begin(out, record)
        batch.write(out, record)
        if len(out) > room:
            break
        size, count = len(out), count + 1
        if count == most:
            break
    return bytes(out[:size]), count


def _begin(out: bytearray, record: Record) -> Batch:
    put_fixed(out, record.at, 4)
    return Batch(record.at)


def fill(report: Report, records: "Iterable[Record]", payload_bytes: int, most: int) -> None:
    """Packs as many as fit, one by one: a box has no heap for a frame's worth of `Record`s."""
    room = payload_bytes - len(_head(report)) - MAC_BYTES
    report.packed, report.packed_count = _run(report, records, room, most)


def fill_ahead(
    report: Report, numbered: "Iterable[tuple[int, Record]]", payload_bytes: int
) -> None:
    """Takes as many as fit. A first record that is too long goes alone, in place of the status."""
    room = payload_bytes - len(_head(report)) - MAC_BYTES
    out, batch = bytearray(), None
    for seq, record in numbered:
        batch = batch or _begin(out, record)
        put_varint(out, (seq - report.first) << 1)
        batch.write(out, record)
        if len(out) > room:
            if not report.ahead:
                report.ahead, report.status = [(seq, record)], None
            return
        report.ahead.append((seq, record))


def encode(key: Key, run: int, box: int, packet_id: int, report: Report) -> bytes:
    run_bytes = report.packed or _run(report, report.records, 1 << 16, len(report.records))[0]
    return key.sign(_context(run, box, packet_id), bytes(_head(report)) + run_bytes)


def decode(key: Key, run: int, box: int, packet_id: int, payload: bytes) -> Report:
    if not payload or payload[0] & TYPE_MASK != TYPE:
        raise Malformed("not a report")
    reader = Reader(key.verify(_context(run, box, packet_id), payload))
    flags = reader.byte()
    report = Report(reader.varint())
    if not report.first:
        raise Malformed("records count from 1")
    report.hurry = bool(flags & _HURRY)
    report.ask = bool(flags & _ASK)
    report.more = bool(flags & _MORE)
    if flags & _STATUS:
        clock, digest = reader.fixed(4), reader.fixed(2)
        report.status = Status(clock, digest, *[reader.varint() for _ in range(7)])
    if reader.more():
        batch = Batch(reader.fixed(4))
        ahead = flags & _AHEAD
        while ahead:
            ahead = reader.varint()
            report.ahead.append((report.first + (ahead >> 1), batch.read(reader)))
            ahead &= 1
        while reader.more():
            report.records.append(batch.read(reader))
    return report
