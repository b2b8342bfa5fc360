"""Heroscape's combat arithmetic (X16–X22)."""

from hlaska_core.table import Refused, whole

MOST_DICE = 30
LEVEL, ATTACKER_HIGHER, DEFENDER_HIGHER, HIGHER_SPECIAL = 0, 1, 2, 3
# X19: of a die's six faces.
SKULLS, SHIELDS = 3, 2


def check_faces(skulls: int, shields: int) -> None:
    if whole(skulls, 1, 5) + whole(shields, 1, 5) > 6:
        raise Refused("A die has only six faces.|Kostka má jen šest stěn.")


def dice_counts(
    attack: int, defence: int, stance: int, attack_bonus: int = 0, defence_bonus: int = 0
) -> "tuple[int, int]":
    """X17, X18: height gives a die, but not to a special attack. Bonuses are glyphs and powers."""
    whole(stance, LEVEL, HIGHER_SPECIAL)
    attack = whole(attack, 0, MOST_DICE) + attack_bonus + (stance == ATTACKER_HIGHER)
    defence = whole(defence, 0, MOST_DICE) + defence_bonus + (stance == DEFENDER_HIGHER)
    return whole(max(0, attack), 0, MOST_DICE), whole(max(0, defence), 0, MOST_DICE)


def wounds(skulls: int, shields: int) -> int:
    return max(0, skulls - shields)


def reach(card_range: int, glyph: int) -> int:
    """X22: a range glyph helps only figures with Range 4 or more."""
    return card_range + glyph if card_range >= 4 else card_range
