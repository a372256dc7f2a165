"""What each seat's result is expected to be in a position, from whatever the game supplies."""

from __future__ import annotations

import functools
import random
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import wiring
from ..model.game import Game, unseen_rolls
from ..model.referee import Referee
from ..model.rolls import Shuffle, draw, size_of
from ..model.rulebook import defines
from ..model.rules import engine_of
from ..native.kernels import OVER, Array
from ..wording import counted
from .estimators import CompiledJudge, Judge, usual_estimate, usual_estimator
from .rulebook_engine import overrides
from .solve import exact_solution
from .valuer import valuer_for
from .weights import Weights

TRIED_OUTCOMES = 64
"""A rulebook's roll with more outcomes than this is compared with a sample of them."""
SAMPLED_OUTCOMES = 12


class RulebookJudge(Judge):
    """A rulebook's positions, valued by `estimate(state)` until the game is over."""

    def __init__(
        self, referee: Referee, estimate: Callable[[Any], Any], source: str | None
    ) -> None:
        self.referee = referee
        self.estimate = functools.lru_cache(maxsize=4 * TRIED_OUTCOMES)(estimate)
        self.source = source

    def _of_state(self, state: Any) -> Array:
        over = self.referee.to_move(state) == OVER
        return np.array(self.referee.results(state) if over else self.estimate(state))

    def values(self, position: Any) -> Array:
        return self._of_state(position.state)

    def expected(self, position: Any, rng: random.Random) -> Array | None:
        state = position.state
        if self.source is None:  # an exact value is its own mean
            return self._of_state(state)
        chances = self.referee.chances(state)
        if size_of(chances) <= TRIED_OUTCOMES:
            weighted = list(chances.items())
        elif isinstance(chances, Shuffle):
            return None
        else:
            weighted = [(draw(chances, rng.getrandbits(64)), 1) for _ in range(SAMPLED_OUTCOMES)]
        values = [self._of_state(self.referee.roll(state, outcome)) for outcome, _ in weighted]
        return np.average(values, axis=0, weights=[float(weight) for _, weight in weighted])


def judge_for(
    rules: Any, players: int, start: Any = None, weights: Weights | None = None
) -> Judge | None:
    """The best judge that a game has; None only for a compiled one without an estimator.

    `start` is the position to go on from, and `weights` those of "best", if they are at hand.
    """
    if engine_of(rules).kernels:
        return CompiledJudge(rules, players) if engine_of(rules).kernels.estimator else None
    referee = Referee(rules, players)
    solution = None if weights else exact_solution(rules, players)
    if solution and (start is None or solution._number_of(start.state) is not None):
        return RulebookJudge(referee, solution.values, None)
    if defines(rules, "estimate"):
        own = functools.partial(referee.per_seat, "estimate")
        return RulebookJudge(referee, own, f"{type(rules).__name__}.estimate")
    if (estimator := usual_estimator(referee)) and not overrides(rules):
        judge = RulebookJudge(referee, usual_estimate(referee), estimator.source)
        judge.luck = estimator.luck
        return judge
    weights = weights or wiring.learned(rules, players)
    source = f"a network that learned these rules from {counted(weights.games, 'game')}"
    judge = RulebookJudge(referee, valuer_for(rules, weights).of_any, source)
    judge.weights = weights
    return judge


def luck_by_step(game: Game, judge: Judge, first: int = 0, values: Array | None = None) -> Array:
    """Each seat's luck at each step from `first` on: a row per step, zero for a move.

    Its mean is zero, however poor the judge is. `values` are those of all positions, if they are
    known already.
    """
    positions, luck = game._positions, np.zeros((len(game.history), game.players))
    rng = random.Random(zlib.crc32(" ".join(map(str, game.history)).encode(errors="replace")))
    unseen = unseen_rolls(game)
    for index, step in enumerate(game.history):
        if step.dice is None or index < first or index in unseen:
            continue
        if (expected := judge.expected(positions[index], rng)) is not None:
            after = judge.values(positions[index + 1]) if values is None else values[index + 1]
            luck[index] = after - expected
    return luck
