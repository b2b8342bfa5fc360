"""Fair dice, and the damage of an attack (C9, C10).

A roll is one list of faces in the order they fell. Every face but a six ends one k6+.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def fair_faces(data: bytes, sides: int) -> "list[int]":
    """A face for nearly every byte. Those above the last multiple of `sides` would favour 1."""
    return [byte % sides + 1 for byte in data if byte < 256 - 256 % sides]


def dice_for(first_round_shot: bool) -> int:
    """C10: how many k6+ an attack rolls."""
    return 2 if first_round_shot else 1


def dice_left(faces: "list[int]", dice: int) -> int:
    """How many of the k6+ are still to be rolled. Below zero, there are too many faces."""
    return dice - len(faces) + faces.count(6)


def finish_roll(faces: "list[int]", dice: int, random_bytes: "Callable[[int], bytes]") -> None:
    """Rolls whatever is missing from `faces`."""
    while dice_left(faces, dice) > 0:
        faces.extend(fair_faces(random_bytes(1), 6))


def damage(attack: int, defence: int, faces: "list[int]") -> int:
    """C9, for a finished roll."""
    return max(0, attack + sum(faces) - defence)
