"""Soumrak's final scoring (E17)."""

from hlaska_core.table import Refused, whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

MOST = 20


class Sheet:
    """One player's inner places, each (value, ritual's value, type), stones and council points."""

    def __init__(
        self, places: "Sequence[tuple[int, int, str]]", stones: "Sequence[str]", council: int
    ) -> None:
        if len(places) > MOST or len(stones) > MOST:
            raise Refused("At most {0} places and {0} stones.|Nejvýš {0} vřídel a kamenů.", MOST)
        self.places = [(whole(v, 0, 999), whole(r, -999, 999), kind) for v, r, kind in places]
        self.stones = list(stones)
        self.council = whole(council, -999, 999)

    def score(self, track: int, double_ritual: bool = True) -> "tuple[int, list[int]]":
        """The total, and which places get a stone.

        A stone fits one type and a place takes one stone, so the types are independent, and
        within each the highest gains first is the best placement.
        """
        gains = [value + ritual * double_ritual for value, ritual, _ in self.places]
        free = [stone.strip().lower() for stone in self.stones]
        doubled = []
        for index in sorted(range(len(gains)), key=lambda index: (-gains[index], index)):
            kind = self.places[index][2].strip().lower()
            if gains[index] > 0 and kind in free:
                free.remove(kind)
                doubled.append(index)
        places = sum(value + ritual for value, ritual, _ in self.places)
        return track + places + sum(gains[i] for i in doubled) + self.council, sorted(doubled)
