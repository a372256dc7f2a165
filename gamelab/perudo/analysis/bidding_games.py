"""Two-player bidding games that are given as tables."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.native.kernels import Array

from ..agents.duel.cfr_kernels import Bidding
from .equilibrium import Equilibrium, find_equilibrium

MAX_TABLE_BIDS = 32
MAX_HANDS = 36


def _array(name: str, value: Any, dimensions: int, low: float, high: float) -> Array:
    entries = checks.items(
        name, value.to_numpy() if isinstance(value, pd.DataFrame) else value, 1, MAX_HANDS
    )
    try:
        array = np.asarray(entries)
    except (ValueError, MemoryError):
        raise ValueError(f"{name} must be a small, even table, not {checks.brief(value)}") from None
    if array.dtype.kind not in "biuf" or array.ndim != dimensions:
        raise TypeError(
            f"{name} must be a {dimensions}-dimensional array of numbers, not {checks.brief(value)}"
        )
    if not array.size or not ((array >= low) & (array <= high)).all():
        raise ValueError(
            f"{name} must hold numbers from {low:g} to {high:g}, not {checks.brief(value)}"
        )
    return array.astype(float)


def _checked_legal(raises: Any, openings: Any) -> Array:
    """The bids that may follow each bid and, in a last row, those that may open."""
    table = _array("raises", raises, 2, 0, 1)
    count = len(table)
    if table.shape != (count, count) or count > MAX_TABLE_BIDS:
        raise ValueError(
            f"raises must be square, with at most {MAX_TABLE_BIDS} bids, not {table.shape}"
        )
    if np.tril(table).any():
        raise ValueError("raises must allow only later bids: raises[i][j] is False unless j > i")
    first = np.ones(count) if openings is None else _array("openings", openings, 1, 0, 1)
    if len(first) != count or not first.any():
        raise ValueError(f"openings must have {count} entries, of which at least one is True")
    legal = np.vstack([table, first])
    if (legal % 1).any():
        raise ValueError("raises and openings must hold only True and False")
    return legal == 1


def _checked_chances(chances: Any, sizes: tuple[int, ...]) -> list[Array]:
    if chances is None:
        return [np.full(size, 1 / size) for size in sizes]
    pair = [_array("each of chances", c, 1, 0, 1) for c in checks.items("chances", chances, 2, 2)]
    if tuple(map(len, pair)) != sizes or not np.allclose([c.sum() for c in pair], 1):
        raise ValueError(f"chances must have {sizes[0]} and {sizes[1]} entries, each summing to 1")
    return pair


def _as_bidding(legal: Array, payoffs: Array, chances: list[Array]) -> Bidding:
    """The game for the solver: each hand is a kind of its own, and an unlisted raise is called."""
    count, *sizes = payoffs.shape[1:]
    width = max(sizes)
    payoff = np.zeros((3, 2, count, width, width))
    payoff[..., : sizes[0], : sizes[1]] = payoffs[::-1]
    chance = np.array([np.pad(each, (0, width - len(each))) for each in chances])
    kinds = np.tile(np.eye(width), (2, count, 1, 1))
    return Bidding(np.array([legal, legal]), 1, np.array(sizes), chance, kinds, payoff)


def solve_bidding(
    raises: Any, payoffs: Any, openings: Any = None, chances: Any = None, tolerance: float = 1e-4
) -> Equilibrium:
    """Solve a game in which two players with hidden hands raise in turn until one of them calls.

    `raises[i][j]` says whether bid j may follow bid i, and `openings[j]` whether it may open.
    `payoffs[bidder][bid][opener's hand][other's hand]` goes to the opener, player 0, when that
    player's bid is called. `chances` holds each player's chance of each hand; by default all are
    alike. It stops once the exploitability is at most `tolerance`.

    >>> win_with_the_second_hand = [[[[-1], [1]]], [[[0], [0]]]]
    >>> solve_bidding([[False]], win_with_the_second_hand, chances=([0.25, 0.75], [1])).value
    0.5
    """
    legal = _checked_legal(raises, openings)
    count = len(legal) - 1
    payoffs = _array("payoffs", payoffs, 4, -1e6, 1e6)
    sizes = payoffs.shape[2:]
    if payoffs.shape[:2] != (2, count) or max(sizes) > MAX_HANDS:
        raise ValueError(
            f"payoffs must have the shape (2, {count}, hands, hands), with at most {MAX_HANDS} "
            f"hands for each player, not {payoffs.shape}"
        )
    chances = _checked_chances(chances, sizes)
    tolerance = checks.number("tolerance", tolerance, 1e-6, 1e6)
    hands = tuple(tuple(range(size)) for size in sizes)
    game = _as_bidding(legal, payoffs, chances)
    return find_equilibrium(game, tolerance, tuple(range(count)), hands, {"tolerance": tolerance})
