"""Heroscape's draft by keys. A card keyed in is named by a letter and its points, such as C70."""

from hlaska_core.table import Refused
from hlaska_node.screen import Screen
from hlaska_node.table.desk import index_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.armies import ArmyCard
    from hlaska_core.table.heroscape import Heroscape
    from hlaska_node.table.desk import Desk, Dialogue, Tap


def look(desk: "Desk", game: "Heroscape") -> Screen:
    seat, limit = game.picker(), game.settings["limit"]
    labels = desk.options(
        "a new card,a card seen before,done|nová karta,už zadaná karta,mám hotovo"
    )
    spent = desk.say("Points: {}|Body: {}", game.spent(seat)) + (f"/{limit}" if limit else "")
    rows = [f"{key} {label}" for key, label in enumerate(labels, 1)]
    return Screen(desk.say("{} picks|Vybírá {}", desk.name(seat)), rows, footer=spent)


def act(desk: "Desk", game: "Heroscape", answer: "str | Tap") -> "Dialogue[None]":
    seat, choice = game.picker(), index_of(answer)
    known: "dict[str, ArmyCard]" = {a.card.name: a.card for armies in game.armies for a in armies}
    if choice == 0:
        card = yield from _new_card(desk, chr(ord("A") + len(known) % 26))
        desk.do("pick", seat, *card)
        words = "This card is now {}.|Tato karta je teď {}."
        yield from desk.tell(desk.name(seat), [desk.say(words, card[0])])
    elif choice == 1:
        if not known:
            raise Refused("No card is known yet.|Zatím není zadána žádná karta.")
        names = sorted(known)
        name = names[(yield from desk.choose(desk.say("Which card?|Která karta?"), names, True))]
        desk.do("pick", seat, *known[name].fields())
    elif choice == 2:
        desk.do("done", seat)


def _new_card(desk: "Desk", letter: str) -> "Dialogue[list[Any]]":
    title = desk.say("New card|Nová karta")
    points = yield from desk.number(title, desk.say("Points|Body"), 0, (10, 1, 100))
    rarities = desk.options("Unique,Uncommon,Common|unikátní,neobvyklá,běžná")
    rarity = yield from desk.choose(title, rarities)
    figures = yield from desk.number(title, desk.say("Figures|Počet figurek"), 1)
    life = 1
    if figures == 1:
        life = yield from desk.number(title, desk.say("Life|Životy"), 1)
    return [f"{letter}{points}", points, rarity, figures, life]
