"""What any agent does in a position, for valuing it exactly."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from .. import checks
from ..errors import AgentError, RulebookError
from ..model.adapters import RulebookAdapter
from ..model.agents import Agent, label_of
from ..model.engine import Move
from ..model.moves import locate, understand
from ..model.referee import Referee, shown
from .state_graph import Strategy

TRIES = 8
"""How many more seeds a built-in agent must choose the same move with."""


class _DrawError(Exception):
    """An agent asked for a random number."""


class _SeedsOnly(np.random.Generator):
    """A generator that gives only the seed which every built-in agent takes, needed or not."""

    seeds = 0

    def __getattribute__(self, name: str) -> Any:
        if name in ("seeds", "integers") or name.startswith("_"):
            return super().__getattribute__(name)
        raise _DrawError

    def integers(self, *bounds: Any, **options: Any) -> Any:
        if bounds != (checks.MAX_SEED,):
            raise _DrawError
        self.seeds += 1
        return self.seeds


def is_random(agent: object) -> bool:
    """Whether an agent plays each move as often as the next."""
    return isinstance(agent, Agent) and agent.name == "random"


def asking(
    referee: Referee, agent: Callable[..., Move], rng: np.random.Generator
) -> Callable[[Hashable, int, Sequence[Move]], int]:
    """`ask(state, seat, moves)`: where an agent's choice is among the moves."""
    adapter = RulebookAdapter(referee.rules, referee.players)

    def ask(state: Hashable, seat: int, moves: Sequence[Move]) -> int:
        view = adapter.view_of(state, seat, seat)
        try:
            move = agent(view, list(moves), rng)
            index = locate(move, moves)
            return understand(move, moves, view) if index is None else index
        except (RulebookError, _DrawError):
            raise
        except Exception as error:
            raise AgentError(
                f"agent {label_of(agent)!r} failed in the state {shown(state)}: {error}"
            ) from error

    return ask


def fixed_strategy(referee: Referee, agent: Callable[..., Move]) -> Strategy:
    """The strategy of an agent whose move depends on the position alone, or of "random"."""
    if is_random(agent):
        return lambda state, seat, moves: moves
    ask = asking(referee, agent, rng := _SeedsOnly(np.random.PCG64(0)))

    def strategy(state: Hashable, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
        with contextlib.suppress(_DrawError):
            seeds, index = rng.seeds, ask(state, seat, moves)
            if rng.seeds == seeds or all(ask(state, seat, moves) == index for _ in range(TRIES)):
                return [moves[index]]
        raise AgentError(
            f"{label_of(agent)} moves at random in the state {shown(state)}, so it is no fixed "
            "strategy: measure it with gamelab.simulate"
        )

    return strategy
