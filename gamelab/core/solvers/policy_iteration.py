"""Values by the policy's own linear equations, where sweeping cannot vouch for them.

In a loop the equations are solved with 300 digits, so that neither a tiny chance nor a huge score
is lost. Each step there ends the game, as an endless one, with the chance `LEAK`. That changes no
value, but gives every policy's equations one solution, and makes whoever is ahead hurry.
"""

from __future__ import annotations

import collections
import decimal
import functools
import heapq
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ..errors import RulebookError
from ..model.referee import Referee, shown
from ..native.kernels import CHANCE, OVER, Array, kernel
from .state_graph import StateGraph, UnsolvableError

DIGITS = 300
LEAK, NOISE = Decimal("1e-100"), Decimal("1e-170")
RARELY, HUGE = Decimal("1e-60"), Decimal("1e40")
MAX_PRODUCTS = 30_000_000
STATES_A_CALL = 500_000

Equation = dict[int, Decimal]
"""A value as a sum: the weight of each state of the loop, and under the key `~row` a constant for
each row of values. One more row counts the chance that the game never ends."""


class EndlessError(RulebookError):
    """From some `state` on, a game has no end."""

    state: object = None


def never_ends(referee: Referee, state: object) -> EndlessError:
    """What to raise for a state from which no end is reached."""
    error = EndlessError(f"{referee.rules} never ends from the state {shown(state)}")
    error.state = state
    return error


class Policy(NamedTuple):
    """What is known of each state."""

    values: Array
    """A row for each seat. Of two whose results add up to a constant, only the first has one."""
    choices: Array
    stale: Array
    """Whether it must be valued anew; and once it is, whether that has changed it."""


@kernel
def value_until_loop(
    graph: tuple[Array, ...], policy: Policy, order: Array, is_last: Array, done: int
) -> tuple[int, int]:
    """Value the stale states from `order[done]` on. Returns where a stale loop begins and ends.

    That is an empty stretch if it only pauses, so that an interrupt is heard.
    """
    movers, firsts, targets, offsets, numbers, gains, gain_of = graph
    values, choices, stale = policy
    pause = min(done + STATES_A_CALL, len(order))
    while done < pause:
        end = done + 1
        while not is_last[end - 1]:
            end += 1
        touched, loops = False, end > done + 1
        for state in order[done:end]:
            touched |= stale[state]
            for target in targets[firsts[state] : firsts[state + 1]]:
                touched |= stale[target]
                loops |= target == state
        if touched and loops:
            return done, end
        state, done = order[done], end
        if not touched:
            continue
        stale[state], mover, first = True, movers[state], firsts[state]
        own, most = min(max(mover, 0), len(values) - 1), -np.inf
        for row in range(len(values)):
            values[row, state] = numbers[offsets[state] + row] if mover == OVER else 0.0
        for edge in range(first, firsts[state + 1]):
            weight = numbers[offsets[state] + edge - first] if mover == CHANCE else 1.0
            if mover >= 0:
                worth = gains[gain_of[edge], own] + values[own, targets[edge]]
                if (worth := worth if mover == own else -worth) <= most:
                    continue
                most, choices[state], values[:, state] = worth, edge - first, 0.0
            for row in range(len(values)):
                values[row, state] += weight * (
                    gains[gain_of[edge], row] + values[row, targets[edge]]
                )
    return done, done


@functools.lru_cache(maxsize=4096)
def _meant(number: float) -> Decimal:
    """The fraction that a float stands for, so that a fair bet does not drift."""
    fraction = Fraction(number).limit_denominator(10**7)
    simple = float(fraction) == number
    return Decimal(fraction.numerator) / fraction.denominator if simple else Decimal(number)


def _add(equation: Equation, share: Decimal, other: Equation) -> None:
    for key, weight in other.items():
        equation[key] = equation.get(key, 0) + share * weight


def _value(equation: Equation, known: dict[int, list[Decimal]], row: int) -> Decimal:
    return sum((weight * known[key][row] for key, weight in equation.items()), Decimal())


def _eliminate(equations: dict[int, Equation], rows: int) -> dict[int, list[Decimal]] | None:
    """Each state's values by Gauss's method, cheapest pivot first; None if it takes too long."""
    users = collections.defaultdict(set)
    for state, equation in equations.items():
        for key in equation:
            users[key].add(state)
    waiting, order, products = [(0, state) for state in sorted(equations)], [], 0
    while waiting:
        expected, state = heapq.heappop(waiting)
        equation = equations[state]
        if (cost := len(equation) * len(users[state])) > expected:
            heapq.heappush(waiting, (cost, state))
            continue
        if (products := products + cost) > MAX_PRODUCTS:
            return None
        for key in equation:
            users[key].discard(state)
        if again := equation.pop(state, None):
            _add(equation, again / (1 - again), dict(equation))
        for user in users[state]:
            _add(equations[user], equations[user].pop(state), equation)
        for key in equation:
            users[key] |= users[state]
        order.append(state)
    known = {~own: [Decimal(row == own) for row in range(rows)] for own in range(rows)}
    for state in reversed(order):
        known[state] = [_value(equations[state], known, row) for row in range(rows)]
    return known


