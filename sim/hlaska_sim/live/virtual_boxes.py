"""Virtual boxes for a running HQ, joined to it by the real gateway and broker."""

import asyncio
import contextlib
import random
import time
from collections.abc import Callable

from hlaska_core import envelope
from hlaska_gateway.gateway import Gateway
from hlaska_gateway.ports import find_port
from hlaska_server.problem import Problem
from hlaska_server.runtime import Runtime
from hlaska_sim.layout import Layout
from hlaska_sim.live.hands import Hands
from hlaska_sim.live.lasting import LastingForest
from hlaska_sim.scheduler import Scheduler
from hlaska_sim.stream_api import StreamApi
from hlaska_sim.stream_ports import TcpSocket
from hlaska_sim.wall_clock import WallClock

# Builds the forest, and gives the clock that it runs on.
Plant = Callable[[], tuple[LastingForest, WallClock]]


class VirtualBoxes:
    """For a rehearsal. The demo passes its own `plant`, and then any run will do."""

    def __init__(self, runtime: Runtime, gateway: str = "virtual", plant: Plant | None = None):
        self.hands: Hands | None = None
        self._runtime = runtime
        self._gateway = gateway
        self._plant = plant
        self._planted_for: tuple[object, ...] = ()
        self._run = 0
        self._turn = asyncio.Lock()
        self._exits = contextlib.AsyncExitStack()
        runtime.every(0.5, self._follow_hq)

    @property
    def running(self) -> bool:
        return self.hands is not None

    async def start(self) -> None:
        async with self._turn:
            if not self.running:
                await self._start()

    async def stop(self) -> None:
        async with self._turn:
            await self._exits.aclose()

    def _needs(self) -> tuple[object, ...]:
        """What the boxes were loaded with, and cannot be told over the air."""
        hq = self._runtime.hq
        sites = {id: site.kind for id, site in hq.setup.sites.items() if site.kind != "place"}
        return hq.run.id, hq.keys.cards.secret, sites, hq.setup.radio.region, hq.setup.radio.preset

    async def _follow_hq(self) -> None:
        async with self._turn:
            if self.running and self._needs() != self._planted_for:
                await self._exits.aclose()
                if self._plant or self._run == self._runtime.hq.run.id:
                    await self._start()

    def _plant_for_rehearsal(
        self, exits: contextlib.AsyncExitStack
    ) -> tuple[LastingForest, WallClock]:
        hq = self._runtime.hq
        if not hq.run.rehearsal:
            raise Problem("virtual boxes would add to the real game; start a rehearsal first")
        clock = WallClock(Scheduler(hq.clock.now_ms()), seconds=time.time)
        forest = LastingForest(hq, clock.scheduler, Layout(), random.Random())
        clock.start()
        exits.callback(clock.stop)
        return forest, clock

    async def _start(self) -> None:
        runtime, web = self._runtime, self._runtime.app.state.web
        game = runtime.hq.keys.game_id
        async with contextlib.AsyncExitStack() as exits:
            forest, clock = self._plant() if self._plant else self._plant_for_rehearsal(exits)
            self._planted_for, self._run = self._needs(), runtime.hq.run.id
            exits.callback(forest.switch_off)

            api = StreamApi(forest.hq_radio, clock)
            exits.callback(api.close)
            socket = TcpSocket(api)
            await socket.plug()
            exits.callback(socket.unplug)

            port = find_port(socket.address)
            gateway = Gateway(port, lambda: runtime.broker, game, self._gateway, lambda line: None)
            exits.callback(
                runtime.forget_gateway, envelope.topic(game, envelope.STATUS, self._gateway)
            )
            exits.push_async_callback(asyncio.to_thread, gateway.stop)
            await asyncio.to_thread(gateway.start)

            self.hands = Hands(forest, clock)
            exits.callback(setattr, self, "hands", None)
            web.set_demo(self.hands)
            exits.callback(web.set_demo, None)
            self._exits = exits.pop_all()
