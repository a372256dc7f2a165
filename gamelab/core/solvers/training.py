"""Training by self-play: what stands behind a game's `train`, and TD(λ) for a value network."""

from __future__ import annotations

import dataclasses
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from .. import checks
from ..model.agents import Agent, built_in
from ..model.rules import BaseRules, checked_rules, engine_of
from ..native.kernels import Array, kernel
from ..progress import progress
from .weights import MAX_TRAINING_GAMES, Weights, read_weights, write_weights

MAX_GAMES = 10_000_000
"""Days of work for a network, whose learning rates can still be listed beforehand."""

# Set by hand.
MOMENTUM, EPSILON = 0.9, 1e-4
REPLAYED_ROUNDS, STEPS_A_POSITION = 8, 0.04


class TrainedAgent(Agent):
    """A built-in agent with weights of its own. Its name holds their digest."""

    @property
    def _weights(self) -> Weights:
        return self.parameters["weights"]

    @property
    def rules(self) -> Any:
        """The rules that it was trained for."""
        return self._weights.rules

    @property
    def games(self) -> int:
        """The number of games that it learned from."""
        return self._weights.games

    @property
    def seed(self) -> int:
        """The seed of its training, drawn if none was given."""
        return self._weights.seed

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Write its weights and their rules to a file, for its game's `load_agent`, or a
        rulebook's for `gamelab.load`."""
        return write_weights(self._weights, path, overwrite)


class LearnedAgent(TrainedAgent):
    """What `gamelab.train` makes of a rulebook."""

    @classmethod
    def _of(cls, weights: Weights, **parameters: Any) -> LearnedAgent:
        """The agent that plays by some weights."""
        agent = built_in(engine_of(weights.rules), "learner", {"weights": weights} | parameters)
        return cls(agent._engine, agent.name, agent._parameters)

    @property
    def curve(self) -> pd.DataFrame:
        """Its strength after so many `games`, without looking ahead, in `test_games` against its
        untrained self: its share of wins, or its mean score if that is the aim. In a game without
        chance, both err in one move of five."""
        table = pd.DataFrame(self._weights.notes["curve"])
        table.attrs = {"rules": repr(self.rules), "seed": self.seed}
        return table

    def looking_ahead(self, nodes: int) -> LearnedAgent:
        """The same agent with another budget of rolls and moves for each choice; 0 is quickest."""
        return self._of(self._weights, nodes=nodes)


@dataclasses.dataclass(frozen=True)
class Trainer:
    """What stands behind a game's `train` and `load_agent`."""

    rules: type[BaseRules]
    learn: Callable[[Any, int, int, Callable[[int], object]], Array]
    """`learn(rules, games, seed, advance)`: the weights, the same for the same arguments. It calls
    `advance(games played)` about every second, which also lets an interrupt through."""
    usual_games: Callable[[Any], int]
    """`usual_games(rules)`: how many it plays by default."""
    weight_count: Callable[[Any], int]
    """`weight_count(rules)`. A file with another number is refused, so no kernel reads past it."""
    agent: str = "expert"
    """The agent that plays by the weights, which has a `weights_parameter` named "weights"."""
    max_games: int = MAX_TRAINING_GAMES

    def train(self, rules: Any, games: Any, seed: Any, show: Any) -> TrainedAgent:
        """An agent that has learned some rules, from a user's arguments."""
        rules = checked_rules(rules, self.rules)
        games = self.usual_games(rules) if games is None else games
        games = checks.whole("games", games, 1, self.max_games)
        seed = checks.seed(seed)
        with progress(games, "training games", checks.flag("progress", show)) as advance:
            numbers = np.asarray(self.learn(rules, games, seed, advance), np.float32).reshape(-1)
        if not np.isfinite(numbers).all():
            raise ValueError(f"training diverged from seed {seed} under {rules}; try another seed")
        return self._agent_with(Weights(rules, numbers, games, seed))

    def load(self, path: Any) -> TrainedAgent:
        """The agent that `TrainedAgent.save` wrote."""
        return self._agent_with(read_weights(path, engine_of(self.rules), self.weight_count))

    def _agent_with(self, weights: Weights) -> TrainedAgent:
        agent = built_in(engine_of(self.rules), self.agent, {"weights": weights})
        return TrainedAgent(agent._engine, agent.name, agent._parameters)


class Examples(NamedTuple):
    """Positions from tables of one size. Each array is by position and seat."""

    inputs: Array
    values: Array
    """The chances to win that the network gave."""
    targets: Array
    """What it should have given. Self-play notes the mean of the next values, over all rolls."""


