import asyncio

import pytest

from hlaska_sim.scheduler import Scheduler
from hlaska_sim.wall_clock import WallClock


@pytest.mark.parametrize(("speed", "reached_ms"), [(1, 60_000), (100, 3_000)])
def test_only_a_hastened_game_slows_down_for_a_busy_computer(speed, reached_ms):
    async def run():
        real_s, ran = [0.0], []
        clock = WallClock(Scheduler(0), speed, lambda: real_s[0])
        clock.scheduler.at(1000, lambda: ran.append(clock.now_ms()))
        clock.start()
        real_s[0] = 60
        with clock.present():
            assert (ran, clock.now_ms()) == ([1000], reached_ms)
        real_s[0] = 61
        clock.stop()
        assert clock.now_ms() == reached_ms + 1000 * speed

    asyncio.run(run())


def test_a_hastened_game_waits_for_a_packet_on_its_real_way_but_not_for_ever():
    async def run():
        real_s = [0.0]
        clock = WallClock(Scheduler(0), 1000, lambda: real_s[0])
        clock.start()
        clock.hold(b"arrives")
        real_s[0] = 0.5
        clock.release(b"arrives")
        assert clock.now_ms() == 2000
        clock.hold(b"is lost")
        real_s[0] = 1.25
        assert clock.now_ms() == 4000
        real_s[0] = 2.25
        assert clock.now_ms() == 1_004_000

    asyncio.run(run())
