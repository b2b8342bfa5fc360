"""What the clock means to a monster: encounter cards and the End of hope (N2), safe zones (P4)."""

import datetime

from hlaska_server.combat.tables import Combat
from hlaska_server.rules import Rules


def encounter_cards(tables: Combat, phase: int) -> str:
    """`phase` counts from 1; 0 is the night."""
    return tables.encounter_cards[:phase][-1] if phase else ""


def hope_bonus(tables: Combat, timed: int) -> int:
    return tables.hope_bonus + (0 if tables.hope_replaces else timed)


def safe_zones(rules: Rules, time: datetime.time) -> list[str]:
    zones = {"towns": True, "villages": rules.villages_safe, "river": time < rules.lunch}
    return [zone for zone, safe in zones.items() if safe]
