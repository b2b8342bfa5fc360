"""Town mode, for a merchant out of reach of the Wi-Fi. The box only records; HQ judges."""

from hlaska_core import records, town
from hlaska_core.card import Card
from hlaska_core.records import Record
from hlaska_core.site import outside_play
from hlaska_node.screens import words
from hlaska_node.screens.pages import Home, Menu, Notice, Offer, Page
from hlaska_node.screens.screen import Screen
from hlaska_node.screens.staff import Unlocked
from hlaska_node.screens.undo import Undo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from hlaska_node.box import Box
    from hlaska_node.screens.pages import Item, Outcome

_MOST = 99
_PRODUCERS, _PLAIN, _GREAT = (0, 1, 2, 3, 4), (5, 6, 8, 10, 11), (7, 9)
# In the order of hlaska_core.town.
_BUILDINGS = (
    "Sawmill|Pila",
    "Mine|Důl",
    "Vineyard|Vinice",
    "Farm|Statek",
    "Manufactory|Manufaktura",
    "Kennel|Psinec",
    "Small forge|Malá výheň",
    "Great forge|Velká výheň",
    "Small spring|Malé zřídlo",
    "Great spring|Velké zřídlo",
    "School|Gymnázium",
    "Shrine|Svatyně",
)
_WARES = (
    "Wood|Dřevo",
    "Stone|Kámen",
    "Wine|Víno",
    "Food|Jídlo",
    "Furs|Kožešiny",
    "Jewellery|Šperky",
    "Toys|Hračky",
    "Clothes|Šaty",
    "Spice|Koření",
)
_ACTIONS = {
    town.BUILD: ("hammer", "Build|Stavba"),
    town.SELL: ("groschen", "Goods|Výkup"),
    town.TEARS: ("tear", "Tears|Slzy"),
    town.FEED: ("food", "Feeding|Krmení"),
    town.CONSECRATE: ("star", "Consecrate|Vysvěcení"),
    town.NEST: ("egg", "Hatchery|Líheň"),
    town.HATCH: ("egg", "Open egg|Vylíhnutí"),
}
words.ACTIONS.update(_ACTIONS)
records.MORE_KINDS.update(town.KINDS)
_COUNTED = (town.SELL, town.TEARS, town.FEED)


def _name(box: "Box", kind: int, subject: "tuple[int, ...]") -> str:
    if kind == town.BUILD or kind == town.SELL:
        return box.say((_BUILDINGS if kind == town.BUILD else _WARES)[subject[0]])
    return box.say(_ACTIONS[kind][1])


class Entry(Offer):
    """Number keys add up to the count. A building is the king's until an owner's card is tapped."""

    def __init__(
        self, box: "Box", staff: int, kind: int, subject: "tuple[int, ...]", owner: "Card | None"
    ) -> None:
        super().__init__(box, staff, self._record)
        self._kind = kind
        self._subject = subject
        self._owner = owner
        self._count = 0

    def _record(self, at: int) -> "Outcome":
        count = (self._count or 1,) if self._kind in _COUNTED else ()
        player = self._owner.player if self._owner else 0
        record = Record(self._kind, at, player, 0, self._subject + count)
        return outside_play(self.box.ledger.settings, at) or record

    def card(self, now_ms: int, card: Card) -> None:
        if self._kind == town.BUILD and not card.staff:
            self._owner = card
            self.ask(now_ms)
        else:
            super().card(now_ms, card)

    def key(self, now_ms: int, key: str) -> None:
        if self._kind in _COUNTED and key.isdigit():
            self._count = min(self._count + int(key), _MOST)
        elif key == "back" and self._count:
            self._count = 0
        else:
            super().key(now_ms, key)
            return
        self.ask(now_ms)

    def picture(self, done: bool) -> Screen:
        box, kind = self.box, self._kind
        screen = Screen(_name(box, kind, self._subject), icon=_ACTIONS[kind][0])
        if kind in _COUNTED:
            screen.big = "×" + str(self._count or 1)
            screen.lines = [] if done else [box.say("Numbers add up|Čísla se sčítají")]
        elif kind == town.BUILD:
            owner = self._owner.nickname if self._owner else box.say("the king|král")
            screen.lines = [box.say("Owner: |Majitel: ") + owner]
            if not done:
                if not self._owner:
                    screen.lines.append(box.say("or tap a card|nebo přilož kartu"))
                screen.footer = box.say("OK = the king agrees|OK = král souhlasí")
        return screen


