"""Making the book of duels. It saves after every round, and goes on from there."""

from __future__ import annotations

import functools

import numpy as np

from gamelab.core.files.paths import atomically
from gamelab.core.native.kernels import Array

from ...rules.options import Rules
from .book import BOOK_FILE, as_arrays, guessed_duel, nearest, read_book, sweep
from .rounds import Shape, Stakes
from .solve_round import Effort, SolvedRound, solve_round

UNFINISHED = BOOK_FILE.with_suffix(".unfinished")
ROUGH = Effort(75, 1e-4, 1e-3, 5)
"""Enough to learn what a round is worth, and so what a calza in a smaller one wins."""
RULE_SETS = [
    Rules(),
    Rules(calza="off"),
    *(Rules(dice=dice) for dice in (1, 2, 3)),
    Rules(calza="off", lower_face=True),
    Rules(lower_face=True),
]


def _rough(rounds: list[SolvedRound], shape: Shape, stakes: Stakes) -> SolvedRound:
    if (solved := nearest(rounds, shape, stakes)) is None:
        solved = solve_round(shape, stakes, ROUGH)
        rounds.append(solved)
    return solved


def _fine(rounds: list[SolvedRound], shape: Shape, stakes: Stakes) -> SolvedRound:
    if (solved := nearest(rounds, shape, stakes, most_misfit=1)) is None:
        solved = solve_round(shape, stakes)
        rounds.append(solved)
        with atomically(UNFINISHED) as draft, draft.open("wb") as file:
            np.savez(file, **as_arrays(rounds))
        print(f"{shape}: a best response gains {(solved.high - solved.low) / 2:.4f}", flush=True)
    return solved


def make_book() -> dict[str, Array]:
    """Solve every round of the duel under each of `RULE_SETS`."""
    rounds = read_book(UNFINISHED) if UNFINISHED.exists() else []
    rough: list[SolvedRound] = []
    for rules in RULE_SETS:
        duel = guessed_duel(rules)
        if rules.calza != "off":
            # The first guess need not know whether the face may go down.
            for _ in range(3):
                sweep(rules.replace(lower_face=False), duel, functools.partial(_rough, rough))
        for _ in range(5):
            sweep(rules, duel, functools.partial(_fine, rounds))
    UNFINISHED.unlink()
    return as_arrays(rounds)
