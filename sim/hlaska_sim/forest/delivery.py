"""Follows an action from its box to HQ and back, as the people at both ends would see it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from hlaska_node.link import link
from hlaska_sim.forest.forest import Forest
from hlaska_sim.forest.virtual_box import VirtualBox

STORED, KNOWN, GAVE_UP = TIMES = ("stored_after_s", "known_after_s", "gave_up_after_s")
_LOOK_MS = 1_000  # "Not sent" comes with time alone, and nothing wakes the box for it


@dataclass
class _Action:
    times: dict[str, Any]
    since_ms: int
    box: int
    seq: int


class Deliveries:
    """Call `look_at_hq` whenever HQ may have stored something."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._scheduler = forest.scheduler
        self._unstored: list[_Action] = []
        self._looking: set[VirtualBox] = set()
        self._unknown: dict[VirtualBox, list[_Action]] = {}

    def follow(self, box: VirtualBox, times: dict[str, Any]) -> None:
        """Follows the box's last record, and fills in each of TIMES when its moment comes."""
        action = _Action(times, self._scheduler.now_ms, *box.confirmed[-1][:2])
        self._unstored.append(action)
        if box not in self._unknown:
            box.watchers.append(partial(self._look_at_box, box))
        self._unknown.setdefault(box, []).append(action)
        if box not in self._looking:
            self._keep_looking(box)

    def look_at_hq(self) -> None:
        journals = self._forest.hq.game.journals
        for action in self._unstored:
            if action.box in journals and action.seq in journals[action.box].records:
                self._note(action, STORED)
        self._unstored = [action for action in self._unstored if action.times[STORED] is None]

    def _keep_looking(self, box: VirtualBox) -> None:
        self._look_at_box(box)
        self._looking.discard(box)
        if self._unknown[box] and self._unknown[box][-1].times[GAVE_UP] is None:
            self._looking.add(box)
            self._scheduler.after(_LOOK_MS, partial(self._keep_looking, box))

    def _look_at_box(self, box: VirtualBox) -> None:
        if not box.logic or not self._unknown[box]:
            return
        shown = box.logic.link.delivery(box.ticks_ms)
        if shown != link.SENDING:
            for action in self._unknown[box]:
                self._note(action, KNOWN if shown == link.KNOWN else GAVE_UP)
        if shown == link.KNOWN:
            self._unknown[box] = []

    def _note(self, action: _Action, what: str) -> None:
        if action.times[what] is None:
            action.times[what] = (self._scheduler.now_ms - action.since_ms) / 1000
