"""What one correction changes, so that the accounts of a happening do not come apart."""

from collections.abc import Iterator
from typing import Any

from hlaska_core import records, sieges
from hlaska_core.records import Record
from hlaska_core.village import Village
from hlaska_server.game.affairs import affair
from hlaska_server.game.happening import Happening
from hlaska_server.game.story import Story


def _battle_args(battle: Happening, at: int | None, outcome: int | None) -> tuple[int, ...]:
    """Still of the same siege, whose start the record counts from its own time."""
    record, village = battle.record, Village()
    village.attacker, village.declared_at = record.player or 1, record.at - record.arg("since_s")
    outcome = record.arg("outcome") if outcome is None else outcome
    decided = sieges.decide(battle.settings, village, at or record.at, outcome)
    assert isinstance(decided, Record)
    return decided.args


def amendments(
    story: Story[Any], happening: Happening, fields: dict[str, Any], outcome: int | None
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each target's id with its fields; the happening itself comes first."""
    story.fold()
    accounts = happening.accounts()
    for account in accounts:
        # A void record takes its entry with it anyway.
        own = {name: v for name, v in fields.items() if account is happening or name != "void"}
        if account.record.kind == records.BATTLE and ("at" in own or outcome is not None):
            own["args"] = _battle_args(account, own.get("at"), outcome)
        if own:
            yield account.id, own
    if "player" in fields:
        for part in affair(story.counted(), accounts[0] if happening.counted else accounts[-1]):
            for other in part.accounts():
                if other not in accounts:
                    yield other.id, {"player": fields["player"]}
