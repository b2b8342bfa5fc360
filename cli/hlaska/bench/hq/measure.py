"""Restart, memory, the cost of one more record, and many open pages."""

import asyncio
import math
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psutil

from hlaska.bench.hq import long_log
from hlaska.bench.live.launched import Launched
from hlaska.bench.live.reporter import Reporter
from hlaska_core import records, report
from hlaska_core.envelope import Uplink
from hlaska_core.records import Record
from hlaska_core.report import Report
from hlaska_server.hq import Hq

SMALL, LARGE = 5_000, 50_000
PAGES = 100
_MAP_VIEWS = "/api/stream?view=map&view=feed&view=town-pins&view=glance"  # the live map's
_PAUSE_S = 0.3
_WAIT_S = 20


def _record_ms(path: Path, now: int, samples: int) -> tuple[float, float]:
    """From a report's bytes, through the disk, to the new state and feed: on time, and late."""
    with closing(Hq(path, lambda: now * 1000)) as hq:
        box = hq.provision("cave").box
        heroes = [c.player for id in hq.setup.players if (c := hq.setup.card(id)) and not c.staff]
        hq.state()
        times: dict[int, list[float]] = {0: [], 3600: []}
        for index in range(samples * 2):
            late_s = index % 2 * 3600
            news = Report(hq.game.journals[box].have + 1)
            news.records = [
                Record(records.ENTER, now - late_s, heroes[index % len(heroes)], 0, (1,))
            ]
            payload = report.encode(hq.keys.box(box), hq.run.id, box, index + 1, news)
            started = time.perf_counter()
            hq.receive("bench", Uplink(box, index + 1, payload))
            hq.state(), hq.feed(), hq.poll()
            times[late_s].append((time.perf_counter() - started) * 1000)
            assert hq.game.journals[box].have == news.first
    return statistics.median(times[0]), statistics.median(times[3600])


async def _page(url: str, opened: asyncio.Barrier, arrivals: asyncio.Queue[float]) -> None:
    """Notes each new copy of the feed, which only a new record changes."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=1 << 22)
    try:
        writer.write(f"GET {_MAP_VIEWS} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode())
        await reader.readuntil(b"event: feed\n")
        await opened.wait()
        while True:
            await reader.readuntil(b"event: feed\n")
            await reader.readuntil(b"\n\n")
            arrivals.put_nowait(time.perf_counter())
    finally:
        writer.close()


async def _delays_ms(url: str, reporter: Reporter, game: Hq, reports: int) -> list[float]:
    opened, arrivals = asyncio.Barrier(PAGES + 1), asyncio.Queue[float]()
    pages = [asyncio.create_task(_page(url, opened, arrivals)) for _ in range(PAGES)]
    await asyncio.wait_for(opened.wait(), _WAIT_S)
    attacker, delays = game.setup.card("dwarves-1"), []
    assert attacker
    for index in range(reports):
        await asyncio.sleep(_PAUSE_S)
        assert arrivals.empty(), "the feed changed with no new record"
        kind, args = (records.CANCEL, (4,)) if index % 2 else (records.SIEGE, (4, 2700))
        sent = time.perf_counter()
        reporter.send(Record(kind, game.now(), attacker.player, 0, args))
        for _ in range(PAGES):
            delays.append((await asyncio.wait_for(arrivals.get(), _WAIT_S) - sent) * 1000)
    for page in pages:
        page.cancel()
    return delays


def _served(path: Path, now: int, restarts: int, reports: int) -> dict[str, float]:
    with closing(Hq(path)) as game:
        game.shift_clock(now + 60 - game.now())
        reporter = Reporter(game, long_log.QUIET_VILLAGE)
        starts = []
        for _ in range(restarts):
            started = time.perf_counter()
            with Launched("serve", path) as hq:
                hq.state()
                starts.append(time.perf_counter() - started)
        with Launched("serve", path) as hq, closing(reporter):
            reporter.start()
            reporter.connected.wait(_WAIT_S)
            delays = sorted(asyncio.run(_delays_ms(hq.url, reporter, game, reports)))
            memory = psutil.Process(hq.process.pid).memory_info().rss
    return {
        "restart_s": round(statistics.median(starts), 2),
        "memory_mb": round(memory / 1e6),
        "pages_p95_ms": round(delays[math.ceil(len(delays) * 0.95) - 1]),
    }


def measure(quick: bool) -> dict[str, Any]:
    with tempfile.TemporaryDirectory(prefix="hlaska-") as scratch:
        costs = {}
        for count in (SMALL, LARGE):
            path = Path(scratch) / str(count)
            now = long_log.write(path, count)
            costs[count] = _record_ms(path, now, 20 if quick else 100)
        served = _served(path, now, *((1, 10) if quick else (5, 60)))
    return served | {
        "records": LARGE,
        "pages": PAGES,
        "record_ms": {str(count): round(cost[0], 2) for count, cost in costs.items()},
        "late_record_ms": {str(count): round(cost[1], 2) for count, cost in costs.items()},
        "record_ratio": round(costs[LARGE][0] / costs[SMALL][0], 2),
        "late_record_ratio": round(costs[LARGE][1] / costs[SMALL][1], 2),
    }
