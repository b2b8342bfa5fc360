"""Records and players in the box's few words and pictures."""

from hlaska_core import records
from hlaska_core.players import nation_of, number_of
from hlaska_core.records import Record
from hlaska_node import on_demand
from hlaska_node.link import link

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlaska_core.refusals import Refusal
    from hlaska_node.box import Box

# kind: (picture, Czech, English)
_ACTIONS = {
    records.FOUND: ("flag", "Založení", "Founding"),
    records.PAYOUT: ("chest", "Výplata", "Payout"),
    records.SIEGE: ("swords", "Obléhání", "Siege"),
    records.BATTLE: ("shield", "Bitva", "Battle"),
    records.BUILD: ("hammer", "Stavba", "Building"),
    records.ENTER: ("door", "Vstup", "Entry"),
    records.PASS: ("star", "Prošel", "Passed"),
    records.CAUGHT: ("ghost", "Chycen", "Caught"),
    records.UNDO: ("undo", "Vráceno", "Undone"),
    records.MOVE: ("hourglass", "Přesun bitvy", "Battle moved"),
    records.CANCEL: ("cross", "Konec obléhání", "Siege off"),
    records.SHARE: ("hammer", "Výnos budov", "Output"),
}
MODE_ACTIONS: "dict[int, tuple[str, str, str]]" = {}  # a mode adds its own kinds here


def action(box: "Box", record: Record) -> "tuple[str, str]":
    """Its picture and its name."""
    other = MODE_ACTIONS.get(record.kind, ("house", "Zápis", "Entry"))
    icon, czech, english = _ACTIONS.get(record.kind, other)
    return icon, box.say(czech, english)


def goods(batch: "list[Record]") -> "list[tuple[str, int]]":
    """What those records hand over in all, as pictures with counts."""
    names: list[str] = []
    totals: dict[str, int] = {}
    for record in batch:
        for name, amount in records.handed_over(record):
            if name not in totals:
                names.append(name)
            totals[name] = totals.get(name, 0) + amount
    return [("star" if name == "xp" else name, totals[name]) for name in names]


def nation(box: "Box", player: int) -> str:
    return box.identity.nations.get(nation_of(player), ("?", ""))[0]


def emblem(box: "Box", player: int) -> str:
    return box.identity.nations.get(nation_of(player), ("", "person"))[1]


def who(box: "Box", player: int) -> str:
    """A box knows nicknames only from the card in front of it."""
    if not player:
        return ""
    return nation(box, player) + (f" #{number_of(player)}" if number_of(player) else "")


def delivery(box: "Box", now_ms: int) -> str:
    state = box.link.delivery(now_ms)
    if state == link.KNOWN:
        return box.say("Štáb to ví", "HQ knows")
    if state == link.SENDING:
        return box.say("Odesílám…", "Sending…")
    return box.say("Neodesláno: volej štáb", "Not sent: use the radio")


def why(box: "Box", refusal: "Refusal") -> str:
    text = box.say(refusal.czech, refusal.english)
    on_demand.forget("hlaska_core.reasons")
    return text


def confirm(box: "Box") -> str:
    return box.say("OK = potvrdit", "OK = confirm")
