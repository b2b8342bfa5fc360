"""Writes a long play by letting unscripted players loose on the example and noting what worked."""

import datetime
import random

from hlaska.demo import wanderers
from hlaska_server.setup import example, patches
from hlaska_sim.plays.stage import staged

QUIET_VILLAGE = "troskov"  # founded by the elves, then left in peace
_LAST_STEP = datetime.time(13, 30)  # on the last day; leaves time for one more siege
_SETTLE_S = 600
_TRIES = 20


def write(count: int, seed: int = 1) -> str:
    """`count` steps, each a record, spread evenly over both days."""
    setup = patches.first_setup(example.example())
    ends = [day.end for day in setup.days[:-1]] + [_LAST_STEP]
    spans = [
        range(setup.time(day, day.start), setup.time(day, end))
        for day, end in zip(setup.days, ends, strict=True)
    ]
    seconds = [(number, at) for number, span in enumerate(spans, 1) for at in span]
    rng, lines = random.Random(seed), list[str]()

    def note(day: int, at: int, text: str) -> None:
        lines.append(f"{day} {datetime.datetime.fromtimestamp(at, setup.timezone):%H:%M:%S} {text}")

    with staged(spans[0][0] - _SETTLE_S, seed) as stage:
        # Entered at HQ, a step is judged by the same rules at once, and no air need be simulated.
        for box in stage.forest.boxes.values():
            box.power(False)
        for index in range(count):
            day, at = seconds[index * len(seconds) // count]
            stage.run_until(at)
            state = stage.forest.hq.state()
            state["villages"].pop(QUIET_VILLAGE)
            for _ in range(_TRIES):
                text = wanderers.next_step(state, setup, rng) if lines else None
                text = text or f"found {QUIET_VILLAGE} elves-1"
                if stage.act("hq " + text)["outcome"] == "done":
                    note(day, at, text)
                if len(lines) > index:
                    break
    note(len(spans), spans[-1][-1] + _SETTLE_S, "end")
    return 'steps = """\n' + "\n".join(lines) + '\n"""\n'
