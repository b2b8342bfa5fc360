"""One run of one scheme: records arrive for some hours, and the link gets one more to finish.

A seed fixes the links' strengths and the arrivals, so every scheme meets the same forest and the
same load.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

from hlaska.bench.radio.scenes import REFERENCE, Scene
from hlaska_sim.radio.air import HOUR_MS, Air
from hlaska_sim.scheduler import Scheduler

SITES = REFERENCE.sites
HOURS = 3
URGENT_PER_HOUR = 12
IDLE_MS = 300_000
IN_TIME_S = 300
IN_TIME_SHARE = 0.95
START_MS = 1_809_158_400_000  # 1 May 2027 at 10:00 in Prague, in the example game's first day
WARM_UP_MS = 600_000  # boxes are switched on before play; this airtime is not counted


class Arrival(NamedTuple):
    number: int
    at_ms: int
    site: str
    urgent: bool
    step: str = ""  # of a play, if the record is one that the rules allow


class Scheme(Protocol):
    """Is given a callback, for each record's number once HQ has stored it."""

    air: Air

    def make(self, arrival: Arrival) -> None: ...
    def close(self) -> None: ...
    def not_sent(self) -> int:
        """How many records their box gave up on, and told people so."""


Stored = Callable[[int], None]
Build = Callable[[Scheduler, random.Random, Stored, Scene], Scheme]
Figures = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    delays_s: list[float]  # of each record until it was stored; infinite if it never was
    urgent_delays_s: list[float]
    air_s: float  # of all radios together
    busiest_hour_s: float
    not_sent: int = 0


def arrivals(rng: random.Random, per_hour: float) -> Iterator[Arrival]:
    count, urgent = round(per_hour * HOURS), URGENT_PER_HOUR * HOURS
    times = sorted(START_MS + rng.randrange(HOURS * HOUR_MS) for _ in range(count))
    hurried = set(rng.sample(range(count), min(urgent, count)))
    for number, at_ms in enumerate(times):
        yield Arrival(number, at_ms, rng.choice(SITES), number in hurried)


def _lay_links(air: Air, seed: int, scene: Scene) -> None:
    air.loss = scene.loss
    air.rng.seed(f"links {seed}")
    for line in scene.links:
        first, *others = line.split()
        for other in others:
            air.link(first, other)


def run(
    build: Build, load: Sequence[Arrival], seed: int, scene: Scene = REFERENCE, hours: float = 0
) -> Trial:
    """For at least that many hours, and then until all is stored or one more hour is over."""
    scheduler = Scheduler(START_MS - WARM_UP_MS)
    stored_ms: dict[int, int] = {}

    def stored(number: int) -> None:
        stored_ms.setdefault(number, scheduler.now_ms)

    scheme = build(scheduler, random.Random(seed), stored, scene)
    air = scheme.air
    _lay_links(air, seed, scene)
    end_ms = START_MS + round(hours * HOUR_MS)
    try:
        for arrival in load:
            scheduler.at(arrival.at_ms, partial(scheme.make, arrival))
        scheduler.run_until(end_ms)
        while len(stored_ms) < len(load) and scheduler.now_ms < end_ms + HOUR_MS:
            scheduler.run_until(scheduler.now_ms + 10_000)
    finally:
        scheme.close()
    # A scheme that lost a record would otherwise be charged for an idle hour of waiting.
    last_ms = max(end_ms, *stored_ms.values(), 0)
    air_ms = sum(end - start for start, end, *_ in air.transmissions if START_MS <= start < last_ms)
    delays_s = [(stored_ms.get(each.number, math.inf) - each.at_ms) / 1000 for each in load]
    urgent_s = [delay for delay, each in zip(delays_s, load, strict=True) if each.urgent]
    busiest_s = max(air.busiest_hour_s().values())
    return Trial(delays_s, urgent_s, air_ms / 1000, busiest_s, scheme.not_sent())


def trial(build: Build, per_hour: float, seed: int) -> Trial:
    load = list(arrivals(random.Random(f"load {seed}"), per_hour))
    return run(build, load, seed, hours=HOURS)


def seconds(value: float) -> float | None:
    """None stands for never, which JSON has no number for."""
    return None if value == math.inf else round(value, 2)


def percentile(values: Sequence[float], share: float) -> float:
    """By nearest rank."""
    return sorted(values)[max(math.ceil(share * len(values)) - 1, 0)]


def carries(trials: Sequence[Trial]) -> bool:
    """Whether 95 % of the records were stored within 5 minutes, and all in the end."""
    delays_s = [delay for each in trials for delay in each.delays_s]
    return percentile(delays_s, IN_TIME_SHARE) <= IN_TIME_S and max(delays_s) < math.inf
