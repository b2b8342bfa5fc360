"""What people at HQ add to the history. Each takes a `key`; a repeat of a key does nothing more."""

from collections.abc import Callable
from typing import Any

from hlaska_core import changes, records
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.schedule import PVP_CLOSED, PVP_OPEN, pause_end
from hlaska_core.settings import FOREVER
from hlaska_core.village import OUTCOMES
from hlaska_server.game import actions, amending, events, game, twins
from hlaska_server.game.actions import Action
from hlaska_server.game.events import Event
from hlaska_server.setup import patches
from hlaska_server.setup.timetable import MAX_PAUSES
from hlaska_server.storage.store import GameStore
from hlaska_server.texts import refusal_text, rule_of
from hlaska_server.texts.problem import Problem

MAX_REASON_LETTERS = 500
_FUTURE_S = 60
_EARLIEST = 1_700_000_000


class Refused(Problem):
    """The rules say no. An organiser may override that with a reason."""

    status = 409

    def __init__(self, refusal: Refusal) -> None:
        why, rule = refusal_text(refusal), rule_of(refusal)
        super().__init__("entry.refused" if rule else "common.error.relayed", why=why, rule=rule)
        self.refusal = refusal


def _note(by: str, reason: str, required: bool = False) -> dict[str, Any]:
    if required and not reason.strip():
        raise Problem("history.error.reason")
    if len(reason) > MAX_REASON_LETTERS:
        raise Problem("history.error.long_reason", most=MAX_REASON_LETTERS)
    return {"by": by, "reason": reason.strip()}


