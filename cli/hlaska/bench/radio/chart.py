"""Draws the benchmark's runs as SVG: one point for each rate that the search tried."""

import math
from collections.abc import Callable, Iterator
from typing import Any

_COLOURS = {"stock": "#b3261e", "acked": "#a86a00", "hlaska": "#1d4fb8"}
_WIDTH, _HEIGHT, _LEFT, _TOP = 400, 260, 56, 64
_RATES = (100, 30_000)
_RATE_TICKS = (100, 300, 1000, 3000, 10_000, 30_000)

Results = dict[str, dict[str, Any]]


def _log_scale(low: float, high: float) -> Callable[[float], float]:
    return lambda value: math.log(value / low) / math.log(high / low)


def _panel(
    results: Results,
    field: str,
    title: str,
    scale: Callable[[float], float],
    ticks: dict[float, str],
) -> Iterator[str]:
    def x(rate: float) -> float:
        return round(_LEFT + _WIDTH * _log_scale(*_RATES)(rate), 1)

    def y(value: float) -> float:
        return round(_TOP + _HEIGHT * (1 - min(max(scale(value), 0), 1)), 1)

    yield f'<text x="{_LEFT}" y="{_TOP - 14}" font-weight="bold">{title}</text>'
    for value, words in ticks.items():
        yield f'<path d="M{_LEFT} {y(value)}h{_WIDTH}" stroke="#ddd"/>'
        yield f'<text x="{_LEFT - 6}" y="{y(value) + 4}" text-anchor="end">{words}</text>'
    for rate in _RATE_TICKS:
        yield f'<path d="M{x(rate)} {_TOP}v{_HEIGHT}" stroke="#eee"/>'
        yield f'<text x="{x(rate)}" y="{_TOP + _HEIGHT + 18}" text-anchor="middle">{rate:,}</text>'
    middle, bottom = _LEFT + _WIDTH / 2, _TOP + _HEIGHT + 38
    yield f'<text x="{middle}" y="{bottom}" text-anchor="middle">records an hour</text>'
    for name, colour in _COLOURS.items():
        rows = [row for row in results[name]["rates"] if _RATES[0] <= row["per_hour"] <= _RATES[1]]
        points = [(x(row["per_hour"]), y(row[field])) for row in rows]
        line = " ".join(f"{px},{py}" for px, py in points)
        yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield from (f'<circle cx="{px}" cy="{py}" r="3" fill="{colour}"/>' for px, py in points)


def draw(results: Results) -> str:
    panel = _WIDTH + _LEFT + 30
    shares = {0: "0 %", 0.25: "25 %", 0.5: "50 %", 0.75: "75 %", 0.95: "95 %"}
    seconds = {value: f"{value} s" for value in (0.1, 0.3, 1, 3, 10, 30)}
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {2 * panel} {_TOP + _HEIGHT + 52}" '
        'font-family="sans-serif" font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        *_panel(results, "in_time_share", "Stored within 5 minutes (simulated)", float, shares),
        f'<g transform="translate({panel})">',
        *_panel(
            results,
            "air_s_per_record",
            "Airtime a record (simulated)",
            _log_scale(0.1, 30),
            seconds,
        ),
        "</g>",
    ]
    for index, (name, colour) in enumerate(_COLOURS.items()):
        words = f"● {name}: capacity {results[name]['capacity_per_hour']:,} an hour"
        parts.append(f'<text x="{_LEFT + 260 * index}" y="20" fill="{colour}">{words}</text>')
    return "\n".join([*parts, "</svg>\n"])