class _Loop:
    """States that can all be reached from each other, and an equation for each choice in them."""

    def __init__(self, graph: StateGraph, values: Array, states: list[int], draw: float | None):
        self.rows = rows = len(values)
        self.movers = dict(zip(states, graph.movers[states].tolist(), strict=True))
        self.options: dict[int, list[Equation]] = {}
        edges = np.r_[tuple(map(graph.edges, states))]
        extremes = graph.gains[graph.gain_of[edges]], values[:, graph.targets[edges]]
        self.huge = HUGE * Decimal(1 + max(np.abs(part).max() for part in extremes))
        leaked = {
            ~row: LEAK * (-self.huge if draw is None else Decimal(draw)) for row in range(rows)
        }
        for state, mover in self.movers.items():
            own, options = graph.edges(state), []
            gains = graph.gains[graph.gain_of[own], :rows].tolist()
            for target, gain in zip(graph.targets[own].tolist(), gains, strict=True):
                options.append({~row: _meant(points) for row, points in enumerate(gain)})
                if target in self.movers:
                    rest = leaked | {target: 1 - LEAK, ~rows: LEAK}
                else:
                    rest = {~row: Decimal(values.item(row, target)) for row in range(rows)}
                _add(options[-1], Decimal(1), rest)
            self.options[state] = [{}] if mover == CHANCE else options
            if mover == CHANCE:
                chances = graph.numbers[graph.offsets[state] :][: len(options)].tolist()
                total = sum(weights := list(map(_meant, chances)))
                for weight, option in zip(weights, options, strict=True):
                    _add(self.options[state][0], weight / total, option)

    def evaluate(self, choices: dict[int, int]) -> dict[int, list[Decimal]] | None:
        chosen = {state: dict(self.options[state][choice]) for state, choice in choices.items()}
        return _eliminate(chosen, self.rows + 1)

    def switches(self, known: dict[int, list[Decimal]], seat: int) -> dict[int, int]:
        """A better choice for a seat, wherever it has one."""
        row, better = min(seat, self.rows - 1), {}
        sign = 1 if row == seat else -1
        for state, options in self.options.items():
            if self.movers[state] == seat and len(options) > 1:
                now = known[state][row]
                gains = [sign * (_value(option, known, row) - now) for option in options]
                if max(gains) > NOISE * (1 + abs(now)):
                    better[state] = gains.index(max(gains))
        return better


def _solve_loop(
    referee: Referee, graph: StateGraph, policy: Policy, states: list[int], draw: float, span: float
) -> bool:
    """Seat 1 improves until it cannot, then seat 0 once, and so on: Hoffman and Karp's method.

    Returns whether a lone player's first choices went round for ever.
    """
    alone, place = referee.players == 1, graph.states[states[0]]
    loop = _Loop(graph, policy.values, states, None if alone else draw)
    choices = dict(zip(states, policy.choices[states].tolist(), strict=True))
    first = known = loop.evaluate(choices)
    tried = set()
    while known and (better := loop.switches(known, 1) or loop.switches(known, 0)):
        choices |= better
        if (plan := tuple(choices.values())) in tried:
            raise UnsolvableError(
                f"{referee.rules} has no best play in the loop through the state {shown(place)}, "
                "as its scores do not add up to a constant: play it with gamelab.train"
            )
        tried.add(plan)
        known = loop.evaluate(choices)
    if not (known and first):
        raise UnsolvableError(
            f"{referee.rules} is too large to solve: the equations of its loop of {len(states):,} "
            f"states through {shown(place)} take too long. gamelab.train takes games of any size"
        )
    for state in states:
        *values, endless = known[state]
        if endless > RARELY and (alone or max(map(abs, values)) > loop.huge):
            if max(values) <= 0:
                raise never_ends(referee, graph.states[state])
            raise EndlessError(
                f"{referee.rules} has no best score: from the state {shown(graph.states[state])} "
                "points can be made for ever"
            )
    old, new = (np.array([each[s][:-1] for s in states], float).T for each in (first, known))
    slack = 1e-11 * np.minimum(span, np.maximum(np.abs(new), 1)) + 1e-15 * np.abs(new)
    stands = all((np.abs(new - each) <= slack).all() for each in (old, policy.values[:, states]))
    policy.stale[states] = not stands
    if not stands:
        policy.values[:, states], policy.choices[states] = new, list(choices.values())
    return alone and any(first[state][-1] > RARELY for state in states)


def revalue(
    referee: Referee,
    graph: StateGraph,
    policy: Policy,
    components: tuple[Array, Array],
    draw: float,
    span: float,
    advance: Callable[[int], object],
) -> bool:
    """Value the stale states and all that they change. An endless game is worth `draw` to a seat.

    A loop's values and choices stand if they were right to a tiny share of `span`. Returns whether
    a lone player's choices had gone round for ever.
    """
    arrays = graph.movers, graph.firsts, graph.targets, graph.offsets, graph.numbers
    arrays_with_gains = (*arrays, graph.gains, graph.gain_of)
    done, went_round = 0, False
    with decimal.localcontext(decimal.Context(DIGITS)):
        while done < len(graph.states):
            begin, end = value_until_loop(arrays_with_gains, policy, *components, done)
            if states := components[0][begin:end].tolist():
                went_round |= _solve_loop(referee, graph, policy, states, draw, span)
            advance(end - done)
            done = end
    return went_round
