"""The settings under which an organiser's override is judged at a village or a dungeon."""

from hlaska_core import schedule
from hlaska_core.settings import FOREVER, Settings
from hlaska_core.village import MAX_BUILDINGS


def lenient(settings: Settings) -> Settings:
    """The same prices, with every "may not" lifted.

    What is still refused has no meaning, such as a second siege or a result with no siege.
    """
    values = dict(vars(settings))
    values.update(days=(0, FOREVER), pauses=(), periods=(0, *settings.periods[1:]))
    values.update(pvp_override=schedule.PVP_OPEN, village_slots=MAX_BUILDINGS)
    values.update(hobbits_besiege=1, siege_needs_sash=0, siege_cooldown_minutes=0)
    values.update(sieges_until=0, nations_at_limit=0, passes_per_period=0)
    values.update(payout_under_siege=1, only_steward_collects=0, one_producer=0)
    return Settings(values)
