"""Where should this roll go?"""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import Agent
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import advise as ranked_moves
from gamelab.core.model.game import game_at
from gamelab.core.model.moves import MoveTable
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.solvers.weights import weights_parameter

from ..agents.endgame import Solver
from ..game import Game, agent, rolls_written
from ..notation import checked_grid, checked_roll
from ..rules.compiled import has_room
from ..rules.options import Rules

ADVICE_NODES = 3_000_000
"""Enough to look ahead from every move, and to solve the last three, under the usual rules."""


def adviser(rules: Rules, trained: Any = None) -> Agent:
    """The best agent for these rules with time to think, or a trained one with that time."""
    weights = weights_parameter(Rules).check("trained", trained)
    if weights is not None:
        return agent("expert", nodes=ADVICE_NODES, weights=weights)
    name, _ = Game.engine.best(rules, 1)
    return agent(name, nodes=ADVICE_NODES)


def advise(
    grid: Any, roll: Any = None, rules: Rules | None = None, trained: Any = None
) -> pd.DataFrame:
    """Every placement of a roll, best first: `move`, its `value` and its `cost`.

    Give a sheet and a roll, or a `Game` alone. A value is the expected final score. Near the end
    it is exact, and `attrs["exact"]` says so. Before that it is the best agent's estimate, or that
    of an agent `trained` for these rules.

    >>> advice = advise("11123 / 44423 / 55523 / 666.. / 12...", "6 3")
    >>> str(advice["move"][0]), advice.attrs["exact"]
    ('d4 e4', True)
    """
    if isinstance(grid, CoreGame):
        grid, roll, rules = _position_of(grid, roll, rules)
    rules = checked_rules(rules, Rules)
    player = adviser(rules, trained)
    grid = checked_grid(grid, rules)
    dice = checked_roll(roll, rules)
    if not has_room(packed(rules), grid.ravel()):
        raise ValueError("grid has no room for two more symbols, so this roll is skipped")
    state = Game.engine.kernels.blank(1, 0)
    state["grids"][0, : grid.size] = grid.ravel()
    state["dice"] = dice
    game = game_at(rules, state, None, 0, "manual")
    solver = Solver(rules)
    exact = solver.nodes_for(grid) <= ADVICE_NODES
    if exact:  # which needs no weights, and so no training under rules that have none
        values = solver.moves(game.view())
        moves = pd.Series(game.legal_moves(), dtype=object)
        table = MoveTable({"move": moves, "value": values, "cost": np.max(values) - values})
        table = table.sort_values("value", ascending=False, kind="stable", ignore_index=True)
    else:
        rolls_written(grid, "grid")  # the learned weights go by the number of rolls
        table = ranked_moves(game, player)
    table.attrs = {"grid": grid.tolist(), "roll": dice, "rules": rules, "exact": exact}
    return table


def _position_of(game: Any, roll: Any, rules: Any) -> tuple[Any, Any, Rules]:
    """The sheet, the roll and the rules of the seat to move."""
    checked_rules(game.rules, Rules)
    if roll is not None or (rules is not None and checked_rules(rules, Rules) != game.rules):
        given = checks.brief(rules if roll is None else roll)
        raise ValueError(f"a Game has its own roll and rules, so give it without {given}")
    if not game.legal_moves():
        raise ValueError("the game is over" if game.over else "dice are due: roll first")
    return game.view().grid, game.view().roll, game.rules
