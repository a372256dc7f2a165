"""Which tile a turn will end with."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.adapters import view_record
from gamelab.core.model.agents import Agent, checked_adviser, prepared, resolve_best
from gamelab.core.model.rules import packed
from gamelab.core.native.kernels import CHANCE, Array, Record

from ..agents.expert import aim_at_winning
from ..agents.turn_play import totals_that_take
from ..agents.turn_solver import BUST, new_turn
from ..agents.worms import aim_at_worms
from ..game import Game, View
from ..rules.compiled import NO_ONE, NO_TILE, tile_for, victim
from ..rules.options import Rules
from .turn_problem import FULL, Problem, endings_from, mean_points, table_of

PLANNERS = "highest", "points", "worms", "expert", "master"


def _by_tile(rules: Rules, state: Record, chances: Array, pay: Array) -> pd.DataFrame:
    """The chances of the endings, gathered by the tile that they take."""
    taken = [tile_for(state, total) for total in range(len(chances))]
    gathered = np.bincount(taken[1:], chances[1:], len(chances))
    rows: list[tuple[Any, ...]] = [
        ("take" if victim(state, t) == NO_ONE else "steal", t, rules.worms_on(t), gathered[t])
        for t in rules.tiles
        if taken[t] == t
    ]
    if gathered[NO_TILE] > 0:
        rows.append(("nothing", None, 0, gathered[NO_TILE]))
    stack = state["stacks"][state["seat"], : state["heights"][state["seat"]]]
    rows.append(("bust", None, -rules.worms_on(stack[-1]) if len(stack) else 0, chances[BUST]))
    summary = {
        "value": float(chances @ pay),
        "p_bust": float(chances[BUST]),
        "mean_points": mean_points(chances),
    }
    return table_of(rows, "outcome tile worms chance", summary).astype({"tile": "Int64"})


def turn_odds(
    roll: Any = None,
    kept: Any = (),
    centre: Iterable[int] = FULL,
    steal: Iterable[int] = (),
    own_top: int | None = None,
    objective: str = "worms",
    minimum: int | None = None,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """The exact chance of each tile, and of a bust, under the best play from here.

    `outcome` is "take", "steal" or "bust", or "nothing" where an objective that ignores the tiles
    stops without one. `attrs` has the turn's `value`, `p_bust` and `mean_points`.

    >>> odds = turn_odds()
    >>> round(odds.attrs["value"], 4), round(odds.attrs["p_bust"], 4)
    (1.6447, 0.2322)
    """
    problem = Problem(roll, kept, centre, steal, own_top, objective, minimum, rules)
    chances = endings_from(problem.turn, problem.state)
    table = _by_tile(problem.rules, problem.state, chances, problem.turn["pay"])
    table.attrs |= problem.parameters
    return table


def _turn_of(planner: Agent, rules: Rules, state: Record) -> Record:
    """A solver that plays this turn as one of the PLANNERS does."""
    if planner.name == "highest":
        turn = new_turn(rules.dice)
        turn["hasty"] = True
        aim_at_worms(packed(rules), state, turn, 1.0)
        return turn
    ready = prepared(planner, rules, int(state["players"]))
    memory = ready.memory.copy()  # the agent's own must go on matching the table that it last saw
    if planner.name == "points":
        return memory
    if planner.name == "worms":
        aim_at_worms(packed(rules), state, memory["turn"], memory["steal"])
    else:
        aim_at_winning(packed(rules), state, memory, ready.weights)
    return memory["turn"]


def intentions(view: View, agent: str | Agent = "best") -> pd.DataFrame:
    """`turn_odds` for the turn in progress in a game, if a built-in agent plays the rest of it.

    `value` is what the agent makes of each outcome: for `best`, its chance of winning the game.

    >>> odds = intentions(Game(dice="manual").view(), "worms")
    >>> odds.nlargest(3, "chance")["outcome"].tolist()
    ['bust', 'take', 'take']
    """
    checks.instance("view", view, View, "a view of Pickomino, from game.view()")
    planner = resolve_best(checked_adviser(Game.engine, agent), view.rules, view.players)
    checks.choice("agent", planner.name, PLANNERS)
    if view.to_move is None:
        raise ValueError("view must be of a game in progress, but the game is over")
    state = view_record(view)
    turn = _turn_of(planner, view.rules, state)
    chances = endings_from(turn, state, totals_that_take(state), view.to_move == CHANCE)
    table = _by_tile(view.rules, state, chances, turn["pay"])
    table["value"] = turn["pay"][table["tile"].fillna(BUST).to_numpy(int)]
    table.attrs |= {"agent": repr(planner), "rules": repr(view.rules)}
    return table
