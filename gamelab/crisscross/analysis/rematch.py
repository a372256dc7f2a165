"""What would an agent have made of my start symbol and my rolls?"""

from __future__ import annotations

import numpy as np

from gamelab.core import checks
from gamelab.core.model.agents import AgentLike, resolve
from gamelab.core.model.game import before_moves, share_dice
from gamelab.core.native.kernels import CHANCE

from ..game import Game


def rematch(game: Game, agent: AgentLike = "best", seat: int = 0) -> Game:
    """The game of an agent alone on a seat's first sheet and the same rolls, played to its end.

    If the agent has room for more rolls than the game had, the game's seed gives them.

    >>> from gamelab import crisscross, simulate
    >>> game = simulate(crisscross.Rules(), ["greedy"], games=1, seed=1).replay(0)
    >>> rematch(game).scores > game.scores
    True
    """
    checks.instance("game", game, Game, "a crisscross.Game")
    seat = checks.whole("seat", seat, 0, game.players - 1)
    play = resolve(Game.engine, agent)
    begun = next((position for position, _ in before_moves(game) if position.to_move == seat), None)
    if begun is None:
        raise ValueError(f"seat {seat} has not moved in this game")
    view = begun.view()
    again = Game.from_position(view.grid, rules=game.rules, seed=game.seed, dice="manual")
    share_dice(again, game)
    rng = np.random.default_rng(game.seed)
    rolls = iter([view.roll, *(s.dice for s in game.history[len(begun.history) :] if s.dice)])
    while not again.over:
        if again.to_move == CHANCE:
            again.roll(next(rolls, None))
        else:
            again.play(play(again.view(), again.legal_moves(), rng))
    return again
