"""The example game, in virtual time."""

from contextlib import contextmanager
from datetime import datetime
from zoneinfo import ZoneInfo

from hlaska_sim.forest.layout import Layout
from hlaska_sim.plays.stage import staged


def at(text, day=1):
    """The Unix time of HH:MM[:SS] on that day of the example game."""
    parts = map(int, text.split(":"))
    return int(datetime(2027, 5, day, *parts, tzinfo=ZoneInfo("Europe/Prague")).timestamp())


@contextmanager
def playing(start="11:00", seed=1, patch=None, **radio):
    """A stage whose boxes hang and have been heard. `patch` changes the set-up first."""
    from hlaska_server.setup import example, patches

    setup = patches.applied(example.example(), patch or {})
    with staged(at(start) - 180, seed, Layout(**radio), setup) as stage:
        stage.run_until(at(start))
        yield stage


def play(stage, *steps):
    """A number waits that many seconds. Gives the state a minute later."""
    for step in steps:
        if isinstance(step, str):
            entry = stage.act(step)
            assert entry["outcome"] == "done", entry
        else:
            stage.camp.poll()
            stage.wait(step)
    stage.camp.poll()
    stage.wait(150)
    return stage.forest.hq.state()
