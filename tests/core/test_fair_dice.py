"""The box's own rolls follow the law of a real k6+."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from hlaska_core import dice


def chance(total, count):
    """Of that total on `count` real k6+."""
    if count == 1:
        return Fraction(1, 6 ** (total // 6 + 1)) if total % 6 else Fraction(0)
    return sum(chance(first, 1) * chance(total - first, 1) for first in range(1, total))


def after_one_byte(faces, count, byte):
    faces, source = list(faces), iter([byte])
    try:
        dice.finish_roll(faces, count, lambda size: bytes([next(source)]))
    except StopIteration:
        return tuple(faces), False
    return tuple(faces), True


@pytest.mark.parametrize("count", [1, 2])
def test_c9_every_value_of_the_source_gives_exactly_the_law_of_real_dice(count):
    """Walks the tree of all byte strings. A byte that is thrown away only repeats the draw."""
    totals, rolling = Counter(), {(): Fraction(1)}
    while rolling:
        faces, weight = rolling.popitem()
        outcomes = Counter(after_one_byte(faces, count, byte) for byte in range(256))
        used = 256 - outcomes.pop((faces, False))
        for (longer, finished), ways in outcomes.items():
            if finished:
                totals[sum(longer)] += weight * ways / used
            elif sum(longer) < 30:
                rolling[longer] = weight * ways / used
    assert [totals[total] for total in range(31)] == [chance(total, count) for total in range(31)]


def chi_square(rolls, count):
    """Totals from 19 up share one class."""
    seen = Counter(min(total, 19) for total in rolls)
    law = {total: chance(total, count) for total in range(19) if chance(total, count)}
    law[19] = 1 - sum(law.values())
    assert set(seen) == set(law)
    return sum((seen[t] - len(rolls) * p) ** 2 / (len(rolls) * p) for t, p in law.items())


@pytest.mark.parametrize(("count", "limit"), [(1, 37.70), (2, 40.79)])  # p = 0.001; 15 and 17 d.f.
def test_c9_a_seeded_sample_agrees_with_real_dice(count, limit):
    source, rolls = random.Random(2027), []
    for _ in range(60_000):
        faces = []
        dice.finish_roll(faces, count, source.randbytes)
        rolls.append(sum(faces))
    assert chi_square(rolls, count) < limit
