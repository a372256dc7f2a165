"""The values of a graph of states, one strongly connected component at a time.

A component's states can all be reached from each other, so they are solved together, after all that
they lead on to. Seat 0 wants a high value, and seat 1 a low one. Saved runs replay by this
arithmetic, down to its ties. Where it cannot vouch for a loop, it says so in `doubtful`.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..native.kernels import CHANCE, OVER, Array, kernel

TOLERANCE = 1e-13
"""How close a component's bounds must come, as a share of the range of results. Errors add up over
the components that a game passes through, and stay below 1e-9 for ten thousand of them."""
TIE = 1e-11
DISCOUNT = 0.999
MAX_SWEEPS = 5_000_000
MAX_IMPROVEMENTS = 100
LARGE_LOOP = 400

SOLVED, ENDLESS, TOO_SLOW, STOPPED = range(4)


class Problem(NamedTuple):
    """A `StateGraph`'s arrays, and what to find out about it."""

    movers: Array
    firsts: Array
    targets: Array
    offsets: Array
    numbers: Array
    seat: int
    """Whose result the values are."""
    lowest: float
    highest: float
    """The bounds of that result."""
    endless: float
    """What a game that goes on for ever is worth."""


class Work(NamedTuple):
    """What the solver writes."""

    values: Array
    other: Array
    """A second set of values. Outside the component in hand, it equals `values`."""
    choices: Array
    """The place among its state's edges of an optimal move."""
    allowed: Array
    """Whether each edge may be chosen."""
    doubtful: Array
    """Whether each state lies in a loop whose values or choices may be wrong."""
    done: Array
    """One number: how many states are solved."""
    stop: Array
    """One number, which another thread sets to end the work."""


@kernel
def components(firsts: Array, targets: Array) -> tuple[Array, Array]:
    """The states, with each component after those that it leads to, and where each component ends.

    This is Tarjan's algorithm without recursion. States are listed as the search leaves them, so
    that within a component, too, most come after what they lead to.
    """
    count = len(firsts) - 1
    listed = np.int32(count + 1)
    found_at = np.zeros(count, np.int32)
    lowest = np.zeros(count, np.int32)
    next_edge = firsts[:-1].copy()
    path = np.zeros(count, np.int32)
    waiting = np.zeros(count, np.int32)
    order = np.zeros(count, np.int32)
    is_last = np.zeros(count, np.bool_)
    depth = waits = placed = 0
    clock = found_at[0] = lowest[0] = 1
    while depth >= 0:
        state = path[depth]
        if next_edge[state] < firsts[state + 1]:
            target = targets[next_edge[state]]
            if found_at[target]:
                lowest[state] = min(lowest[state], lowest[target])
                next_edge[state] += 1
            else:
                clock += 1
                found_at[target] = lowest[target] = clock
                depth += 1
                path[depth] = target
            continue
        depth -= 1
        waiting[waits] = state
        waits += 1
        if lowest[state] == found_at[state]:
            first = waits - 1
            while first > 0 and found_at[waiting[first - 1]] > found_at[state]:
                first -= 1
            for member in waiting[first:waits]:
                lowest[member] = listed
                order[placed] = member
                placed += 1
            is_last[placed - 1] = True
            waits = first
    return order, is_last


@kernel(inline="always")
def best_edge(problem: Problem, allowed: Array, values: Array, state: int) -> int:
    """The first allowed edge that is best for the seat to move."""
    sign = 1.0 if problem.movers[state] == 0 else -1.0
    best = -1
    most = -np.inf
    for edge in range(problem.firsts[state], problem.firsts[state + 1]):
        if allowed[edge] and sign * values[problem.targets[edge]] > most:
            best = edge
            most = sign * values[problem.targets[edge]]
    return best


