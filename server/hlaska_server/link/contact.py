"""What HQ last heard from a box, apart from its records."""

from dataclasses import dataclass


@dataclass(slots=True)
class Contact:
    """Times are by HQ's clock, and 0 for never."""

    heard_at: int = 0
    cabled_at: int = 0
    retired: bool = False
    complete_at: int = 0  # HQ had all of the box's records then
    epoch: int = 0  # in which the box last went on from where HQ's copy ends
    gateway: str = ""
    hops: int = 0
    snr: float = 0.0
    rssi: int = 0
    head: int = 0  # the journal is at least this long
    behind_since: int = 0  # HQ has known of records that it lacks, and has got no nearer to them
    # Since then the box's reports have begun at the same record, though HQ has acknowledged it.
    unanswered_since: int = 0
    first: int = 0
    # From the last report with a status.
    status_at: int = 0
    clock_ahead_s: int | None = None  # None if the box has lost the time
    battery: int | None = None
    faults: int = 0
    change_number: int = 0
    air_s: int = 0
    bad_packets: int = 0
    bad_cards: int = 0
    astray_since: int = 0  # the record at which the box's digest stopped matching its mirror's
