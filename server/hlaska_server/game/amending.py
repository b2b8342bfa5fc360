"""What one correction changes, so that the accounts of a happening do not come apart."""

from collections.abc import Iterator
from typing import Any

from hlaska_core import records, sieges
from hlaska_core.records import Record
from hlaska_core.village import Village
from hlaska_server.game.happening import Happening
from hlaska_server.game.story import Story

# The kind that opens an affair, and the later kinds that name the same player.
AFFAIRS = {
    records.SIEGE: (records.MOVE, records.CANCEL, records.BATTLE),
    records.ENTER: (records.PASS, records.CAUGHT),
}


def _affair(story: Story, happening: Happening) -> list[Happening]:
    """The whole siege or dungeon run that it is a part of."""
    own = happening.counted
    for opener, later in AFFAIRS.items():
        if not own or own.kind not in (opener, *later):
            continue
        parts: list[Happening] = []
        for other in story.counted():
            assert other.counted
            if other.counted.player == own.player and other.counted.kind in (opener, *later):
                if other.counted.kind == opener:
                    if happening in parts:
                        break
                    parts = []
                parts.append(other)
        return parts
    return [happening]


def _battle_args(battle: Happening, at: int | None, outcome: int | None) -> tuple[int, ...]:
    """Still of the same siege, whose start the record counts from its own time."""
    record, village = battle.record, Village()
    village.attacker, village.declared_at = record.player or 1, record.at - record.args[1]
    outcome = record.args[0] if outcome is None else outcome
    decided = sieges.decide(battle.settings, village, at or record.at, outcome)
    assert isinstance(decided, Record)
    return decided.args


def amendments(
    story: Story, happening: Happening, fields: dict[str, Any], outcome: int | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each target's id with its fields; the happening itself comes first."""
    story.fold()
    accounts = [account for account in (happening, happening.twin) if account]
    for account in accounts:
        # A void record takes its entry with it anyway.
        own = {name: v for name, v in fields.items() if account is happening or name != "void"}
        if account.record.kind == records.BATTLE and ("at" in own or outcome is not None):
            own["args"] = _battle_args(account, own.get("at"), outcome)
        if own:
            yield account.id, own
    if "player" in fields:
        for part in _affair(story, accounts[0] if happening.counted else accounts[-1]):
            for other in (part, part.twin):
                if other and other not in accounts:
                    yield other.id, {"player": fields["player"]}
