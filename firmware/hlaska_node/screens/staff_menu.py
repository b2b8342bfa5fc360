"""What MENU opens after a staff card."""

from hlaska_core.card import Card
from hlaska_node.screens.pages import Menu

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from hlaska_node.box import Box
    from hlaska_node.screens.pages import Item
    from hlaska_node.screens.staff import Unlocked


def _nation_menu(box: "Box", then: "Callable[[int, Card], object]") -> Menu:
    """For a child with no card. HQ names the player later."""

    def item(nation: int) -> "Item":
        name = box.identity.nations[nation][0]
        return name, lambda now_ms: then(now_ms, Card(0, nation, name))

    items = {str(nation): item(nation) for nation in box.identity.nations}
    return Menu(box, box.say("Národ", "Nation"), items)


def menu(page: "Unlocked") -> Menu:
    box, say = page.box, page.box.say

    def opens(label: str, name: str) -> "Item":
        return label, lambda now_ms: box.open(now_ms, name, page.staff)

    def more(now_ms: int) -> None:
        items = {
            "1": opens(say("Test spojení", "Link test"), "screens.link_test"),
            "2": opens(say("Stolní hry", "Table games"), "modes.table.entrance"),
            "3": opens(say("Moje bitvy", "My battles"), "screens.battles"),
            "4": opens(say("Nastavit čas", "Set the time"), "screens.set_time"),
        }
        box.show(now_ms, Menu(box, say("Další", "More"), items))

    def no_card(now_ms: int) -> None:
        box.show(now_ms, _nation_menu(box, page.player))

    items = page.items()
    items["2"] = (say("Bez karty", "No card"), no_card)
    items["3"] = opens(say("Kostky", "Dice"), "screens.dice")
    items["5"] = opens(say("Historie", "History"), "screens.history")
    items["6"] = (say("Další", "More"), more)
    return Menu(box, "Menu", items)
