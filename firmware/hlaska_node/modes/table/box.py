"""A box in table mode, as the board drives it: it reads cards, and knows when to leave."""

from hlaska_core import card as cards
from hlaska_core import identity
from hlaska_node.modes.table import TABLE_FILE
from hlaska_node.modes.table.mode import TableMode
from hlaska_node.modes.table.prompter import Tap
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.storage.store import Store

# A box forgotten on the table is a village's again by the morning. The game stays saved.
FORGOTTEN_MS = 3 * 3600_000
_BAD_CARD_MS = 3_000


class TableBox:
    def __init__(self, store: "Store", random_bytes: "Callable[[int], bytes]", now_ms: int) -> None:
        me = identity.Identity(store.read(identity.FILE))
        self.mode = TableMode(store, me.language, random_bytes, now_ms)
        self.wants_restart = False
        self._store = store
        self._card_key = me.card_key
        self._on_reader = b""
        self._bad_card = ""
        self._bad_card_until_ms = now_ms

    def card(self, now_ms: int, uid: bytes, data: bytes) -> None:
        if uid == self._on_reader:
            return
        self._on_reader = uid
        try:
            card = cards.decode(self._card_key, uid, data)
        except cards.BadCard as error:
            self.bad_card(now_ms, error.why)
            return
        self._answer(now_ms, Tap(card.number, card.nickname or f"#{card.number}", uid.hex()))

    def bad_card(self, now_ms: int, why: str) -> None:
        self._bad_card, self._bad_card_until_ms = why, now_ms + _BAD_CARD_MS
        self.mode.beep("no")

    def card_gone(self, now_ms: int) -> None:
        self._on_reader = b""

    def key(self, now_ms: int, key: str) -> None:
        if now_ms < self._bad_card_until_ms:
            self._bad_card_until_ms = now_ms
        else:
            self._answer(now_ms, key)

    def _answer(self, now_ms: int, answer: "str | Tap") -> None:
        self._bad_card_until_ms = now_ms
        self.mode.answer(now_ms, answer)
        self.tick(now_ms)

    def wake_at(self) -> int:
        return self.mode.touched_ms + FORGOTTEN_MS

    def tick(self, now_ms: int) -> None:
        if not self.wants_restart and (self.mode.leaving or now_ms >= self.wake_at()):
            self._store.remove(TABLE_FILE)
            self.wants_restart = True

    def screen(self, now_ms: int) -> Screen:
        self.tick(now_ms)
        if now_ms >= self._bad_card_until_ms:
            return self.mode.screen(now_ms)
        words = "I do not know this card. Play without it.|Tuto kartu neznám. Hraj bez ní."
        if self._bad_card == "torn":
            words = "Hold the card longer|Podrž kartu déle"
        return Screen("", [self.mode.prompter.say(words)], "card", tag="refused:" + self._bad_card)

    def take_beep(self) -> str:
        return self.mode.take_beep()
