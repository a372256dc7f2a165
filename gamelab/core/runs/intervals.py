"""95% intervals, also of results from which the luck has been taken out."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from ..native.kernels import Array

LEVEL = 0.95
Z = float(special.ndtri((1 + LEVEL) / 2))


class Interval(NamedTuple):
    """An estimate and its bounds. A format applies to all three: f"{interval:.1%}"."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        value, low, high = (format(x, spec or ".3g") for x in self)
        return f"{value} ({low} to {high})"

    @classmethod
    def of(cls, row: Any, measure: str) -> Interval:
        """The interval in a row, under `<measure>`, `<measure>_low` and `<measure>_high`."""
        return cls(row[measure], row[f"{measure}_low"], row[f"{measure}_high"])

    @classmethod
    def mean(cls, values: Any) -> Interval:
        """Student's interval for independent numbers, or Wilson's for the share that are True.

        >>> f"{Interval.mean([True] * 35 + [False] * 30):.0%}"
        '54% (42% to 65%)'
        """
        return (share_interval if np.asarray(values).dtype == bool else mean_interval)(values)

    def holds(self, value: float) -> bool:
        """Whether a value lies within the bounds."""
        return self.low <= value <= self.high


def bounded(name: str, interval: Interval) -> dict[str, float]:
    """An interval as a table's three columns: `name`, `name_low` and `name_high`."""
    return dict(zip([name, f"{name}_low", f"{name}_high"], interval, strict=True))


def wilson(successes: float, trials: float) -> Interval:
    """Wilson's interval for a share.

    >>> f"{wilson(35, 65):.0%}"
    '54% (42% to 65%)'
    """
    if trials == 0:
        return Interval(np.nan, 0.0, 1.0)
    share, weight = successes / trials, Z**2 / trials
    centre = (share + weight / 2) / (1 + weight)
    half = np.sqrt(max(weight * share * (1 - share), 0) + weight**2 / 4) / (1 + weight)
    low, high = min(max(centre - half, 0.0), share), max(min(centre + half, 1.0), share)
    return Interval(float(share), float(low), float(high))


def student(mean: float, error: float, count: int) -> Interval:
    """Student's interval for a mean of `count` values with this standard error."""
    half = special.stdtrit(count - 1, (1 + LEVEL) / 2) * error if count > 1 else np.nan
    return Interval(float(mean), float(mean - half), float(mean + half))


def _pooled(totals: Any, sizes: Any) -> tuple[float, float, int]:
    """The mean per row, its standard error and the number of independent clusters of rows."""
    totals = np.asarray(totals, float)
    sizes = 1.0 if sizes is None else np.asarray(sizes, float)
    count = len(totals)
    if count == 0:
        return np.nan, np.nan, 0
    rows = np.broadcast_to(sizes, count).sum()
    mean = totals.sum() / rows
    errors = totals - mean * sizes
    spread = np.square(errors, out=errors).sum() * count / max(count - 1, 1)
    return mean, np.sqrt(spread) / rows, count


def mean_interval(totals: Any, sizes: Any = None) -> Interval:
    """Student's interval for the mean of independent values.

    With `sizes`, each value is the total of that many rows which may depend on each other, as the
    rows of one game do, and the mean is per row.
    """
    return student(*_pooled(totals, sizes))


def share_interval(totals: Any, sizes: Any = None) -> Interval:
    """Wilson's interval for the mean of values from 0 to 1; `sizes` as in `mean_interval`.

    Split wins and pooled rows vary less than coin flips do, so the number of trials is the one
    that gives the variance seen.
    """
    share, error, count = _pooled(totals, sizes)
    trials = float(count)
    if error > 1e-12 and 0 < share < 1:
        trials = share * (1 - share) / error**2 * count / (count - 1)
    return wilson(share * trials, trials) if count else wilson(0, 0)


NO_LUCK = "no luck was taken out: the game has no dice whose every fall can be valued"
FOLDS = 10
FEWEST_TO_FIT = 10
HEAVIEST = 1.5


def _weight(results: Array, luck: Array, seats: Array) -> float:
    """The slope of results on luck within seats, shrunk toward 0 as far as it is in doubt."""
    if len(results) < FEWEST_TO_FIT:
        return 0.0
    sizes = np.maximum(np.bincount(seats), 1)
    results, luck = (x - (np.bincount(seats, x) / sizes)[seats] for x in (results, luck))
    spread = luck @ luck
    if spread < 1e-18:
        return 0.0
    slope = results @ luck / spread
    doubt = np.square(luck * (results - slope * luck)).sum() / spread**2
    return min(slope**3 / (slope**2 + doubt), HEAVIEST) if slope > 0 else 0.0


def without_luck(results: Array, luck: Array, games: Array, seats: Array) -> Array:
    """Each result less its luck, times a weight that was fitted on the other nine tenths of games.

    The weight does not depend on the game that it adjusts, so the mean stays what it was.
    """
    adjusted = results.astype(float)
    for fold in range(FOLDS):
        own = games % FOLDS == fold
        adjusted[own] -= _weight(results[~own], luck[~own], seats[~own]) * luck[own]
    return adjusted


def adjusted_share(adjusted: Array, wins: Array, sizes: Array | None) -> Interval:
    """The interval for a share of wins from each game's adjusted total; `sizes` count its rows.

    It is Wilson's, for as many raw games as the adjusted ones are worth.
    """
    if np.array_equal(adjusted, wins):
        return share_interval(wins, sizes)
    (share, error, count), (raw, *_) = _pooled(adjusted, sizes), _pooled(wins, sizes)
    share, reach = min(max(share, 0.0), 1.0), student(0.0, error, count).high
    variance = raw * (1 - raw) * count / (count - 1)
    trials = variance * (Z / max(reach, 1e-15)) ** 2
    return wilson(share * trials, trials)
