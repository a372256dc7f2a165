"""What do grids score that are filled at random?"""

from __future__ import annotations

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.kernels import Array
from gamelab.core.runs.intervals import bounded, student, wilson

from ..rules.bulk_scoring import draw_grids, score_drawn
from ..rules.options import Rules
from .exact_mean import expected_score
from .grid_scores import CHUNK, chunks

PERSONS_SCORE = 20
"""What a person scored, in the article."""
MAX_MARK = 1_000_000
MAX_SCORES = 100_000_000
MAX_DRAWN_CELLS = 250_000_000


def random_grids(samples: int, rules: Rules | None = None, seed: int | None = None) -> Array:
    """`samples` grids with a die rolled for each cell: those that `random_scores` scores.

    >>> random_grids(3, seed=1).shape
    (3, 5, 5)
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    samples = checks.whole("samples", samples, 1, MAX_DRAWN_CELLS // rules.size**2)
    grids = np.empty((samples, rules.size**2), np.uint8)
    for part in chunks(samples):
        draw_grids(packed(rules), seed, part.start, grids[part])
    return grids.view(np.int8).reshape(samples, rules.size, rules.size)


def random_scores(samples: int, rules: Rules | None = None, seed: int | None = None) -> Array:
    """The scores of `samples` grids with a die rolled for each cell.

    >>> round(float(random_scores(1_000_000, seed=1).mean()), 1)
    -13.5
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    scores = np.zeros(checks.whole("samples", samples, 1, MAX_SCORES), np.int32)
    for part in chunks(len(scores)):
        score_drawn(packed(rules), seed, part.start, scores[part])
    return scores


def score_distribution(
    samples: int = 1_000_000, rules: Rules | None = None, seed: int | None = None
) -> pd.DataFrame:
    """`random_scores` as a table of `score`, `count` and `share`, with `attrs["exact_mean"]`.

    >>> int(score_distribution(1000, seed=1)["count"].sum())
    1000
    """
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    scores = random_scores(samples, rules, seed)
    lowest, highest = int(scores.min()), int(scores.max())
    counts = np.zeros(highest - lowest + 1, np.int64)
    for start in range(0, len(scores), CHUNK):
        counts += np.bincount(scores[start : start + CHUNK] - lowest, minlength=len(counts))
    seen = np.flatnonzero(counts)
    table = pd.DataFrame({"score": seen + lowest, "count": counts[seen]})
    exact = expected_score(rules)
    table.attrs = {"rules": repr(rules), "grids": len(scores), "seed": seed, "exact_mean": exact}
    return table.assign(share=table["count"] / len(scores))


def describe_scores(distribution: pd.DataFrame, mark: int = PERSONS_SCORE) -> pd.DataFrame:
    """A distribution in one row: the mean and its interval beside the exact one, the spread, and
    the share of grids that `reach` the mark, with its interval.

    >>> describe_scores(score_distribution(1000, Rules(faces=1)))[["mean", "sd"]].values.tolist()
    [[120.0, 0.0]]
    """
    checks.table("distribution", distribution, ["score", "count"], "score_distribution")
    several = "share" in distribution and round(distribution["share"].sum(), 3) > 1
    if several or distribution["score"].duplicated().any():
        raise ValueError("distribution must be that of one set of rules: describe each in turn")
    mark = checks.whole("mark", mark, -MAX_MARK, MAX_MARK)
    scores, counts = distribution["score"].to_numpy(), distribution["count"].to_numpy()
    n = int(counts.sum())
    mean = np.average(scores, weights=counts)
    spread = np.sqrt(counts @ (scores - mean) ** 2 / max(n - 1, 1))
    quantiles = np.quantile(scores, np.linspace(0, 1, 5), weights=counts, method="inverted_cdf")
    row = {
        "grids": n,
        "exact_mean": distribution.attrs.get("exact_mean", np.nan),
        **bounded("mean", student(mean, spread / np.sqrt(n), n)),
        "sd": spread,
        **dict(zip(["min", "q1", "median", "q3", "max"], quantiles, strict=True)),
        **bounded("reach", wilson(counts[scores >= mark].sum(), n)),
    }
    table = pd.DataFrame([row])
    table.attrs = distribution.attrs | {"mark": mark}
    return table
