"""Is one player of a run really better than another, and how many games does it take to tell?"""

from __future__ import annotations

import itertools

import numpy as np
import pandas as pd
from scipy import special

from .. import checks
from ..runs.run import Run, settings_of
from ..runs.spec import distinct
from .comparison import POWER
from .intervals import LEVEL

FEWEST_GAMES = 30


def differences(run: Run, measure: str = "win") -> pd.DataFrame:
    """Each pair of a run's players: by how much the one `ahead` leads the one `behind`.

    `measure` is "win" or "score". The interval and `p` have Bonferroni's correction, so that all
    rows hold together with a chance of 95%. `games_needed` is the size of a run that has an 80%
    chance to show a difference of that size.

    >>> from gamelab import mensch, simulate
    >>> run = simulate(mensch.Rules(), ["random", "ad-eager"], 100, seed=1)
    >>> differences(run)["ahead"].tolist()
    ['ad-eager']
    """
    games, names = checks.instance("run", run, Run).games, distinct(run.agents)
    measure = checks.choice("measure", measure, ("win", "score"))
    if len(names) < 2 or len(games) != len(run) * len(names):
        raise ValueError("run must have two agents or more, and all of them in every game")
    finished = games["finished"].to_numpy()[:: len(names)]
    if finished.sum() < FEWEST_GAMES:
        raise ValueError(
            f"run must have {FEWEST_GAMES} finished games or more, not {finished.sum()}"
        )
    results = games[measure].to_numpy().reshape(len(run), -1)
    results = results if measure == "win" else results[finished]
    mean, covariance = results.mean(axis=0), np.cov(results, rowvar=False)
    a, b = np.transpose(list(itertools.combinations(np.argsort(-mean, kind="stable"), 2)))
    difference = mean[a] - mean[b]
    variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
    spread = np.sqrt(np.maximum(variance, 1 / len(results)))  # as if one game had differed
    error, z = spread / np.sqrt(len(results)), -special.ndtri((1 - LEVEL) / 2 / len(a))
    with np.errstate(divide="ignore"):
        needed = np.ceil(((z + special.ndtri(POWER)) * spread / difference) ** 2)
    table = pd.DataFrame(
        {
            "ahead": np.take(names, a),
            "behind": np.take(names, b),
            "difference": difference,
            "difference_low": difference - z * error,
            "difference_high": difference + z * error,
            "p": np.minimum(2 * len(a) * special.ndtr(-difference / error), 1),
            "games_needed": needed,
        }
    )
    table.attrs = settings_of(run) | {"agents": run.agents}
    return table
