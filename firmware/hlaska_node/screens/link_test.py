"""Does HQ hear me, over how many hops, how strongly?"""

from hlaska_core import pacing
from hlaska_node.screens.pages import Page
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box

_AGAIN_AFTER_MS = 3_000
_ANSWER_WAIT_MS = 20_000


class LinkTest(Page):
    timeout_ms = 60_000

    def __init__(self, box: "Box", now_ms: int) -> None:
        super().__init__(box)
        self._asked_ms = now_ms
        box.link.ask(now_ms)

    def key(self, now_ms: int, key: str) -> None:
        if key == "ok" and now_ms - self._asked_ms >= _AGAIN_AFTER_MS:
            self.box.show(now_ms, LinkTest(self.box, now_ms))
        else:
            super().key(now_ms, key)

    def screen(self, now_ms: int) -> Screen:
        box, answer = self.box, self.box.link.answer
        icon, lines = "radio", [box.say("Calling HQ…|Volám štáb…")]
        if answer and answer[0] > self._asked_ms:
            _, hops, snr_db = answer
            icon = "tick"
            lines = [
                box.say("HQ hears me|Štáb mě slyší"),
                box.say("Relays: |Mezistanic: ") + str(hops),
                box.say("Signal: |Signál: ") + f"{snr_db:+d} dB",
            ]
        elif now_ms - self._asked_ms >= pacing.stretched(box.modem, _ANSWER_WAIT_MS):
            icon = "cross"
            lines = [box.say("No answer|Štáb neodpovídá"), box.say("Try higher|Zkus to výš")]
        title = box.say("Link test|Test spojení")
        return Screen(title, lines, icon, footer=box.say("OK = again|OK = znovu"), tag="link")


def open(box: "Box", now_ms: int, staff: int) -> Page:
    return LinkTest(box, now_ms)