class Entries:
    """The writing half of `Hq`."""

    store: GameStore

    def _time(self, at: int | None) -> int:
        now = self.store.clock.now()
        if at is not None and not _EARLIEST <= at <= now + _FUTURE_S:
            raise Problem("history.error.time")
        return now if at is None else at

    def _player(self, id: str) -> Any:
        card = self.store.game.setup.card(id)
        if not card:
            raise Problem("entry.error.no_player", id=id)
        return card

    def _enter_once(
        self,
        site: str,
        make: Callable[[int], Record],
        by: str,
        reason: str,
        override: bool,
        key: str | None,
    ) -> Event:
        """`make` gets the site's number and gives the record. A repeated key does not call it."""
        store = self.store
        note = _note(by, reason, override) | {"override": override}
        with store.writing():
            row = store.log.id_of(key)
            if row is None:
                number = store.game.site_number(site)
                record = make(number)
                near = twins.nearby(store.game.story(number).timeline, record.kind, record.at)
                if voided := [other.id for other in near if other.void]:
                    note["apart"] = voided
                row = store.append(
                    game.ENTRY, {"site": number, "record": record.ints()} | note, key
                )
        happening = store.game.happening(f"hq-{row}")
        if not happening:
            raise Problem("entry.error.key_reused")
        return events.event(store.game, happening)

    def enter(
        self,
        verb: str,
        site: str,
        player: str | None = None,
        *,
        at: int | None = None,
        outcome: str = "",
        building: str = "",
        battle_at: int = 0,
        to_owners: bool = False,
        by: str = "",
        reason: str = "",
        override: bool = False,
        key: str | None = None,
    ) -> Event:
        """One of `actions.VERBS`. A nation's id as `player` is an unnamed member of it."""

        def make(number: int) -> Record:
            played = self.store.game
            card = self._player(player) if player else None
            if battle_at >> 32:
                raise Problem("entry.error.battle_time")
            action = Action(verb, self._time(at), card, outcome, building, battle_at, to_owners)
            story, kind = played.story(number), played.kind_of(number) or ""
            made = actions.decide(story, kind, played.live_settings(number), action, override)
            if isinstance(made, Refusal):
                raise Refused(made)
            return made

        return self._enter_once(site, make, by, reason, override, key)

    def enter_record(
        self,
        site: str,
        record: Record,
        *,
        by: str = "",
        reason: str = "",
        override: bool = False,
        key: str | None = None,
    ) -> Event:
        """A ready record, for rules that only HQ has. The site's judge may refuse it."""

        def judged(number: int) -> Record:
            self._time(record.at)
            story = self.store.game.story(number)
            refusal = story.judge(record, self.store.game.settings(number))
            near = twins.nearby(story.timeline, record.kind, record.at)
            echo = any(h.counted and not h.twin and twins.are_twins(h.record, record) for h in near)
            if refusal and not override and not echo:
                raise Refused(refusal)
            return record

        return self._enter_once(site, judged, by, reason, override, key)

    def amend(
        self,
        id: str,
        *,
        reason: str,
        by: str = "",
        void: bool | None = None,
        at: int | None = None,
        player: str | None = None,
        outcome: str = "",
        key: str | None = None,
    ) -> Event:
        """Voids a happening or brings it back, or gives its true time, player or outcome."""
        store = self.store
        with store.writing():
            happening = store.game.happening(id)
            if not happening or not records.is_action(happening.record.kind):
                raise Problem("history.error.no_happening", id=id)
            if store.log.id_of(key) is None:
                fields: dict[str, Any] = {} if void is None else {"void": void}
                if at is not None:
                    fields["at"] = self._time(at)
                if player:
                    fields["player"] = Action("this", 0, self._player(player)).who.player
                if outcome and (happening.record.kind != records.BATTLE or outcome not in OUTCOMES):
                    raise Problem("history.error.no_battle", outcomes=", ".join(OUTCOMES))
                if not fields and not outcome:
                    raise Problem("history.error.no_change")
                note, story = _note(by, reason, True), store.game.story(happening.site)
                result = OUTCOMES.index(outcome) if outcome else None
                for target, own in amending.amendments(story, happening, fields, result):
                    data = {"target": target} | own | note
                    store.append(game.AMENDMENT, data, key if target == id else None)
        return events.event(store.game, happening)

    def mark(
        self, topic: str, subject: str = "", value: Any = True, *, by: str = "", reason: str = ""
    ) -> None:
        """A person's word: `view.TOLD`, `events.SETTLED` and the like. The last one stands."""
        store = self.store
        with store.writing():
            if store.game.marked(topic, subject) != value:
                data = {"topic": topic, "subject": subject, "value": value}
                store.append(game.MARK, data | _note(by, reason))

    def send_message(self, site: str, text: str, key: str | None = None) -> None:
        """A line for that site's box. It replaces the one before."""
        store, text = self.store, " ".join(text.split())
        if not 0 < len(text) <= changes.MAX_MESSAGE_LETTERS:
            raise Problem("history.error.message", most=changes.MAX_MESSAGE_LETTERS)
        with store.writing():
            if store.log.id_of(key) is None:
                data = {"site": store.game.site_number(site), "number": store.next_change_number()}
                store.append(game.MESSAGE, data | {"text": text}, key)

    def pause(self, paused: bool, at: int | None = None) -> None:
        store = self.store
        with store.writing():
            at, pauses = self._time(at), list(store.game.controls.pauses)
            if paused == (pause_end(store.game.settings(), FOREVER - 1) == FOREVER):
                return
            if paused:
                if len(pauses) >= MAX_PAUSES:
                    raise Problem("history.error.pauses", most=MAX_PAUSES)
                pauses.append((max(at, pauses[-1][1] if pauses else 0), FOREVER))
            else:
                pauses[-1] = (pauses[-1][0], max(at, pauses[-1][0]))
            store.append(game.CONTROLS, {"pauses": pauses})

    def set_pvp(self, is_open: bool | None) -> None:
        """None leaves it to the clock."""
        override = {None: 0, True: PVP_OPEN, False: PVP_CLOSED}[is_open]
        with self.store.writing():
            self.store.append(game.CONTROLS, {"pvp_override": override})

    def stop_sieges(self, at: int | None) -> None:
        """No siege starts from that time on; None lifts the stop."""
        if at is not None and not _EARLIEST <= at < FOREVER:
            raise Problem("entry.error.time_range")
        with self.store.writing():
            self.store.append(game.CONTROLS, {"sieges_until": at or 0})

    def change_setup(self, patch: patches.Document) -> None:
        """All of the patch or none of it. patches.py says what a patch is."""
        store = self.store
        with store.writing():
            old = store.game.setup
            patch = patches.completed(store.game.document, patch)
            document = patches.applied(store.game.document, patch)
            new = patches.validated(document)
            for id, site in old.sites.items():
                gone = id not in new.sites or new.sites[id].kind != site.kind
                if gone and site.number and store.game.is_in_use(site.number):
                    raise Problem("setup.objection.site_in_use", name=site.name)
            for id, player in old.players.items():
                if id not in new.players and player.cards:
                    raise Problem("setup.objection.player_has_card", name=player.name)
            if document != store.game.document:
                store.append(game.SETUP, patch, shared=True)
