"""How far does an agent fall short of perfect play, on a grid small enough to solve?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks, progress
from gamelab.core.model.game import before_moves
from gamelab.core.model.rules import checked_rules
from gamelab.core.runs.intervals import bounded, mean_interval
from gamelab.core.runs.run import replays
from gamelab.core.runs.simulation import MAX_RECORDED, simulate

from ..agents.endgame import Solver
from ..game import Game
from ..rules.options import Rules
from ..rules.sheet import pairs_of
from .solo_scores import by_name

SMALL = Rules(size=3)


def optimality_gaps(
    agents: Any, rules: Rules = SMALL, games: int = 500, seed: int | None = None
) -> pd.DataFrame:
    """How many points a game each agent falls short of perfect play on a small grid.

    The `gap` adds up the exact cost of each move, which leaves out the luck of the dice and so has
    a narrow interval. `score` is `attrs["optimum"]` less the gap; `perfect_moves` is a share.

    >>> bool(optimality_gaps(["random"], games=20, seed=1)["gap_low"][0] > 0)
    True
    """
    rules = SMALL if rules is None else checked_rules(rules, Rules)
    seed = checks.seed(seed)
    players = by_name(agents)
    games = checks.whole("games", games, 2, MAX_RECORDED)
    solver = Solver(rules)
    optimum = _optimum(solver, rules)
    rows = []
    for name, player in players.items():
        run = simulate(rules, [player], games, seed, record=games)
        costs = [list(_costs(game, solver)) for game in replays(run)]
        gap = mean_interval([sum(game) for game in costs])
        perfect = np.mean(np.concatenate(costs) == 0)
        found = {"score": optimum - gap.value, **bounded("gap", gap), "perfect_moves": perfect}
        rows.append({"agent": name} | found)
    table = pd.DataFrame(rows)
    table.attrs = {"rules": repr(rules), "games": games, "seed": seed, "optimum": optimum}
    return table


def _optimum(solver: Solver, rules: Rules) -> float:
    """The value of a whole small game, which the solver then knows."""
    barely = rules.size == 4 and rules.faces <= 2 and rules.placement == "adjacent"
    if rules.size > 3 and not barely:
        raise ValueError(
            "rules must have size 2 or 3, or size 4 with two faces and adjacent placement, to be "
            f"solved exactly; not size {rules.size} with {rules.faces} faces"
        )
    grid = np.zeros(rules.size**2, np.uint8)
    grid[0] = 1
    pairs = [pair for pair in pairs_of(rules.size, rules.placement) if 0 not in pair]
    with progress(len(pairs), "openings") as advance:
        for pair in pairs:  # in pieces, which the cache keeps, so that an interrupt gets through
            opening = grid.copy()
            opening[list(pair)] = 1, rules.faces
            solver.sheet(opening)
            advance(1)
    return solver.sheet(grid)


def _costs(game: Game, solver: Solver) -> Iterator[float]:
    for position, move in before_moves(game):
        values = solver.moves(position.view())
        yield round(values.max() - values[position.legal_moves().index(move)], 9)
