"""When HQ speaks, and what each bulletin says. hlaska_core.pacing has the timing that boxes share.

A bulletin is never repeated for an acknowledgement's sake: a box that misses one reports again.
Changes are repeated, less and less often, until the box's journal shows that it has them.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from hlaska_core import bulletin, changes, frame, pacing, sieges
from hlaska_core.bulletin import Bulletin
from hlaska_core.duty import Duty
from hlaska_core.envelope import Downlink, Uplink
from hlaska_core.report import Report
from hlaska_core.settings import NAMES, OF_ONE_SITE
from hlaska_core.signing import MAC_BYTES
from hlaska_server.link.fleet import Fleet
from hlaska_server.link.wanted import Change
from hlaska_server.log import CannotStore
from hlaska_server.store import GameStore

_LOAD_WINDOW_MS = 600_000
_BUSY_RECORDS, _CALM_RECORDS = 25, 15  # in that window
_ANSWER_HOLD_MS = 1_000
_STALE_MS = 100_000  # the box no longer waits for it
_REPEAT_MS = 120_000  # a report this soon with nothing new means that our last went unheard
_FULL_REACH_MISSES = 2
_PUSH_GATHER_MS = 500
_FIRST_PUSH_GAP_MS, _LONGEST_PUSH_GAP_MS = 20_000, 300_000
_SHARED_BY = 3  # a change that this many boxes lack goes to all at once
_LISTED_BATTLES = 6
_TEXTS_KEPT = 20
_TEXT_LASTS_MS = 300_000
_TEXT_SHARE = 0.7  # of the duty cycle; the rest is kept for bulletins
_TEXT_GAP_MS = 2_500  # a stock radio drops texts that come faster
_TEXT_BYTES = 200


@dataclass
class _Owed:
    """What the next bulletin owes one box."""

    since_ms: int
    due_ms: int
    gateway: str
    hops: int
    have: int | None = None
    ahead: set[int] = field(default_factory=set)
    answer: tuple[Uplink, int] | None = None  # the report, and when it came


class Dispatch:
    def __init__(self, store: GameStore, fleet: Fleet) -> None:
        self._store = store
        self._fleet = fleet
        self.busy = False
        self._duties: dict[str, Duty] = {}  # by gateway
        self._offline: set[str] = set()
        self._owed: dict[int, _Owed] = {}
        self._load: deque[int] = deque(maxlen=_BUSY_RECORDS)
        self._heard: dict[int, tuple[int, int]] = {}  # by box: when, and misses in a row
        self._pushes: dict[int, tuple[int, int]] = {}  # by box: when next, and the gap after that
        self._check_ms: int | None = store.clock.ticks_ms()
        self._orders = store.orders
        self._quiet_until_ms = 0
        self._texts: deque[tuple[int, bytes, set[str]]] = deque(maxlen=_TEXTS_KEPT)
        self._text_ms = 0
        self._radio = store.game.setup.radio
        self._modem = self._radio.modem()

    def _due_ms(self, now_ms: int, news: Report, answer: bool) -> int:
        if news.hurry:
            return now_ms
        if answer:
            return now_ms + _ANSWER_HOLD_MS
        if self.busy:
            slots, hq_ms = self._store.game.settings().slots, self._store.clock.now_ms()
            return now_ms + pacing.until_slot_ms(self._modem, slots, slots, hq_ms)
        return now_ms + (pacing.RECORDS_HOLD_MS if news.records else pacing.IDLE_HOLD_MS)

    def heard(self, gateway: str, uplink: Uplink, news: Report, have: int, fresh: int) -> None:
        """The report's records are on the disk; `fresh` of them were new."""
        box, now_ms = uplink.sender, self._store.clock.ticks_ms()
        self._load.extend([now_ms] * min(fresh, _BUSY_RECORDS))
        self._weigh_load(now_ms)
        heard_ms, misses = self._heard.get(box, (now_ms - _REPEAT_MS, 0))
        repeat = not fresh and now_ms - heard_ms < _REPEAT_MS
        misses = misses + (box not in self._owed) if repeat else 0
        self._heard[box] = (now_ms, misses)
        hops = self._radio.hop_limit if misses >= _FULL_REACH_MISSES else uplink.hops

        answer = news.ask or news.first > have + 1
        due_ms = self._due_ms(now_ms, news, answer)
        owed = self._owed.setdefault(box, _Owed(now_ms, due_ms, gateway, hops))
        owed.since_ms, owed.due_ms = now_ms, min(owed.due_ms, due_ms)
        owed.gateway, owed.hops, owed.have = gateway, hops, have
        owed.ahead.update(seq for seq, _ in news.ahead if seq > have)
        if answer:
            owed.answer = (uplink, now_ms)
        self._pushes.pop(box, None)
        self.look_again()

    def heard_again(self, gateway: str, uplink: Uplink) -> None:
        """By another gateway: answer through the nearer, or through the other after a miss."""
        owed, missed = self._owed.get(uplink.sender), self._heard.get(uplink.sender, (0, 0))[1]
        if owed and gateway != owed.gateway and (uplink.hops < owed.hops or missed % 2):
            owed.gateway, owed.hops = gateway, owed.hops if missed else uplink.hops

    def _weigh_load(self, now_ms: int) -> None:
        while self._load and self._load[0] < now_ms - _LOAD_WINDOW_MS:
            self._load.popleft()
        self.busy = len(self._load) >= (_CALM_RECORDS if self.busy else _BUSY_RECORDS)

    def look_again(self) -> None:
        """Something has changed that boxes may have to be told."""
        soon_ms = self._store.clock.ticks_ms() + _PUSH_GATHER_MS
        self._check_ms = soon_ms if self._check_ms is None else min(self._check_ms, soon_ms)

    def _check(self, now_ms: int) -> None:
        """Owes a bulletin to each box in reach that lacks a change and is due another try."""
        store, now = self._store, self._store.clock.now()
        if self._orders != store.orders:
            self._orders, self._pushes = store.orders, {}
            self._radio = store.game.setup.radio
            self._modem = self._radio.modem()
        waits = []
        for journal in self._fleet.in_use(now):
            if not self._fleet.to_send(journal, now):
                continue
            next_ms, gap_ms = self._pushes.get(journal.box, (now_ms, _FIRST_PUSH_GAP_MS))
            if next_ms <= now_ms:
                contact = self._fleet.contact(journal.box)
                hops = contact.hops if gap_ms == _FIRST_PUSH_GAP_MS else self._radio.hop_limit
                self._owed.setdefault(journal.box, _Owed(now_ms, now_ms, contact.gateway, hops))
                cycle_ms = pacing.cycle_ms(self._modem, store.game.settings().slots)
                next_ms = now_ms + gap_ms + cycle_ms * self.busy
                self._pushes[journal.box] = (next_ms, min(gap_ms * 2, _LONGEST_PUSH_GAP_MS))
            waits.append(next_ms)
        self._check_ms = min(waits, default=None)

    def say(self, text: str) -> None:
        """A text for the staff channel, sent through every gateway when no bulletin is near."""
        payload = text.encode()[:_TEXT_BYTES].decode(errors="ignore").encode()
        self._texts.append((self._store.clock.ticks_ms(), payload, set()))

    def _bulletin_ms(self) -> int | None:
        due_ms = min((owed.due_ms for owed in self._owed.values()), default=None)
        return None if due_ms is None else max(due_ms, self._quiet_until_ms)

    def wake_ms(self) -> int | None:
        """By the clock's ticks."""
        times = [self._bulletin_ms(), self._check_ms, self._text_ms if self._texts else None]
        return min((ms for ms in times if ms is not None), default=None)

    def poll(self) -> list[tuple[str, Downlink]]:
        now_ms = self._store.clock.ticks_ms()
        if self._check_ms is not None and now_ms >= self._check_ms:
            self._check(now_ms)
        due_ms = self._bulletin_ms()
        if due_ms is not None and now_ms >= due_ms:
            return self._speak(now_ms)
        return self._text(now_ms, due_ms) if self._texts and now_ms >= self._text_ms else []

    def set_online(self, gateway: str, online: bool) -> None:
        self.duty(gateway)
        (self._offline.discard if online else self._offline.add)(gateway)

    def duty(self, gateway: str) -> Duty:
        return self._duties.setdefault(gateway, Duty(self._modem.duty_percent))

    def _speak(self, now_ms: int) -> list[tuple[str, Downlink]]:
        """One bulletin, through the gateway of the box that has waited longest."""
        self._owed = {
            box: o
            for box, o in self._owed.items()
            if now_ms - o.since_ms < _STALE_MS + max(0, o.due_ms - o.since_ms)
        }
        waiting = sorted(self._owed.items(), key=lambda item: item[1].due_ms)
        if not waiting or waiting[0][1].due_ms > now_ms:
            return []
        gateway = waiting[0][1].gateway
        duty = self.duty(gateway)
        free_ms = duty.free_at(now_ms, self._modem.airtime_ms(frame.MAX_FRAME))
        if free_ms > now_ms:
            self._owed = {box: o for box, o in self._owed.items() if o.gateway != gateway}
            return []
        self._weigh_load(now_ms)
        news, served = self._compose(
            now_ms, [item for item in waiting if item[1].gateway == gateway]
        )
        hop_limit = min(self._radio.hop_limit, max(self._owed.pop(box).hops for box in served))
        if not any(news.rows[: bulletin.BATTLES]):
            return []
        payload = bulletin.encode(self._store.keys.bulletins, self._store.run.id, news)
        airtime_ms = self._modem.airtime_ms(frame.frame_size(len(payload)))
        duty.spend(now_ms, airtime_ms)
        self._quiet_until_ms = now_ms + airtime_ms
        self._text_ms = max(self._text_ms, now_ms + (hop_limit + 1) * pacing.hop_ms(self._modem))
        return [(gateway, Downlink(payload, hop_limit))]

    def _compose(self, now_ms: int, waiting: list[tuple[int, _Owed]]) -> tuple[Bulletin, list[int]]:
        store, now = self._store, self._store.clock.now()
        news = Bulletin(store.run.epoch, now)
        news.busy = self.busy
        news.sure_of_time = store.clock.is_sure(len(self._fleet.in_use(now)))
        served = []
        for box, owed in waiting:
            short = bulletin.short_id(box)
            rows: list[tuple[int, tuple[int, ...]]] = []
            if owed.answer and owed.have is not None:
                uplink, heard_ms = owed.answer
                snr = min(255, max(0, round(uplink.snr) + bulletin.SNR_BIAS))
                waited_s = (now_ms - heard_ms) // 1000
                row = (short, uplink.packet_id, owed.have, waited_s, uplink.hops, snr)
                rows.append((bulletin.ANSWERS, row))
            elif owed.have is not None:
                rows.append((bulletin.ACKS, (short, owed.have)))
            rows += [(bulletin.AHEAD, (short, seq)) for seq in sorted(owed.ahead)[:8]]
            if not _add(news, rows):
                break
            served.append(box)
        self._add_changes(news, served, now)
        _add(news, self._battles(now))
        return news, served

    def _add_changes(self, news: Bulletin, boxes: list[int], now: int) -> None:
        store = self._store
        lacking: dict[Change, list[int]] = defaultdict(list)
        for box in boxes:
            if journal := store.game.journals.get(box):
                for change in self._fleet.to_send(journal, now):
                    lacking[change].append(box)
        if not lacking:
            return
        try:
            with store.log.writing():
                number = store.next_change_number(
                    max(self._fleet.contact(b).change_number for b in boxes)
                )
        except CannotStore:
            return
        for change, boxes in lacking.items():
            astray = any(self._fleet.contact(box).astray_since for box in boxes)
            for_all = len(boxes) >= _SHARED_BY and _is_shared(change) and not astray
            # While a box may know better, only those that are known not to are told.
            for_all = for_all and not store.run.restored
            for box in [bulletin.EVERY_BOX] if for_all else boxes:
                _add(news, [(bulletin.CHANGES, (bulletin.short_id(box), number, *change))])

    def _battles(self, now: int) -> list[tuple[int, tuple[int, ...]]]:
        """The coming battles, so that any box can warn a CP of a clash."""
        game, coming = self._store.game, []
        for site in game.setup.sites.values():
            if site.kind == "village" and (village := game.story(site.number).state()).attacker:
                minutes = sieges.battle_time(game.settings(), village, now) // 60 - now // 60
                if minutes >= 0:
                    coming.append((minutes, site.number))
        return [
            (bulletin.BATTLES, (site, minutes))
            for minutes, site in sorted(coming)[:_LISTED_BATTLES]
        ]

    def _text(self, now_ms: int, bulletin_ms: int | None) -> list[tuple[str, Downlink]]:
        since_ms, payload, sent = self._texts[0]
        airtime_ms = self._modem.airtime_ms(frame.frame_size(len(payload)))
        self._text_ms = now_ms + _TEXT_GAP_MS + airtime_ms
        gateways = sorted(self._duties.keys() - self._offline - sent)
        if now_ms - since_ms > _TEXT_LASTS_MS or (sent and not gateways):
            self._texts.popleft()
            return []
        if bulletin_ms is not None and bulletin_ms < self._text_ms:
            return []
        for gateway in gateways:
            duty = self.duty(gateway)
            if duty.used_ms(now_ms) + airtime_ms <= duty.allowance_ms * _TEXT_SHARE:
                duty.spend(now_ms, airtime_ms)
                sent.add(gateway)
                return [(gateway, Downlink(payload, self._radio.hop_limit, text=True))]
        return []


def _is_shared(change: Change) -> bool:
    if change[0] == changes.SETTING:
        return NAMES[change[1]] not in (*OF_ONE_SITE, "nations_at_limit")
    return change[0] == changes.BLOCK


def _add(news: Bulletin, rows: list[tuple[int, tuple[int, ...]]]) -> bool:
    """Adds all of the rows, or none if they do not fit."""
    for section, row in rows:
        news.rows[section].append(row)
    if len(news.body()) + MAC_BYTES <= frame.MAX_PAYLOAD:
        return True
    for section, _ in rows:
        news.rows[section].pop()
    return False
