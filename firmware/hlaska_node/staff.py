"""What a staff card opens in every mode: undo, the menu, the history and the link test."""

from hlaska_core import records
from hlaska_core.card import Card
from hlaska_core.records import Record
from hlaska_node import words
from hlaska_node.pages import Menu, Notice, Offer, Page
from hlaska_node.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box
    from hlaska_node.pages import Item

_PROBE_AFTER_MS = 3_000  # a CP who is about to record something needs no probe
_HEARD_LATELY_MS = 30_000
_ANSWER_WAIT_MS = 20_000
_HISTORY_ROWS = 3


class Undo(Offer):
    def __init__(self, box: "Box", staff: int) -> None:
        super().__init__(box, staff, box.ledger.undo)
        self._undone: list[Record] = []

    def ask(self, now_ms: int) -> bool:
        self._undone = self.box.ledger.last_action()
        return super().ask(now_ms)

    def picture(self, done: bool) -> Screen:
        box, record = self.box, self._undone[0]
        title = box.say("Vráceno: ", "Undone: ") if done else box.say("Vrátit: ", "Undo: ")
        lines = [box.clock_text(record.at) + " " + words.who(box, record.player)]
        goods = words.goods(self._undone)
        if goods and record.kind in (records.SIEGE, records.ENTER):
            lines.append(box.say("Vrať hráči", "Hand it back"))
        elif goods:
            lines.append(box.say("Vezmi zpět", "Take it back"))
        return Screen(title + words.action(box, record)[1], lines, "undo", goods=goods)


class History(Page):
    def __init__(self, box: "Box") -> None:
        super().__init__(box)
        self._skip = 0

    def key(self, now_ms: int, key: str) -> None:
        if key == "ok" and self._skip + _HISTORY_ROWS < len(self.box.ledger.history):
            self._skip += _HISTORY_ROWS
        elif key in ("ok", "back"):
            self.box.go_home(now_ms)

    def screen(self, now_ms: int) -> Screen:
        box = self.box
        newest_first = list(reversed(box.ledger.history))[self._skip : self._skip + _HISTORY_ROWS]
        lines = [
            f"{box.clock_text(record.at)} {words.action(box, record)[1]}"
            + (f" #{record.player >> 3}" if record.player >> 3 else "")
            for record in newest_first
        ]
        return Screen(
            box.say("Historie", "History"),
            lines or [box.say("Zatím nic", "Nothing yet")],
            footer=box.say("OK = starší", "OK = older"),
            tag="history",
        )


class LinkTest(Page):
    """Does HQ hear me, over how many hops, how strongly?"""

    timeout_ms = 60_000

    def __init__(self, box: "Box", now_ms: int) -> None:
        super().__init__(box)
        self._asked_ms = now_ms
        box.link.ask(now_ms)

    def key(self, now_ms: int, key: str) -> None:
        if key == "ok" and now_ms - self._asked_ms >= _PROBE_AFTER_MS:
            self.box.show(now_ms, LinkTest(self.box, now_ms))
        else:
            super().key(now_ms, key)

    def screen(self, now_ms: int) -> Screen:
        box, answer = self.box, self.box.link.answer
        icon, lines = "radio", [box.say("Volám štáb…", "Calling HQ…")]
        if answer and answer[0] > self._asked_ms:
            _, hops, snr_db = answer
            icon = "tick"
            lines = [
                box.say("Štáb mě slyší", "HQ hears me"),
                box.say("Mezistanic: ", "Relays: ") + str(hops),
                box.say("Signál: ", "Signal: ") + f"{snr_db:+d} dB",
            ]
        elif now_ms - self._asked_ms >= _ANSWER_WAIT_MS:
            icon = "cross"
            lines = [box.say("Štáb neodpovídá", "No answer"), box.say("Zkus to výš", "Try higher")]
        title = box.say("Test spojení", "Link test")
        return Screen(title, lines, icon, footer=box.say("OK = znovu", "OK = again"), tag="link")


class Battles(Notice):
    timeout_ms = 30_000

    def __init__(self, box: "Box", battles: "list[tuple[int, int]]") -> None:
        super().__init__(box)
        self._battles = sorted(battles)[:4]

    def screen(self, now_ms: int) -> Screen:
        box = self.box
        names = box.identity.villages
        lines = [box.clock_text(at) + " " + names.get(site, "?") for at, site in self._battles]
        title = box.say("Moje bitvy", "My battles")
        return Screen(title, lines or [box.say("Žádné", "None")], tag="battles")


