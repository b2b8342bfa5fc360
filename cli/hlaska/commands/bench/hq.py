"""`hlaska bench hq`."""

import json
from typing import Annotated

import typer

_LINES = """\
With {records:,} records:
Restart, to the first state served   {restart_s} s
Memory, with {pages} pages open          {memory_mb} MB
Report to {pages} open pages, p95        {pages_p95_ms} ms
One more record, against 5,000       {record_ratio} times the cost; {record_ms} ms
The same, an hour late               {late_record_ratio} times the cost; {late_record_ms} ms"""


def hq(
    quick: Annotated[bool, typer.Option("--quick", help="Fewer samples.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Time HQ with 50,000 records in its log and 100 pages open."""
    from hlaska.bench.hq.measure import measure

    figures = measure(quick)
    print(json.dumps(figures, indent=1) if as_json else _LINES.format(**figures))


def stalls() -> None:
    """Time how long each large request holds HQ up, with 30,000 records in its log."""
    from hlaska.bench.hq.stalls import measure

    for address, wait_ms in measure().items():
        print(f"{address:<28}{wait_ms:>6} ms")


def register(app: typer.Typer) -> None:
    app.command()(hq)
    app.command()(stalls)
