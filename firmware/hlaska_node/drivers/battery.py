"""The Heltec's battery gauge: a switched 390 k / 100 k divider."""

import time

from machine import ADC, Pin
from micropython import const

from hlaska_node import pins

# A resting Li-ion cell from empty to full, in tenths.
_CELL_MV = (3100, 3300, 3420, 3530, 3630, 3720, 3800, 3890, 3990, 4050, 4190)
# The divider alone gives 4.9. Meshtastic finds that this board reads 4.5 % low on top of that.
_RATIO_PERCENT = const(512)
_SAMPLES = const(8)
_LEAST_MV = const(2500)  # a protected cell has cut off by now


def percent(millivolts: int) -> int:
    for tenth in range(10):
        low, high = _CELL_MV[tenth], _CELL_MV[tenth + 1]
        if millivolts < high:
            return max(0, tenth * 10 + (millivolts - low) * 10 // (high - low))
    return 100


class Battery:
    def __init__(self) -> None:
        self._gauge = ADC(Pin(pins.BATTERY_SENSE), atten=ADC.ATTN_2_5DB)
        self._enable = Pin(pins.BATTERY_SENSE_ENABLE, Pin.OUT, value=0)
        self._on = 0

    def millivolts(self) -> "int | None":
        """None if the gauge reads nothing. A low level switches it on on a V3, a high on a V3.2."""
        for level in (self._on, 1 - self._on):
            self._enable.value(level)
            time.sleep_ms(10)
            microvolts = sum(self._gauge.read_uv() for _ in range(_SAMPLES)) // _SAMPLES
            self._enable.value(1 - level)
            millivolts = microvolts // 100 * _RATIO_PERCENT // 1000
            if millivolts >= _LEAST_MV:
                self._on = level
                return millivolts
        return None
