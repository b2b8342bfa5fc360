"""Table mode: the box keeps the secrets, the order and the count of a board game.

It has files of its own and never writes to the journal, so nothing of it can reach the air.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.table.mode import Host, TableMode


def open(box: "Host", now_ms: int, staff: int) -> "TableMode":
    from hlaska_node.table.mode import TableMode

    return TableMode(box)
