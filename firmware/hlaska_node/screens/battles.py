"""A CP's next battles."""

from hlaska_node.screens.pages import Notice, Page
from hlaska_node.screens.screen import Screen
from hlaska_node.screens.staff import my_battles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box


class Battles(Notice):
    timeout_ms = 30_000

    def __init__(self, box: "Box", battles: "list[tuple[int, int]]") -> None:
        super().__init__(box)
        self._battles = sorted(battles)[:4]

    def screen(self, now_ms: int) -> Screen:
        box = self.box
        name = box.identity.village_name
        lines = [box.clock_text(at) + " " + name(site) for at, site in self._battles]
        title = box.say("My battles|Moje bitvy")
        return Screen(title, lines or [box.say("None|Žádné")], tag="battles")


def open(box: "Box", now_ms: int, staff: int) -> Page:
    return Battles(box, my_battles(box, staff))