@dataclasses.dataclass(frozen=True)
class TDLambda:
    """TD(λ) (Sutton, 1988) with the dice averaged out, in steps of Adam (Kingma and Ba, 2015).

    A position's target is the mean of the values after it, plus the errors that came to light
    later in the game. Such targets have little noise, so few games are needed.
    """

    gradient: Callable[[Array, list[Examples]], Array]
    """`gradient(weights, batch)`: that of the cross-entropy of the values against the targets."""
    trace_decay: float  # λ
    square_decay: float  # Adam's β₂
    weight_decay: float = 0.0
    rate_scale: Array | float = 1.0  # of each weight's learning rate
    precision: type[np.floating] = np.float32  # of Adam's running means

    def train(
        self,
        weights: Array,
        play_round: Callable[[Array, int], Iterable[Examples]],
        rates: Array,
        replay: Replay | None = None,
    ) -> Array:
        """New weights, after a round for each of the learning `rates`.

        `play_round(weights, number)` gives a round's games. Without `replay` they are one batch.
        """
        weights = weights.copy()
        mean, square = np.zeros((2, len(weights)), self.precision)
        steps = 0
        for number, rate in enumerate(rates.tolist()):
            games = list(play_round(weights, number))
            for game in games:
                add_later_errors(game.values, game.targets, self.trace_decay)
            for batch in replay.batches(games) if replay else [games]:
                gradient = self.gradient(weights, batch) + self.weight_decay * weights
                steps += 1
                mean += (1 - MOMENTUM) * (gradient - mean)
                square += (1 - self.square_decay) * (gradient**2 - square)
                unbiased = math.sqrt(1 - self.square_decay**steps) / (1 - MOMENTUM**steps)
                weights -= rate * unbiased * self.rate_scale * mean / (np.sqrt(square) + EPSILON)
        return weights


@kernel
def add_later_errors(values: Array, targets: Array, trace_decay: float) -> None:
    """Turn a game's targets into λ-returns."""
    for later in range(len(targets) - 1, 0, -1):
        for seat in range(targets.shape[1]):
            targets[later - 1, seat] += trace_decay * (targets[later, seat] - values[later, seat])


@dataclasses.dataclass
class Replay:
    """Experience replay: batches are drawn from the last few rounds."""

    batch_sizes: dict[int, int]
    """A batch's positions, by the number of players. Only the last round may lack a number."""
    rng: np.random.Generator
    steps: int | None = None
    """The batches after each round; by default, in proportion to its positions."""
    fewest_steps: int = 1
    rounds: int = 0
    recent: list[dict[int, Examples]] = dataclasses.field(default_factory=list)

    def batches(self, games: list[Examples]) -> Iterator[list[Examples]]:
        """Remember a round's games, and draw the batches that follow it."""
        if not games:
            return
        tables: dict[int, list[Examples]] = {}
        for game in games:
            tables.setdefault(game.targets.shape[1], []).append(game)
        self.recent.append({players: _joined(table) for players, table in tables.items()})
        del self.recent[: -min(REPLAYED_ROUNDS, 1 + self.rounds // 4)]  # early targets age quickly
        self.rounds += 1
        positions = sum(len(game.targets) for game in games)
        steps = self.steps or max(math.ceil(positions * STEPS_A_POSITION), self.fewest_steps)
        for _ in range(steps):
            yield [self._sample(players) for players in sorted(tables)]

    def _sample(self, players: int) -> Examples:
        examples = self.recent[self.rng.integers(len(self.recent))][players]
        rows = self.rng.integers(len(examples.targets), size=self.batch_sizes[players])
        return Examples(*(array[rows] for array in examples))


def _joined(games: list[Examples]) -> Examples:
    return Examples(*map(np.concatenate, zip(*games, strict=True)))


class DenseNetwork(NamedTuple):
    """Rectified layers that score each seat, and a softmax over the seats."""

    shapes: Sequence[tuple[int, int]]
    """Those of its matrices, which lie one after the other in the weights."""

    def random_weights(self, rng: np.random.Generator) -> Array:
        """Weights that have learned nothing."""
        drawn = [rng.normal(0, rows**-0.5, rows * columns) for rows, columns in self.shapes]
        return np.concatenate(drawn, dtype=np.float32)

    def gradient(self, weights: Array, batch: list[Examples]) -> Array:
        """That of the cross-entropy, by backpropagation."""
        parts = np.split(weights, np.cumsum([math.prod(shape) for shape in self.shapes])[:-1])
        layers = [part.reshape(shape) for part, shape in zip(parts, self.shapes, strict=True)]
        levels = [np.concatenate([table.inputs.reshape(-1, len(layers[0])) for table in batch])]
        for layer in layers[:-1]:
            levels.append(np.maximum(levels[-1] @ layer, 0))
        ends = np.cumsum([table.targets.size for table in batch])
        scores = np.split(levels[-1] @ layers[-1], ends[:-1])
        errors = [
            scipy.special.softmax(score.reshape(table.targets.shape), axis=1) - table.targets
            for score, table in zip(scores, batch, strict=True)
        ]
        error = np.concatenate(errors, axis=None)[:, None]
        slopes = []
        for level, layer in zip(levels[::-1], layers[::-1], strict=True):
            slopes.append(level.T @ error)
            if level is not levels[0]:
                error = error @ layer.T * (level > 0)
        return np.concatenate(slopes[::-1], axis=None)
