"""The staff menu's last question before the box restarts in table mode."""

from hlaska_core.refusals import Refusal
from hlaska_node.link import link
from hlaska_node.modes.table import TABLE_FILE
from hlaska_node.screens import pages, words
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box


class Entrance(pages.Page):
    def key(self, now_ms: int, key: str) -> None:
        if key != "ok":
            super().key(now_ms, key)
            return
        try:
            self.box.store.write(TABLE_FILE, b"1")
            self.box.wants_restart = True
        except OSError:
            pages.refuse(self.box, now_ms, Refusal("cannot_write"))

    def screen(self, now_ms: int) -> Screen:
        box = self.box
        lines = [box.say("The radio goes off.|Rádio se vypne.")]
        if box.link.delivery(now_ms) in (link.SENDING, link.NOT_SENT):
            lines.append(box.say("HQ lacks records!|Štáb ještě neví vše!"))
        title = box.say("Table games|Stolní hry")
        return Screen(title, lines, "die", footer=words.confirm(box), tag="offer:table")


def open(box: "Box", now_ms: int, staff: int) -> pages.Page:
    return Entrance(box)
