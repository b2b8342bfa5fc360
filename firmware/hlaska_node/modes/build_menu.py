"""A village's buildings, and who gets their output."""

from hlaska_core import economy
from hlaska_core.card import Card
from hlaska_node.modes.village import BUILDINGS, village_of
from hlaska_node.screens.pages import Menu, Page
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box
    from hlaska_node.modes.village import Keeper
    from hlaska_node.screens.pages import Item, Outcome


class AskCard(Page):
    """Waits for a player's card."""

    unlocked = True

    def __init__(
        self, box: "Box", title: str, line: str, then: "Callable[[int, Card], object]"
    ) -> None:
        super().__init__(box)
        self._title = title
        self._line = line
        self._then = then

    def card(self, now_ms: int, card: Card) -> None:
        if card.staff:
            super().card(now_ms, card)
        else:
            self._then(now_ms, card)

    def screen(self, now_ms: int) -> Screen:
        return Screen(self._title, [self._line], "card", tag="card")


def _with_card(
    keeper: "Keeper", label: str, line: str, rule: "Callable[[Card, int], Outcome]"
) -> "Item":
    def offer(now_ms: int, card: Card) -> None:
        keeper.offer(now_ms, lambda at: rule(card, at), card.nickname)

    return label, lambda now_ms: keeper.box.show(now_ms, AskCard(keeper.box, label, line, offer))


def show(keeper: "Keeper", now_ms: int) -> None:
    box, ledger = keeper.box, keeper.box.ledger

    def building(kind: int) -> "Item":
        return _with_card(
            keeper,
            box.say(BUILDINGS[kind]),
            box.say("Owner's card|Karta majitele"),
            lambda card, at: economy.build(ledger.settings, village_of(box), card.player, at, kind),
        )

    items = {str(kind + 1): building(kind) for kind in range(len(BUILDINGS))}
    items["6"] = (box.say("Output|Výnos"), lambda now_ms: _share_menu(keeper, now_ms))
    box.show(now_ms, Menu(box, box.say("Build|Stavba"), items))


def _share_menu(keeper: "Keeper", now_ms: int) -> None:
    box = keeper.box

    def choice(label: str, to_owners: bool) -> "Item":
        return _with_card(
            keeper,
            label,
            box.say("Steward's card|Karta správce"),
            lambda card, at: economy.share(village_of(box), card.player, at, to_owners),
        )

    items = {
        "1": choice(box.say("To the steward|Správci"), False),
        "2": choice(box.say("To the owners|Majitelům"), True),
    }
    box.show(now_ms, Menu(box, box.say("Buildings' output|Výnos budov"), items))
