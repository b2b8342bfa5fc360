"""Hláska itself, with its default settings: the real boxes, gateway logic, server and log."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hlaska.bench.radio import load
from hlaska.bench.radio.scenes import Scene, is_dungeon
from hlaska.bench.radio.trial import SITES, Arrival, Stored
from hlaska_core.records import Record
from hlaska_node.box import Box
from hlaska_server.setup import example, patches
from hlaska_server.storage import folder
from hlaska_sim.forest.camp import Camp, Laptop
from hlaska_sim.forest.delivery import GAVE_UP, Deliveries
from hlaska_sim.forest.forest import Forest
from hlaska_sim.plays import steps
from hlaska_sim.scheduler import Scheduler


def _setup(scene: Scene) -> patches.Document:
    """The example game, with the scene's preset and further sites."""
    game = example.example()
    sites = {
        site: {"name": site, "kind": "dungeon" if is_dungeon(site) else "village"}
        for site in scene.sites
        if site not in game["sites"]
    }
    return patches.applied(game, {"radio": {"preset": scene.preset}, "sites": sites})


class Hlaska:
    def __init__(
        self, scheduler: Scheduler, rng: random.Random, stored: Stored, scene: Scene
    ) -> None:
        self._stored = stored
        self._rng = random.Random(rng.random())
        self._folder = TemporaryDirectory(prefix="hlaska-bench-")
        game = Path(self._folder.name)
        folder.create(game, _setup(scene), rng.randbytes)
        laptop = Laptop(game, scheduler, rng.randbytes)
        self.forest = Forest(laptop.open(), scheduler, rng, scene.layout())
        self.air = self.forest.air
        for box in self.forest.boxes.values():  # real clocks are set to the nearest second or so
            box.power(False)
            box.clock.error_s = rng.randint(-1, 1)
            box.power(True)
        self._camp = Camp(self.forest, laptop)
        self._camp.on_stored = self._look_in_log
        self._last_row = 0
        self._deliveries = Deliveries(self.forest)
        self._steps: list[dict[str, Any]] = []
        self._awaited: dict[tuple[int, int], tuple[int, Record]] = {}  # by box and number

    def make(self, arrival: Arrival) -> None:
        def commit(box: Box, now_ms: int) -> None:
            record = load.invent(self._rng, box.ledger, box.now(now_ms), arrival.urgent)
            box.commit(now_ms, load.staff_card(self._rng, SITES.index(arrival.site)), [record])

        box = self.forest.boxes[arrival.site]
        count = len(box.confirmed)
        if arrival.step:
            self._steps.append(steps.act(self.forest, steps.read_for(self.forest, arrival.step)))
            self._deliveries.follow(box, self._steps[-1])
        else:
            box.act(commit)
        if len(box.confirmed) == count:
            raise RuntimeError(f"the box made no record of {arrival}")
        box_id, seq, confirmed = box.confirmed[-1]
        self._awaited[box_id, seq] = arrival.number, confirmed

    def not_sent(self) -> int:
        return sum(step[GAVE_UP] is not None for step in self._steps)

    def close(self) -> None:
        self._camp.close()
        self._folder.cleanup()

    def _look_in_log(self) -> None:
        """A record counts as stored once the database gives it back unchanged."""
        hq = self.forest.hq
        for row in hq.store.log.rows(hq.run.id, self._last_row):
            self._last_row = row.id
            awaited = self._awaited.pop((row.box, row.seq), None)
            if awaited and row.record() == awaited[1]:
                self._stored(awaited[0])
