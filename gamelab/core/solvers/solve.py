"""Exact values and optimal play for a rulebook."""

from __future__ import annotations

import concurrent.futures
import dataclasses
import functools
import weakref
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..errors import AgentError, RulebookError
from ..model.adapters import RulebookAdapter
from ..model.agents import Agent, AgentLike, checked_agent, label_of, resolve_best
from ..model.moves import MoveTable, locate, understand
from ..model.referee import Referee, shown
from ..model.rulebook import Rulebook
from ..model.rules import BaseRules, checked_engine, twin_rules
from ..model.view import View
from ..native.kernels import CHANCE, OVER, Array
from ..progress import progress as progress_bar
from . import value_iteration as iteration
from .state_graph import StateGraph, Strategy, UnsolvableError, walk

MAX_STATES = 5_000_000
MOST_STATES = 100_000_000
EXPERT_STATES = 3_000_000
TWIN_STATES = 100_000
"""The most states that "expert" solves; fewer where a compiled game's expert can stand in. They are
part of what it is: with other limits, saved runs would not replay."""
OPTIMAL = "optimal"


@dataclasses.dataclass(frozen=True, repr=False)
class OptimalAgent(Agent):
    """A solution's agent. It keeps the solution alive, but travels without it."""

    _solution: Any = dataclasses.field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Agent, (self._engine, self.name)


class Solution:
    """What `gamelab.solve` found. A value is a share of the win, or a lone player's mean score."""

    def __init__(self, referee: Referee, graph: StateGraph, values: Array, choices: Array) -> None:
        self._referee = referee
        self._graph = graph
        self._values = values
        self._choices = choices

    @property
    def rules(self) -> Any:
        """The rules that were solved."""
        return self._referee.rules

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._referee.players

    @property
    def states(self) -> int:
        """The number of states that can be reached."""
        return len(self._graph.states)

    @property
    def value(self) -> float:
        """Seat 0's value at the start."""
        return float(self._values[0, 0])

    @property
    def agent(self) -> Agent:
        """An agent that plays optimally, and gives exact hints."""
        return OptimalAgent(self._referee.engine, OPTIMAL, (), self)

    def values(self, state: Any = None) -> tuple[float, ...]:
        """Each seat's value in a state; by default at the start."""
        number = 0 if state is None else self._number_of(state)
        if number is None:
            raise ValueError(f"state must be one that a game can reach, not {shown(state)}")
        return tuple(self._worth(np.arange(self.players), number).tolist())

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """A row per position with a seat to move: `state`, `seat`, best `move` and its `value`.

        The fields of a named tuple get columns too. Where no one ever moves, every position has a
        row, with seat 0's value.
        """
        graph, moves_in = self._graph, self._referee.moves
        numbers = np.flatnonzero(graph.movers >= 0)
        if moving := bool(len(numbers)):
            seats = graph.movers[numbers].astype(int)
        else:
            numbers = np.flatnonzero(graph.movers == CHANCE)
            seats = np.zeros(len(numbers), int)
        states = [graph.states[number] for number in numbers.tolist()]
        choices = zip(states, self._choices[numbers].tolist(), strict=True)
        moves = [moves_in(state)[choice] if moving else None for state, choice in choices]
        values = self._worth(seats, numbers)
        columns = {"state": pd.Series(states, dtype=object), "seat": seats}
        table = MoveTable(columns | {"move": pd.Series(moves, dtype=object), "value": values})
        if len(set(map(type, states))) == 1 and hasattr(states[0], "_fields"):
            fields = pd.DataFrame(states).drop(columns=list(table), errors="ignore")
            table = table.join(fields)
        table.attrs = {"rules": repr(self.rules), "players": self.players}
        return table

    def evaluate(self, agent: AgentLike, against: AgentLike | None = OPTIMAL) -> pd.DataFrame:
        """The exact `value` of a fixed strategy in each `seat`, and its `cost` against `optimal`.

        The others play as `against` does; with None, they play the best reply to this agent.
        """
        engine, rows = self._referee.engine, []
        own = checked_agent(engine, "agent", agent)
        rival = None if against is None else checked_agent(engine, "against", against)
        for seat in range(self.players):
            agents = [own if other == seat else rival for other in range(self.players)]
            strategies = [None if each is None else self._strategy(each) for each in agents]
            value = _solved(self._referee, strategies, MOST_STATES, True).values()[seat]
            rows.append((seat, value, self.values()[seat], self.values()[seat] - value))
        table = pd.DataFrame(rows, columns=["seat", "value", OPTIMAL, "cost"])
        table.attrs = {"rules": repr(self.rules), "agent": label_of(own)}
        return table

    def _strategy(self, agent: Any) -> Strategy:
        agent = resolve_best(agent, self.rules, self.players)
        if plays_exactly(agent, self.rules, self.players):
            return lambda state, seat, moves: [moves[self._choice(state) or 0]]
        return fixed_strategy(self._referee, agent)

    @functools.cached_property
    def _index(self) -> tuple[Array, Array]:
        """The states' hashes in order, and their numbers: a tenth of the memory of a dict."""
        hashes = np.fromiter(map(hash, self._graph.states), np.int64, self.states)
        order = np.argsort(hashes).astype(np.int32)
        return hashes[order], order

    def _number_of(self, state: Any) -> int | None:
        hashes, numbers = self._index
        try:
            wanted = hash(state)
        except TypeError:
            return None
        place = hashes.searchsorted(wanted)
        while place < len(hashes) and hashes.item(place) == wanted:
            if self._graph.states[numbers.item(place)] == state:
                return numbers.item(place)
            place += 1
        return None

    def _choice(self, state: Any) -> int | None:
        """Where the best move is among a state's moves; None for a state that no game reaches."""
        number = self._number_of(state)
        return None if number is None else self._choices.item(number)

    def _move_values(self, state: Any, seat: int) -> Array:
        """What each move of a known state is worth to its seat."""
        graph, number = self._graph, self._number_of(state) or 0
        targets = graph.targets[graph.firsts[number] : graph.firsts[number + 1]]
        return self._worth(seat, targets)

    def _worth(self, seats: Any, numbers: Any) -> Array:
        """What states are worth to seats. Of two seats, only the first one's values are kept."""
        if self.players == 2:
            return np.abs(seats - self._values[0, numbers])
        return self._values[seats, numbers]

    def __reduce__(self) -> tuple[Any, ...]:
        return Solution, (self._referee, self._graph, self._values, self._choices)

    def __repr__(self) -> str:
        found = f"the mean score is {self.value:.9g}"
        if self.players > 1:
            found = f"seat 0 wins {self.value:.9f}"
        return f"<{self.rules} for {self.players}, solved in {self.states:,} states: {found}>"