@kernel
def sweep(problem: Problem, allowed: Array, values: Array, states: Array, discount: float) -> float:
    """Value each state by what it leads to, and return the largest change."""
    change = 0.0
    for state in states:
        first = problem.firsts[state]
        offset = problem.offsets[state]
        if problem.movers[state] == OVER:
            value = problem.numbers[offset + problem.seat]
        elif problem.movers[state] == CHANCE:
            value = 0.0
            for place in range(problem.firsts[state + 1] - first):
                value += problem.numbers[offset + place] * values[problem.targets[first + place]]
        else:
            value = values[problem.targets[best_edge(problem, allowed, values, state)]]
        if discount < 1:
            value = problem.endless + discount * (value - problem.endless)
        change = max(change, abs(value - values[state]))
        values[state] = value
    return change


@kernel
def sweep_bounds(problem: Problem, lower: Array, upper: Array, states: Array) -> float:
    """`sweep` for two sets of values at once, with every move allowed. It adds their changes."""
    movers, firsts, targets, offsets, numbers = problem[:5]
    rise = fall = 0.0
    for state in states:
        first, mover = firsts[state], movers[state]
        low = high = 0.0 if mover == CHANCE else np.inf if mover else -np.inf
        for edge in range(first, firsts[state + 1]):
            below, above = lower[targets[edge]], upper[targets[edge]]
            if mover == CHANCE:
                chance = numbers[offsets[state] + edge - first]
                low, high = low + chance * below, high + chance * above
            elif mover:
                low, high = min(low, below), min(high, above)
            else:
                low, high = max(low, below), max(high, above)
        rise, fall = max(rise, abs(low - lower[state])), max(fall, abs(high - upper[state]))
        lower[state], upper[state] = low, high
    return rise + fall


@kernel
def settle(problem: Problem, work: Work, values: Array, states: Array, discount: float) -> None:
    """Sweep from the value of an endless game until nothing changes."""
    values[states] = problem.endless
    still = TOLERANCE / 100 * (problem.highest - problem.endless)
    for _ in range(MAX_SWEEPS):
        if sweep(problem, work.allowed, values, states, discount) <= still or work.stop[0]:
            return


@kernel
def squeeze(problem: Problem, work: Work, states: Array) -> int:
    """Raise a lower bound in `values`, and lower an upper one in `other`, until they meet.

    They stay apart only where play can go round for ever.
    """
    close = TOLERANCE * (problem.highest - problem.lowest)
    work.values[states] = problem.lowest
    work.other[states] = problem.highest
    for count in range(MAX_SWEEPS):
        change = sweep_bounds(problem, work.values, work.other, states)
        gap = 0.0
        for state in states:
            gap = max(gap, work.other[state] - work.values[state])
        if gap <= close or (change <= close / 1000 and gap <= 1000 * close):
            return SOLVED
        if change <= close / 1000:
            return ENDLESS
        if work.stop[0]:
            return STOPPED
        if count == MAX_SWEEPS // 10 and gap > (problem.highest - problem.lowest) / 2:
            break
    return TOO_SLOW


@kernel
def choose(problem: Problem, work: Work, values: Array, states: Array) -> None:
    """Note the best allowed move of each state, and allow all moves again."""
    for state in states:
        if problem.movers[state] >= 0:
            first = problem.firsts[state]
            work.choices[state] = best_edge(problem, work.allowed, values, state) - first
            work.allowed[first : problem.firsts[state + 1]] = True


@kernel
def allow_only_best(problem: Problem, work: Work, states: Array) -> bool:
    """Forbid the moves that lose something, and say whether any state still has a choice."""
    tie = TIE * (problem.highest - problem.lowest)
    tied = False
    for state in states:
        if problem.movers[state] >= 0:
            best = best_edge(problem, work.allowed, work.values, state)
            value = work.values[problem.targets[best]]
            for edge in range(problem.firsts[state], problem.firsts[state + 1]):
                work.allowed[edge] = abs(work.values[problem.targets[edge]] - value) <= tie
                tied |= work.allowed[edge] and problem.targets[edge] != problem.targets[best]
    return tied


