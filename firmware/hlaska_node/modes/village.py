"""Village mode. The cards pick the action: a staff card, then a player's, then OK."""

from hlaska_core import economy, records, schedule, sieges
from hlaska_core.card import Card
from hlaska_core.players import nation_of
from hlaska_core.records import Record
from hlaska_core.refusals import Refusal
from hlaska_core.village import CAPTURED, Village, battle_time_in
from hlaska_node.on_demand import load
from hlaska_node.screens import words
from hlaska_node.screens.pages import Home, Offer, Page
from hlaska_node.screens.screen import Screen
from hlaska_node.screens.staff import AskCard, Unlocked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box
    from hlaska_node.screens.pages import Item, Outcome

_CALL_GAP_MS = 300_000
BUILDINGS = (
    "Sawmill|Pila",
    "Mine|Důl",
    "Vineyard|Vinice",
    "Farm|Statek",
    "Infirmary|Lazaret",
)
_OUTCOMES = (
    "Captured|Dobyto",
    "Held|Ubráněno",
    "Militia|Domobrana",
    "No-show|Nepřišli",
)
words.ACTIONS.update(
    {
        records.FOUND: ("flag", "Founding|Založení"),
        records.PAYOUT: ("chest", "Payout|Výplata"),
        records.SIEGE: ("swords", "Siege|Obléhání"),
        records.BATTLE: ("shield", "Battle|Bitva"),
        records.BUILD: ("hammer", "Building|Stavba"),
        records.MOVE: ("hourglass", "Battle moved|Přesun bitvy"),
        records.CANCEL: ("cross", "Siege off|Konec obléhání"),
        records.SHARE: ("hammer", "Output|Výnos budov"),
    }
)


def village_of(box: "Box") -> Village:
    state = box.ledger.state
    assert isinstance(state, Village)
    return state


def battle_time(box: "Box", at: int) -> int:
    return sieges.battle_time(box.ledger.settings, village_of(box), at)


class VillageOffer(Offer):
    def explain(self, refusal: Refusal) -> str:
        village = village_of(self.box)
        if refusal.reason != "collected":
            return ""
        return (
            self.box.clock_text(village.collected_at) + " " + words.who(self.box, village.collector)
        )

    def picture(self, done: bool) -> Screen:
        box, record, village = self.box, self.batch[0], village_of(self.box)
        screen = super().picture(done)
        if record.kind in (records.SIEGE, records.MOVE):
            screen.big = box.clock_text(battle_time_in(record))
            screen.lines = []
        elif record.kind == records.BATTLE:
            winner = record.player if record.arg("outcome") == CAPTURED else village.steward
            screen.title = box.say(_OUTCOMES[record.arg("outcome")])
            screen.icon, screen.lines = words.emblem(box, winner), [words.nation(box, winner)]
        elif record.kind == records.BUILD:
            settings = box.ledger.settings
            used = economy.slots_used(settings, village if done else village.after(record))
            screen.title = box.say(BUILDINGS[record.arg("building")])
            screen.lines.append(
                box.say("{} of {} slots|Budovy: {}/{}", used, settings.village_slots)
            )
        return screen