def my_battles(box: "Box", staff: int) -> "list[tuple[int, int]]":
    """(time, site) for that CP's villages, as HQ last listed them; all, if the CP has none."""
    keepers = box.ledger.settings.keepers
    mine = [keepers[i] for i in range(0, len(keepers) - 1, 2) if keepers[i + 1] == staff]
    return [battle for battle in box.link.battles if not mine or battle[1] in mine]


def nation_menu(box: "Box", then: "Callable[[int, Card], object]") -> Menu:
    """For a child with no card. HQ names the player later."""

    def item(nation: int) -> "Item":
        name = box.identity.nations[nation][0]
        return name, lambda now_ms: then(now_ms, Card(0, nation, name))

    items = {str(nation): item(nation) for nation in box.identity.nations}
    return Menu(box, box.say("Národ", "Nation"), items)


class Unlocked(Page):
    """A staff card has just been tapped. A mode adds what a player's card does, and menu items."""

    def __init__(self, box: "Box", now_ms: int, staff: int) -> None:
        super().__init__(box)
        self.staff = staff
        heard_ms = box.link.heard_ms
        self._probe = heard_ms is None or now_ms - heard_ms > _HEARD_LATELY_MS
        self._since_ms = now_ms
        if self._probe:
            self.timeout_ms = _PROBE_AFTER_MS

    def time_out(self, now_ms: int) -> None:
        """Whoever hangs a box taps the staff card and waits: find out whether HQ hears it."""
        if self.timeout_ms == _PROBE_AFTER_MS:
            self.timeout_ms = Page.timeout_ms
            self.box.link.ask(now_ms)
        else:
            super().time_out(now_ms)

    def player(self, now_ms: int, card: Card) -> None:
        raise NotImplementedError

    def items(self) -> "dict[str, Item]":
        """The mode's own menu items, on the keys 1 and 4."""
        return {}

    def card(self, now_ms: int, card: Card) -> None:
        if card.staff:
            super().card(now_ms, card)
        else:
            self.player(now_ms, card)

    def key(self, now_ms: int, key: str) -> None:
        box = self.box
        if key == "back":
            Undo(box, self.staff).ask(now_ms)
        elif key == "menu":
            box.show(now_ms, self._menu())
        elif key == "ok" and box.ledger.message:
            seen = Record(records.SEEN, box.now(now_ms), 0, 0, (box.ledger.message_number,))
            box.commit(now_ms, self.staff, [seen])

    def _opener(self, label: str, make: "Callable[[int], Page]") -> "Item":
        return label, lambda now_ms: self.box.show(now_ms, make(now_ms))

    def _mode(self, label: str, mode: str) -> "Item":
        return label, lambda now_ms: self.box.open(now_ms, mode, self.staff)

    def _menu(self) -> Menu:
        box, say = self.box, self.box.say
        items = self.items()
        items["2"] = self._opener(
            say("Bez karty", "No card"), lambda _: nation_menu(box, self.player)
        )
        items["3"] = self._mode(say("Kostky", "Dice"), "dice")
        items["5"] = self._opener(say("Historie", "History"), lambda _: History(box))
        items["6"] = self._opener(say("Další", "More"), lambda _: self._more())
        return Menu(box, "Menu", items)

    def _more(self) -> Menu:
        box, say = self.box, self.box.say
        items = {
            "1": self._opener(say("Test spojení", "Link test"), lambda ms: LinkTest(box, ms)),
            "2": self._mode(say("Stolní hry", "Table games"), "table"),
            "3": self._opener(
                say("Moje bitvy", "My battles"), lambda _: Battles(box, my_battles(box, self.staff))
            ),
            "4": self._mode(say("Nastavit čas", "Set the time"), "set_time"),
        }
        return Menu(box, say("Další", "More"), items)

    def link_words(self, now_ms: int) -> str:
        box, heard_ms = self.box, self.box.link.heard_ms
        if not self._probe or (heard_ms is not None and heard_ms > self._since_ms):
            return box.say("Štáb mě slyší", "HQ hears me")
        if box.link.is_up() or now_ms - self._since_ms < Page.timeout_ms // 2:
            return box.say("Volám štáb…", "Calling HQ…")
        return box.say("Bez spojení", "No link")

    def screen(self, now_ms: int) -> Screen:
        box = self.box
        if box.ledger.message:
            title, footer = box.say("Zpráva ze štábu", "From HQ"), box.say("OK = vím", "OK = read")
            return Screen(title, [box.ledger.message], footer=footer, tag="staff")
        lines = [box.say("Karta hráče", "Player's card"), box.say("ZPĚT = vrátit", "BACK = undo")]
        return Screen(box.identity.name, lines, "card", footer=self.link_words(now_ms), tag="staff")
