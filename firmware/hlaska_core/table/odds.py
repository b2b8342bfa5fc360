"""Exact odds of a Heroscape attack, in whole numbers."""

from hlaska_core.table.combat import SHIELDS, SKULLS, wounds


def _ways(dice: int, faces: int) -> "list[int]":
    """In how many of the 6^dice throws a symbol on `faces` faces shows 0, 1, 2… times."""
    ways = [1]
    for _ in range(dice):
        ways = [miss * (6 - faces) + hit * faces for miss, hit in zip(ways + [0], [0] + ways)]
    return ways


def wound_ways(
    attack: int, defence: int, skull_faces: int = SKULLS, shield_faces: int = SHIELDS
) -> "list[int]":
    """In how many of all the equally likely throws an attack deals 0, 1, 2… wounds."""
    ways = [0] * (attack + 1)
    for skulls, attacks in enumerate(_ways(attack, skull_faces)):
        for shields, defences in enumerate(_ways(defence, shield_faces)):
            ways[wounds(skulls, shields)] += attacks * defences
    return ways
