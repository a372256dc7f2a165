"""CFR+ and best responses on a game's sequence form.

CFR+ is Tammelin's (2014): regrets never fall below zero, and the seats are updated in turn. Here an
iteration counts for the average as the square of its number. `shares` holds the chance of each
sequence's last move in its view, for both seats. A saved run replays by this arithmetic.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..native.kernels import Array, boolean, kernel

MAX_WORK = 20_000_000_000
WORK_A_CALL = 100_000_000
"""In sequences and ends, times iterations."""
UNREACHED = 1e-9


class Form(NamedTuple):
    """Views, each after those that lead to it, and the ways to end."""

    seats: Array
    parents: Array
    """The seat's sequence before each view."""
    firsts: Array
    """View n has the sequences from `firsts[n]` up to `firsts[n + 1]`."""
    ends: Array
    """By seat and end: its last sequence."""
    chances: Array
    """The chance that the dice allow each end."""
    payoffs: Array
    """That chance times seat 0's result."""


@kernel
def reach_of(form: Form, shares: Array, seat: int) -> Array:
    """The chance that a seat makes all the moves of each of its sequences."""
    reach = np.zeros(len(shares))
    reach[0] = 1.0
    for view in range(len(form.seats)):
        if form.seats[view] == seat:
            for sequence in range(form.firsts[view], form.firsts[view + 1]):
                reach[sequence] = reach[form.parents[view]] * shares[sequence]
    return reach


@kernel
def add_worth(
    form: Form, payoffs: Array, shares: Array, seat: int, best: bool, worth: Array
) -> None:
    """What follows each of a seat's sequences, times the chance that dice and rival lead there.

    The seat goes on by its shares, or with what is `best` for it: for seat 1, the lowest.
    """
    reach = reach_of(form, shares, 1 - seat)
    own, other = form.ends[seat], form.ends[1 - seat]
    for end in range(len(payoffs)):
        worth[own[end]] += payoffs[end] * reach[other[end]]
    for view in range(len(form.seats) - 1, -1, -1):
        if form.seats[view] == seat:
            value = worth[form.firsts[view]] if best else 0.0
            for sequence in range(form.firsts[view], form.firsts[view + 1]):
                if best:
                    value = min(value, worth[sequence]) if seat else max(value, worth[sequence])
                else:
                    value += shares[sequence] * worth[sequence]
            worth[form.parents[view]] += value


def worth_of(form: Form, payoffs: Array, shares: Array, seat: int, best: bool) -> Array:
    """`add_worth` to nothing. A kernel that returned the array would garble an interrupt."""
    add_worth(form, payoffs, shares, seat, best, worth := np.zeros(len(shares)))
    return worth


@kernel
def iterate(form: Form, regrets: Array, shares: Array, average: Array, done: int, end: int) -> None:
    """Improve each seat's shares in turn, and add them to the average."""
    for step in range(2 * done, 2 * end):
        seat, worth = step % 2, np.zeros(len(shares))
        add_worth(form, form.payoffs, shares, seat, boolean(False), worth)
        for view in range(len(form.seats)):
            if form.seats[view] != seat:
                continue
            first, last = form.firsts[view], form.firsts[view + 1]
            value = total = 0.0
            for sequence in range(first, last):
                value += shares[sequence] * worth[sequence]
            for sequence in range(first, last):
                gain = (1 - 2 * seat) * (worth[sequence] - value)
                regrets[sequence] = max(regrets[sequence] + gain, 0.0)
                total += regrets[sequence]
            for sequence in range(first, last):
                shares[sequence] = regrets[sequence] / total if total else 1 / (last - first)
        reach, weight = reach_of(form, shares, seat), (step // 2 + 1.0) ** 2
        for sequence in range(len(reach)):
            average[sequence] += weight * reach[sequence]


def by_view(form: Form, values: Array) -> Array:
    """For each sequence, the sum of some values over its view's moves."""
    firsts = np.r_[0, form.firsts]
    return np.repeat(np.add.reduceat(values, firsts[:-1]), np.diff(firsts))


def equilibrium(
    form: Form, gap: float, most_work: float, advance: Callable[[int], object]
) -> tuple[Array, float]:
    """Shares whose two best responses differ by at most `gap`, if the work allows; and by what."""
    regrets, average = np.zeros((2, form.firsts[-1]))
    latest = 1 / by_view(form, np.ones(len(regrets)))
    work, done = len(regrets) + len(form.payoffs) + 100, 0
    while True:
        batch = max(10, min(done // 8, WORK_A_CALL // work))
        iterate(form, regrets, latest, average, done, done := done + batch)
        advance(batch)
        # Where a seat never gets, though a person may, the average knows only the first tries.
        totals = by_view(form, average)
        shares = np.divide(average, totals, latest.copy(), where=totals > UNREACHED * average[0])
        high, low = (worth_of(form, form.payoffs, shares, seat, True)[0] for seat in (0, 1))
        if high - low <= gap or done * work >= most_work:
            return shares, max(float(high - low), 0.0)
