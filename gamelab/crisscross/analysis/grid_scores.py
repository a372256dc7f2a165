"""What does this grid score?"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from gamelab.core import progress
from gamelab.core.model.rules import checked_rules, packed

from ..notation import checked_grids
from ..rules.bulk_scoring import score_given
from ..rules.options import Rules

CHUNK = 2**20


def score_grid(grid: Any, rules: Rules | None = None) -> Any:
    """The score of one grid, or an array of scores for any array of grids. 0 is an empty cell.

    >>> score_grid("11111 / 22334 / 12345 / 12345 / 6.6.6")
    15
    """
    rules = checked_rules(rules, Rules)
    grids = checked_grids(grid, rules)
    rows = np.require(grids.reshape(-1, rules.size**2), requirements=["C", "W"])
    scores = np.zeros(len(rows), np.int32)
    for part in chunks(len(rows)):
        score_given(packed(rules), rows[part], scores[part])
    return int(scores[0]) if grids.ndim == 2 else scores.astype(int).reshape(grids.shape[:-2])


def chunks(count: int) -> Iterator[slice]:
    """`count` grids, a few at a time, with progress."""
    with progress(count, "grids") as advance:
        for start in range(0, count, CHUNK):
            yield slice(start, min(start + CHUNK, count))
            advance(min(CHUNK, count - start))
