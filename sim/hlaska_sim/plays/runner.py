"""Runs a play, and holds the result against what it expects."""

import json
from pathlib import Path
from typing import Any

from hlaska_sim.plays import steps
from hlaska_sim.plays.reading import Play
from hlaska_sim.plays.stage import staged

_SET_UP_S = 900  # the boxes are hung this long before the first step
_MISSING = object()


def _look_up(value: Any, path: str) -> Any:
    for part in path.split("."):
        if part == "#" and isinstance(value, list | dict):
            value = len(value)
        elif isinstance(value, dict) and part in value:
            value = value[part]
        elif isinstance(value, list) and part.removeprefix("-").isdecimal():
            value = value[int(part)] if -len(value) <= int(part) < len(value) else _MISSING
        else:
            return _MISSING
    return value


def _unmet(result: dict[str, Any], expect: dict[str, Any]) -> list[str]:
    failures = []
    for path, wanted in expect.items():
        found = _look_up(result, path)
        wanted = wanted.isoformat() if hasattr(wanted, "isoformat") else wanted
        same = found == wanted and isinstance(found, bool) == isinstance(wanted, bool)
        if not same and not (found is None and wanted == ""):
            got = "missing" if found is _MISSING else json.dumps(found, ensure_ascii=False)
            failures.append(
                f"{path} is {got}, not {json.dumps(wanted, ensure_ascii=False, default=str)}"
            )
    return failures


def run_play(
    play: Play, seed: int = 1, keep: Path | None = None, capture: Path | None = None
) -> dict[str, Any]:
    """The play's result. Its `failures` list what was not as expected."""
    start_at = play.cues[0].at - _SET_UP_S
    with staged(start_at, seed, play.layout, play.setup, keep, play.source) as stage:
        entries, failures = [], []
        for line, at, step in play.cues:
            stage.run_until(at)
            entries.append(stage.act(step, line))
            if why := steps.disappointment(step, entries[-1]):
                failures.append(f"line {line}: {step.text} {why}")
        stage.camp.power("server", True)  # the state is HQ's, so it has to be on to give it
        result = {
            "state": stage.forest.hq.state(),
            "steps": entries,
            "records": stage.records(),
            "air": stage.air(),
        }
        if capture:
            stage.capture(capture)
    return result | {"failures": failures + _unmet(result, play.expect)}