def _iterate(problem: iteration.Problem, order: Array, is_last: Array, show: bool) -> Any:
    """Solve in another thread, so that this one can show progress and take an interrupt."""
    count = len(order)
    work = iteration.Work(
        values=np.zeros(count),
        other=np.zeros(count),
        choices=np.zeros(count, np.int32),
        allowed=np.ones(len(problem.targets), np.bool_),
        done=np.zeros(1, np.int64),
        stop=np.zeros(1, np.int64),
    )
    pool, told = concurrent.futures.ThreadPoolExecutor(1), 0
    try:
        with progress_bar(count, "states valued", show) as advance:
            job = pool.submit(iteration.solve_components, problem, work, order, is_last)
            while concurrent.futures.wait([job], 0.1).not_done:
                advance(int(work.done[0]) - told)
                told = int(work.done[0])
    finally:
        work.stop[0] = 1
        pool.shutdown(wait=False)
    return job.result(), work


def _solved(
    referee: Referee, strategies: Sequence[Strategy | None], most: int, show: bool
) -> Solution:
    with progress_bar(None, "states found", show) as advance:
        graph = walk(referee, strategies, most, advance)
    if OVER not in graph.movers:
        raise RulebookError(f"{referee.rules} never ends: to_move gives None in no state")
    order, is_last = iteration.components(graph.firsts, graph.targets)
    lowest, highest, endless = 0.0, 1.0, 1 / referee.players
    if referee.players == 1:
        scores = graph.numbers[graph.offsets[graph.movers == OVER]]
        lowest, highest = float(scores.min()), float(scores.max())
        endless = lowest - max(highest - lowest, 1)
    arrays = graph.movers, graph.firsts, graph.targets, graph.offsets, graph.numbers
    values = []
    for seat in range(referee.players if referee.players > 2 else 1):
        problem = iteration.Problem(*arrays, seat, lowest, highest, endless)
        status, work = _iterate(problem, order, is_last, show)
        if status != iteration.SOLVED:
            ending = "never ends" if status == iteration.ENDLESS else "ends too slowly to be solved"
            state = shown(graph.states[order[work.done[0]]])
            raise RulebookError(f"{referee.rules} {ending} from the state {state}")
        values.append(work.values)
    return Solution(referee, graph, np.array(values), work.choices)


