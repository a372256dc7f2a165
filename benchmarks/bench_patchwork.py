"""Patchwork: regret beside a plain scan and CP-SAT, and the strength of its agents."""

from __future__ import annotations

import functools
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numba import int64

import gamelab
from gamelab import patchwork
from gamelab.core.errors import MissingExtraError
from gamelab.core.native.bits import words_of
from gamelab.core.native.kernels import Array, kernel
from gamelab.core.runs.intervals import Interval, mean_interval, share_interval
from gamelab.patchwork.analysis import ENCODINGS
from gamelab.patchwork.rules import pieces_of, placements

from . import measure
from .measure import Row

PROBLEMS = 100


def every_placement() -> tuple[Array, Array]:
    """Each placement as two words, piece by piece and in order; and where each piece's begin."""
    by_piece = [
        sorted(sum(1 << square for square in spot) for spot in placements(p.shape))
        for p in pieces_of(patchwork.Rules())
    ]
    words = np.array([words_of(mask) for mask in itertools.chain(*by_piece)])
    return words, np.cumsum([0, *map(len, by_piece)])


@kernel
def count_bits(word: int) -> int:
    count = 0
    while word:
        word, count = word & (word - 1), count + 1
    return count


@kernel
def scan_reach(words: Array, first: int, end: int, low: int, high: int) -> tuple[int, int]:
    reach_low = reach_high = 0
    for i in range(first, end):
        if not (words[i, 0] & low or words[i, 1] & high):
            reach_low, reach_high = reach_low | words[i, 0], reach_high | words[i, 1]
    return reach_low, reach_high


@kernel
def scan_pack(words: Array, starts: Array, order: Array) -> int:
    """The area that `all` with `regret` covers, by scanning every placement for every candidate."""
    low = high = int64(0)
    before = np.zeros((len(order), 2), np.int64)
    for step, piece in enumerate(order):
        for j in range(step + 1, len(order)):
            found = scan_reach(words, starts[order[j]], starts[order[j] + 1], low, high)
            before[j, 0], before[j, 1] = found
        best, least = -1, 1 << 30
        for i in range(starts[piece], starts[piece + 1]):
            if words[i, 0] & low or words[i, 1] & high:
                continue
            taken, regret = (low | words[i, 0], high | words[i, 1]), 0
            for j in range(step + 1, len(order)):
                after = scan_reach(words, starts[order[j]], starts[order[j] + 1], *taken)
                for word in range(2):
                    regret += count_bits(before[j, word] & ~after[word] & ~taken[word])
            if regret < least:
                best, least = i, regret
        if best >= 0:
            low, high = low | words[best, 0], high | words[best, 1]
    return count_bits(low) + count_bits(high)


def _seconds(work: Callable[[], Any]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _regret_rows() -> Iterator[Row]:
    words, starts = every_placement()
    orders = [np.array(patchwork.random_order(1, problem)) for problem in range(PROBLEMS)]

    def ours() -> list[int]:
        return patchwork.experiment(PROBLEMS, 1, ["all"], ["regret"], jobs=1)["area"].tolist()

    def scan() -> list[int]:
        return [scan_pack(words, starts, order) for order in orders]

    if ours() != scan():
        raise AssertionError("the scan and the bitboards cover different areas")
    work = "Patchwork orders packed by `all` with `regret`"
    yield measure.race(work, lambda: len(ours()), "a compiled scan", lambda: len(scan()), 10)


def _feasibility_row() -> Row:
    """Whether each piece of an order fits the quilt that it meets."""
    work = "Patchwork: does the next piece fit? The 38 questions of one order"
    packing = patchwork.pack(patchwork.random_order(1))
    questions = [([piece], packing.covered(i)) for i, piece in enumerate(packing.order)]

    def ours() -> list[Any]:
        return [patchwork.pack(p, "all", "first", quilt=q).placed == 1 for p, q in questions]

    def solver(encoding: str) -> list[Any]:
        return [patchwork.fit(p, q, encoding=encoding).fits for p, q in questions]

    try:
        if ours() != solver("automata"):
            raise AssertionError("CP-SAT and the bitboards disagree")
    except MissingExtraError as error:
        return Row(work, str(error))
    automata, listed = (1000 * _seconds(functools.partial(solver, e)) for e in ENCODINGS)
    return Row(
        work,
        f"bitboards, through `pack`, {1000 * _seconds(ours):.1f} ms; "
        f"CP-SAT {automata:,.0f} ms with automata, {listed:,.0f} ms with placements",
    )


def speed() -> Iterator[Row]:
    yield from _regret_rows()
    yield _feasibility_row()
    spent = 20 * _seconds(lambda: patchwork.experiment(50, 1, jobs=1))
    work = "Patchwork's whole table, 161 × 1,000 packings (20 times the time of 50 problems)"
    yield Row(work, f"{spent:.0f} s", "under 180 s", spent < 180)


def only_advances(view: Any, moves: list[Any], rng: Any) -> Any:
    return moves[0]


def strength() -> Iterator[Row]:
    area = mean_interval(patchwork.experiment(1000, 7001, ["all"], ["expert"])["area"])
    work = "Patchwork: squares covered by the `expert` evaluation"
    yield Row(work, f"**{area:.2f}**, 1,000 orders", "79.5", area.value >= 79.5)

    rules = patchwork.Rules()
    gamelab.simulate(rules, [patchwork.agent("expert", nodes=1), "greedy"], 1)
    began = time.process_time()
    games = gamelab.simulate(rules, ["expert", "greedy"], 200, 7002).games.query("player == 0")
    pace = 1000 * (time.process_time() - began) / games["turns"].sum()
    wins = share_interval(games["win"])
    result = (
        f"**{wins:.1%}**, 200 games, {pace:.0f} ms a turn, mean score {games['score'].mean():.1f}"
    )
    yield Row("Patchwork: `expert` against `greedy`", result, "85.0%", wins.value >= 0.85)
    work = "Patchwork: `greedy` against `random`"
    yield measure.strength(work, rules, ["greedy", "random"], 10_000, 7003)
    work = "Patchwork: `watchful` against `expert`, with 3,000 nodes each"
    pair = [patchwork.agent(name, nodes=3000) for name in ("watchful", "expert")]
    yield measure.strength(work, rules, pair, 400, 7006)
    table = gamelab.matchups(rules, ["watchful", "greedy", "expert"], only_advances, 20, 7005)
    for _, row in table.iterrows():
        work = f"Patchwork: the lead of `{row['agent']}` over an opponent who only advances"
        yield Row(work, f"**{Interval.of(row, 'lead'):.0f}** points, {row['games']} games")
