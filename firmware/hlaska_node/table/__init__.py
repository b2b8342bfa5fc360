"""Table mode: the box keeps the secrets, the order and the count of a board game.

The heap has no room for a game beside a village, so the box restarts into table mode and out of
it. Meanwhile neither the journal nor the radio is loaded, so a game can touch neither.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.box import Box
    from hlaska_node.pages import Page

TABLE_FILE = "table"  # while it exists, the box starts in table mode


def open(box: "Box", now_ms: int, staff: int) -> "Page":
    from hlaska_node.table.entrance import Entrance

    return Entrance(box)
