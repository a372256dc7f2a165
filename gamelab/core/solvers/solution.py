"""What `solve` gives: optimal play where all is seen, and an equilibrium where it is not."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..errors import AgentError
from ..model.agents import Agent, AgentLike, checked_agent, label_of, resolve_best
from ..model.engine import Move
from ..model.moves import MoveTable
from ..model.referee import Referee, shown
from ..model.view import View
from ..native.kernels import CHANCE, Array
from ..progress import progress as progress_bar
from . import cfr
from .merging import split
from .outcomes import final_scores
from .policy_iteration import EndlessError
from .sequence_form import Choice
from .state_graph import StateGraph, Strategy
from .strategies import asking, fixed_strategy, is_random
from .values import Values, values_of
from .walk import walk

MAX_STATES = 5_000_000
OPTIMAL = "optimal"
SAMPLED_MOVES = 100_000
FEWEST_SAMPLES, MOST_SAMPLES = 20, 4_000
"""How often `evaluate` asks an agent that mixes: in all, and in each view."""


@dataclasses.dataclass(frozen=True, repr=False)
class OptimalAgent(Agent):
    """A solution's agent. It keeps the solution alive, but travels without it."""

    _solution: Any = dataclasses.field(default=None, compare=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return Agent, (self._engine, self.name, self._parameters)


@dataclasses.dataclass(eq=False, repr=False)
class Solution:
    """What `gamelab.solve` found. A value is a share of the win or a mean score, as the aim is."""

    _referee: Referee
    _graph: StateGraph
    _found: Values
    exploitability: float = 0.0
    """What a best reply gains against the `agent`, as the mean over the seats."""
    _tolerance: float | None = None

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
        return self.values()[0]

    @property
    def agent(self) -> Agent:
        """An agent that plays optimally, and gives exact hints."""
        settings = () if self._tolerance is None else (("tolerance", self._tolerance),)
        return OptimalAgent(self._referee.engine, OPTIMAL, settings, self)

    def values(self, state: Any = None) -> tuple[float, ...]:
        """Each seat's value in a state; by default at the start."""
        number = 0 if state is None else self._number_of(state)
        if number is None:
            raise ValueError(f"state must be one that a game can reach, not {shown(state)}")
        points = self._points(self._referee.start() if state is None else state)
        return tuple((points + self._worth(np.arange(self.players), number)).tolist())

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
        choices = zip(states, self._found.choices[numbers].tolist(), strict=True)
        moves = [moves_in(state)[choice] if moving else None for state, choice in choices]
        return self._table("state", states, seats, moves, value=self._worth(seats, numbers))

    def _table(
        self, name: str, states: list[Any], seats: Array, moves: list[Move], **figures: Array
    ) -> pd.DataFrame:
        columns = {name: pd.Series(states, dtype=object), "seat": seats}
        table = MoveTable(columns | {"move": pd.Series(moves, dtype=object)} | figures)
        if len(set(map(type, states))) == 1 and hasattr(states[0], "_fields"):
            fields = pd.DataFrame(states).drop(columns=list(table), errors="ignore")
            table = table.join(fields)
        table.attrs = {"rules": repr(self.rules), "players": self.players}
        return table

    def outcomes(self, remainder: float = 1e-12) -> pd.DataFrame:
        """The final scores under optimal play: `score_0`, `score_1`, … and their `chance`.

        Where there is no end to them, it stops once the rest has at most the chance `remainder`.
        `attrs["remainder"]` is the chance of all that is not listed, endless games included.
        """
        remainder = checks.number("remainder", remainder, 1e-300, 0.5)
        points = self._points(self._referee.start())
        table = final_scores(self._referee, self._graph, self._found.choices, points, remainder)
        table.attrs |= {"rules": repr(self.rules), "players": self.players}
        return table

    def evaluate(self, agent: AgentLike, against: AgentLike | None = OPTIMAL) -> pd.DataFrame:
        """The exact `value` of a fixed strategy in each `seat`, and its `cost` against `optimal`.

        The others play as `against` does; with None, they play the best reply to this agent.
        """
        engine = self._referee.engine
        own = checked_agent(engine, "agent", agent)
        rival = None if against is None else checked_agent(engine, "against", against)
        values, more = self._values_against(own, rival if self.players > 1 else None)
        columns = {"seat": range(self.players), "value": values, OPTIMAL: self.values()}
        table = pd.DataFrame(columns | {"cost": np.subtract(self.values(), values)} | more)
        table.attrs = {"rules": repr(self.rules), "agent": label_of(own)}
        return table

    def _values_against(
        self, own: Callable[..., Move], rival: Callable[..., Move] | None
    ) -> tuple[list[float], dict[str, int]]:
        """An agent's value in each seat, and any further columns."""
        values, referee = [], self._referee
        for seat in range(self.players):
            agents = [own if other == seat else rival for other in range(self.players)]
            strategies = [None if each is None else self._strategy(each) for each in agents]
            with progress_bar(None, "states found") as advance:
                graph = walk(referee, strategies, max(self.states, MAX_STATES), advance)
            try:
                found = values_of(referee, graph, True)
            except EndlessError as error:
                raise AgentError(
                    f"agent {label_of(own)!r}{f' against {label_of(rival)!r}' if rival else ''} "
                    f"goes round for ever from the state {shown(error.state)}, so it has no value"
                ) from None
            if found.flaw:
                raise found.flaw
            values.append(Solution(referee, graph, found).values()[seat])
        return values, {}

    def _strategy(self, agent: Callable[..., Move]) -> Strategy:
        agent = resolve_best(agent, self.rules, self.players)
        if played := self._played_by(agent):
            return lambda state, seat, moves: [moves[played._choice(state) or 0]]
        return fixed_strategy(self._referee, agent)

    def _played_by(self, agent: object) -> Solution | None:
        from .solve import solution_for

        return solution_for(agent, self.rules, self.players)

    @functools.cached_property
    def _index(self) -> tuple[Array, Array]:
        """The states' hashes in order, and their numbers: a tenth of the memory of a dict."""
        hashes = np.fromiter(map(hash, self._graph.states), np.int64, self.states)
        order = np.argsort(hashes).astype(np.int32)
        return hashes[order], order

    def _number_of(self, state: Hashable) -> int | None:
        hashes, numbers = self._index
        try:
            state = self.rules.without_points(state) if self._graph.merged else state
            wanted = hash(state)
        except Exception:  # a user's value may be no state of this game at all
            return None
        place = hashes.searchsorted(wanted)
        while place < len(hashes) and hashes.item(place) == wanted:
            if self._graph.states[numbers.item(place)] == state:
                return numbers.item(place)
            place += 1
        return None

    def _points(self, state: Hashable) -> Array:
        """Each seat's points that the graph has taken out of a state."""
        merged = self._graph.merged
        return np.array(split(self._referee, state)[1]) if merged else np.zeros(self.players)

    def _choice(self, state: Hashable) -> int | None:
        """Where the best move is among a state's moves; None for a state that no game reaches."""
        number = self._number_of(state)
        return None if number is None else self._found.choices.item(number)

    def _weigh(self, view: View, values: Array, rng: np.random.Generator) -> int | None:
        """`_choice`, and what each move is worth to the seat."""
        graph, seat = self._graph, view.seat
        if (number := self._number_of(view.state)) is None:
            return None
        edges = graph.edges(number)
        points = self._points(view.state)[seat] + graph.gains[graph.gain_of[edges], seat]
        values[:] = points + self._worth(seat, graph.targets[edges])
        return self._found.choices.item(number)

    def _worth(self, seats: Any, numbers: Any) -> Array:
        """What states are worth to seats."""
        values, total = self._found[:2]
        if len(values) < self.players:
            return np.where(seats, total - values[0, numbers], values[0, numbers])
        return values[seats, numbers]

    @functools.cached_property
    def _as_swept(self) -> Solution:
        """The solution as "expert" plays it: nearly always this very one."""
        found = self._found
        if found.swept is found.choices:
            return self
        return dataclasses.replace(self, _found=found._replace(choices=found.swept))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def __repr__(self) -> str:
        found = f"seat 0 wins {self.value:.9f}"
        if self._referee.aim == "score":
            found = f"{'the' if self.players == 1 else 'the first'} mean score is {self.value:.9g}"
        return f"<{self.rules} for {self.players}, solved in {self.states:,} states: {found}>"


@dataclasses.dataclass(eq=False, repr=False, kw_only=True)
class Equilibrium(Solution):
    """The solution of a game that hides something. In its graph, each seat's mix is a roll."""

    _form: cfr.Form
    _choices: dict[tuple[int, Hashable], Choice]
    _shares: Array

    @functools.cached_property
    def _move_values(self) -> Array:
        """What each sequence's last move is worth to its seat, given what the seat sees."""
        form, values = self._form, np.full(len(self._shares), np.nan)
        seats = np.r_[-1, np.repeat(form.seats, np.diff(form.firsts))]
        shares = self._shares + 1e-30  # so that a move which the rival never makes has an answer
        for seat in range(self.players):
            worth, chance = (
                cfr.worth_of(form, weights, shares, seat, False)[seats == seat]
                for weights in (form.payoffs, form.chances)
            )
            values[seats == seat] = self._found.total - worth / chance if seat else worth / chance
        return values

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """A row per choice and move: the seat's `view`, `seat`, `move`, its `share` and `value`.

        The fields of a named tuple get columns too.
        """
        choices = self._choices.items()
        views = [view for (_, view), choice in choices for _ in choice.moves]
        moves = [move for _, choice in choices for move in choice.moves]
        seats = np.repeat(self._form.seats, np.diff(self._form.firsts)).astype(int)
        figures = {"share": self._shares[1:], "value": self._move_values[1:]}
        order = np.argsort([c.number for _, c in choices for _ in c.moves], kind="stable")
        return (
            self._table("view", views, seats, moves, **figures).iloc[order].reset_index(drop=True)
        )

    def evaluate(self, agent: AgentLike, against: AgentLike | None = None) -> pd.DataFrame:
        """Any agent's `value` in each `seat`, and its `cost` against `optimal`.

        It meets the best reply to it, or the agent given as `against`. The figures are exact unless
        an agent draws random numbers: then a column says from how many `samples` in each view.
        """
        return super().evaluate(agent, against)

    def _values_against(
        self, own: Callable[..., Move], rival: Callable[..., Move] | None
    ) -> tuple[list[float], dict[str, int]]:
        form, values = self._form, []
        mine, samples = self._shares_of(own)
        theirs, more = (mine, 0) if rival is None else self._shares_of(rival)
        seats = np.r_[0, np.repeat(form.seats, np.diff(form.firsts))]
        for seat in range(self.players):
            shares = np.where(seats == seat, mine, theirs)
            first = cfr.worth_of(form, form.payoffs, shares, 1 - seat, rival is None)[0]
            values.append(self._found.total - first if seat else first)
        return values, {"samples": samples or more} if samples or more else {}

    def _shares_of(self, agent: Callable[..., Move]) -> tuple[Array, int]:
        """How often an agent makes each move, and how often it was asked if that is not exact."""
        agent, shares = resolve_best(agent, self.rules, self.players), np.ones(len(self._shares))
        if isinstance(played := self._played_by(agent), Equilibrium):
            return played._shares, 0
        ask, sampled = asking(self._referee, agent, rng := np.random.default_rng(0)), False
        samples = min(max(SAMPLED_MOVES // len(shares), FEWEST_SAMPLES), MOST_SAMPLES)
        with progress_bar(len(self._choices), "views") as advance:
            for (seat, _), choice in () if is_random(agent) else self._choices.items():
                question, before = (choice.state, seat, choice.moves), rng.bit_generator.state
                picks = [ask(*question)]
                if rng.bit_generator.state != before or ask(*question) != picks[0]:
                    picks, sampled = [ask(*question) for _ in range(samples)], True
                shares[choice.sequences] = np.bincount(picks, minlength=len(choice.moves))
                advance(1)
        return shares / cfr.by_view(self._form, shares), samples * sampled

    def _choice(self, state: Hashable) -> None:
        """No one move is best: `_weigh` draws one."""

    def _weigh(self, view: View, values: Array, rng: np.random.Generator) -> int | None:
        if (choice := self._choices.get((view._seat, view.state))) is None:
            return 0 if len(values) == 1 else None
        values[:] = self._move_values[choice.sequences]
        bounds = self._shares[choice.sequences].cumsum()
        return int(bounds.searchsorted(rng.random() * bounds[-1], "right"))

    def __repr__(self) -> str:
        return (
            f"<{self.rules} for {self.players}, an equilibrium in {len(self._choices):,} views: "
            f"worth {self.value:.6f} to seat 0, with exploitability {self.exploitability:.1e}>"
        )
