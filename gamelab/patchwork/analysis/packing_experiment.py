"""The paper's experiment: every policy with every evaluation, on random orders of the pieces."""

from __future__ import annotations

import functools
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks, progress
from gamelab.core.files.shipped import shipped_table
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import stream
from gamelab.core.native.kernels import Array
from gamelab.core.runs.intervals import bounded, mean_interval
from gamelab.core.runs.parallel import checked_jobs, in_chunks

from ..agents.placing.packer import EVALUATIONS, PAPER_EVALUATIONS, POLICIES
from ..rules.bitboards import NOWHERE
from ..rules.options import Rules
from .packing import MAX_PROBLEMS, Evaluation, Strategy, every_piece, is_function, label, shuffled

MAX_ROWS = 5_000_000
MAX_EVALUATIONS = 30
KEYS = ["policy", "evaluation"]
MEASURES = ["area", "placed", "streak", "candidates", "seconds"]
WITH_INTERVALS = ["area", "streak"]
SHIPPED_PROBLEMS, SHIPPED_SEED = 1000, 2019


def experiment(
    samples: int = 1000,
    seed: int | None = None,
    policies: Sequence[str] | None = None,
    evaluations: Sequence[Evaluation] | Mapping[str, Evaluation] | None = None,
    *,
    rules: Rules | None = None,
    jobs: int = -1,
) -> pd.DataFrame:
    """Pack the same random orders with each policy and evaluation; by default the paper's 23 × 7.

    The table has a row for each combination and each of the `samples` orders: `policy, evaluation,
    problem, area, placed, streak, candidates, seconds`. `problem` is the order's number.

    >>> table = experiment(20, seed=1, policies=["all"], evaluations=["regret", "first"])
    >>> table.groupby("evaluation")["area"].mean().idxmax()
    'regret'
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    jobs = checked_jobs(jobs)
    samples = checks.whole("samples", samples, 1, MAX_PROBLEMS)
    named = _checked_evaluations(evaluations)
    names = _checked_policies(policies)
    pairs = [(policy, name) for policy in names for name in named]
    rows = len(pairs) * samples
    if rows > MAX_ROWS:
        raise ValueError(f"{samples:,} samples make {rows:,} rows; the limit is {MAX_ROWS:,}")
    strategies = [(policy, named[name]) for policy, name in pairs]
    work = functools.partial(_pack_rows, rules, strategies, seed)
    compiled = all(isinstance(evaluation, str) for evaluation in named.values())
    chunks = []
    with progress(rows, "packings") as advance:
        for chunk in in_chunks(work, 0, rows, jobs, threads=compiled):
            chunks.append(chunk)
            advance(len(chunk))
    results = np.concatenate(chunks).reshape(samples, len(pairs), -1).swapaxes(0, 1)
    index = pd.MultiIndex.from_product([names, named, range(samples)], names=[*KEYS, "problem"])
    table = pd.DataFrame(results.reshape(rows, -1), index, MEASURES).reset_index()
    table = table.astype(dict.fromkeys(MEASURES[:-1], int))
    table.attrs = {"samples": samples, "seed": seed, "rules": repr(rules)}
    return table


def _checked_policies(policies: Any) -> list[str]:
    given = POLICIES if policies is None else [policies] if isinstance(policies, str) else policies
    entries = checks.items("policies", given, 1, len(POLICIES))
    return list(dict.fromkeys(checks.choice("each of policies", p, POLICIES) for p in entries))


def _checked_evaluations(given: Any) -> dict[str, Evaluation]:
    """Evaluations by their labels."""
    if given is None:
        given = PAPER_EVALUATIONS
    elif isinstance(given, str) or callable(given):
        given = [given]
    named = isinstance(given, Mapping)
    entries = checks.items("evaluations", given.values() if named else given, 1, MAX_EVALUATIONS)
    for entry in entries:
        if not is_function(entry):
            checks.choice("each of evaluations", entry, EVALUATIONS)
    labels = [str(name) for name in given] if named else [label(entry) for entry in entries]
    if len(set(labels)) < len(labels):
        raise ValueError(f"evaluations must differ in name, or come in a dict, not {labels}")
    return dict(zip(labels, entries, strict=True))


def _pack_rows(
    rules: Rules, pairs: list[tuple[str, Evaluation]], seed: int, first: int, count: int
) -> Array:
    """The MEASURES of some rows, problem by problem, so that all chunks take about as long."""
    strategy = functools.cache(lambda pair: Strategy(rules, *pairs[pair]))
    pieces = every_piece(rules)
    areas = packed(rules).area
    order_of = functools.lru_cache(1)(functools.partial(shuffled, pieces, seed))
    rows = np.empty((count, len(MEASURES)))
    for i in range(count):
        problem, pair = divmod(first + i, len(pairs))
        pack = strategy(pair).pack
        order = order_of(problem)
        rng = stream(seed, problem)
        if first + i == 0:
            pack(order[:1], stream(seed))  # so that loading the machine code is not timed
        (codes, candidates), seconds = _timed(pack, order, rng)
        placed = codes != NOWHERE
        streak = len(order) if placed.all() else placed.argmin()
        rows[i] = areas[order[placed]].sum(), placed.sum(), streak, candidates, seconds
    return rows


def _timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """A result and its processor time; or the time that passed, where that clock is too coarse."""
    clock_before = time.perf_counter()
    before = time.thread_time()
    result = work(*arguments)
    spent = time.thread_time() - before
    passed = time.perf_counter() - clock_before
    # On Windows it ticks every 15.6 ms, so a short packing seems to take nothing, or a whole tick.
    return result, spent if 0 < spent <= passed else passed


def summarise(table: pd.DataFrame) -> pd.DataFrame:
    """A row per combination of an experiment: its means, with 95% intervals for area and streak.

    >>> summarise(experiment(5, 1, ["all"], ["first"])).columns.tolist()[:6]
    ['policy', 'evaluation', 'samples', 'area', 'area_low', 'area_high']
    """
    checks.table("table", table, [*KEYS, "problem", *MEASURES], "experiment()")
    if table.duplicated([*KEYS, "problem"]).any():
        raise ValueError(
            "table holds several experiments, whose rules may differ: summarise each on its own"
        )
    figures = table[MEASURES].to_numpy(float)
    groups = table.groupby(KEYS, observed=True).indices
    rows = []
    for keys in table[KEYS].drop_duplicates().itertuples(index=False, name=None):
        row = dict(zip(KEYS, keys, strict=True), samples=len(groups[keys]))
        for measure, values in zip(MEASURES, figures[groups[keys]].T, strict=True):
            row[measure] = values.mean()
            if measure in WITH_INTERVALS:
                row |= bounded(measure, mean_interval(values))
        rows.append(row)
    summary = pd.DataFrame(rows)
    summary.attrs = dict(table.attrs)
    return summary


def shipped(name: str = "experiment") -> pd.DataFrame:
    """The stored "experiment": 1,000 orders, by the paper's 161 combinations and by `expert`.

    >>> len(shipped("experiment"))
    162000
    """
    table = shipped_table("patchwork", name, {"experiment": "experiment.parquet"})
    table["seconds"] = table.pop("microseconds") / 1e6
    table.attrs = {"samples": SHIPPED_PROBLEMS, "seed": SHIPPED_SEED, "rules": repr(Rules())}
    return table
