"""A village's building and siege menus."""

from hlaska_core import economy, schedule, sieges
from hlaska_core.card import Card
from hlaska_core.refusals import Refusal
from hlaska_node.pages import Menu, Page, refuse
from hlaska_node.screen import Screen
from hlaska_node.village import BUILDINGS, battle_time, village_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box
    from hlaska_node.pages import Item, Outcome
    from hlaska_node.village import Keeper

_MOVES_MINUTES = (5, 15, 30, -5, -15)


class AskCard(Page):
    """Waits for a player's card."""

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


def build_menu(keeper: "Keeper", now_ms: int) -> None:
    box, ledger = keeper.box, keeper.box.ledger

    def building(kind: int) -> "Item":
        return _with_card(
            keeper,
            box.say(*BUILDINGS[kind]),
            box.say("Karta majitele", "Owner's card"),
            lambda card, at: economy.build(ledger.settings, village_of(box), card.player, at, kind),
        )

    items = {str(kind + 1): building(kind) for kind in range(len(BUILDINGS))}
    items["6"] = (box.say("Výnos", "Output"), lambda now_ms: _share_menu(keeper, now_ms))
    box.show(now_ms, Menu(box, box.say("Stavba", "Build"), items))


def _share_menu(keeper: "Keeper", now_ms: int) -> None:
    box = keeper.box

    def choice(label: str, to_owners: bool) -> "Item":
        return _with_card(
            keeper,
            label,
            box.say("Karta správce", "Steward's card"),
            lambda card, at: economy.share(village_of(box), card.player, at, to_owners),
        )

    items = {
        "1": choice(box.say("Správci", "To the steward"), False),
        "2": choice(box.say("Majitelům", "To the owners"), True),
    }
    box.show(now_ms, Menu(box, box.say("Výnos budov", "Buildings' output"), items))


def siege_menu(keeper: "Keeper", now_ms: int) -> None:
    box = keeper.box
    if not village_of(box).attacker:
        refuse(box, now_ms, Refusal("no_siege"))
        return

    def shift(minutes: int) -> "Item":
        def rule(at: int) -> "Outcome":
            start = max(battle_time(box, at), schedule.whole_minute_from(at))
            return sieges.move(village_of(box), at, max(at, start + minutes * 60))

        return f"{minutes:+d} min", lambda now_ms: keeper.offer(now_ms, rule)

    def cancel(at: int) -> "Outcome":
        return sieges.cancel(box.ledger.settings, village_of(box), at)

    items = {str(index + 1): shift(minutes) for index, minutes in enumerate(_MOVES_MINUTES)}
    items["6"] = (box.say("Zrušit", "Cancel"), lambda now_ms: keeper.offer(now_ms, cancel))
    title = box.say("Bitva: ", "Battle: ") + box.clock_text(battle_time(box, box.now(now_ms)))
    box.show(now_ms, Menu(box, title, items))
