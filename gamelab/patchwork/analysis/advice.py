"""What to do in a position: which patch to buy, and where to sew it."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import advise as ranked_moves
from gamelab.core.model.notation import read_numbers

from ..game import Game
from ..rules.moves import Buy
from ..rules.options import Rules
from ..rules.patches import EMPTY

LISTS = ("buttons", "income", "positions")


def advise(
    position: Any, agent: AgentLike = BEST, *, rules: Rules | None = None, **details: Any
) -> pd.DataFrame:
    """Every legal move, the best first, with its `value`, its `cost` and the `patch` that it buys.

    `position` is a game. Or it is the circle from the marker on, and `details` holds the other
    arguments of `Game.from_position`. Lists of numbers may be typed as text.

    >>> advice = advise("21 9 24", buttons="2 0", positions="50 52", agent="greedy")
    >>> int(advice["patch"][0]), float(advice["cost"][0])
    (24, 0.0)
    """
    game = _game_at(position, details if rules is None else details | {"rules": rules})
    advice = ranked_moves(game, agent)
    bought = [move.patch if isinstance(move, Buy) else None for move in advice["move"]]
    advice["patch"] = pd.array(bought, dtype="Int64")
    view = game.view()
    advice.attrs["quilt"] = tuple(np.flatnonzero(view.quilts[view.seat] != EMPTY).tolist())
    advice.attrs["rules"] = repr(game.rules)
    return advice


def _game_at(position: Any, details: dict[str, Any]) -> Any:
    if isinstance(position, CoreGame):
        checks.instance("the rules of position", position.rules, Rules, "those of Patchwork")
        if position.players != 2:
            raise ValueError(f"position must have 2 players, not {position.players}")
        if details:
            raise ValueError(f"{min(details)} cannot be given with a game, which has its own")
        return position
    for name in details:
        checks.choice("each keyword", name, inspect.signature(Game.from_position).parameters)
    typed = {
        name: read_numbers(name, details[name], whole=True) for name in LISTS if name in details
    }
    return Game.from_position(read_numbers("circle", position, spans=True), **details | typed)


def best_of_each(advice: pd.DataFrame) -> pd.DataFrame:
    """Of some ranked moves, advancing and each patch's best place; or every place for leather."""
    choices = advice["move"].map(lambda move: move.patch if isinstance(move, Buy) else str(move))
    return advice[~choices.duplicated()].reset_index(drop=True)
