"""Heroscape's draft by keys. A card keyed in is named by a letter and its points, such as C70."""

from hlaska_core.table import Refused
from hlaska_node.modes.table.prompter import index_of
from hlaska_node.screens.screen import Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from hlaska_core.table.armies import ArmyCard
    from hlaska_core.table.heroscape import Heroscape
    from hlaska_node.modes.table.prompter import Dialogue, Prompter, Tap


def look(prompter: "Prompter", game: "Heroscape") -> Screen:
    seat, limit = game.picker(), game.settings["limit"]
    labels = prompter.options(
        "a new card,a card seen before,done|nová karta,už zadaná karta,mám hotovo"
    )
    spent = prompter.say("Points: {}|Body: {}", game.spent(seat)) + (f"/{limit}" if limit else "")
    rows = [f"{key} {label}" for key, label in enumerate(labels, 1)]
    return Screen(prompter.say("{} picks|Vybírá {}", prompter.name(seat)), rows, footer=spent)


def act(prompter: "Prompter", game: "Heroscape", answer: "str | Tap") -> "Dialogue[None]":
    seat, choice = game.picker(), index_of(answer)
    known: "dict[str, ArmyCard]" = {a.card.name: a.card for armies in game.armies for a in armies}
    if choice == 0:
        card = yield from _new_card(prompter, chr(ord("A") + len(known) % 26))
        prompter.do("pick", seat, *card)
        words = "This card is now {}.|Tato karta je teď {}."
        yield from prompter.tell(prompter.name(seat), [prompter.say(words, card[0])])
    elif choice == 1:
        if not known:
            raise Refused("No card is known yet.|Zatím není zadána žádná karta.")
        names = sorted(known)
        name = names[
            (yield from prompter.choose(prompter.say("Which card?|Která karta?"), names, True))
        ]
        prompter.do("pick", seat, *known[name].fields())
    elif choice == 2:
        prompter.do("done", seat)


def _new_card(prompter: "Prompter", letter: str) -> "Dialogue[list[Any]]":
    title = prompter.say("New card|Nová karta")
    points = yield from prompter.number(title, prompter.say("Points|Body"), 0, (10, 1, 100))
    rarities = prompter.options("Unique,Uncommon,Common|unikátní,neobvyklá,běžná")
    rarity = yield from prompter.choose(title, rarities)
    figures = yield from prompter.number(title, prompter.say("Figures|Počet figurek"), 1)
    life = 1
    if figures == 1:
        life = yield from prompter.number(title, prompter.say("Life|Životy"), 1)
    return [f"{letter}{points}", points, rarity, figures, life]
