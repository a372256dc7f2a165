"""What a table is worth by the Independent Chip Model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.model.notation import is_nothing, read_numbers
from gamelab.core.native.kernels import Array

from ..rules.odds import fill_places

MAX_ICM_PLAYERS = 12
MAX_STACK = 10**9
MAX_PAYOUT = 1e12


def _plain(values: Any, kinds: tuple[type, ...], low: float, high: float, most: int) -> bool:
    """Whether this is a list that needs no closer look. The checks cost more than ICM does."""
    return (
        type(values) in (list, tuple)
        and 1 <= len(values) <= most
        and all(type(value) in kinds and low <= value <= high for value in values)
    )


def checked_stacks(dice: Any) -> Sequence[int]:
    """Each player's dice, at a table where someone has some."""
    if not _plain(dice, (int,), 0, MAX_STACK, MAX_ICM_PLAYERS):
        dice = read_numbers("dice", dice, whole=True)
        dice = checks.wholes("dice", dice, 0, MAX_STACK, fewest=1, most=MAX_ICM_PLAYERS)
    if not any(dice):
        raise ValueError(f"dice must give at least one player a die, not {list(dice)}")
    return dice


def checked_payouts(payouts: Any, players: int) -> list[float]:
    """A payout for each place. Places beyond those given pay nothing."""
    if is_nothing(payouts):
        return list(range(players - 1, -1, -1))
    if not _plain(payouts, (int, float), -MAX_PAYOUT, MAX_PAYOUT, players):
        entries = checks.items("payouts", read_numbers("payouts", payouts), 1, players)
        payouts = [
            checks.number(f"payouts[{place}]", payout, -MAX_PAYOUT, MAX_PAYOUT)
            for place, payout in enumerate(entries)
        ]
    return [*payouts, *[0] * (players - len(payouts))]


def places_of(stacks: Any) -> Array:
    """`place_odds` for stacks that are known to be sound."""
    odds = np.zeros((len(stacks), len(stacks)))
    fill_places(np.array(stacks, np.float64), odds)
    return odds


def place_odds(dice: Sequence[int] | str) -> Array:
    """ICM's chance of each place: a row per player and a column per place, the best first.

    >>> place_odds([3, 1]).tolist()
    [[0.75, 0.25], [0.25, 0.75]]
    """
    return places_of(checked_stacks(dice))


def icm(dice: Sequence[int] | str, payouts: Sequence[float] | str | None = None) -> Array:
    """Each player's expected payout by the Independent Chip Model, with dice as chips.

    `payouts` go by place, and are N − 1, N − 2, …, 0 by default. Players with no dice share the
    last places' payouts equally.

    >>> icm([5, 3, 1]).round(3).tolist()
    [1.458, 1.125, 0.417]
    """
    stacks = checked_stacks(dice)
    return places_of(stacks).dot(np.array(checked_payouts(payouts, len(stacks)), np.float64))


def value_after(
    counts: Sequence[int], payouts: Sequence[float], chips: Any, seat: int, change: int
) -> float:
    """Seat 0's value once a seat's dice have changed. Seats that were out already finish lower."""
    changed = [count + change * (other == seat) for other, count in enumerate(counts) if count]
    stacks = [chips[min(count, len(chips) - 1)] for count in changed]
    return float(places_of(stacks)[0] @ payouts[: len(stacks)])
