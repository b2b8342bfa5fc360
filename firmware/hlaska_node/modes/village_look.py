"""What a village shows to a child who comes alone."""

from hlaska_core import economy
from hlaska_core.card import Card
from hlaska_core.records import Record
from hlaska_node.modes.village import owner_line, village_of
from hlaska_node.screens import words
from hlaska_node.screens.pages import Notice
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_node.modes.village import VillageHome


class Look(Notice):
    """All that a child alone can do: see what is due, and call the CP."""

    timeout_ms = 10_000

    def __init__(self, home: "VillageHome", card: Card) -> None:
        super().__init__(home.box)
        self._home = home
        self._card = card
        self._called = False
        self._why = ""

    def key(self, now_ms: int, key: str) -> None:
        if key == "ok":
            self._called = self._home.call(now_ms, self._card)
        else:
            super().key(now_ms, key)

    def screen(self, now_ms: int) -> Screen:
        box, card, village = self.box, self._card, village_of(self.box)
        screen = Screen(card.nickname, icon=words.emblem(box, card.player), tag="look")
        screen.lines = [owner_line(box)]
        screen.footer = box.say("OK = call the CP|OK = zavolat CP")
        due = economy.payout(box.ledger.settings, village, card.player, box.now(now_ms))
        if isinstance(due, Record):
            screen.goods = words.goods([due])
        elif due.reason == "collected":
            self._why = self._why or words.why(box, due)
            screen.lines.append(self._why)
        if self._called:
            screen.lines = [box.say("Calling the CP|Volám CP")]
            screen.footer = words.delivery(box, now_ms)
        return screen
