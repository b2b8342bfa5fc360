"""The rule settings that an organiser can change, with their limits.

The defaults of those that a box needs live in `hlaska_core.settings`. Each description starts
with the rule that the setting belongs to.
"""

import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from hlaska_core.settings import Settings
from hlaska_core.village import MAX_BUILDINGS


class Part(BaseModel):
    """A part of the set-up: frozen, and with no field that we do not know."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", populate_by_name=True, serialize_by_alias=True
    )


def _number(default: int, most: int, description: str, least: int = 0) -> Any:
    return Field(default, ge=least, le=most, description=description)


def _switch(default: int, description: str) -> Any:
    return Field(bool(default), description=description)


class Rules(Part):
    period_minutes: int = _number(120, 1440, "P1: The length of a period.", 15)
    production_lootable: bool = _switch(0, "P3: PvP winners may take production. Only shown.")
    villages_safe: bool = _switch(1, "P4: Monsters keep out of villages. Only shown.")
    lunch: datetime.time = Field(
        datetime.time(12), description="P4: The river is safe until then. Only shown."
    )

    village_yield: int = _number(
        Settings.village_yield, 99, "V3: A period's yield, where a village has none of its own."
    )
    first_payout_delay: int = _number(
        Settings.first_payout_delay, 9, "V3: Periods from the founding to the first payout."
    )
    only_steward_collects: bool = _switch(
        Settings.only_steward_collects, "V3: Only the steward collects, not the whole nation."
    )
    carry_periods: int = _number(
        Settings.carry_periods, 40, "V4: Periods for which an unclaimed payout is kept."
    )
    payout_under_siege: bool = _switch(
        Settings.payout_under_siege, "V5: A besieged village still pays out."
    )
    payout_again_after_capture: bool = _switch(
        Settings.payout_again_after_capture, "V5: A new owner is paid even if the old one was."
    )
    village_slots: int = _number(
        Settings.village_slots, MAX_BUILDINGS - 1, "V6: Buildings that a village holds."
    )
    one_producer: bool = _switch(
        Settings.one_producer, "V6: At most one sawmill, mine or vineyard in a village."
    )
    infirmary_takes_slot: bool = _switch(
        Settings.infirmary_takes_slot, "V6: An infirmary counts among the village's buildings."
    )
    output_to_owners: bool = _switch(
        Settings.output_to_owners, "V7: Owners get their buildings' output until a steward chooses."
    )
    capture_razes: bool = _switch(Settings.capture_razes, "V8: A capture destroys the buildings.")
    building_output: int = _number(
        Settings.building_output, 99, "T2: What a village's building makes in a period."
    )
    building_bonus: int = _number(
        Settings.building_bonus, 99, "T2: What a village's new building gives at once."
    )
    building_delay: int = _number(
        Settings.building_delay, 9, "T5: Periods until a village's new building produces."
    )

    siege_wood: int = _number(Settings.siege_wood, 99, "S2: Wood that a siege costs.")
    siege_minutes: int = _number(
        Settings.siege_minutes, 240, "S2: Minutes from the siege to the battle.", 1
    )
    cancel_refunds: bool = _switch(
        Settings.cancel_refunds, "S2: The wood is given back when staff cancel a siege."
    )
    battle_gap_minutes: int = _number(
        Settings.battle_gap_minutes, 120, "S2: Warn when one CP's battles are closer than this."
    )
    later_minutes: int = _number(
        Settings.later_minutes, 60, "S4: Minutes that late attackers are given.", 1
    )
    hobbits_besiege: bool = _switch(Settings.hobbits_besiege, "S5: Hobbits may besiege.")
    siege_needs_sash: bool = _switch(Settings.siege_needs_sash, "S5: Only PvP players besiege.")
    siege_cooldown_minutes: int = _number(
        Settings.siege_cooldown_minutes, 1440, "S6: Minutes after a battle before the next siege."
    )
    sieges_per_nation: int = _number(
        0, 99, "S6: Sieges that a nation may hold at once; 0 for any number. Needs the link."
    )
    siege_before_pvp: bool = _switch(
        Settings.siege_before_pvp, "S7: A siege may start before PvP opens."
    )
    next_morning_minutes: int = _number(
        Settings.next_morning_minutes,
        600,
        "S8: A battle too late for today is fought this long after tomorrow's start; 0 refuses it.",
    )
    short_warning_minutes: int = _number(
        15, 240, "S9: Ask whether to postpone when defenders get less warning than this."
    )

    dungeon_mana: int = _number(Settings.dungeon_mana, 99, "D1: Mana that an entry costs.")
    dungeon_xp: int = _number(Settings.dungeon_xp, 999, "D3: XP for passing.")
    caver_xp: int = _number(0, 999, "D5: XP for the Caver.")
    passes_per_period: int = _number(
        Settings.passes_per_period, 99, "D6: A hero's passes per dungeon and period; 0 for any."
    )
    overdue_minutes: int = _number(
        Settings.overdue_minutes, 240, "D6: Flag a hero who is inside for longer.", 1
    )