_IN_USE: weakref.WeakValueDictionary[Any, Solution] = weakref.WeakValueDictionary()
_LATEST: list[Solution] = []
KEPT_STATES = 3_000_000
"""The latest solutions are kept up to about this size, so that agents do not solve anew."""


def _keep(solution: Solution) -> Solution:
    _IN_USE[solution.rules, solution.players] = solution
    _LATEST.append(solution)
    while len(_LATEST) > 1 and sum(kept.states + 10_000 for kept in _LATEST) > KEPT_STATES:
        del _LATEST[0]
    return solution


def known_solution(rules: Rulebook, players: int, most: int = MOST_STATES) -> Solution:
    """The solution that is at hand, or else a new one of at most `most` states."""
    return _IN_USE.get((rules, players)) or solve(rules, players, max_states=most)


@functools.lru_cache(maxsize=256)
def is_small(rules: Any, players: int) -> bool:
    """Whether "expert" plays by the game's solution."""
    most = EXPERT_STATES if twin_rules(rules) is None else TWIN_STATES
    try:
        return players <= 2 and known_solution(rules, players, most).states <= most
    except UnsolvableError:
        return False


def plays_exactly(agent: Any, rules: BaseRules, players: int) -> bool:
    """Whether a settled agent plays by the game's solution."""
    name = agent.name if isinstance(agent, Agent) else None
    return name == OPTIMAL or (name == "expert" and is_small(rules, players))


def solve(
    rules: Rulebook,
    players: int | None = None,
    *,
    max_states: int = MAX_STATES,
    progress: bool = True,
) -> Solution:
    """Exact values and optimal play for one or two players, or the odds where no one chooses.

    Nothing may be hidden. Two players play for their share of the win, and a game that goes on for
    ever counts as a draw; a lone player plays for the highest mean score.
    """
    engine = checked_engine(rules)
    if not isinstance(rules, Rulebook):
        raise TypeError(
            f"rules must be a rulebook, such as {engine.name}.Rulebook(), not {checks.brief(rules)}"
        )
    referee = Referee(rules, engine.checked_players(players))
    most = checks.whole("max_states", max_states, 1, MOST_STATES)
    if engine.hides:
        raise UnsolvableError(
            f"{rules} hides something from its players, so it cannot be solved state by state: "
            "play it with gamelab.Search"
        )
    return _keep(
        _solved(referee, [None] * referee.players, most, checks.flag("progress", progress))
    )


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


def fixed_strategy(referee: Referee, agent: Any) -> Strategy:
    """The strategy of an agent whose move depends on the position alone, or of "random"."""
    if isinstance(agent, Agent) and agent.name == "random":
        return lambda state, seat, moves: moves
    name, rng = label_of(agent), _SeedsOnly(np.random.PCG64(0))
    adapter = RulebookAdapter(referee.rules, referee.players)

    def choose(view: View, moves: Sequence[Any]) -> Any:
        seeds = rng.seeds
        move = agent(view, list(moves), rng)
        if rng.seeds > seeds and any(agent(view, list(moves), rng) != move for _ in range(TRIES)):
            raise _DrawError
        return move

    def strategy(state: Any, seat: int, moves: Sequence[Any]) -> Sequence[Any]:
        view = adapter.view_of(state, seat, seat)
        try:
            move = choose(view, moves)
            index = locate(move, moves)
            return [moves[understand(move, moves, view) if index is None else index]]
        except _DrawError:
            raise AgentError(
                f"{name} moves at random in the state {shown(state)}, so it is no fixed strategy: "
                "measure it with gamelab.simulate"
            ) from None
        except RulebookError:
            raise
        except Exception as error:
            raise AgentError(
                f"agent {name!r} failed in the state {shown(state)}: {error}"
            ) from error

    return strategy
