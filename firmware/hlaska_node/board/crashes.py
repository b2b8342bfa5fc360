"""What a box does about crashes in a row, so that nothing on its flash can restart it for ever."""

import time

from micropython import const

from hlaska_node.board import speed
from hlaska_node.modes.table import TABLE_FILE
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.board.loop import Board

_DROP_CACHES_AT = const(3)
_STOP_AT = const(6)


def recover(board: "Board", crashes: int, cause: str) -> None:
    if crashes >= _STOP_AT:
        _wait_for_a_key(board, cause)
    store = board.store
    if store.read(TABLE_FILE):  # a crash in a board game must not cost the village its box
        store.remove(TABLE_FILE)
    if crashes == _DROP_CACHES_AT:
        from hlaska_node.link import notes
        from hlaska_node.storage.journal import CHECKPOINT_PREFIX

        for name in store.names():  # the journal and HQ can replace both
            if name == notes.FILE or name.startswith(CHECKPOINT_PREFIX):
                store.remove(name)


def _wait_for_a_key(board: "Board", cause: str) -> None:
    screen = Screen("Porucha / Broken", ["Volej štáb / Call HQ", cause], footer="OK = start")
    board.keypad.start()
    while not board.keypad.press():
        board.panel.show(board.now_ms(), screen)
        board.watchdog.feed()
        speed.relax()
        time.sleep_ms(100)
    speed.hurry()
