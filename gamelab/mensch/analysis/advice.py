"""Which token should I move?"""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.game import Game as CoreGame
from gamelab.core.model.game import advise as ranked_moves

from ..game import Game
from ..rules.options import Rules


def advise(
    position: Game | Sequence[Sequence[int] | str] | str,
    die: int | None = None,
    to_move: int = 0,
    *,
    rules: Rules | None = None,
    agent: AgentLike = BEST,
) -> pd.DataFrame:
    """Each `move`, the best first, with its `value` and its `cost` against the best.

    `position` is a game in which a move is due, or each seat's tokens as `Game.from_position`
    takes them, with the `die` that the seat `to_move` has rolled.

    >>> str(advise("3 18 / 1", die=3)["move"][0])
    'token 1 from 18 to 21 and hits'
    """
    if isinstance(position, CoreGame):
        game = position
        checks.instance("the rules of position", game.rules, Rules, "those of Mensch")
        if (die, to_move, rules) != (None, 0, None):
            raise ValueError("position is a game, which has its own die, to_move and rules")
    else:
        game = Game.from_position(position, to_move, die, rules=rules, seed=0, dice="manual")
        if die is None:
            raise ValueError("die must be the face that was rolled, 1 to 6, not None")
        if not game.legal_moves():
            raise ValueError(f"{game.names[to_move]} cannot move with a {die}")
    table = ranked_moves(game, agent)
    view = game.view()
    table.attrs |= {"rules": repr(game.rules), "tokens": view.tokens, "ring": view.ring}
    table.attrs |= {"starts": view.starts, "to_move": view.turn, "die": view.die}
    return table
