"""How a record names a player: one number that holds the card's number and the nation.

A box has no roster, so the nation travels with the number. Number 0 is "someone of that nation",
for a child without a card. A ref of 0 is nobody.
"""

MAX_NATIONS = 6  # one dice key each


def ref(number: int, nation: int) -> int:
    return number << 3 | nation


def number_of(player: int) -> int:
    return player >> 3


def nation_of(player: int) -> int:
    return player & 7


def may_be_same(one: int, other: int) -> bool:
    """An unnamed player matches anyone of that nation."""
    if one == other:
        return True
    return nation_of(one) == nation_of(other) and not (number_of(one) and number_of(other))
