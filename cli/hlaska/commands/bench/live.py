"""`hlaska bench live`."""

import json
from typing import Annotated

import typer

_LINES = """\
Demo up, from starting the command   {demo_start_s} s (worst {demo_start_worst_s} s)
Report at the broker to the {watched:8} p50 {update_p50_ms} ms, p95 {update_p95_ms} ms
Two-day play, simulated              {play_s} s for {play_records:,} records ({play_lost} lost)
Siege report, simulated              a frame of at most {siege_bytes} bytes
  stored from the first frame        {sieges_in_one_frame} of {sieges}"""


def live(
    quick: Annotated[bool, typer.Option("--quick", help="A few samples and a short play.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Watch the live stream, not a page in Chromium.")
    ] = False,
) -> None:
    """Time the demo's start, a report's way to the page, and a two-day play."""
    from hlaska.bench.live.measure import measure

    figures = measure(quick, not no_browser)
    print(json.dumps(figures, indent=1) if as_json else _LINES.format(**figures))


def register(app: typer.Typer) -> None:
    app.command()(live)
