"""Which face of a roll to keep."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import pandas as pd

from gamelab.core import checks
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import advise as ranked_moves
from gamelab.core.model.moves import MoveTable

from ..agents.turn_solver import BUST
from ..rules.options import Rules
from ..rules.pieces import Move
from .turn_problem import FULL, Problem, endings, mean_points, ranked_keeps, table_of


def _in_a_game(game: CoreGame, position: tuple[Any, ...]) -> pd.DataFrame:
    checks.instance("the rules of the game", game.rules, Rules, "Pickomino's")
    if list(map(repr, position)) != list(map(repr, advise.__defaults__ or ())):
        raise ValueError("a game says where everything lies: give advise no other arguments")
    return ranked_moves(game)


def advise(
    roll: Any,
    kept: Any = (),
    centre: Iterable[int] = FULL,
    steal: Iterable[int] = (),
    own_top: int | None = None,
    objective: str = "worms",
    minimum: int | None = None,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """A row per face that can be kept, best first; none if the roll is a bust.

    `value` is the mean of the `objective` ("worms", "points" or "survival") under the best play
    from there, and `cost` what the `move` loses against the best. `mean_points` is given no bust,
    and `then` is "roll", "stop" or "bust". The last two objectives ignore the tiles: any total of
    `minimum` or more with a worm may stop.

    Given a `Game` in place of the roll, it ranks the legal moves by their chance of winning.

    >>> advise("1 2 2 2 2 2 4 5")[["face", "value", "cost", "p_bust"]].round(4)
       face   value    cost  p_bust
    0     4  1.2037  0.0000  0.2915
    1     5  1.1221  0.0816  0.3186
    2     1  1.0539  0.1497  0.3925
    3     2  0.3324  0.8712  0.7088
    """
    if isinstance(roll, CoreGame):
        position = kept, centre, steal, own_top, objective, minimum, rules
        return _in_a_game(roll, position)
    if roll is None:
        raise TypeError("roll must be the dice rolled, such as '1 2 2 w', not None")
    problem = Problem(roll, kept, centre, steal, own_top, objective, minimum, rules)
    turn = problem.turn
    rows = []
    for face, node in ranked_keeps(turn, problem.state).items():
        chances = endings(turn, node)
        count = int(problem.state["rolled"][face])
        then = "stop" if turn["stops"][node] else "roll" if turn["left"][node] else "bust"
        rows.append((face, count, turn["value"][node], chances[BUST], mean_points(chances), then))
    advice = MoveTable(rows, columns=["face", "count", "value", "p_bust", "mean_points", "then"])
    advice.attrs = problem.parameters
    advice["move"] = pd.Series([Move("keep", face) for face, *_ in rows], dtype=object)
    advice["cost"] = advice["value"].max() - advice["value"]
    return advice


def keep_odds(problem: Problem) -> pd.DataFrame:
    """For each keep of `advise`, in its order, the `chance` of each final `total`; 0 is a bust."""
    rows = [
        (face, int(problem.state["rolled"][face]), total, chance)
        for face, node in ranked_keeps(problem.turn, problem.state).items()
        for total, chance in enumerate(endings(problem.turn, node))
        if chance > 0
    ]
    return table_of(rows, "face count total chance", problem.parameters)
