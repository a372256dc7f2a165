"""Solving a rulebook, and keeping solutions for the agents that play by them."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import pickle
import uuid
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import cloudpickle
import numpy as np

from .. import checks
from ..model.agents import Agent
from ..model.referee import Referee
from ..model.rulebook import Rulebook
from ..model.rules import checked_engine, engine_of, twin_rules
from ..native.kernels import CHANCE, Array
from ..progress import progress as progress_bar
from . import cfr
from .merging import check_aim
from .sequence_form import Unfolding
from .solution import MAX_STATES, OPTIMAL, Equilibrium, Solution
from .state_graph import StateGraph, UnsolvableError
from .values import check_ends, values_of
from .walk import no_collection, walk

MOST_STATES = 100_000_000
EXPERT_STATES = 3_000_000
TWIN_STATES = 100_000
"""The most states that "expert" solves; fewer where a compiled game's expert can stand in. They are
part of what it is: with other limits, saved runs would not replay."""
HIDDEN_STATES = 400_000
"""The most states of a game with hidden information that "best" solves."""
TOLERANCE = 1e-7
USUAL_WORK = 1_000_000_000
"""By default CFR+ stops at this share of the range of results, or after some seconds' work."""

checked_tolerance = functools.partial(checks.number, low=1e-12)


def _equilibrium(
    referee: Referee, graph: StateGraph, most: int, tolerance: float | None, show: bool
) -> Equilibrium:
    check_ends(referee, graph)
    if graph.clash:
        raise graph.clash
    results = graph.results()
    if referee.players > 1 and graph.total() is None:
        low, high = (results[pick(results.sum(axis=1))].tolist() for pick in (np.argmin, np.argmax))
        raise UnsolvableError(
            f"{referee.rules} hides something, so its scores must add up to a constant to be "
            f"solved, but games end {low} and {high}: play it with gamelab.train"
        )
    unfolding = Unfolding(referee, graph)
    with progress_bar(len(graph.states), "states unfolded", show) as advance, no_collection():
        form = unfolding.form(most, advance)
    wanted = TOLERANCE * np.ptp(results[:, 0]) if tolerance is None else tolerance
    with progress_bar(None, "iterations", show) as advance:
        work = USUAL_WORK if tolerance is None else cfr.MAX_WORK
        shares, gap = cfr.equilibrium(form, referee.players * wanted, work, advance)
    exploitability = gap / referee.players
    if tolerance is not None and exploitability > tolerance:
        raise UnsolvableError(
            f"tolerance {tolerance:g} is out of reach for this game: the solver's limit leaves an "
            f"exploitability of {exploitability:.2g}"
        )
    mixes = unfolding.first_of > 0
    graph = dataclasses.replace(
        graph,
        movers=np.where(mixes, CHANCE, graph.movers),
        offsets=np.where(mixes, len(graph.numbers) + unfolding.first_of, graph.offsets),
        numbers=np.r_[graph.numbers, shares],
    )
    found = referee, graph, values_of(referee, graph, show), exploitability, tolerance
    return Equilibrium(*found, _form=form, _choices=unfolding.choices, _shares=shares)


_IN_USE: weakref.WeakValueDictionary[Any, Solution] = weakref.WeakValueDictionary()
_LATEST: list[Solution] = []
KEPT_STATES = 3_000_000
"""The latest solutions are kept up to about this size, so that agents do not solve anew."""


def _keep(solution: Solution) -> Solution:
    _IN_USE[solution.rules, solution.players, solution._tolerance] = solution
    _LATEST.append(solution)
    while len(_LATEST) > 1 and sum(kept.states + 10_000 for kept in _LATEST) > KEPT_STATES:
        del _LATEST[0]
    return solution


def _solved(referee: Referee, most: int, tolerance: float | None, show: bool) -> Solution:
    if referee.engine.hides and referee.players > 2:
        raise UnsolvableError(
            f"{referee.rules} hides something, so it can be solved for 2 players but not for "
            f"{referee.players}: play it with gamelab.train or gamelab.Search"
        )
    with progress_bar(None, "states found", show) as advance:
        graph = walk(referee, [None] * referee.players, most, advance)
    if referee.engine.hides:
        return _keep(_equilibrium(referee, graph, most, tolerance, show))
    return _keep(Solution(referee, graph, values_of(referee, graph, show)))


