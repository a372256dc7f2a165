"""How much of a game the dice decide."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import checks
from ..native.kernels import Array
from ..runs.intervals import LEVEL, Interval, bounded
from ..runs.run import Run

MAX_RUNS = 50
RESAMPLES = 400


def _explained(results: Array, luck: Array) -> float:
    """The share of the results' variance that goes with luck."""
    results, luck = results - results.mean(), luck - luck.mean()
    spread = (results @ results) * (luck @ luck)
    return max(results @ luck, 0.0) ** 2 / spread if spread else 0.0


def _share(run: Run) -> Interval:
    rows = run.games[run.games["player"] == 0]
    results = rows["win" if len(run.agents) > 1 else "score"].to_numpy()
    luck, rng = rows["luck"].to_numpy(), np.random.default_rng(run.seed)
    draws = (rng.integers(len(rows), size=len(rows)) for _ in range(RESAMPLES))
    again = [_explained(results[drawn], luck[drawn]) for drawn in draws]
    low, high = np.quantile(again, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return Interval(_explained(results, luck), low, high)


def luck_shares(runs: Mapping[str, Run]) -> pd.DataFrame:
    """For named runs with `luck=True`, the `share` of the first player's result that was luck.

    It is the squared correlation of luck and result, with a bootstrap interval, largest first. A
    poor estimate of the positions misses some luck, so the true share is at least this.
    """
    checks.instance("runs", runs, Mapping, "a dict of runs by name")
    rows = {}
    for name in checks.items("runs", list(runs), 1, MAX_RUNS):
        run = checks.instance(f"runs[{name!r}]", runs[name], Run)
        if "luck" not in run.games:
            raise ValueError(f"runs[{name!r}] has no luck: simulate it with luck=True")
        rows[name] = {"games": len(run)} | bounded("share", _share(run))
    table = pd.DataFrame.from_dict(rows, "index").rename_axis("run")
    return table.sort_values("share", ascending=False)
