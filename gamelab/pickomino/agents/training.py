"""Teaching the expert by self-play.

The method is TD(λ) with the dice averaged out. The solver gives the exact chance of each ending of
a turn, so a position's target is the mean of the values after it, plus the errors that came to
light later in the game. Such targets have almost no noise, and few games are needed.
"""

from __future__ import annotations

import math
import os
from collections.abc import Callable

import numpy as np
from scipy import special

from gamelab.core import progress
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import stream, uniform
from gamelab.core.native.kernels import Array, Record, int64, kernel, new_record
from gamelab.core.solvers.training import TrainedAgent, Trainer

from ..rules.compiled import NOTHING, STATE, start
from ..rules.options import Rules
from ..rules.pieces import MAX_PLAYERS, MAX_TOTAL
from .expert import aim_at_winning, new_memory
from .network import SHAPES, WEIGHT_COUNT, input_row, judge, shipped_weights
from .network_inputs import INPUTS
from .turn_play import end_turn
from .turn_solver import BUST, START, spread

TABLES = 2, 3, 2, 4, 2, 5, 2, 6, 2, 7, 2, 3, 2, 4  # the players in one game after another
MAX_TURNS = 300  # of one game; the value of its last position stands in for the rest
TRACE = 0.7  # λ
REMEMBERED = 8  # rounds
BATCH = 256
STEPS_A_TURN = 0.04
FIRST_RATE = 2e-3
LAST_RATE = 3e-5

# The shipped network learns from nothing, and one for house rules goes on from it.
SHIPPED_SEED = 2015
SHIPPED_ROUNDS = 100
SHIPPED_TURNS = 8_000  # a round
USUAL_GAMES = 2_000
MAX_GAMES = 10_000_000  # days of work, whose steps can still be listed beforehand
GAMES_A_ROUND = 3 * len(TABLES)

Examples = tuple[Array, Array]
"""Inputs and targets, each by turn and seat, from tables of one size."""


@kernel
def draw_ending(chances: Array, rng: Record) -> int:
    drawn = int64(BUST)
    left = uniform(rng)
    for ending in range(len(chances)):
        if left >= 0 and chances[ending] > 0:
            drawn = ending
            left -= chances[ending]
    return drawn


@kernel
def rehearse(
    rules: Record,
    state: Record,
    memory: Record,
    weights: Array,
    rng: Record,
    inputs: Array,
    targets: Array,
) -> int:
    """Play a game, noting each turn's inputs and target by seat. Returns the number of turns."""
    network = memory.network
    players = state.players
    endings = np.zeros(MAX_TOTAL + 1)
    beliefs = np.zeros((MAX_TURNS, players))
    turns = 0
    start(rules, state)
    while state.centre != NOTHING and turns < MAX_TURNS:
        judge(rules, state, weights, network)
        for seat in range(players):
            beliefs[turns, seat] = network.chances[seat]
            for i, level in enumerate(input_row(network, seat)):
                inputs[turns, seat, i] = level
        aim_at_winning(rules, state, memory, weights)
        spread(memory.turn, int64(START), memory.turn.enough, False, endings)
        for ending in range(len(endings)):
            for seat in range(players):
                targets[turns, seat] += endings[ending] * memory.prospects[ending, seat]
        end_turn(rules, state, draw_ending(endings, rng))
        turns += 1
    for turn in range(turns - 1, 0, -1):
        for seat in range(players):
            targets[turn - 1, seat] += TRACE * (targets[turn, seat] - beliefs[turn, seat])
    return turns


def random_weights(rng: np.random.Generator) -> Array:
    """A network that has learned nothing."""
    drawn = [rng.normal(0, rows**-0.5, rows * columns) for rows, columns in SHAPES]
    return np.concatenate(drawn, dtype=np.float32)


