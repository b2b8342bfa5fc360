"""The box's name, in the form that stock radios and the Meshtastic app know: a `User` message.

A radio that lacks it floods a request through the whole mesh every ten minutes. So a box says its
name twice after it starts, since nothing acknowledges it, and again when it is
asked.
"""

from hlaska_core import pacing
from hlaska_node.link.pace import NEVER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_core.identity import Identity
    from hlaska_core.lora import Modem

_FIRST_AFTER_MS = 40_000  # the first reports of boxes that were switched on together go before
_SPREAD_MS = 120_000
_ANSWER_AFTER_MS = 10_000  # until then relays are busy with the request
_GAP_MS = 300_000  # requests are not signed, so they must not be able to spend much air
_LONG_NAME_BYTES, _SHORT_NAME_BYTES = 24, 4
# hw_model PRIVATE_HW, and is_unmessagable. With no public key, nobody sends it direct messages.
_KIND = b"\x28\xff\x01\x48\x01"


def _text(tag: int, text: str, most_bytes: int) -> bytes:
    while len(text.encode()) > most_bytes:
        text = text[:-1]
    return bytes((tag, len(text.encode()))) + text.encode()


def user(identity: "Identity") -> bytes:
    names = _text(0x12, identity.name, _LONG_NAME_BYTES)
    names += _text(0x1A, identity.name, _SHORT_NAME_BYTES)
    return _text(0x0A, f"!{identity.box:08x}", 9) + names + _KIND


class Introduction:
    def __init__(self, modem: "Modem", random_below: "Callable[[int], int]", now_ms: int) -> None:
        self._modem = modem
        self._not_before_ms = now_ms
        self.due_ms = now_ms + pacing.stretched(modem, _FIRST_AFTER_MS + random_below(_SPREAD_MS))
        self._again_ms = self.due_ms + pacing.stretched(modem, _GAP_MS + random_below(_SPREAD_MS))

    def asked(self, now_ms: int) -> None:
        if self.due_ms == NEVER:
            answer_ms = now_ms + pacing.stretched(self._modem, _ANSWER_AFTER_MS)
            self.due_ms = max(answer_ms, self._not_before_ms)

    def sent(self, now_ms: int) -> None:
        self._not_before_ms = now_ms + _GAP_MS
        self.due_ms, self._again_ms = max(self._again_ms, self._not_before_ms), NEVER
