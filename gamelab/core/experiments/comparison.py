"""Is one agent better than another? Two on the same dice, or each pair in a run."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from .. import checks
from ..model.agents import AgentLike, label_of, resolve
from ..model.rulebook import aim_of
from ..model.rules import BaseRules, checked_engine
from ..runs.intervals import LEVEL, Interval, Z, mean_interval, wilson, without_luck
from ..runs.run import Run, settings_of
from ..runs.simulation import MAX_GAMES, simulate
from ..wording import distinct

POWER = 0.8


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """How much better the first of two agents did than the second."""

    agents: tuple[str, ...]
    measure: str
    pairs: pd.DataFrame
    """A row per pair of games: `game`, the measure for `a` and for `b`, and their `difference`."""
    difference: float
    low: float
    high: float
    variance_saved: float
    """The share of the difference's variance that the same dice, and `luck=True`, removed."""
    more_games: int | None
    """Further pairs for an 80% chance to settle it, if the difference seen is the true one.
    0 when it is settled; None when no difference was seen."""
    runs: tuple[Run, Run]
    """Each agent's games, in which it is player 0."""

    @property
    def settled(self) -> bool:
        """Whether the 95% interval leaves out zero."""
        return not self.low <= 0 <= self.high

    def __repr__(self) -> str:
        style = "+.1%" if self.measure == "win" else "+.2f"
        found = format(Interval(self.difference, self.low, self.high), style)
        if self.settled:
            outlook = "That is more than chance."
        elif self.more_games is None:
            outlook = "They came out level, so more games may never settle it."
        else:
            outlook = f"About {self.more_games:,} more pairs would settle a difference that size."
        saver = "Pairing and taking out luck" if "luck" in self.pairs else "Pairing"
        return (
            f"{self.agents[0]} against {self.agents[1]}, {self.measure}: {found} over "
            f"{len(self.pairs):,} pairs of games.\n"
            f"{outlook} {saver} saved {self.variance_saved:.0%} of the variance."
        )


def difference_interval(differences: Any, measure: str) -> Interval:
    """Student's interval. Wins that hardly ever differ get at least Wilson's room for doubt."""
    found = mean_interval(differences)
    if measure != "win":
        return found
    doubt = wilson(0, len(differences)).high
    low, high = min(found.low, found.value - doubt), max(found.high, found.value + doubt)
    return Interval(found.value, max(low, -1.0), min(high, 1.0))


def _judge(runs: tuple[Run, Run], names: tuple[str, ...], measure: str) -> Comparison:
    a, b = (run.games[run.games["player"] == 0].set_index("game") for run in runs)
    pairs = pd.DataFrame({"a": a[measure], "b": b[measure]}, dtype=float)
    if measure != "win":
        pairs = pairs[a["finished"] & b["finished"]]
    if len(pairs) < 2:
        raise ValueError(f"only {len(pairs)} pairs of games finished, and 2 are needed")
    pairs = pairs.assign(difference=pairs["a"] - pairs["b"]).reset_index()
    if "luck" in a:
        games = pairs["game"].to_numpy()
        luck = (a["luck"] - b["luck"])[games].to_numpy()
        raw, seats = pairs["difference"].to_numpy(), a["seat"][games].to_numpy()
        pairs = pairs.assign(luck=luck, difference=without_luck(raw, luck, games, seats))
    pairs.attrs = settings_of(runs[0])
    found = difference_interval(pairs["difference"], measure)
    paired, apart = np.var(pairs["difference"]), np.var(pairs["a"]) + np.var(pairs["b"])
    more: int | None = 0
    if found.holds(0) and abs(found.value) < 1e-12:
        more = None
    elif found.holds(0):
        error = max(found.high - found.value, found.value - found.low) / Z
        needed = len(pairs) * ((Z + special.ndtri(POWER)) * error / found.value) ** 2
        more = math.ceil(needed) - len(pairs)
    saved = float(1 - paired / apart) if apart else 0.0
    return Comparison(names, measure, pairs, *found, saved, more, runs)


def compare(
    rules: BaseRules,
    a: AgentLike,
    b: AgentLike,
    games: int = 1000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    opponents: Sequence[AgentLike] | None = None,
    measure: str | None = None,
    move_limit: int | None = None,
    on_error: str = "raise",
    progress: bool = True,
    luck: bool = False,
) -> Comparison:
    """Play `games` pairs of games: `a` and then `b`, in the same seat, on the same dice.

    The default `opponents` are copies of `b`, up to the game's usual table. `measure` is "win",
    "score", "place", "turns" or one of the game's counts; the default is what the seats play for.
    With `luck=True` that default measure's `difference` has the luck of the dice taken out.

    >>> from gamelab import mensch
    >>> compare(mensch.Rules(), "ad-eager", "random", games=100, seed=1).settled
    True
    """
    engine = checked_engine(rules)
    names = distinct(label_of(resolve(engine, agent)) for agent in (a, b))
    given = [b] * (engine.usual_players - 1) if opponents is None else opponents
    others = checks.items("opponents", given, engine.players[0] - 1, engine.players[-1] - 1)
    usual = aim_of(rules, 1 + len(others))
    measures = ("win", "score", "place", "turns", *engine.counts)
    measure = checks.choice("measure", usual if measure is None else measure, measures)
    games, seed = checks.whole("games", games, 2, MAX_GAMES), checks.seed(seed)
    options: Any = {"move_limit": move_limit, "on_error": on_error, "progress": progress}
    options["luck"] = checks.flag("luck", luck)
    if luck and measure != usual:
        raise ValueError(f"luck=True adjusts only the measure {usual!r} here, not {measure!r}")
    first, second = (simulate(rules, [x, *others], games, seed, jobs, **options) for x in (a, b))
    return _judge((first, second), names, measure)


FEWEST_GAMES = 30


def differences(run: Run, measure: str | None = None) -> pd.DataFrame:
    """Each pair of a run's players: by how much the one `ahead` leads the one `behind`.

    `measure` is "win" or "score", by default the game's aim. The interval and `p` have Bonferroni's
    correction, so that all rows hold together with a chance of 95%. `games_needed` is the size of a
    run that has an 80% chance to show a difference of that size.

    >>> from gamelab import mensch, simulate
    >>> run = simulate(mensch.Rules(), ["random", "ad-eager"], 100, seed=1)
    >>> differences(run)["ahead"].tolist()
    ['ad-eager']
    """
    games, names = checks.instance("run", run, Run).games, distinct(run.agents)
    measure = checks.choice(
        "measure", run._spec.aim if measure is None else measure, ("win", "score")
    )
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
