"""What the clock means to a monster: encounter cards and the End of hope (N2), safe zones (P4)."""

import datetime

from hlaska_server.setup.fight_rules import FightRules
from hlaska_server.setup.rules import Rules


def encounter_cards(rules: FightRules, phase: int) -> str:
    """`phase` counts from 1; 0 is the night."""
    return rules.encounter_cards[:phase][-1] if phase else ""


def hope_bonus(rules: FightRules, timed: int) -> int:
    return rules.hope_bonus + (0 if rules.hope_replaces else timed)


def safe_zones(rules: Rules, time: datetime.time) -> list[str]:
    zones = {"towns": True, "villages": rules.villages_safe, "river": time < rules.lunch}
    return [zone for zone, safe in zones.items() if safe]
