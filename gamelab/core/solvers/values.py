"""Each state's value and best move: by sweeps where they can be trusted, else by equations."""

from __future__ import annotations

import concurrent.futures
from typing import NamedTuple

import numpy as np

from ..model.referee import Referee
from ..native.kernels import OVER, Array
from ..progress import progress as progress_bar
from . import value_iteration as iteration
from .policy_iteration import EndlessError, Policy, never_ends, revalue
from .state_graph import StateGraph, UnsolvableError


class Values(NamedTuple):
    """What is found for a graph."""

    values: Array
    """A row for each seat. Of two whose results add up to `total`, only the first has one."""
    total: float
    choices: Array
    swept: Array
    """The choices of the sweeps alone, which "expert" plays so that its saved runs replay."""
    flaw: ValueError | None
    """Why the values are not exact, if they are not."""


def _sweep(
    problem: iteration.Problem, order: Array, is_last: Array, show: bool
) -> tuple[int, iteration.Work]:
    """Solve in another thread, so that this one can show progress and take an interrupt."""
    count = len(order)
    work = iteration.Work(
        values=np.zeros(count),
        other=np.zeros(count),
        choices=np.zeros(count, np.int32),
        allowed=np.ones(len(problem.targets), np.bool_),
        doubtful=np.zeros(count, np.bool_),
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


def check_ends(referee: Referee, graph: StateGraph) -> None:
    """Refuse a game that has no last state."""
    if OVER not in graph.movers:
        error = EndlessError(f"{referee.rules} never ends: to_move gives None in no state")
        error.state = graph.states[-1]
        raise graph.clash or error


def values_of(referee: Referee, graph: StateGraph, show: bool) -> Values:
    """Optimal play in a graph. Where it goes on for ever, the seats share the results equally."""
    check_ends(referee, graph)
    players, count = referee.players, len(graph.states)
    order, is_last = iteration.components(graph.firsts, graph.targets)
    total, lowest, highest = 1.0 if referee.aim == "win" else graph.total(), 0.0, 1.0
    draw = (total or 0.0) / players
    if referee.aim == "score":
        ends = [*graph.results().ravel(), *[draw] * (players > 1)]
        lowest, highest = float(min(ends)), float(max(ends))
    rows = 1 if players == 2 and total is not None else players
    swept = not graph.merged and (
        rows == 1 or (np.diff(graph.firsts)[graph.movers >= 0] == 1).all()
    )
    if swept:
        endless = draw if players > 1 else lowest - max(highest - lowest, 1)
        arrays = graph.movers, graph.firsts, graph.targets, graph.offsets, graph.numbers
        values, stale = [], np.zeros(count, np.bool_)
        for seat in range(rows):
            problem = iteration.Problem(*arrays, seat, lowest, highest, endless)
            status, work = _sweep(problem, order, is_last, show)
            if status == iteration.ENDLESS:
                raise graph.clash or never_ends(referee, graph.states[order[work.done[0]]])
            swept &= status == iteration.SOLVED
            values.append(work.values)
            stale |= work.doubtful
        policy = Policy(work.values[None] if rows == 1 else np.array(values), work.choices, stale)
    else:
        policy = Policy(
            np.zeros((rows, count)), np.zeros(count, np.int32), np.ones(count, np.bool_)
        )
    first, flaw = policy.choices, None
    if policy.stale.any():
        first, span = first.copy(), (highest - lowest) * swept
        try:
            with progress_bar(count, "states valued exactly", show) as advance:
                swept &= not revalue(referee, graph, policy, (order, is_last), draw, span, advance)
        except (UnsolvableError, EndlessError) as error:
            if not swept:
                raise graph.clash or error from None
            flaw = error
        if not swept or np.array_equal(first, policy.choices):
            first = policy.choices
    return Values(policy.values, total or 0.0, policy.choices, first, graph.clash or flaw)
