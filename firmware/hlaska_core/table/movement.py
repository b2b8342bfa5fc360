"""Heroscape's movement and engagement (X10–X14, X20, X21), for a path that a player describes."""

from hlaska_core.table import Refused

FALL = 10


class Hex:
    """`level` is the surface stood on, so water is entered 1 lower than its bank.

    `holds` is "", "friend", "enemy", or "tight" where the figure does not fit. `swap` says that a
    two-hex figure steps here with its other end.
    """

    def __init__(self, level: int, water: bool = False, holds: str = "", swap: bool = False):
        self.level = level
        self.water = water
        self.holds = holds
        self.swap = swap


class Enemy:
    """A figure that neighbours the hexes of the path whose indexes are in `beside`."""

    def __init__(self, level: int, height: int, beside: "list[int]") -> None:
        self.level = level
        self.height = height
        self.beside = beside


def engaged(level: int, height: int, other_level: int, other_height: int) -> bool:
    """X20, for figures on neighbouring hexes."""
    return abs(level - other_level) < (height if level <= other_level else other_height)


class Move:
    """Judges a path that starts with the figure's own hex, or with its rear and leading hexes.

    `costs` has each step's cost. `faults` has (hex index, why not), and is empty for a legal move.
    `falls` lists the hexes reached by a fall. `left` lists the enemies who may roll a die, and
    `engaged` those whom alone the figure may then attack.
    """

    def __init__(
        self, move: int, height: int, path: "list[Hex]", two_hex: bool, enemies: "list[Enemy]"
    ) -> None:
        if len(path) < 1 + two_hex:
            raise Refused("Enter where the figure stands.|Zadej, kde figurka stojí.")
        self._height, self._path = height, path
        self.costs: "list[int]" = []
        self.faults: "list[tuple[int, Refused]]" = []
        self.falls: "list[int]" = []
        self.left: "list[int]" = []
        rear, lead = 0, int(two_hex)
        self.engaged = self._engaged(enemies, rear, lead)
        stopped = False
        for index in range(lead + 1, len(path)):
            if path[index].swap:
                rear, lead = lead, rear
            if stopped:
                self._fault(index, "Water ended the move a hex earlier.|Pohyb už skončil ve vodě.")
            self._step(lead, index, move)
            rear, lead = lead if two_hex else index, index
            stopped = path[rear].water and path[lead].water
            before, self.engaged = self.engaged, self._engaged(enemies, rear, lead)
            self.left += [e for e in before if e not in self.engaged and e not in self.left]
        if self.costs:
            self._stop(rear, lead)

    def _step(self, start: int, index: int, move: int) -> None:
        target = self._path[index]
        rise = target.level - self._path[start].level
        spent = sum(self.costs)
        self.costs.append(1 + max(0, rise))
        if rise >= self._height:
            words = "A rise of {} is too high for height {}.|Převýšení {} je na výšku {} moc."
            self._fault(index, words, rise, self._height)
        if -rise >= self._height + FALL:
            self.falls.append(index)
        if target.holds == "enemy":
            self._fault(index, "An enemy blocks the way.|V cestě stojí nepřítel.")
        if target.holds == "tight":
            self._fault(index, "The figure does not fit here.|Sem se figurka nevejde.")
        if spent <= max(0, move) < sum(self.costs):
            self._fault(index, "Move {} does not reach this far.|Pohyb {} sem nestačí.", move)

    def _stop(self, rear: int, lead: int) -> None:
        one, other = self._path[rear], self._path[lead]
        if "friend" in (one.holds, other.holds):
            self._fault(lead, "It cannot stop on another figure.|Na obsazeném poli nelze zastavit.")
        if one.water != other.water:
            self._fault(lead, "It cannot stop half in water.|Nelze zastavit napůl ve vodě.")
        elif one.level != other.level:
            self._fault(lead, "Both ends must stop level.|Oba konce musí stát stejně vysoko.")

    def _engaged(self, enemies: "list[Enemy]", rear: int, lead: int) -> "list[int]":
        return [
            number
            for number, enemy in enumerate(enemies)
            if any(
                end in enemy.beside
                and engaged(self._path[end].level, self._height, enemy.level, enemy.height)
                for end in (rear, lead)
            )
        ]

    def _fault(self, index: int, words: str, *values: int) -> None:
        self.faults.append((index, Refused(words, *values)))
