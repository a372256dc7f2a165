"""Everything that decides the games of a run."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

from .. import checks
from ..model.agents import Agent, is_compiled, label_of, prepared, resolve, resolve_best
from ..model.engine import Engine, Move
from ..model.rulebook import aim_of
from ..model.rules import BaseRules, checked_engine, engine_of
from ..model.saved_games import MAX_MOVE_LIMIT
from ..native.kernels import Array

MAX_LABEL = 200


@dataclasses.dataclass(frozen=True, eq=False)
class RunSpec:
    """Game number n of a spec is the same game wherever and whenever it is played."""

    rules: Any
    agents: tuple[Any, ...]
    """What to call for each player; None for a saved run's agent that is not at hand."""
    labels: tuple[str, ...]
    seed: int
    shuffle_seats: bool
    move_limit: int
    start: Any = None
    schedule: Array | None = None
    """A tournament's seatings, which its games take in turn: a row of players each."""
    luck: bool = False
    """Whether each game's luck is measured too, which changes nothing in it."""
    judge_weights: Any = None
    """The learner's weights by which luck is measured, so that no worker has to train them."""
    keyed_turns: bool = False
    """Whether a rulebook's `turns` are those that key its dice, even where its game has `is_turn`.
    Files from before version 3 of the format have them so."""

    @property
    def engine(self) -> Any:
        return engine_of(self.rules)

    @property
    def players(self) -> int:
        """The number of seats in a game."""
        return len(self.agents) if self.schedule is None else self.schedule.shape[1]

    @property
    def aim(self) -> str:
        """What the seats play for, which is also its column: "win" or "score"."""
        return aim_of(self.rules, self.players)

    @functools.cached_property
    def seated(self) -> tuple[Any, ...]:
        """The agents, with the one that "best" stands for in its place."""
        return tuple(resolve_best(agent, self.rules, self.players) for agent in self.agents)

    @property
    def compiled(self) -> bool:
        """Whether all agents are compiled, so that no game needs Python."""
        return all(map(is_compiled, self.seated))

    def caveats(self) -> dict[Agent, str]:
        """The agents that were tuned for other rules, and what they say about it."""
        built = [agent for agent in self.agents if isinstance(agent, Agent)]
        said = {agent: prepared(agent, self.rules, self.players).caveat for agent in built}
        return {agent: caveat for agent, caveat in said.items() if caveat}


def named_agents(
    engine: Engine, agents: Any, fewest: int, most: int
) -> tuple[tuple[Callable[..., Move], ...], tuple[str, ...]]:
    """A list of agents, or a dict of them by name, as the agents and their labels."""
    named = isinstance(agents, Mapping)
    given = checks.items("agents", list(agents.values()) if named else agents, fewest, most)
    resolved = tuple(resolve(engine, agent) for agent in given)
    if not named:
        return resolved, tuple(label_of(agent)[:MAX_LABEL] for agent in resolved)
    for name in agents:
        if not 0 < len(checks.instance("an agent's name", name, str, "text")) <= MAX_LABEL:
            raise ValueError(
                f"an agent's name must have 1 to {MAX_LABEL} characters, not {checks.brief(name)}"
            )
    return resolved, tuple(agents)


def make_spec(
    rules: BaseRules,
    agents: Any,
    seed: Any = None,
    shuffle_seats: Any = None,
    move_limit: Any = None,
    start: Any = None,
) -> RunSpec:
    """A spec from a user's arguments, all checked."""
    engine = checked_engine(rules)
    resolved, labels = named_agents(engine, agents, engine.players[0], engine.players[-1])
    if start is not None:
        if getattr(start, "engine", None) is not engine or isinstance(start, type):
            raise TypeError(f"start must be a Game of {engine.title}, not {checks.brief(start)}")
        if start.rules != rules:
            raise ValueError(f"start is played under {start.rules}, not under {rules}")
        if start.players != len(resolved):
            raise ValueError(f"start has {start.players} seats, but agents has {len(resolved)}")
        start = start.copy()
    shuffle = start is None if shuffle_seats is None else shuffle_seats
    limit = engine.move_limit if move_limit is None else move_limit
    return RunSpec(
        rules,
        resolved,
        labels,
        checks.seed(seed),
        checks.flag("shuffle_seats", shuffle),
        checks.whole("move_limit", limit, 1, MAX_MOVE_LIMIT),
        start,
    )
