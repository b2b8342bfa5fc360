"""What a king, a merchant or the public board may know.

Each function copies what is allowed, so a field that is added to the state later stays private.
A player's id is made from the nickname, so it is hidden wherever the nickname is.
"""

from typing import Any

from hlaska_server.setup.model import Setup
from hlaska_server.towns.view import PUBLIC
from hlaska_server.web.access import Visitor

Json = dict[str, Any]

_TIMETABLE = (
    *("now", "day", "period", "period_ends", "paused", "resumes_at"),
    *("pvp", "threat", "threat_phase", "rehearsal"),
)
_PUBLIC_KINDS = ("found", "owner", "siege", "move", "cancel", "battle", "build", "pass")
_EVENT = (
    *("id", "at", "site", "kind", "nation", "goods", "counted"),
    *("battle_at", "outcome", "building", "period", "to_owners"),
)


def _only(facts: Json, *names: str) -> Json:
    return {name: facts[name] for name in names if name in facts}


class _Filter:
    def __init__(self, setup: Setup, visitor: Visitor) -> None:
        self._players = setup.players
        self._sees = visitor.sees

    def player(self, id: str | None) -> str | None:
        player = self._players.get(id or "")
        return id if player and player.nation and self._sees(player.nation) else None

    def hero(self, facts: Json, *names: str) -> Json:
        return _only(facts, "nation", *names) | {"player": self.player(facts["player"])}

    def village(self, village: Json) -> Json:
        own, siege = self._sees(village["nation"]), village["siege"]
        return {
            "nation": village["nation"],
            "steward": self.player(village["steward"]),
            "buildings": [
                {"kind": each["kind"], "owner": self.player(each["owner"])}
                for each in village["buildings"]
            ],
            "siege": siege
            and _only(siege, "id", "nation", "declared_at", "battle_at", "overdue")
            | {"attacker": self.player(siege["attacker"]), "told": siege["told"] if own else None},
            "due": village["due"] if own else {},
            "payouts": [each for each in village["payouts"] if self._sees(each["nation"])],
        }

    def dungeon(self, dungeon: Json) -> Json:
        visitors = [self.hero(each) for each in dungeon["visitors"]]
        inside = [each["player"] or each["nation"] for each in visitors]
        return _only(dungeon, "passes", "caught") | {"visitors": visitors, "inside": inside}


def state_for(state: Json, setup: Setup, visitor: Visitor) -> Json:
    if visitor.is_staff:
        return state
    allowed = _Filter(setup, visitor)
    return _only(state, *_TIMETABLE) | {
        "villages": {id: allowed.village(each) for id, each in state["villages"].items()},
        "dungeons": {id: allowed.dungeon(each) for id, each in state["dungeons"].items()},
        "heroes": {id: hero for id, hero in state["heroes"].items() if allowed.player(id)},
        "caver": state["caver"] and allowed.hero(state["caver"], "site", "at", "provisional"),
        "towns": {
            id: town if visitor.sees(id) else _only(town, *PUBLIC)
            for id, town in state["towns"].items()
        },
        "boxes": {
            id: _only(box, "silent", "heard_at") for id, box in state.get("boxes", {}).items()
        },
    }


def events_for(events: list[Json], setup: Setup, visitor: Visitor) -> list[Json]:
    """Reasons stay with the staff, as they may name anyone; so do towns' entries (the treasure)."""
    if visitor.is_staff:
        return events
    allowed = _Filter(setup, visitor)
    return [
        allowed.hero(event, *_EVENT)
        for event in events
        if event["counted"] and event["kind"] != "town"
        if (event["kind"] in _PUBLIC_KINDS or visitor.sees(event["nation"]))
    ]
