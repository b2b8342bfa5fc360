"""What a bulletin says: acknowledgements first, then changes and coming battles as room allows."""

from collections import defaultdict
from dataclasses import dataclass, field

from hlaska_core import bulletin, changes, frame, sieges
from hlaska_core.bulletin import Bulletin
from hlaska_core.envelope import Uplink
from hlaska_core.settings import NAMES, OF_ONE_SITE
from hlaska_core.signing import MAC_BYTES
from hlaska_server.game.game import Game
from hlaska_server.link.box_changes import Change
from hlaska_server.link.fleet import Fleet
from hlaska_server.storage.log import CannotStore
from hlaska_server.storage.store import GameStore

_SHARED_BY = 3  # a change that this many boxes lack goes to all at once
_LISTED_BATTLES = 6
_LISTED_AHEAD = 8

Rows = list[tuple[int, tuple[int, ...]]]  # section and row


@dataclass
class Owed:
    """What the next bulletin owes one box."""

    since_ms: int
    due_ms: int
    gateway: str
    hops: int
    have: int | None = None
    ahead: set[int] = field(default_factory=set)
    answer: tuple[Uplink, int] | None = None  # the report, and when it came
    repeat: bool = False  # the box has been sent this once already

    def rows(self, box: int, now_ms: int) -> Rows:
        short = bulletin.short_id(box)
        rows: Rows = []
        if self.answer and self.have is not None:
            uplink, heard_ms = self.answer
            snr = min(255, max(0, round(uplink.snr) + bulletin.SNR_BIAS))
            waited_s = (now_ms - heard_ms) // 1000
            row = (short, uplink.packet_id, self.have, waited_s, uplink.hops, snr)
            rows.append((bulletin.ANSWERS, row))
        elif self.have is not None:
            rows.append((bulletin.ACKS, (short, self.have)))
        return rows + [(bulletin.AHEAD, (short, seq)) for seq in sorted(self.ahead)[:_LISTED_AHEAD]]


def compose(store: GameStore, fleet: Fleet, waiting: dict[int, Owed]) -> tuple[Bulletin, list[int]]:
    """The bulletin, and the boxes that it had room for."""
    now, now_ms = store.clock.now(), store.clock.ticks_ms()
    news = Bulletin(store.run.epoch, now)
    news.sure_of_time = fleet.bears_out_the_clock(now)
    served = []
    for box, owed in waiting.items():
        if not _add(news, owed.rows(box, now_ms)):
            break
        served.append(box)
    if first_time := [box for box in served if not waiting[box].repeat]:
        _add_changes(store, fleet, news, first_time, now)
    _add(news, _battles(store.game, now))
    return news, served


def _add_changes(
    store: GameStore, fleet: Fleet, news: Bulletin, boxes: list[int], now: int
) -> None:
    lacking: dict[Change, list[int]] = defaultdict(list)
    for box in boxes:
        if journal := store.game.journals.get(box):
            for change in fleet.to_send(journal, now):
                lacking[change].append(box)
    if not lacking:
        return
    try:
        with store.log.writing():
            number = store.next_change_number(max(fleet.contact(b).change_number for b in boxes))
    except CannotStore:
        return
    for change, boxes in lacking.items():
        astray = any(fleet.contact(box).astray_since for box in boxes)
        for_all = len(boxes) >= _SHARED_BY and _is_shared(change) and not astray
        # While a box may know better, only those that are known not to are told.
        for_all = for_all and not store.run.restored
        for box in [bulletin.EVERY_BOX] if for_all else boxes:
            _add(news, [(bulletin.CHANGES, (bulletin.short_id(box), number, *change))])


def _battles(game: Game, now: int) -> Rows:
    """The coming battles, so that any box can warn a CP of a clash."""
    coming = []
    for site in game.setup.sites.values():
        if site.kind == "village" and (village := game.story(site.number).state()).attacker:
            minutes = sieges.battle_time(game.settings(), village, now) // 60 - now // 60
            if minutes >= 0:
                coming.append((minutes, site.number))
    return [
        (bulletin.BATTLES, (site, minutes)) for minutes, site in sorted(coming)[:_LISTED_BATTLES]
    ]


def _is_shared(change: Change) -> bool:
    if change[0] == changes.SETTING:
        return NAMES[change[1]] not in (*OF_ONE_SITE, "nations_at_limit")
    return change[0] == changes.BLOCK


def _add(news: Bulletin, rows: Rows) -> bool:
    """Adds all of the rows, or none if they do not fit."""
    for section, row in rows:
        news.rows[section].append(row)
    if len(news.body()) + MAC_BYTES <= frame.MAX_PAYLOAD:
        return True
    for section, _ in rows:
        news.rows[section].pop()
    return False
