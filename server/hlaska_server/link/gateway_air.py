"""What one gateway's radio has sent in the last hour, and what a payload will cost it."""

import re

from hlaska_core import frame
from hlaska_core.duty import Duty
from hlaska_core.envelope import Status
from hlaska_core.lora import Modem

_SIGNS_FROM = (2, 8)  # the firmware


class GatewayAir:
    def __init__(self, modem: Modem) -> None:
        self.duty = Duty(modem.duty_percent)
        self.online = True
        self._signs = False

    def take_status(self, status: Status) -> None:
        self.online = status.online and status.radio
        if version := re.match(r"(\d{1,4})\.(\d{1,4})", status.settings.get("firmware", "")):
            self._signs = tuple(map(int, version.groups())) >= _SIGNS_FROM

    def airtime_ms(self, modem: Modem, payload_bytes: int) -> int:
        return modem.airtime_ms(frame.frame_size(payload_bytes, self._signs))
