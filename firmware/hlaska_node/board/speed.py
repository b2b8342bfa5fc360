"""The processor's clock: slow to save the cells, and fast for work that keeps the box deaf."""

import machine
from micropython import const

_FAST_HZ = const(240_000_000)
_SLOW_HZ = const(80_000_000)  # any slower would change the buses' clocks

_hz = 0


def _set(hz: int) -> None:
    global _hz
    if hz != _hz:
        _hz = hz
        machine.freq(hz)


def hurry() -> None:
    _set(_FAST_HZ)


def relax() -> None:
    _set(_SLOW_HZ)
