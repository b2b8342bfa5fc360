"""Heroscape's army cards, which players type in themselves, and what is left of each army."""

from hlaska_core.table import Refused, whole

UNIQUE, UNCOMMON, COMMON = 0, 1, 2
LONGEST_NAME = 30


class ArmyCard:
    """`attack` and `defence` only save keying them in; 0 means that nobody typed them."""

    def __init__(
        self,
        name: str,
        points: int,
        rarity: int,
        figures: int,
        life: int,
        attack: int = 0,
        defence: int = 0,
    ) -> None:
        if not 0 < len(name.strip()) <= LONGEST_NAME:
            raise Refused("A name has 1 to {} letters.|Jméno má 1 až {} znaků.", LONGEST_NAME)
        self.name = name.strip()
        self.points = whole(points, 0, 9999)
        self.rarity = whole(rarity, UNIQUE, COMMON)
        self.figures = whole(figures, 1, 12)
        self.life = whole(life, 1, 99)
        self.attack = whole(attack, 0, 30)
        self.defence = whole(defence, 0, 30)
        if figures > 1 and life > 1:
            raise Refused("A squad's figures have 1 life.|Figurky jednotky mají 1 život.")

    def fields(self) -> "list[object]":
        """The arguments that make this card again."""
        return [
            self.name,
            self.points,
            self.rarity,
            self.figures,
            self.life,
            self.attack,
            self.defence,
        ]


class Army:
    """A card on the table with its figures' lives. Repeated Common cards share one (X9)."""

    def __init__(self, card: ArmyCard, copy: int) -> None:
        self.card = card
        self.name = card.name if copy == 1 else f"{card.name} ({copy})"
        self.lives = [card.life] * card.figures

    def cost(self) -> int:
        return len(self.lives) // self.card.figures * self.card.points

    def alive(self) -> int:
        return sum(1 for life in self.lives if life)

    def activates(self) -> int:
        """X9: how many figures one marker moves."""
        return min(self.alive(), self.card.figures)

    def wound(self, wounds: int, figure: int = -1) -> None:
        """X19: wounds never spill over to a second figure. Negative ones heal or revive.

        Unless `figure` says which, it is the first that the change can affect.
        """
        limit = 0 if wounds >= 0 else self.card.life
        able = [index for index, life in enumerate(self.lives) if life != limit]
        if figure == -1 and able:
            figure = able[0]
        if figure not in able and wounds < 0:
            raise Refused("There is nothing to heal.|Není co léčit.")
        if figure not in able:
            raise Refused("That figure is dead.|Tato figurka už padla.")
        self.lives[figure] = min(self.card.life, max(0, self.lives[figure] - wounds))


def enlist(armies: "list[Army]", card: ArmyCard, limit: int, share_commons: bool) -> None:
    """X2: adds a card to one player's armies. A `limit` of 0 is none."""
    same = [army for army in armies if army.card.name.lower() == card.name.lower()]
    if same and UNIQUE in (card.rarity, same[0].card.rarity):
        raise Refused("Only one copy of a Unique card.|Unikátní kartu smíš mít jen jednou.")
    if same and same[0].card.fields()[1:] != card.fields()[1:]:
        raise Refused("Another card has this name.|Toto jméno už má jiná karta.")
    left = limit - sum(army.cost() for army in armies)
    if limit and card.points > left:
        raise Refused("Over the limit. Points left: {}.|Přes limit. Zbývá bodů: {}.", left)
    if sum(len(army.lives) // army.card.figures for army in armies) == 24:
        raise Refused("At most 24 cards each.|Nejvýš 24 karet na hráče.")
    if same and card.rarity == COMMON and share_commons:
        same[0].lives += [card.life] * card.figures
    else:
        armies.append(Army(card, len(same) + 1))


def surviving_points(armies: "list[Army]") -> int:
    """X4: a card with one figure alive counts in full; Common survivors fill whole cards."""
    kinds: "dict[str, tuple[ArmyCard, int]]" = {}
    for army in armies:
        kind = (army.card.name if army.card.rarity == COMMON else army.name).lower()
        kinds[kind] = (army.card, army.alive() + (kinds[kind][1] if kind in kinds else 0))
    return sum(-(-alive // card.figures) * card.points for card, alive in kinds.values())


def draft_place(pick: int, players: int) -> int:
    """X3: whose pick this is, both counted from 0 and from the player who starts."""
    if players == 2:
        return (0, 1, 1)[pick] if pick < 3 else (pick + 1) % 2
    lap, place = divmod(pick, players)
    return players - 1 - place if lap % 2 else place