class TownUndo(Undo):
    def ask(self, now_ms: int) -> bool:
        for record in self.box.ledger.last_action():
            self._taken_back = record
        return super().ask(now_ms)

    def picture(self, done: bool) -> Screen:
        screen, record = super().picture(done), self._taken_back
        count = " ×" + str(record.arg("count")) if record.kind in _COUNTED else ""
        screen.lines.append(_name(self.box, record.kind, record.args) + count)
        return screen


class Merchant(Unlocked):
    """One entry, within twenty seconds of the staff card. The number keys choose it."""

    _owner: "Card | None" = None

    def _entry(self, kind: int, *subject: int) -> "Item":
        owner = self._owner if kind == town.BUILD else None
        return (
            _name(self.box, kind, subject),
            lambda now_ms: Entry(self.box, self.staff, kind, subject, owner).ask(now_ms),
        )

    def _list(self, label: str, items: "list[Item]") -> "Item":
        menu = Menu(self.box, label, {str(index + 1): item for index, item in enumerate(items)})
        return label, lambda now_ms: self.box.show(now_ms, menu)

    def _entries(self, kind: int, subjects: "Iterable[int]") -> "list[Item]":
        return [self._entry(kind, subject) for subject in subjects]

    def _choose(self, now_ms: int, key: str) -> None:
        """Menus are made only when opened, to spare the heap."""
        say = self.box.say
        if key == "1":
            # Sawmill to farm are on the same keys as in a village.
            great = self._list(say("Great|Velké"), self._entries(town.BUILD, _GREAT))
            more = self._list(say("More|Další"), self._entries(town.BUILD, _PLAIN) + [great])
            items = self._entries(town.BUILD, _PRODUCERS) + [more]
        elif key == "2":
            resources = self._entries(town.SELL, range(town.FIRST_GOOD))
            items = self._entries(town.SELL, range(town.FIRST_GOOD, len(_WARES)))
            items.append(self._list(say("Resources|Suroviny"), resources))
        elif key == "3" or key == "4":
            self._entry(town.TEARS if key == "3" else town.FEED)[1](now_ms)
            return
        elif key == "5":
            items = [self._entry(kind) for kind in (town.NEST, town.HATCH)]
        else:
            self._entry(town.CONSECRATE)[1](now_ms)
            return
        self._list(self._labels()[int(key) - 1], items)[1](now_ms)

    def _labels(self) -> "list[str]":
        labels = "Build Goods Tears Feed Egg Consecrate|Stavba Výkup Slzy Krmení Vejce Vysvětit"
        return self.box.say(labels).split()

    def player(self, now_ms: int, card: Card) -> None:
        self._owner = card
        self._choose(now_ms, "1")

    def key(self, now_ms: int, key: str) -> None:
        if key.isdigit():
            self._choose(now_ms, key)
        elif key == "back":
            TownUndo(self.box, self.staff).ask(now_ms)
        else:
            super().key(now_ms, key)

    def screen(self, now_ms: int) -> Screen:
        screen = super().screen(now_ms)
        if not self.box.ledger.message:
            labels = [f"{index + 1} {label}" for index, label in enumerate(self._labels())]
            screen.icon = ""
            screen.lines = ["   ".join(labels[i : i + 2]) for i in (0, 2, 4)] + screen.lines[1:]
        return screen


class Look(Notice):
    timeout_ms = 10_000

    def __init__(self, box: "Box", card: Card) -> None:
        super().__init__(box)
        self._card = card

    def screen(self, now_ms: int) -> Screen:
        box, card = self.box, self._card
        lines = [box.say("Welcome to town!|Vítej ve městě!")]
        return Screen(card.nickname, lines, words.emblem(box, card.player), tag="look")


class TownHome(Home):
    def greet(self, now_ms: int, card: Card) -> None:
        box = self.box
        box.show(now_ms, Merchant(box, now_ms, card.number) if card.staff else Look(box, card))

    def fill(self, now_ms: int, screen: Screen) -> None:
        box = self.box
        screen.icon = "groschen"
        screen.lines = [box.say("Merchant|Obchodník")]
        if outside_play(box.ledger.settings, box.now(now_ms)):
            screen.lines.append(box.say("No play now|Nehraje se"))


def home(box: "Box") -> Page:
    return TownHome(box)
