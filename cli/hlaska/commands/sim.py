import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from hlaska_server.problem import Problem


def _print_steps(result: dict[str, Any]) -> None:
    for step in result["steps"]:
        gave = " ".join(f"{key}={value}" for key, value in step["result"].items())
        outcome = f"refused: {step['reason']}" if step["reason"] else gave
        after = step["stored_after_s"]
        stored = "" if after is None else f"at HQ after {after:.1f} s"
        print(f"{step['line']:4}  {step['step']:36} {outcome:28} {stored}".rstrip())
    records = ", ".join(f"{count} {name}" for name, count in result["records"].items())
    air = result["air"]
    print(f"Records: {records}.")
    print(
        f"Simulated air: {air['seconds']} s, at most {air['busiest_hour_s']} s per radio and hour."
    )


def sim(
    play: Annotated[Path | None, typer.Argument(help="A play: a TOML file of steps.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same run.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    capture: Annotated[Path | None, typer.Option(help="Write every frame to this file.")] = None,
    keep: Annotated[Path | None, typer.Option(help="Leave a game folder here.")] = None,
) -> None:
    """Run a play in virtual time. Exit status 1 if an expectation fails, 2 for a bad file."""
    from hlaska_sim.performance import perform
    from hlaska_sim.play import read

    if play is None:
        raise Problem("name a play")
    result = perform(read(play), seed, keep, capture)
    if as_json:
        print(json.dumps(result))
    else:
        _print_steps(result)
    for failure in result["failures"]:
        print(f"failed: {failure}", file=sys.stderr)
    raise typer.Exit(1 if result["failures"] else 0)


def register(app: typer.Typer) -> None:
    app.command()(sim)
