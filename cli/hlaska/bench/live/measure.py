"""The four figures."""

import datetime
import json
import math
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from hlaska.bench.live import latency, long_play
from hlaska.bench.live.launched import Launched
from hlaska_server.texts.problem import Problem
from hlaska_sim.plays.stage import staged

_NOON = 1_809_165_600  # of the example's first day


def demo_start_s() -> float:
    """From starting the process to having its map page and a state with a game under way."""
    started = time.monotonic()
    with Launched("demo") as demo:
        demo.open("/map").close()
        if not any(village["siege"] for village in demo.state()["villages"].values()):
            raise Problem("bench.no_game")
        return time.monotonic() - started


def siege_frames(seeds: int) -> dict[str, int]:
    """What a box next to HQ sent until HQ had its siege. A frame lost on the air is repeated."""
    counts, sizes = [], []
    for seed in range(1, seeds + 1):
        with staged(_NOON, seed) as stage:
            stage.wait(600)
            stage.act("found troskov elves-1")
            stage.wait(120 + 23 * seed)
            before = len(stage.forest.air.transmissions)
            entry = stage.act(f"siege troskov arnor-{seed}")
            for _ in range(3000):
                if entry["stored_after_s"] is None:
                    stage.wait(0.1)
            if entry["stored_after_s"] is None:
                raise Problem("bench.no_siege", seed=seed)
            sent = [t for t in stage.forest.air.transmissions[before:] if t.by == "troskov"]
            counts.append(len(sent))
            sizes += [len(each.frame) for each in sent]
    return {
        "sieges": seeds,
        "sieges_in_one_frame": counts.count(1),
        "siege_most_frames": max(counts),
        "siege_bytes": max(sizes),
    }


def _long_play(scratch: Path, count: int) -> tuple[float, Any]:
    play = scratch / "long.toml"
    play.write_text(long_play.write(count), encoding="utf-8")
    command = [sys.executable, "-m", "hlaska", "sim", str(play), "--json", "--keep"]
    started = time.monotonic()
    done = subprocess.run([*command, scratch / "game"], capture_output=True, encoding="utf-8")
    seconds = time.monotonic() - started
    if done.returncode:
        raise Problem("bench.play_failed", stderr=done.stderr.strip().splitlines()[-1])
    return seconds, json.loads(done.stdout)


def measure(quick: bool, browser: bool) -> dict[str, Any]:
    starts = [demo_start_s() for _ in range(1 if quick else 5)]
    with tempfile.TemporaryDirectory(prefix="hlaska-") as scratch:
        play_s, result = _long_play(Path(scratch), 100 if quick else 3000)
        at = int(datetime.datetime.fromisoformat(result["state"]["now"]).timestamp())
        watched, delays = latency.measure(Path(scratch) / "game", at, 6 if quick else 100, browser)
    return {
        "demo_start_s": round(statistics.median(starts), 2),
        "demo_start_worst_s": round(max(starts), 2),
        "watched": watched,
        "update_p50_ms": round(statistics.median(delays)),
        "update_p95_ms": round(sorted(delays)[math.ceil(0.95 * len(delays)) - 1]),
        "play_records": result["records"]["stored"],
        "play_lost": result["records"]["lost"],
        "play_s": round(play_s, 1),
        **siege_frames(2 if quick else 20),
    }
