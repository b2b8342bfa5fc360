"""An affair is a whole siege or dungeon run: what opened it, and its later parts."""

from collections.abc import Iterable

from hlaska_server.game import actions
from hlaska_server.game.happening import Happening


def opener_of(kind: int) -> int:
    return actions.of_kind(kind).part_of or kind


def affair(happenings: Iterable[Happening], happening: Happening) -> list[Happening]:
    """Those of the happenings, which are in order of time, that belong with the given one."""
    opener = opener_of(happening.record.kind)
    later = [action.kind for action in actions.every() if action.part_of == opener]
    parts: list[Happening] = []
    for other in happenings if later else ():
        if other.shown.player == happening.shown.player and other.shown.kind in (opener, *later):
            if other.shown.kind == opener:
                if happening in parts:
                    break
                parts = []
            parts.append(other)
    return parts if happening in parts else [happening]
