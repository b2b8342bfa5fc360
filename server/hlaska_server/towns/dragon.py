"""A nation's young dragon (G1-G3). Its timers run in play time only.

Meals fall due in numbered slots from the opening of the egg. `served` is the last slot that was
fed or has passed beyond making up.
"""

from dataclasses import dataclass, replace

from hlaska_core import schedule
from hlaska_core.records import Record
from hlaska_core.settings import Settings
from hlaska_server.setup.town_rules import TownRules
from hlaska_server.towns import kinds


@dataclass(frozen=True)
class Dragon:
    won_egg: bool = False
    nest_at: int = 0
    opened_at: int = 0
    served: int = 0
    meals: int = 0

    def has_egg(self, rules: TownRules, nation: str) -> bool:
        return self.won_egg or nation in rules.eggs or bool(self.nest_at or self.opened_at)

    def incubated(self, rules: TownRules, settings: Settings, at: int) -> bool:
        return schedule.play_seconds(settings, self.nest_at, at) >= rules.hatch_minutes * 60

    def hatches_at(self, rules: TownRules, settings: Settings) -> int:
        """0 if the known play time ends first."""
        return schedule.after_play(settings, self.nest_at, rules.hatch_minutes * 60)

    def _slots(self, rules: TownRules, settings: Settings, at: int) -> int:
        if not self.opened_at:
            return 0
        played = schedule.play_seconds(settings, self.opened_at, at)
        return played // (rules.meal_minutes * 60) + rules.first_meal_at_once

    def hunger(self, rules: TownRules, settings: Settings, at: int) -> int:
        """How many meals it takes now."""
        return max(0, min(self._slots(rules, settings, at) - self.served, rules.meals_at_once))

    def hibernates(self, rules: TownRules, settings: Settings, at: int) -> bool:
        """Whether a whole slot has gone by unfed."""
        return self._slots(rules, settings, at) - self.served > 1

    def next_meal_at(self, rules: TownRules, settings: Settings, at: int) -> int:
        waits = self._slots(rules, settings, at) + 1 - rules.first_meal_at_once
        return schedule.after_play(settings, self.opened_at, waits * rules.meal_minutes * 60)

    def after(self, rules: TownRules, settings: Settings, record: Record) -> "Dragon":
        if record.kind == kinds.EGG:
            return replace(self, won_egg=True)
        if record.kind == kinds.NEST:
            return replace(self, nest_at=self.nest_at or record.at)
        opened = replace(self, opened_at=self.opened_at or record.at)
        if record.kind == kinds.HATCH:
            return opened
        slots = opened._slots(rules, settings, record.at)
        served = max(self.served, slots - rules.meals_at_once) + record.arg("count")
        return replace(opened, served=min(served, slots), meals=self.meals + record.arg("count"))
