"""Mensch ärgere Dich nicht under the game contract."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model import game
from gamelab.core.model.agents import Agent, agent_function
from gamelab.core.model.engine import Board, Engine, Kernels
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import Array

from . import board, compiled, notation
from .agents import SPECS
from .agents.network import ESTIMATOR
from .rules import (
    ARMS,
    MAX_TOKENS,
    POSITIONS,
    SIX,
    WAITING,
    Rulebook,
    Rules,
    View,
    seated_arms,
)


def _features(view: View) -> Array:
    """A flag for each token and position, from the view's own seat on, and one for each die."""
    flags = np.zeros((ARMS, MAX_TOKENS, len(POSITIONS)), np.float32)
    seated = seated_arms(view.players)
    for arm, positions in zip(seated, view.tokens, strict=True):
        flags[arm - seated[view.seat or 0], range(len(positions)), positions] = 1
    return np.append(flags, np.arange(1, SIX + 1) == view.die)


KERNELS = Kernels(
    state=compiled.STATE,
    start=compiled.start,
    roll=compiled.roll,
    moves=compiled.moves,
    apply=compiled.apply,
    outcome=compiled.outcome,
    decode=compiled.decode,
    max_moves=MAX_TOKENS,
    estimator=ESTIMATOR,
    pack_rules=compiled.pack_rules,
    pack=compiled.pack,
    unpack=compiled.unpack,
)


class Game(game.Game):
    """A game of Mensch ärgere Dich nicht for 2 to 4 players. A random seat begins.

    >>> game = Game(players=2, dice="manual", first=0)
    >>> game.roll(6)
    >>> game.play("token 0")
    >>> game.view().tokens[0]
    (0, -1, -1, -1)
    """

    engine = Engine(
        name="mensch",
        title="Mensch ärgere Dich nicht",
        rules=Rules,
        view=View,
        board=Board(board.draw, lambda view, moves: moves),  # it can offer any house rule's
        players=range(2, ARMS + 1),
        usual_players=ARMS,
        seat_names=Rulebook.seat_names[:ARMS],
        counts=compiled.COUNTED,
        agents=SPECS,
        actions=lambda rules, players: rules.tokens,
        action=lambda rules, players, move: move.token,
        random_start=True,
        parse=notation.parse,
        language=notation.LANGUAGE,
        alike=lambda move: (move.source, move.target),
        best=lambda rules, players: ("master", {}),
        features=_features,
        kernels=KERNELS,
        rulebook=Rulebook,
    )

    @classmethod
    def from_position(  # type: ignore[override]
        cls,
        tokens: Sequence[Sequence[int] | str] | str,
        to_move: int = 0,
        die: int | None = None,
        *,
        rules: Rules | None = None,
        seed: int | None = None,
        dice: str = "random",
    ) -> Self:
        """The game with each seat's tokens on these positions; those left out wait.

        They may be typed, as "3 18 / 1". `to_move` is about to roll, or has just rolled `die`.

        >>> game = Game.from_position([[3, 18], [1]], die=3)
        >>> [str(move) for move in game.legal_moves()]
        ['token 0 from 3 to 6', 'token 1 from 18 to 21 and hits']
        """
        rules = checked_rules(rules, Rules)
        seats = notation.read_tokens(tokens, rules.tokens)
        to_move = checks.whole("to_move", to_move, 0, len(seats) - 1)
        tokens_by_seat = [(*own, *[WAITING] * (rules.tokens - len(own))) for own in seats]
        state = KERNELS.blank(len(seats), to_move)
        compiled.arrange(packed(rules), state, np.array(tokens_by_seat, np.int64), 0, 0)
        if die is not None:
            die = checks.whole("die", die, 1, SIX)
            compiled.take_die(packed(rules), state, die)
        position = {"tokens": seats, "to_move": to_move, "die": die}
        return game.game_at(rules, state, position, seed, dice)


agent = agent_function(Game.engine, __name__)


def strategy(*styles: str, tactic: str = "eager") -> Agent:
    """An agent made of some `STYLES` and one of the `TACTICS`, which plays at compiled speed.

    The first style that suits any move picks the candidates, and the tactic picks among them.

    >>> strategy("enter", "aggressive", tactic="hedge")
    strategy(styles=('enter', 'aggressive'), tactic='hedge')
    """
    return agent("strategy", styles=styles, tactic=tactic)
