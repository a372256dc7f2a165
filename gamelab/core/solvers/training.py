"""Training an expert for house rules: all of it but how a game's own learner learns."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from .. import checks
from ..model.agents import Agent, built_in
from ..model.rules import BaseRules, checked_rules, engine_of
from ..native.kernels import Array
from ..progress import progress
from .weights import MAX_TRAINING_GAMES, Weights, read_weights, write_weights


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
        """Write its weights and their rules to a file, which its game's `load_agent` reads."""
        return write_weights(self._weights, path, overwrite)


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