def known_solution(
    rules: Rulebook, players: int, most: int = MOST_STATES, tolerance: float | None = None
) -> Solution:
    """The solution that is at hand, or else a new one of at most `most` states."""
    known = _IN_USE.get((rules, players, tolerance))
    return known or _solved(Referee(rules, players), most, tolerance, True)


@functools.lru_cache(maxsize=256)
def _fits(rules: Any, players: int, most: int) -> bool:
    most = most if twin_rules(rules) is None else TWIN_STATES
    with contextlib.suppress(UnsolvableError):
        return players <= 2 and known_solution(rules, players, most).states <= most
    return False


def is_small(rules: Any, players: int) -> bool:
    """Whether "expert" plays by the game's solution."""
    return not engine_of(rules).hides and _fits(rules, players, EXPERT_STATES)


def exact_solution(rules: Any, players: int) -> Solution | None:
    """The solution that "best" plays and a post-mortem rests on, if the game is small enough."""
    hides = engine_of(rules).hides
    if hides and twin_rules(rules) is not None:  # Perudo never fits, and trying takes seconds
        return None
    if not _fits(rules, players, HIDDEN_STATES if hides else EXPERT_STATES):
        return None
    flaw = (solution := known_solution(rules, players))._found.flaw
    if flaw and not isinstance(flaw, UnsolvableError):
        raise flaw
    return None if flaw else solution


def solving_agent(rules: Any, players: int) -> tuple[str, Mapping[str, Any]] | None:
    """The name and parameters of the agent that plays `exact_solution`, if there is one."""
    if (solution := exact_solution(rules, players)) is None:
        return None
    return "expert" if is_small(rules, players) and solution._as_swept is solution else OPTIMAL, {}


def solution_for(agent: object, rules: Any, players: int) -> Solution | None:
    """The solution that a settled agent plays by, if it does."""
    if isinstance(agent, Agent) and agent.name == OPTIMAL:
        return known_solution(rules, players, tolerance=agent.parameters.get("tolerance"))
    if isinstance(agent, Agent) and agent.name == "expert" and is_small(rules, players):
        return known_solution(rules, players)._as_swept
    return None


def pack_solutions(agents: Sequence[object], rules: Any, players: int, judged: bool) -> Array:
    """The solutions that a run needs, as bytes that joblib hands to all its workers at once."""
    found = [solution_for(agent, rules, players) for agent in agents]
    found.append(exact_solution(rules, players) if judged else None)
    whole = {known_solution(rules, players, tolerance=each._tolerance) for each in found if each}
    with no_collection():
        return np.frombuffer(uuid.uuid4().bytes + cloudpickle.dumps(whole), np.uint8)


_UNPACKED: dict[bytes, list[Solution]] = {}


def unpack_solutions(parcel: Array) -> None:
    """Have a parcel's solutions at hand in this process, until the next parcel comes."""
    if (name := parcel[:16].tobytes()) not in _UNPACKED:
        _UNPACKED.clear()
        with no_collection():
            _UNPACKED[name] = list(map(_keep, pickle.loads(parcel[16:].data)))


def solve(
    rules: Rulebook,
    players: int | None = None,
    *,
    max_states: int = MAX_STATES,
    tolerance: float | None = None,
    progress: bool = True,
) -> Solution:
    """Exact values and optimal play for one or two players, or the odds where no one chooses.

    Each seat plays for the rulebook's `aim`, and a game that goes on for ever counts as a draw.
    Where something is hidden it finds an equilibrium, whose exploitability is at most `tolerance`;
    by default it is as low as a few seconds' work makes it.
    """
    engine = checked_engine(rules)
    if not isinstance(rules, Rulebook):
        raise TypeError(
            f"rules must be a rulebook, such as {engine.name}.Rulebook(), not {checks.brief(rules)}"
        )
    referee = Referee(rules, engine.checked_players(players))
    most = checks.whole("max_states", max_states, 1, MOST_STATES)
    tolerance = None if tolerance is None else checked_tolerance("tolerance", tolerance)
    check_aim(referee)
    solution = _solved(referee, most, tolerance, checks.flag("progress", progress))
    if solution._found.flaw:
        raise solution._found.flaw
    return solution
