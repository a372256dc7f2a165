"""One turn on a table, checked and made ready for the solver.

A position is given as a player sees it: the `roll`, the dice `kept` before it, the tiles in the
`centre`, the opponents' top tiles to `steal`, and the player's `own_top`.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import Array, Record

from ..agents.points import aim_blindly
from ..agents.turn_play import node_after, node_now
from ..agents.turn_solver import BUST, SETTLED, better, new_turn, solve, spread
from ..agents.worms import aim_at_worms
from ..game import checked_centre, checked_tiles, checked_turn
from ..notation import spelled
from ..rules.options import Rules, checked_tile
from ..rules.pieces import MAX_PLAYERS, MAX_TOTAL, WORM
from ..rules.twin import arrange

OBJECTIVES = "worms", "points", "survival"
TOTALS = np.arange(MAX_TOTAL + 1)
FULL = range(21, 37)
"""The default centre. It stands for all of the rules' tiles but those said to be on a stack."""


class Problem:
    """A turn as the analyses take it. Seat 0 rolls, and each tile in `steal` has an owner."""

    def __init__(
        self,
        roll: Any = None,
        kept: Any = (),
        centre: Any = FULL,
        steal: Any = (),
        own_top: Any = None,
        objective: Any = "worms",
        minimum: Any = None,
        rules: Any = None,
    ) -> None:
        self.rules = rules = checked_rules(rules, Rules)
        kept, self.roll = checked_turn(kept, roll, rules)
        steal = checked_tiles("steal", steal, rules, MAX_PLAYERS - 1)
        own = () if own_top is None else (checked_tile("own_top", own_top, rules),)
        centre = checked_centre(None if centre is FULL else centre, own + steal, rules)
        objective = checks.choice("objective", objective, OBJECTIVES)
        lowest = rules.tiles[0] if minimum is None else minimum
        minimum = checks.whole("minimum", lowest, 0, MAX_TOTAL)

        self.state = arrange(rules, centre, [own, *zip(steal)], 0, kept)
        self.state["rolled"] = np.bincount(self.roll or [], minlength=WORM + 1)
        self.turn = new_turn(rules.dice)
        if objective == "worms":
            aim_at_worms(packed(rules), self.state, self.turn, 1.0)
        else:
            aim_blindly(self.turn, TOTALS if objective == "points" else 1, minimum)
        self.parameters = {
            "roll": self.roll and spelled(self.roll),
            "kept": spelled(kept),
            "centre": centre,
            "steal": steal,
            "own_top": own[0] if own else None,
            "objective": objective,
            "minimum": minimum,
            "rules": repr(rules),
        }


def table_of(rows: Iterable[Any], columns: str, parameters: dict[str, Any]) -> pd.DataFrame:
    """A result, with the `parameters` that it is for. `columns` has spaces between the names."""
    table = pd.DataFrame(list(rows), columns=columns.split())
    table.attrs = parameters
    return table


def ranked_keeps(turn: Record, state: Record) -> dict[int, int]:
    """The node that each face of the state's roll leads to, the solver's choice first."""
    ranked: list[tuple[int, int]] = []
    for face in np.flatnonzero((state["rolled"] > 0) & (state["kept"] == 0)).tolist():
        node = node_after(turn, state, face)
        solve(turn, node, SETTLED)
        beaten = (i for i, (_, other) in enumerate(ranked) if better(turn, node, other))
        ranked.insert(0 if turn["hasty"] else next(beaten, len(ranked)), (face, node))
    return dict(ranked)


def endings(turn: Record, node: int, enough: int | None = None, must_roll: bool = False) -> Array:
    """The chance of a BUST and of each final total from a node on; see `spread`."""
    chances = np.zeros(len(TOTALS))
    spread(turn, node, turn["enough"] if enough is None else enough, must_roll, chances)
    return chances


def endings_from(
    turn: Record, state: Record, enough: int | None = None, must_roll: bool = False
) -> Array:
    """`endings` for a state, with or without a roll that waits for a keep."""
    if not state["rolled"].any():
        return endings(turn, node_now(turn, state), enough, must_roll)
    keeps = list(ranked_keeps(turn, state).values())
    return endings(turn, keeps[0], enough) if keeps else np.where(TOTALS == BUST, 1.0, 0.0)


def mean_points(chances: Array) -> float:
    """The mean final total given no bust; NaN if a bust is certain."""
    safe = chances[BUST + 1 :].sum()
    return float(chances @ TOTALS / safe) if safe else np.nan