class Learner:
    """The network's weights, and Adam to improve them."""

    def __init__(self, weights: Array) -> None:
        self.weights = weights.copy()
        ends = np.cumsum([rows * columns for rows, columns in SHAPES])
        parts = np.split(self.weights, ends[:-1])
        self.layers = [part.reshape(shape) for part, shape in zip(parts, SHAPES, strict=True)]
        self.mean, self.square = np.zeros((2, len(self.weights)), np.float32)
        self.steps = 0

    def gradient(self, batches: list[Examples]) -> Array:
        """Of the cross-entropy, over a batch for each size of table."""
        levels = [np.concatenate([inputs.reshape(-1, INPUTS) for inputs, _ in batches])]
        for layer in self.layers[:-1]:
            levels.append(np.maximum(levels[-1] @ layer, 0))
        ends = np.cumsum([targets.size for _, targets in batches])
        scores = np.split(levels[-1] @ self.layers[-1], ends[:-1])
        errors = [
            special.softmax(score.reshape(targets.shape), axis=1) - targets
            for score, (_, targets) in zip(scores, batches, strict=True)
        ]
        error = np.concatenate(errors, axis=None)[:, None]
        slopes = []
        for level, layer in zip(levels[::-1], self.layers[::-1], strict=True):
            slopes.append(level.T @ error)
            if level is not levels[0]:
                error = error @ layer.T * (level > 0)
        return np.concatenate(slopes[::-1], axis=None)

    def learn(self, batches: list[Examples], rate: float) -> None:
        """Take one step."""
        gradient = self.gradient(batches) + 1e-3 * self.weights  # unused weights fade away
        self.steps += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.01 * (gradient**2 - self.square)
        unbiased = (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self.weights -= rate * unbiased * self.mean / (np.sqrt(self.square) + 1e-4)


class SelfPlay:
    """A network that learns in rounds: it plays some games, and then studies its recent ones."""

    def __init__(self, rules: Rules, seed: int, weights: Array | None = None) -> None:
        self.rng = np.random.default_rng(seed)
        self.dice = stream(seed)
        self.learner = Learner(random_weights(self.rng) if weights is None else weights)
        self.memory = new_memory(rules)
        self.inputs = np.zeros((MAX_TURNS, MAX_PLAYERS, INPUTS), np.float32)
        self.played: dict[int, list[Examples]] = {}  # in this round, by the number of players
        self.recent: list[dict[int, Examples]] = []  # the same for the rounds before
        self.rounds = 0

    def play(self, rules: Rules, players: int) -> int:
        """Play a game, and return the number of its turns."""
        state = new_record(STATE, players=players)
        targets = np.zeros((MAX_TURNS, players), np.float32)
        weights = self.learner.weights
        turns = rehearse(
            packed(rules), state, self.memory, weights, self.dice, self.inputs, targets
        )
        examples = self.inputs[:turns, :players].copy(), targets[:turns]
        self.played.setdefault(players, []).append(examples)
        return turns

    def study(self, turns: int, rate: float) -> None:
        """End a round of so many turns."""
        self.recent.append({players: _joined(games) for players, games in self.played.items()})
        self.played = {}
        del self.recent[: -min(REMEMBERED, 1 + self.rounds // 4)]  # early targets age quickly
        self.rounds += 1
        for _ in range(math.ceil(turns * STEPS_A_TURN)):
            self.learner.learn([self._batch(players) for players in sorted(self.recent[-1])], rate)

    def _batch(self, players: int) -> Examples:
        inputs, targets = self.recent[self.rng.integers(len(self.recent))][players]
        rows = self.rng.integers(len(targets), size=BATCH * TABLES.count(players) // len(TABLES))
        return inputs[rows], targets[rows]


def _joined(games: list[Examples]) -> Examples:
    inputs, targets = zip(*games, strict=True)
    return np.concatenate(inputs), np.concatenate(targets)


def _rates(rounds: int) -> list[float]:
    return np.geomspace(FIRST_RATE, LAST_RATE, rounds).tolist()


def weights_from_nothing(
    rounds: int = SHIPPED_ROUNDS, turns: int = SHIPPED_TURNS, seed: int = SHIPPED_SEED
) -> Array:
    """The weights that ship, which know both settings of `flip_returned`."""
    pupil = SelfPlay(Rules(), seed)
    with progress(rounds, "rounds") as advance:
        for rate in _rates(rounds):
            played = 0
            while played < turns:
                for players in TABLES:
                    played += pupil.play(Rules(flip_returned=uniform(pupil.dice) < 0.25), players)
            pupil.study(turns, rate)
            advance(1)
    return pupil.learner.weights


def _adapt(rules: Rules, games: int, seed: int, advance: Callable[[int], object]) -> Array:
    """The shipped weights, taught some other rules."""
    pupil = SelfPlay(rules, seed, shipped_weights())
    firsts = range(0, games, GAMES_A_ROUND)
    # A training of a few rounds takes only small steps, and so cannot spoil what was known.
    for first, rate in zip(firsts, _rates(max(len(firsts), 10))[-len(firsts) :], strict=True):
        turns = 0
        for game in range(first, min(first + GAMES_A_ROUND, games)):
            turns += pupil.play(rules, TABLES[game % len(TABLES)])
            advance(1)
        pupil.study(turns, rate)
    return pupil.learner.weights


TRAINER = Trainer(
    Rules, _adapt, lambda rules: USUAL_GAMES, lambda rules: WEIGHT_COUNT, "master", MAX_GAMES
)


def train(
    rules: Rules | None = None,
    games: int | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> TrainedAgent:
    """A `master` for these rules, which learns them by playing itself at tables of every size.

    It goes on from the shipped network, by default for 2,000 games.

    >>> train(Rules(dice=6, tiles=range(16, 28)), games=5, seed=1)
    master(weights=<...>)
    """
    return TRAINER.train(rules, games, seed, progress)


def load_agent(path: str | os.PathLike[str]) -> TrainedAgent:
    """The agent that a trained agent's `save` wrote."""
    return TRAINER.load(path)
