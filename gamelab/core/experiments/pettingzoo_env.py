"""Any game as a PettingZoo environment."""

from __future__ import annotations

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from .. import checks
from ..model.adapters import view_record
from ..model.engine import Move
from ..model.rulebook import aim_of
from ..model.rules import BaseRules, checked_engine
from ..native.kernels import Array

LARGEST = float(np.finfo(np.float32).max)
RENDER_MODES = ("ansi", "human")


def numbers_in(record: Any) -> Array:
    """Every number in a record. An unsigned 64-bit field is a bit set, and gives 64 of them."""
    values = np.asarray(record)
    if values.dtype.names:
        return np.concatenate([numbers_in(values[name]) for name in values.dtype.names])
    if values.dtype == np.uint64:
        return np.unpackbits(np.frombuffer(values.tobytes(), np.uint8), bitorder="little")
    return values.ravel()


class Environment(AECEnv):
    """Agents are `player_0`, `player_1`, … by seat. `game` is the `Game` behind it."""

    def __init__(self, rules: BaseRules, players: int | None, render_mode: str | None) -> None:
        super().__init__()
        engine = checked_engine(rules)
        self.game = engine.game(rules, players, seed=0)
        self.metadata = {
            "name": f"gamelab_{engine.name}_v0",
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
        }
        if render_mode is not None:
            checks.choice("render_mode", render_mode, RENDER_MODES)
        self.render_mode = render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self._seeds = np.random.default_rng()
        self._action_count = engine.actions(rules, self.game.players)
        shape = self._features(0).shape
        self.action_spaces = {a: spaces.Discrete(self._action_count) for a in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-LARGEST, LARGEST, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._action_count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def legal_actions(self) -> dict[int, Move]:
        """The move that each legal action stands for."""
        game = self.game
        return {game.engine.action(game.rules, game.players, m): m for m in game.legal_moves()}

    def _features(self, seat: int) -> Array:
        view, own = self.game.view(seat), self.game.engine.features
        seen = np.ravel(own(view)) if own else numbers_in(view_record(view))
        return np.concatenate([np.arange(view.players) == seat, seen]).astype(np.float32)

    def observe(self, agent: str) -> dict[str, Array]:
        seat = self.possible_agents.index(checks.choice("agent", agent, self.possible_agents))
        mask = np.zeros(self._action_count, np.int8)
        if seat == self.game.to_move:
            mask[list(self.legal_actions())] = 1
        return {"observation": self._features(seat), "action_mask": mask}

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is None:
            seed = int(self._seeds.integers(checks.MAX_SEED))
        else:
            self._seeds = np.random.default_rng(checks.seed(seed))
        self.game = type(self.game)(self.game.rules, self.game.players, seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self._take_stock()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        legal = self.legal_actions()
        number = action[()] if isinstance(action, np.ndarray) else action
        if checks.whole("action", number, 0, self._action_count - 1) not in legal:
            raise ValueError(f"action {action} is not legal now; see the action mask")
        self.game.play(legal[int(number)])
        self._cumulative_rewards[agent] = 0.0
        self._take_stock()

    def _take_stock(self) -> None:
        game, winners = self.game, self.game.winners
        rewards = [(seat in winners) / max(len(winners), 1) for seat in range(game.players)]
        if game.finished and aim_of(game.rules, game.players) == "score":
            rewards = list(map(float, game.scores))
        self.rewards = dict(zip(self.possible_agents, rewards, strict=True))
        self.terminations = dict.fromkeys(self.agents, game.finished)
        self.truncations = dict.fromkeys(self.agents, game.over and not game.finished)
        if not game.over:
            self.agent_selection = self.agents[game.to_move]
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The position as text: returned for "ansi", and printed for "human"."""
        if self.render_mode == "human":
            print(repr(self.game.view()))
        return repr(self.game.view()) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
