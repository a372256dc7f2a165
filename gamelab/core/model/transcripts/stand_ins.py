"""The search for dice to stand in for the rolls that a transcript leaves open."""

from __future__ import annotations

import collections
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from ... import checks
from ...native.kernels import CHANCE
from .entries import Entry
from .following import Follower

if TYPE_CHECKING:
    from ..game import Game

FAIR_TRIES = 20
"""Stand-ins are thrown as fair dice this often, and then as loaded ones, to reach rare results."""
TRIES = 400
MAX_STEPS = 60_000
"""The search gives up after so many rolls and moves without getting any further."""
SPARE_STEPS = 5000
"""A round that is unlikely to end in any new way is given up sooner."""
LOOKAHEAD = 20


class StandIns:
    """One try at a round's unknown rolls."""

    def __init__(self, rng: np.random.Generator, fair: bool) -> None:
        self.rng = rng
        self.fair = fair
        self.weights: dict[int, Any] = {}  # by the number of faces

    def __call__(self, game: Game, seen: tuple[int, ...]) -> Any:
        count, faces = game._asked() or (0, None)
        if faces is None:
            other = game.copy()
            other._seed = int(self.rng.integers(checks.MAX_SEED))
            return other._drawn()
        if not self.fair and faces not in self.weights:
            self.weights[faces] = self.rng.dirichlet([0.3] * faces)
        unseen = 1 + self.rng.choice(faces, count - len(seen), p=self.weights.get(faces))
        return game._entered([*seen, *unseen.tolist()])


def _prospect(game: Game) -> tuple[Any, ...]:
    """How a game stands and goes on. Stand-ins that lead to the same are as good as each other."""
    ahead = game.copy()
    due: list[tuple[int, str]] = []
    while ahead.to_move == CHANCE and len(due) < LOOKAHEAD:
        due.append((ahead._roller(), ahead._due()))
        ahead.roll()
    return game._outcome().tobytes(), *due, ahead.to_move, len(ahead.legal_moves())


class Search:
    """A depth-first search through the rounds. Without unknown rolls it plays each entry once.

    A round that is unlikely to end in any new way waits until the others have had their tries.
    """

    def __init__(self, game: Game, entries: list[Entry]) -> None:
        self.entries = entries
        self.rng = np.random.default_rng(0)
        self.tries = TRIES
        self.steps_in_vain = 0
        self.furthest: Follower | None = None  # of those that met a problem
        self.reached: set[tuple[Any, ...]] = set()
        self.rounds = collections.deque([self._continuations(game, 0)])

    def next_ending(self) -> Any:
        """A game after all the entries that stands otherwise than those before it, or None."""
        while self.rounds:
            match next(self.rounds[-1], None):
                case None:
                    self.rounds.pop()
                case "wait":
                    self.rounds.rotate()
                case Follower(game=game, index=index) if index < len(self.entries):
                    self.rounds.append(self._continuations(game, index))
                case Follower(game=game):
                    self.tries = 2 * FAIR_TRIES  # any other ending only gives a warning
                    return game
        return None

    def _continuations(self, game: Game, index: int) -> Iterator[Follower | Literal["wait"]]:
        """Each different way in which the round that begins at this entry can end."""
        outcomes = set()
        fitted = False
        for attempt in range(TRIES):
            stand_ins = StandIns(self.rng, fair=attempt < FAIR_TRIES)
            follower = Follower(game.copy(), self.entries, index, stand_ins)
            follower.follow()
            self.steps_in_vain += len(follower.game._steps) - len(game._steps)
            if self._gets_somewhere_new(follower):
                yield follower
            if follower.unreadable:  # with any dice
                self.furthest = follower
                self.rounds.clear()
                self.rounds.append(iter(()))
            if follower.unreadable or not follower.guessed:
                return
            # Hidden dice mostly settle one question, and seldom which moves are legal.
            outcomes.add(follower.game._outcome().tobytes())
            settled = len(outcomes) > 1 or bool(follower.problem and follower.game.legal_moves())
            fitted = fitted or not follower.problem
            if follower.doubted and not fitted:  # a count that was written down may be a rare one
                settled = False
            if settled:
                yield "wait"
            patience = SPARE_STEPS if settled else MAX_STEPS
            if attempt + 1 >= self.tries or self.steps_in_vain > patience:
                return

    def _gets_somewhere_new(self, follower: Follower) -> bool:
        if follower.problem:
            if self.furthest is None or follower.index > self.furthest.index:
                self.furthest = follower
                self.steps_in_vain = 0
            return False
        if not follower.guessed:
            return True
        key = follower.index, *_prospect(follower.game)
        new = key not in self.reached
        self.reached.add(key)
        return new
