"""The distribution of the final scores under one policy."""

from __future__ import annotations

import collections

import numpy as np
import pandas as pd

from ..model.referee import Referee
from ..native.kernels import CHANCE, OVER, Array, kernel
from ..progress import progress as progress_bar
from .state_graph import StateGraph
from .value_iteration import components

MAX_STEPS = 1_000_000_000
MAX_TOTALS = 200_000
"""The most work on one loop, and the most totals so far that play is followed from."""


@kernel
def add_visits(visits: Array, mass: Array, flow: tuple[Array, ...]) -> None:
    """Add how often play comes to each state, if it begins as `mass` says. That is used up."""
    firsts, targets, weights, order, is_last = flow
    end = len(order)
    while end:
        begin = end - 1
        while begin and not is_last[begin - 1]:
            begin -= 1
        states, end = order[begin:end][::-1], begin
        came = left = sum([mass[state] for state in states])
        steps = passes = 0
        while left > 1e-17 * came and steps < MAX_STEPS:
            for state in states:
                here, mass[state] = mass[state], 0.0
                visits[state] += here
                steps += 1 + firsts[state + 1] - firsts[state]
                for edge in range(firsts[state], firsts[state + 1]):
                    mass[targets[edge]] += here * weights[edge]
            left = 0.0
            for state in states:
                left += mass[state]
            if (passes := passes + 1) > len(states) and left > (1 - 1e-13) * came:
                break  # nothing leaves this loop


def _played(graph: StateGraph, choices: Array) -> tuple[Array, Array, Array]:
    """The edges that a policy takes, the state that each leaves, and its chance there."""
    sources = np.repeat(np.arange(len(choices), dtype=np.int32), np.diff(graph.firsts))
    places = np.arange(len(sources), dtype=np.int32) - graph.firsts[sources]
    rolled = graph.movers[sources] == CHANCE
    weights = (places == choices[sources]).astype(float)
    weights[rolled] = graph.numbers[(graph.offsets[sources] + places)[rolled]]
    edges = np.flatnonzero(weights)
    return edges, sources[edges], weights[edges]


def final_scores(
    referee: Referee, graph: StateGraph, choices: Array, points: Array, remainder: float
) -> pd.DataFrame:
    """Each way to end, and its chance. `points` are those that the first state is without.

    Play is followed from each total so far up to its next points, and so on, round by round.
    """
    edges, sources, weights = _played(graph, choices)
    targets, rows = graph.targets[edges], graph.gain_of[edges]
    firsts = np.searchsorted(sources, np.arange(len(choices) + 1)).astype(np.int32)
    order, is_last = components(firsts, targets)
    reached = np.flatnonzero(is_last)[-1] + 1
    flow = firsts, targets, weights * (rows == 0), order[:reached], is_last[:reached]
    if is_last[:reached].all() and not (sources == targets).any():
        remainder = 0.0  # every game ends, so that even the rarest end is listed
    scoring = [(graph.gains[row], np.flatnonzero(rows == row)) for row in np.unique(rows) if row]
    last = np.flatnonzero(graph.movers == OVER)
    scores = np.array([referee.per_seat("scores", graph.states[end]) for end in last.tolist()])
    waiting = {tuple(points): [(np.zeros(1, np.int32), np.ones(1))]}
    ends, left, totals = [], 1.0, 0
    with progress_bar(None, "totals followed") as advance:
        while left > remainder and totals < MAX_TOTALS:
            begun, waiting, left = waiting, collections.defaultdict(list), 0.0
            for total, parts in begun.items():
                states, masses = map(np.concatenate, zip(*parts, strict=True))
                visits = np.zeros(len(choices))
                add_visits(visits, np.bincount(states, masses, len(choices)), flow)
                ends.append(np.column_stack([scores + total, visits[last]])[visits[last] > 0])
                for gain, own in scoring:
                    if mass := (masses := visits[sources[own]] * weights[own]).sum():
                        part = targets[own][masses > 0], masses[masses > 0]
                        waiting[tuple((total + gain).round(12))].append(part)
                        left += mass
                advance(1)
            totals += len(begun)
    columns = [f"score_{seat}" for seat in range(referee.players)]
    table = pd.DataFrame(np.concatenate(ends), columns=[*columns, "chance"])
    table = table.round(dict.fromkeys(columns, 9) if graph.merged else {})
    table = table.groupby(columns, as_index=False).sum()
    lost = 1 - float(table["chance"].sum())
    table.attrs["remainder"] = lost if lost > left + 1e-10 else float(left)
    return table
