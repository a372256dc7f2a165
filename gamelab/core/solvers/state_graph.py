"""A rulebook's states: sampled by random games, or all held in arrays."""

from __future__ import annotations

import dataclasses
import itertools
import random
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import RulebookError
from ..model.engine import Move
from ..model.referee import Referee
from ..model.rolls import draw
from ..native.kernels import CHANCE, OVER, Array

SPELL = 20

Strategy = Callable[[Hashable, int, Sequence[Move]], Sequence[Move]]
"""`strategy(state, seat, moves)`: the moves that a fixed strategy plays, each as often."""


def random_game(
    referee: Referee, rng: random.Random, strategies: Sequence[Strategy | None], skewed: bool
) -> Iterator[tuple[Any, int]]:
    """Each state of a random game, and who is to move. It may not end.

    If it is `skewed`, the seats and the dice have spells of favouring their first or last options.
    """
    state, skews = referee.start(), [1.0] * (referee.players + 1)
    while True:
        seat = referee.to_move(state)
        yield state, seat
        if seat == OVER:
            return
        if skewed and rng.random() < 1 / SPELL:
            skews[seat] = 8 ** rng.uniform(-1, 1)
        if seat == CHANCE:
            key = int(rng.random() ** skews[seat] * 2**64) if skewed else rng.getrandbits(64)
            state = referee.roll(state, draw(referee.chances(state), key))
        else:
            moves: Sequence[Move] = referee.moves(state)
            if strategies and len(moves) > 1 and (strategy := strategies[seat]):
                moves = strategy(state, seat, moves)
            state = referee.play(state, moves[int(rng.random() ** skews[seat] * len(moves))])


def wander(
    referee: Referee, steps: int, strategies: Sequence[Strategy | None] = (), skewed: bool = False
) -> Iterator[tuple[int, Any, int]]:
    """The first `steps` states of the same random games each time: game, state, who is to move."""
    rng, longest = random.Random(0), steps // (100 if skewed else 4)
    states = (
        (game, *position)
        for game in itertools.count()
        for position in itertools.islice(random_game(referee, rng, strategies, skewed), longest)
    )
    return itertools.islice(states, steps)


class UnsolvableError(ValueError):
    """A game is too large, or of the wrong kind, to be solved exactly."""


@dataclasses.dataclass
class StateGraph:
    """Numbered states, of which 0 is the first, and the moves and rolls that lead on from each."""

    states: list[Any]
    movers: Array
    """Who chooses in each state: a seat, CHANCE or OVER."""
    firsts: Array
    """State n has the edges from `firsts[n]` up to `firsts[n + 1]`, in the moves' order."""
    targets: Array
    """The state that each edge leads to."""
    offsets: Array
    """Where a state's numbers begin in `numbers`."""
    numbers: Array
    """Each edge's probability, for a state of chance; each seat's result, for a last state."""
    gains: Array
    """The points that `without_points` takes out, a column for each seat. Row 0 is zero."""
    gain_of: Array
    """Each edge's row of `gains`."""
    merged: bool
    """Whether the states are without their points."""
    clash: RulebookError | None
    """What to raise if two states are equal and have different futures."""

    def edges(self, number: int) -> slice:
        """Where a state's edges are."""
        return slice(self.firsts.item(number), self.firsts.item(number + 1))

    def results(self) -> Array:
        """The different ways to end, with a column for each seat's result."""
        places = np.unique(self.offsets[self.movers == OVER])
        return self.numbers[places[:, None] + np.arange(self.gains.shape[1])]

    def total(self) -> float | None:
        """What the seats' results add up to, if that is the same at every end."""
        totals = (results := self.results()).sum(axis=1)
        constant = not self.merged and np.ptp(totals) <= 1e-12 * np.abs(results).max()
        return float(totals[0]) if constant else None
