"""Reports, box to HQ. docs/protocol.md draws the bytes."""

from hlaska_core.records import Batch, Record
from hlaska_core.signing import MAC_BYTES, Key
from hlaska_core.wire import Malformed, Reader, put_fixed, put_varint

VERSION = 1
TYPE_MASK = 0xE0  # the version in two bits, then 0 for a report or 1 for a bulletin
TYPE = VERSION << 6
_STATUS, _AHEAD, _HURRY, _ASK, _MORE = 1, 2, 4, 8, 16

# A fault's place here is its bit in `Status.faults`.
FAULTS = ("reader", "radio", "display", "clock", "keys", "battery", "journal_low", "cannot_write")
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
        self.ahead: list[tuple[int, Record]] = []  # urgent ones from behind a backlog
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


def _body(report: Report, limit: int) -> "tuple[bytearray, int]":
    """The bytes, and how many of the records fit within the limit."""
    status = report.status
    flags = bool(status) * _STATUS | bool(report.ahead) * _AHEAD | report.hurry * _HURRY
    out = bytearray([TYPE | flags | report.ask * _ASK | report.more * _MORE])
    put_varint(out, report.first)
    if status:
        put_fixed(out, status.clock, 4)
        put_fixed(out, status.digest, 2)
        for value in status.counts():
            put_varint(out, value)
    if not report.ahead and not report.records:
        return out, 0
    at = report.ahead[0][1].at if report.ahead else report.records[0].at
    put_fixed(out, at, 4)
    batch = Batch(at)
    for index, (seq, record) in enumerate(report.ahead):
        put_varint(out, (seq - report.first) << 1 | (index + 1 < len(report.ahead)))
        batch.write(out, record)
    for count, record in enumerate(report.records):
        size = len(out)
        batch.write(out, record)
        if len(out) + MAC_BYTES > limit:
            return out[:size], count
    return out, len(report.records)


def records_that_fit(report: Report, payload_bytes: int) -> int:
    return _body(report, payload_bytes)[1]


def encode(key: Key, run: int, box: int, packet_id: int, report: Report) -> bytes:
    return key.sign(_context(run, box, packet_id), bytes(_body(report, 1 << 16)[0]))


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