class Keeper(Unlocked):
    """One action, within twenty seconds of the staff card."""

    def offer(self, now_ms: int, rule: "Callable[[int], Outcome]", name: str = "") -> None:
        VillageOffer(self.box, self.staff, rule, name).ask(now_ms)

    def card_item(self, label: str, line: str, rule: "Callable[[Card, int], Outcome]") -> "Item":
        """A menu item that asks for a player's card, and then offers what the rule gives."""

        def offer(now_ms: int, card: Card) -> None:
            self.offer(now_ms, lambda at: rule(card, at), card.nickname)

        return label, lambda now_ms: self.box.show(now_ms, AskCard(self.box, label, line, offer))

    def player(self, now_ms: int, card: Card) -> None:
        box, ledger, village = self.box, self.box.ledger, village_of(self.box)
        period = schedule.period_at(ledger.settings, box.now(now_ms))
        if not village.steward:
            rule = economy.found
        elif (
            card.nation == nation_of(village.steward)
            # An owner from another nation collects first (V7), and may besiege with the next tap.
            or economy.due(ledger.settings, village, card.player, period)[0]
        ):
            rule = economy.payout
        else:
            load("modes.siege_offer").SiegeOffer(box, self.staff, card).ask(now_ms)
            return
        self.offer(
            now_ms,
            lambda at: rule(ledger.settings, village_of(box), card.player, at),
            card.nickname,
        )

    def _result(self, now_ms: int, key: str) -> None:
        box, ledger = self.box, self.box.ledger
        if key == "5":
            self.offer(now_ms, lambda at: sieges.later(ledger.settings, village_of(box), at))
        else:
            outcome = int(key) - 1
            self.offer(
                now_ms, lambda at: sieges.decide(ledger.settings, village_of(box), at, outcome)
            )

    def key(self, now_ms: int, key: str) -> None:
        if key in ("1", "2", "3", "4", "5"):
            self._result(now_ms, key)
        else:
            super().key(now_ms, key)

    def items(self) -> "dict[str, Item]":
        say = self.box.say
        return {
            "1": (say("Build|Stavba"), lambda ms: load("modes.build_menu").show(self, ms)),
            "4": (say("Siege|Obléhání"), lambda ms: load("modes.siege_menu").show(self, ms)),
        }

    def screen(self, now_ms: int) -> Screen:
        box, settings = self.box, self.box.ledger.settings
        if box.ledger.message or not sieges.is_due(settings, village_of(box), box.now(now_ms)):
            return super().screen(now_ms)
        labels = [f"{index + 1} {box.say(names)}" for index, names in enumerate(_OUTCOMES)]
        lines = ["   ".join(labels[:2]), "   ".join(labels[2:]), f"5 +{settings.later_minutes} min"]
        return Screen(box.say("Battle result|Výsledek bitvy"), lines, tag="staff")


def owner_line(box: "Box") -> str:
    steward = village_of(box).steward
    return words.nation(box, steward) if steward else box.say("Unowned|Neobsazeno")


class VillageHome(Home):
    def __init__(self, box: "Box") -> None:
        super().__init__(box)
        self._called_ms: int | None = None

    def call(self, now_ms: int, card: Card) -> bool:
        """Whether the CP has been called, now or in the last five minutes."""
        if self._called_ms is None or now_ms - self._called_ms >= _CALL_GAP_MS:
            call = Record(records.CALL, self.box.now(now_ms), card.player)
            if not self.box.commit(now_ms, 0, [call]):
                return False
            self._called_ms = now_ms
        return True

    def greet(self, now_ms: int, card: Card) -> None:
        box = self.box
        if card.staff:
            box.show(now_ms, Keeper(box, now_ms, card.number))
        else:
            box.show(now_ms, load("modes.village_look").Look(self, card))

    def fill(self, now_ms: int, screen: Screen) -> None:
        box, village, at = self.box, village_of(self.box), self.box.now(now_ms)
        screen.icon = words.emblem(box, village.steward) if village.steward else "house"
        screen.lines = [owner_line(box)]
        period = schedule.period_at(box.ledger.settings, at)
        paused = box.say("Paused|Pauza") if schedule.pause_end(box.ledger.settings, at) else ""
        if village.attacker:
            battle_at = battle_time(box, at)
            frozen_s = sieges.frozen_s(box.ledger.settings, village, at)
            left = max(0, battle_at - at if frozen_s is None else frozen_s)
            big, small = (left // 3600, left // 60 % 60) if left >= 6000 else divmod(left, 60)
            screen.icon, screen.big = "swords", f"{big}:{small:02d}"
            screen.lines = [
                box.say("Battle: |Bitva: ") + box.clock_text(battle_at)
                if left
                else box.say("Battle time!|Čas bitvy!")
            ]
            if paused:
                screen.lines = [paused]
        elif paused:
            screen.lines.append(paused)
        elif not period:
            screen.lines.append(box.say("No play now|Nehraje se"))
        elif village.steward and village.paid_through < period:
            screen.lines.append(box.say("Payout waiting|Výplata čeká"))
        elif village.steward:
            screen.lines.append(box.say("Paid|Vyplaceno"))


def home(box: "Box") -> Page:
    return VillageHome(box)
