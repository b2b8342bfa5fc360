"""Dice that depend only on the game's seed and on which roll this is.

So a roll that is undone and made again shows the same faces: undo grants no reroll.
"""

import hashlib


def roll(seed: str, which: str, count: int, sides: int) -> "list[int]":
    """`count` faces from 1 to `sides`. Asking for more dice leaves the first ones as they were."""
    faces: "list[int]" = []
    # Bytes above the last whole multiple of `sides` would favour the low faces.
    fair = 256 - 256 % sides
    block = 0
    while len(faces) < count:
        digest = hashlib.sha256(f"{seed} {which} {block}".encode()).digest()
        faces += [byte % sides + 1 for byte in digest if byte < fair]
        block += 1
    return faces[:count]
