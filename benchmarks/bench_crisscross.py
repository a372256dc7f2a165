"""Criss Cross: random grids beside the article's method, and the agents' speed and strength."""

from __future__ import annotations

import itertools
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

import gamelab
from gamelab import crisscross
from gamelab.core.runs.intervals import Interval

from . import measure
from .measure import Row, memory, race

RULES = crisscross.Rules()
STEEP = crisscross.Rules(table={2: 1, 3: 5, 4: 15, 5: 30})
FRESH_SEED = 20_260_401


def line_by_line(grids: int = 200) -> int:
    """The article's method: a Python function for a line, under `np.apply_along_axis`."""
    table = {1: 0, **RULES.table}

    def line_score(line: Any) -> int:
        lengths = [len(list(run)) for _, run in itertools.groupby(line)]
        return sum(table[length] for length in lengths) if max(lengths) > 1 else RULES.penalty

    rng, scores = np.random.default_rng(), []
    for _ in range(grids):
        grid = rng.integers(1, 7, (5, 5))
        straight = sum(np.apply_along_axis(line_score, axis, grid).sum() for axis in (0, 1))
        scores.append(straight + 2 * line_score(np.fliplr(grid).diagonal()))
    return len(scores)


def games_of(agent: Any, games: int) -> Callable[[], float]:
    """Work that plays so many games alone."""
    return lambda: len(gamelab.simulate(RULES, [agent], games, jobs=1))


def speed() -> Iterator[Row]:
    yield race(
        "Criss Cross: random grids, drawn and scored",
        lambda: len(crisscross.random_scores(2_000_000)),
        "line by line with `np.apply_along_axis`",
        line_by_line,
        1000,
    )
    yield race(
        "Criss Cross: games of `expert`",
        games_of("expert", 1000),
        "`montecarlo` with 100 play-outs for each legal move",
        games_of("montecarlo", 10),
        50,
    )
    code = "from gamelab import crisscross; crisscross.random_scores(10_000_000)"
    yield memory("Criss Cross: ten million grids", code, 500)


def training() -> Row:
    """`train` on a table that no weights ship for, beside `greedy` on the same dice."""
    began = time.process_time()
    trained = crisscross.train(STEEP, seed=1)
    taken = time.process_time() - began
    found = gamelab.compare(STEEP, trained, "greedy", 5000, FRESH_SEED, measure="score")
    lead = Interval(found.difference, found.low, found.high)
    return Row(
        "Criss Cross: `train` for the table 1, 5, 15, 30, points above `greedy`",
        f"**{lead:.1f}**, after {taken:.0f} s on one core",
        "above 0, within 60 s",
        lead.low > 0 and taken < 60,
    )


def gaps() -> Iterator[Row]:
    """Each agent beside the exact optimum."""
    rules = crisscross.Rules(size=3)
    agents = {name: name for name in ("random", "greedy", "montecarlo")}
    trained = {"expert": crisscross.train(rules, seed=1)}
    table = crisscross.optimality_gaps(agents | trained, rules, 2000, FRESH_SEED)
    for row in table.itertuples():
        work = f"Criss Cross 3 × 3: `{row.agent}`, points below the optimum"
        gap = Interval(row.gap, row.gap_low, row.gap_high)
        yield Row(f"{work} of {table.attrs['optimum']:.3f}", f"**{gap:.3f}**, 2,000 games")


def without_weights() -> Iterator[Row]:
    """`best` under rules that no weights ship for, beside the others on the same dice."""
    cases = {
        "the table 1, 5, 15, 30": (STEEP, 1000, 100),
        "8 × 8": (crisscross.Rules(size=8), 300, 10),
        "10 × 10": (crisscross.Rules(size=10), 100, 6),
    }
    for name, (rules, games, slow_games) in cases.items():
        for agent in ("greedy", "montecarlo", "expert", "best"):
            work = f"Criss Cross, {name}: mean score of `{agent}`"
            count = slow_games if agent == "montecarlo" else games
            with warnings.catch_warnings(action="ignore", category=gamelab.TuningWarning):
                row = measure.strength(work, rules, [agent], count, FRESH_SEED, measure="score")
            yield row


def strength() -> Iterator[Row]:
    ladder = [("random", 5000, None), ("greedy", 5000, None), ("montecarlo", 1000, None)]
    for agent, games, at_least in [*ladder, ("expert", 5000, 38.5), ("expert", 100_000, None)]:
        work = f"Criss Cross: mean score of `{agent}`"
        yield measure.strength(work, RULES, [agent], games, FRESH_SEED, at_least, "score")
    yield training()
    yield from without_weights()
    yield from gaps()
