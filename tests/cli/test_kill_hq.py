"""`kill -9` of the real `hlaska serve`, again and again, under a stream of reports."""

import contextlib
import random
import sys
import time

import pytest

from hlaska.bench.live.reporter import Reporter
from hlaska_core import records
from hlaska_core.records import Record
from hlaska_server.game.rows import RECORD
from hlaska_server.hq import Hq
from hlaska_server.storage import folder
from support.radio_rig import eventually
from support.serve_soon import serve

KILLS = 12


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
def test_no_acknowledged_record_is_lost_and_none_doubled(tmp_path):
    folder.create_example(tmp_path)
    with contextlib.closing(Hq(tmp_path)) as hq:
        hq.change_setup({"radio": {"preset": "SHORT_FAST"}})  # so that bulletins follow closely
        box = Reporter(hq, "cave")
        at, hero = hq.now(), hq.setup.card("elves-1").player
    rng = random.Random(1)

    def on_disk():
        with contextlib.closing(Hq(tmp_path)) as hq:
            assert hq.store.log.db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            rows = [row for row in hq.store.log.rows(hq.run.id) if row.kind == RECORD]
        assert len({row.seq for row in rows}) == len(rows)
        return {row.seq: row.record() for row in rows}

    def report_until(done):
        deadline = time.monotonic() + 60
        while not done():
            assert time.monotonic() < deadline
            if len(box.records) < box.acknowledged + 16:
                kind, args = rng.choice([(records.ENTER, (1,)), (records.CAUGHT, ())])
                box.send(Record(kind, at + len(box.records), hero, 0, args))
            box.send()
            time.sleep(0.004)

    def kill_at_some_moment(life):
        hq = serve(tmp_path)
        try:
            before = box.acknowledged
            if life % 4 != 3:  # every fourth dies while it is still starting
                report_until(lambda: box.acknowledged > before)
            moment = time.monotonic() + rng.choice([0, rng.uniform(0, 0.25)])
            report_until(lambda: time.monotonic() >= moment)
        finally:
            hq.kill()
            hq.join()
        eventually(lambda: not box.connected.is_set())

    box.start()
    try:
        for life in range(KILLS):
            kill_at_some_moment(life)
            stored = on_disk()
            assert all(stored.get(n) == box.records[n] for n in range(1, box.acknowledged + 1))
            assert stored.items() <= box.records.items()
    finally:
        box.close()
