"""Dice that depend only on the game's seed and on which roll this is.

So a roll that is undone and made again shows the same faces: undo grants no reroll.
"""

import hashlib

from hlaska_core.dice import fair_faces


def roll(seed: str, which: str, count: int, sides: int) -> "list[int]":
    """`count` faces from 1 to `sides`. Asking for more dice leaves the first ones as they were."""
    faces: "list[int]" = []
    block = 0
    while len(faces) < count:
        digest = hashlib.sha256(f"{seed} {which} {block}".encode()).digest()
        faces += fair_faces(digest, sides)
        block += 1
    return faces[:count]
