"""An equilibrium of a round, to a tolerance that exact best responses confirm."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks, progress
from gamelab.core.native.kernels import Array

from ..agents.duel.bid_trees import path_of
from ..agents.duel.cfr import Solver, best_response
from ..agents.duel.cfr_kernels import DUDO, RAISE, Bidding
from ..agents.duel.strategy import Strategy
from ..notation import parse_bids
from ..rules.moves import FIRST_BID

MAX_NODES = 100_000
MAX_ITERATIONS = 50_000
BATCH = 25
"""Iterations between two measurements of the exploitability."""
NEW_NODES = 600
"""The most raises that join the tree after a measurement."""


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Equilibrium:
    """A pair of strategies. The game's true worth to the opener lies from `low` to `high`.

    `low` is what the opener gets against a best response, and `high` what a best response gets
    against the other player. `hands` and `chances` hold the opener's, then the other player's.
    """

    low: float
    high: float
    iterations: int
    bids: tuple[Any, ...]
    hands: tuple[tuple[Any, ...], ...]
    chances: tuple[tuple[float, ...], ...]
    legal: Array
    """By mover, standing bid and raise; a last standing bid stands for the opening."""
    tree: Strategy
    """Both players' weights, on the tree that the solver grew."""
    settings: dict[str, Any]
    agent: Callable[..., Any] | None = None
    """From `solve_endgame`: an agent that plays this round, and the others of the endgame."""

    @property
    def value(self) -> float:
        """The opener's expected pay-off, to within the exploitability."""
        return (self.low + self.high) / 2

    @property
    def exploitability(self) -> float:
        """What a best response gains, as the mean over both seats."""
        return max(self.high - self.low, 0.0) / 2

    def __repr__(self) -> str:
        return f"<worth {self.value:.5f} to the opener; exploitability {self.exploitability:.1e}>"

    def _numbered(self, bids: Any) -> list[int]:
        if isinstance(self.bids[0], int):
            most = len(self.bids)
            return list(checks.wholes("bids", bids, 0, most - 1, fewest=0, most=most))
        said = parse_bids(bids, "bids")
        if unknown := [bid for bid in said if bid not in self.bids]:
            raise ValueError(f"bids has {unknown[0]}, which cannot be bid in this round")
        return [self.bids.index(bid) for bid in said]

    def chances_after(self, numbers: list[int]) -> Array:
        """After bids given by their numbers: each hand's chance of each raise, and last of dudo."""
        hands = len(self.hands[len(numbers) % 2])
        chances = np.zeros((len(self.bids) + 1, hands))
        path = path_of(self.tree.nodes, numbers)
        if len(path) <= len(numbers):  # off the tree, it calls
            chances[-1] = 1
            return chances
        codes, listed = self.tree.chances(path[-1])
        chances[-1] = listed[DUDO, :hands]
        chances[codes[RAISE:] - FIRST_BID] = listed[RAISE:, :hands]
        return chances

    def strategy(self, bids: Any = ()) -> pd.DataFrame:
        """The chance of each move after some bids: a row per hand of the player to move."""
        numbers = self._numbered(bids)
        last = -1
        for turn, bid in enumerate(numbers):
            if not self.legal[turn % 2, last, bid]:
                place = f"follow {self.bids[last]}" if turn else "open"
                raise ValueError(f"bids must be legal, but {self.bids[bid]} cannot {place}")
            last = bid
        player = len(numbers) % 2
        raises = np.flatnonzero(self.legal[player, last])
        chances = self.chances_after(numbers)[[-1, *raises]]
        moves = pd.Index(["dudo", *(str(self.bids[bid]) for bid in raises)], name="move")
        table = pd.DataFrame(chances.T, pd.Index(self.hands[player], name="hand"), moves)
        table.attrs = self.settings | {"bids": [str(self.bids[bid]) for bid in numbers]}
        return table if numbers else table.drop(columns="dudo")


def _converge(solver: Solver, tolerance: float) -> tuple[float, float, Array]:
    """Iterate and grow until the bounds are close enough: low, high and the weights."""
    widest = max(float(np.abs(solver.game.payoff).max()), 2 * tolerance)
    shown = 0
    with progress(100, "steps of solving") as advance:
        while True:
            solver.iterate(BATCH)
            weights = solver.strategies()
            opener, other = (best_response(solver.game, solver.nodes, weights, p) for p in (0, 1))
            gap = opener.value + other.value
            if gap <= 2 * tolerance:
                return -other.value, opener.value, weights
            if solver.iterations >= MAX_ITERATIONS or len(solver.nodes) > MAX_NODES:
                raise ValueError(
                    f"tolerance {tolerance:g} is out of reach for this game: the solver's "
                    f"limits leave an exploitability of {gap / 2:.2g}"
                )
            done = int(100 * np.log(2 * widest / gap) / np.log(widest / tolerance))
            advance(max(done - shown, 0))
            shown = max(done, shown)
            solver.grow((opener.gains + other.gains) / (gap / 400), NEW_NODES)


def find_equilibrium(
    game: Bidding,
    tolerance: float,
    bids: tuple[Any, ...],
    hands: tuple[tuple[Any, ...], ...],
    settings: dict[str, Any],
) -> Equilibrium:
    """Solve a round without calza, whose `bids` and `hands` go by these names."""
    solver = Solver(game)
    low, high, weights = _converge(solver, tolerance)
    chances = tuple(tuple(game.chance[p, : game.hands[p]].tolist()) for p in (0, 1))
    tree = Strategy(0, solver.nodes, weights)
    return Equilibrium(
        low, high, solver.iterations, bids, hands, chances, game.legal, tree, settings
    )
