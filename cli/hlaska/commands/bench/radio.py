"""`hlaska bench radio`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from hlaska_server.texts.problem import Problem

_ROWS = (
    ("capacity_per_hour", "Capacity, records an hour", "{:,}"),
    ("lost_share", "At 200 an hour: lost", "{:.1%}"),
    ("urgent_p50_s", "  urgent record stored, p50", "{:.1f} s"),
    ("urgent_p95_s", "  urgent record stored, p95", "{:.1f} s"),
    ("p50_s", "  any record stored, p50", "{:.1f} s"),
    ("p95_s", "  any record stored, p95", "{:.0f} s"),
    ("air_s_per_record", "  airtime a record", "{:.2f} s"),
    ("busiest_hour_s", "  busiest radio's busiest hour", "{:.0f} s"),
    ("direct_siege_p50_s", "Siege next to HQ, no loss: p50", "{:.2f} s"),
    ("direct_siege_within_1_s_share", "  stored within 1 s", "{:.0%}"),
)


def _table(results: dict[str, dict[str, Any]]) -> str:
    lines = [f"{'Simulated':31}" + "".join(f"{name:>10}" for name in results)]
    for key, title, form in _ROWS:
        cells = ("never" if row[key] is None else form.format(row[key]) for row in results.values())
        lines.append(f"{title:31}" + "".join(f"{cell:>10}" for cell in cells))
    return "\n".join(lines)


def radio(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer seeds, a coarser search.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    seed: Annotated[int, typer.Option(help="The first of the seeds to use.")] = 1,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw an SVG.")] = None,
) -> None:
    """Compare Hláska's link with stock and acknowledged Meshtastic, over simulated air."""
    from hlaska.bench.radio import chart, measure

    if plot and (plot.is_dir() or not plot.parent.is_dir()):
        raise Problem("bench.bad_plot", plot=plot)

    def progress(scheme: str, rate: int) -> None:
        if sys.stderr.isatty():
            print(f"{scheme} at {rate:,} records an hour", file=sys.stderr)

    results = measure.measure(measure.QUICK if quick else measure.FULL, seed, progress)
    print(json.dumps(results, indent=1) if as_json else _table(results))
    if plot:
        try:
            plot.write_text(chart.draw(results), encoding="utf-8")
        except OSError as error:
            raise Problem("storage.cannot_write", path=plot, why=error.strerror) from None


def register(app: typer.Typer) -> None:
    app.command()(radio)
