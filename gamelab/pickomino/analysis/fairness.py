"""How unusual a roll is, and whether the dice are loaded."""

from __future__ import annotations

import collections
import functools
import itertools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from gamelab.core import checks
from gamelab.core.native.kernels import Array

from ..notation import MAX_ROLLS, read_dice
from ..rules.pieces import MAX_DICE, WORM

FAIR = 1 / WORM
MAX_CHARACTERS = 2_000_000
EXACT_UP_TO = 60  # dice; with more, every face is expected over ten times


def _orders(counts: Iterable[int]) -> int:
    """The number of ways in which dice can fall so that their faces have these counts."""
    counts = list(counts)
    return math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))


def _counts(roll: Any) -> list[int]:
    dice = read_dice("roll", roll)
    if not 1 <= len(dice) <= MAX_DICE:
        raise ValueError(
            f"roll must have 1 to {MAX_DICE} dice, but {checks.brief(roll)} has {len(dice)}"
        )
    return list(collections.Counter(dice).values())


def roll_probability(roll: Any) -> float:
    """The chance of a roll, in any order.

    >>> round(1 / roll_probability("w w")), round(1 / roll_probability("w 5"))
    (36, 18)
    """
    counts = _counts(roll)
    return _orders(counts) / WORM ** sum(counts)


@functools.cache
def _all_orders(dice: int) -> Array:
    rolls = itertools.combinations_with_replacement(range(WORM), dice)
    return np.array([_orders(collections.Counter(roll).values()) for roll in rolls])


def roll_rarity(roll: Any) -> float:
    """The chance of a roll that is no likelier than this one: 1 for the most ordinary.

    Any one roll of eight dice is improbable, so this is the fairer measure of surprise.

    >>> round(roll_rarity("w w"), 4), roll_rarity("w 5")
    (0.1667, 1.0)
    """
    counts = _counts(roll)
    orders = _all_orders(sum(counts))
    return float(orders[orders <= _orders(counts)].sum() / WORM ** sum(counts))


def count_faces(rolls: Any) -> list[int]:
    """How often each face comes up in some rolls, typed as one text or listed."""
    if isinstance(rolls, str):
        if len(rolls) > MAX_CHARACTERS:
            raise ValueError(
                f"rolls must be at most {MAX_CHARACTERS:,} characters, not {len(rolls):,}"
            )
        entries = list(collections.Counter(rolls.replace(",", " ").split()).items())
    elif isinstance(rolls, set | frozenset | pd.DataFrame):
        raise TypeError(f"rolls must be text or a list, not a {type(rolls).__name__}")
    else:
        entries = [(roll, 1) for roll in checks.items("rolls", rolls, 0, MAX_ROLLS)]
    counts = [0] * WORM
    for roll, times in entries:
        for face in read_dice("rolls", roll):
            counts[face - 1] += times
        if sum(counts) > MAX_CHARACTERS:
            raise ValueError(f"rolls must have at most {MAX_CHARACTERS:,} dice")
    if not any(counts):
        raise ValueError(f"rolls must have at least one die, not {checks.brief(rolls)}")
    return counts


@functools.lru_cache(maxsize=64)
def _square_tails(dice: int) -> Array:
    """The chance that the squares of the faces' counts sum to at least 0, 1, 2 and so on.

    Pearson's statistic rises with that sum, so this is its exact distribution.
    """
    ways = np.zeros((dice + 1, dice**2 + 1))  # by the dice placed so far, and their sum
    ways[0, 0] = math.factorial(dice)
    for _ in range(WORM):
        before, ways = ways, ways.copy()
        for count in range(1, dice + 1):
            weight = FAIR**count / math.factorial(count)
            ways[count:, count**2 :] += weight * before[:-count, : -(count**2)]
    return np.minimum(np.cumsum(ways[dice, ::-1])[::-1], 1)


def _p_values(counts: list[int]) -> dict[str, float]:
    dice, squares, worms = sum(counts), sum(count**2 for count in counts), counts[-1]
    if dice <= EXACT_UP_TO:
        uneven = _square_tails(dice)[squares]
    else:
        uneven = special.chdtrc(WORM - 1, WORM * squares / dice - dice)
    wormy = special.bdtrc(worms - 1, dice, FAIR) if worms else 1.0
    return {"any face is off": uneven, "too many worms": wormy}


def check_dice(rolls: Any, *, level: float = 0.05) -> pd.DataFrame:
    """Two tests of some rolls: Pearson's, that any face is off, and one for too many worms.

    `suspicious` is true where `p_value` is at most half of `level`, so that fair dice fail either
    test no more often than `level`. `attrs["counts"]` has the count of each face.

    >>> check_dice(["1 2 2 2 2 2 4 5", "w w 3 1 5 5 4"])["suspicious"].tolist()
    [False, False]
    """
    level = checks.number("level", level, 1e-6, 0.5)
    counts = count_faces(rolls)
    rows = [(test, sum(counts), p, p <= level / 2) for test, p in _p_values(counts).items()]
    table = pd.DataFrame(rows, columns=["test", "dice", "p_value", "suspicious"])
    table.attrs = {"counts": tuple(counts), "level": level}
    return table