@kernel
def improve(problem: Problem, work: Work, states: Array) -> bool:
    """Switch each choice that another move clearly beats, and say whether any was switched."""
    switched = False
    allow_only_best(problem, work, states)
    for state in states:
        first = problem.firsts[state]
        if problem.movers[state] >= 0 and not work.allowed[first + work.choices[state]]:
            work.choices[state] = best_edge(problem, work.allowed, work.values, state) - first
            switched = True
    return switched


@kernel
def solve_stalemate(problem: Problem, work: Work, states: Array) -> None:
    """Where a player may prefer an endless game: policy iteration from slightly impatient play."""
    settle(problem, work, work.other, states, DISCOUNT)
    choose(problem, work, work.other, states)
    for _ in range(MAX_IMPROVEMENTS):
        for state in states:
            if problem.movers[state] >= 0:
                work.allowed[problem.firsts[state] : problem.firsts[state + 1]] = False
                work.allowed[problem.firsts[state] + work.choices[state]] = True
        settle(problem, work, work.values, states, 1.0)
        for state in states:
            work.allowed[problem.firsts[state] : problem.firsts[state + 1]] = True
        if not improve(problem, work, states) or work.stop[0]:
            return
        for state in states:
            work.allowed[problem.firsts[state] : problem.firsts[state + 1]] = True


@kernel
def has_loop(problem: Problem, states: Array) -> bool:
    """Whether a component's states can come again."""
    state = states[0]
    edges = problem.targets[problem.firsts[state] : problem.firsts[state + 1]]
    return len(states) > 1 or state in edges


@kernel
def has_no_way_out(problem: Problem, work: Work, states: Array) -> bool:
    """Whether every edge of a component stays within it."""
    work.other[states] = np.nan
    for state in states:
        for edge in range(problem.firsts[state], problem.firsts[state + 1]):
            if not np.isnan(work.other[problem.targets[edge]]):
                return False
    return True


@kernel
def is_sure(problem: Problem, values: Array, states: Array, status: int) -> bool:
    """Whether the tolerances, which are shares of the range of results, suit a loop's values.

    Where the bounds stayed apart, a rare way out looks like none. Only a large loop, whose
    equations would take long, gets the benefit of the doubt.
    """
    rarest, smallest, large = 1.0, np.inf, len(states) > LARGE_LOOP
    for state in states:
        smallest = min(smallest, abs(values[state]))
        if problem.movers[state] == CHANCE:
            for place in range(problem.firsts[state + 1] - problem.firsts[state]):
                rarest = min(rarest, problem.numbers[problem.offsets[state] + place])
    span = problem.highest - problem.lowest
    suits = abs(problem.highest) < 100 * span <= (1e7 if large else 1e4) * max(smallest, 1.0)
    still = status == ENDLESS and (rarest == 1 or (large and rarest > 1e-9))
    return suits and (status == SOLVED or still)


@kernel
def solve_components(problem: Problem, work: Work, order: Array, is_last: Array) -> int:
    """Fill `values` and `choices`. The first state that is not solved is `order[done]`."""
    may_draw = problem.lowest <= problem.endless  # for a lone player, nothing is worse
    outcome = SOLVED
    for end in range(1, len(order) + 1):
        if not is_last[end - 1]:
            continue
        states = order[work.done[0] : end]
        if not has_loop(problem, states):
            sweep(problem, work.allowed, work.values, states, 1.0)
            choose(problem, work, work.values, states)
        elif not may_draw and has_no_way_out(problem, work, states):
            return ENDLESS
        else:
            status = squeeze(problem, work, states)
            if status == TOO_SLOW:
                outcome = status
            if status == ENDLESS and may_draw:
                solve_stalemate(problem, work, states)
            if allow_only_best(problem, work, states):
                # Among equal moves, whoever is ahead hurries, or a won game might never end.
                settle(problem, work, work.other, states, DISCOUNT)
            choose(problem, work, work.other, states)
            if not is_sure(problem, work.values, states, status):
                work.doubtful[states] = True
        for state in states:
            work.other[state] = work.values[state]
        if work.stop[0]:
            return STOPPED
        work.done[0] = end
    return outcome
