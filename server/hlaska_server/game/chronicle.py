"""An event in plain words, for the feed and the histories."""

from typing import Any

from hlaska_server.setup.model import Setup
from hlaska_server.texts import catalogue, translate
from hlaska_server.towns.words import tell_event


def hero(event: dict[str, Any], setup: Setup, language: str) -> str:
    """The nickname, or for a player who is unnamed or hidden from the reader, the nation."""
    if player := setup.players.get(event["player"]):
        return player.name
    if nation := setup.nations.get(event["nation"]):
        return translate(language, "chronicle.hero_of", nation=nation.called(language))
    return translate(language, "chronicle.someone")


def _variant(event: dict[str, Any]) -> str:
    match event["kind"]:
        case "battle":
            return f"battle.{event['outcome']}"
        case "share":
            return "share.owners" if event["to_owners"] else "share.steward"
        case "owner" if not event["nation"]:
            return "no_owner"
        case "pass" if not event["goods"]:
            return "pass_unpaid"
    return str(event["kind"])


def tell(event: dict[str, Any], setup: Setup, language: str) -> str:
    """What happened, without where or when. Czech uses the present tense, which has no gender."""
    if event["kind"] == "town":
        return tell_event(setup, event, language)
    key = f"chronicle.{_variant(event)}"
    goods = [translate(language, f"common.amount.{g}", n=n) for g, n in event["goods"].items()]
    building = event.get("building")
    return translate(
        language,
        key if key in catalogue() else "chronicle.other",
        who=hero(event, setup, language),
        goods=", ".join(goods) or translate(language, "chronicle.nothing"),
        time=(event.get("battle_at") or "")[11:16],
        building=translate(language, f"map.building.{building}") if building else "?",
    )
