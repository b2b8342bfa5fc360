"""Boxes that were flashed by the first release work with this HQ.

first_release_frames.txt has what a gateway heard from two such boxes, each frame after its time in
milliseconds. They went on from tests/formats/v1, and their HQ was of that release too. Among the
frames are urgent records, an undo ahead of a backlog, the backlog, idle reports and a question.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

from hlaska_core import bulletin, frame, report
from hlaska_core.envelope import Uplink
from hlaska_server.hq import Hq

GAME = Path(__file__).parents[1] / "formats" / "v1"
FRAMES = Path(__file__).with_name("first_release_frames.txt")
# How long that release waits for HQ before it tries again, not counting the way there and back.
WAITS_MS, IDLE_WAITS_MS = 2_000, 45_000
# The rows that it can read: the widths of their fields, where 0 is a varint.
ROWS = {0: (3, 0), 1: (3, 0), 2: (3, 4, 0, 0, 1, 1), 4: (1, 0)}


def boxes_named(payload):
    """Reads a bulletin as that release does, and fails where it would."""
    assert payload[0] & 0xFC == 0x60
    body, named = list(payload[7:-8]), set()
    while body:
        section, count = divmod(body.pop(0), 32)
        for width in ROWS[section] * count:
            size = width or 1 + next(at for at, byte in enumerate(body) if byte < 128)
            named |= {int.from_bytes(bytes(body[:3]), "little")} if width == 3 else set()
            del body[:size]
    return named


def test_their_records_are_stored_and_each_report_is_answered_before_they_would_repeat_it(tmp_path):
    shutil.unpack_archive(GAME / "backup.zip", tmp_path)
    now_ms = start_ms = json.loads((GAME / "expected.json").read_text("utf-8"))["now"] * 1000
    due_ms = {}  # by box

    def run_until(end_ms):
        nonlocal now_ms
        while (wake_ms := hq.wake_at()) is not None and wake_ms <= end_ms:
            now_ms = max(now_ms, wake_ms)
            for _, downlink in hq.poll():
                for box in () if downlink.text else boxes_named(downlink.payload):
                    assert now_ms <= due_ms.pop(box, now_ms)
        now_ms = end_ms

    with closing(Hq(tmp_path, lambda: now_ms, durable=False)) as hq:
        for after_ms, data in map(str.split, FRAMES.read_text("ascii").splitlines()):
            run_until(start_ms + int(after_ms))
            header, _, payload = frame.unseal(frame.Channel(*hq.keys.channel), bytes.fromhex(data))
            box, packet_id = header.sender, header.packet_id
            hq.receive("hq", Uplink(box, packet_id, payload, header.hops))
            news = report.decode(hq.keys.box(box), hq.run.id, box, packet_id, payload)
            idle = not (news.records or news.hurry or news.ask)
            relays_ms = 2 * 2_362 * header.hops  # of the way, which HQ may use to spare them
            wait_ms = (IDLE_WAITS_MS if idle else WAITS_MS) + relays_ms
            due_ms.setdefault(bulletin.short_id(box), now_ms + wait_ms)
        run_until(now_ms + 60_000)
        state = hq.state()
    assert not due_ms and not any(state["refused"].values()) and not state["restored_at"]
    assert [state["boxes"][site]["records"] for site in ("cave", "troskov")] == [160, 65]
    assert state["dungeons"]["cave"]["inside"] == ["humans-1", "elves-1"]
    assert state["villages"]["troskov"]["siege"]["attacker"] == "elves-1"
