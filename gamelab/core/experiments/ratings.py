"""Ratings from the places in a run's games, or in a club's."""

from __future__ import annotations

import dataclasses
import itertools
import os
import warnings
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csgraph

from .. import checks
from ..native.kernels import Array
from ..progress import progress
from ..runs.intervals import LEVEL, share_interval
from ..runs.run import Run, settings_of
from .club_results import read_results

Results: TypeAlias = Run | pd.DataFrame | str | os.PathLike[str]

MAX_PLAYERS = 1000


@dataclasses.dataclass(frozen=True)
class Placings:
    """Finished games, in their order."""

    names: tuple[str, ...]
    rows: pd.DataFrame
    """`game`, `player` and `place`, game after game. A player is an index into `names`."""
    sizes: Array
    """The number of rows of each game."""
    settings: dict[str, Any]
    real: bool
    """Whether the games are a club's, where not everyone meets everyone."""


def placings_of(results: Results) -> Placings:
    """A user's `run` argument: a `Run`, or a table or file of real games."""
    if isinstance(results, Run):
        return _of_run(results)
    wanted = "a Run, or a DataFrame or a file of results"
    rows = read_results(checks.instance("run", results, pd.DataFrame | str | os.PathLike, wanted))
    player, names = pd.factorize(rows["name"])
    if len(names) > MAX_PLAYERS:
        raise ValueError(f"the results have {len(names):,} players; the limit is {MAX_PLAYERS:,}")
    order, games = pd.factorize(rows["game"])
    place = rows["rank"].groupby(order).rank(method="min").to_numpy(int)
    table = pd.DataFrame({"game": games[order], "player": player, "place": place})
    table = table.iloc[np.lexsort([player, order])]
    return Placings(tuple(names), table, np.bincount(order), {"games": len(games)}, real=True)


def _of_run(run: Run) -> Placings:
    seats = run._spec.players
    if seats < 2:
        raise ValueError("run must have at least 2 players in a game to rate them, not 1")
    rows = run.games.loc[run.games["finished"], ["game", "player", "place"]]
    if rows.empty:
        raise ValueError("run has no finished game to rate")
    sizes = np.full(len(rows) // seats, seats)
    rows = rows.sort_values(["game", "player"])
    return Placings(run.agents, rows, sizes, settings_of(run), real=False)


CENTRE = 1500.0
POINTS = 400 / np.log(10)
"""Rating points for each unit of log-odds: 400 points stand for odds of ten to one."""
PRIOR = 0.5
"""Each of two players who met is granted half a win, so that a clean sweep has a finite rating."""
FEW_GAMES = 10
SPREAD = 200.0
"""Where a club has players with few games, half a win for each pair would outweigh the results.
Ratings are then taken to scatter around 1500 by this much, until the games show otherwise."""
MAX_ELO_GAMES = 1_000_000


def elo(run: Results, k: float | None = None) -> pd.DataFrame:
    """Multiplayer Elo after each finished game, from 1500: `game`, `player`, `agent`, `rating`.

    `run` is a `Run`, or a DataFrame or CSV file of real games: game, player, and place or score.
    A rating moves by `k` times the sum over opponents of result less expectation. The default is
    60·(N/2)/(N−1) for N players. It depends on the order of the games; `ratings` does not.
    """
    k = None if k is None else checks.number("k", k, 0, 1000)
    placings = placings_of(run)
    rows, sizes = placings.rows, placings.sizes
    if len(sizes) > MAX_ELO_GAMES:
        raise ValueError(f"run has {len(sizes):,} games; Elo's limit is {MAX_ELO_GAMES:,}")
    players, ends = rows["player"].to_numpy(), sizes.cumsum()
    # A point for each player left behind, and a half for each in the same place, oneself included.
    earned = rows.groupby("game")["place"].rank(ascending=False).to_numpy() - 0.5
    factors = 60 * (sizes / 2) / (sizes - 1) if k is None else np.full(len(sizes), k)
    now = np.full(len(placings.names), CENTRE)
    after = np.zeros(len(players))
    for first, end, factor in zip(ends - sizes, ends, factors, strict=True):
        table = players[first:end]
        before = now[table]
        expected = special.expit((before[:, None] - before) / POINTS).sum(axis=1)
        after[first:end] = now[table] = before + factor * (earned[first:end] - expected)
    columns = {
        "game": rows["game"].to_numpy(),
        "player": players,
        "agent": np.array(placings.names, object)[players],
        "rating": after,
    }
    history = pd.DataFrame(columns)
    history.attrs = placings.settings | {"k": float(factors[0]) if np.ptp(factors) == 0 else None}
    return history


def _fit(wins: Array, hold: float = 0.0) -> tuple[Array, Array]:
    """Bradley–Terry strengths in log-odds by Newton's method, and the curvature of the fit there.

    `hold` is the precision of a normal prior around 0.
    """
    met = wins + wins.T
    strength = np.zeros(len(wins))
    level = 0 if hold else 1  # without a prior, only this settles the mean
    for _ in range(200):
        chance = special.expit(strength[:, None] - strength)
        weight = met * chance * (1 - chance)
        curvature = np.diag(weight.sum(axis=1) + hold + 1e-9) - weight + level
        step = np.linalg.solve(curvature, (wins - met * chance).sum(axis=1) - hold * strength)
        strength += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return strength, curvature


def _as_ratings(strengths: Array) -> Array:
    return CENTRE + POINTS * (strengths - strengths.mean(axis=-1, keepdims=True))


class Duels(NamedTuple):
    """Games as their pairs of players. Those with the same players in the same places are one."""

    times: Array
    """How often each kind of game was played."""
    seats: Array
    kind: Array
    pair: Array
    """For each duel, both ways round: its place in a flat table of players by opponents."""
    ahead: Array
    """1 for the better place, 0 for the worse, a half for the same."""

    def wins(self, times: Array, players: int) -> Array:
        """Players by opponents, if each kind of game were played so many times."""
        flat = np.bincount(self.pair, self.ahead * times[self.kind], players**2)
        return flat.reshape(players, players)


def _duels(placings: Placings) -> Duels:
    parts = []
    kinds = 0
    for size in np.unique(placings.sizes):
        rows = placings.rows[np.repeat(placings.sizes == size, placings.sizes)]
        tables = [rows[name].to_numpy().reshape(-1, size) for name in ("player", "place")]
        alike = pd.DataFrame(np.hstack(tables)).value_counts().sort_index()
        players, places = np.hsplit(alike.index.to_frame().to_numpy(np.int64), 2)
        mine, theirs = np.transpose(list(itertools.permutations(range(size), 2)))
        pair = players[:, mine] * len(placings.names) + players[:, theirs]
        ahead = (1 + np.sign(places[:, theirs] - places[:, mine])) / 2
        kind = kinds + np.repeat(np.arange(len(alike)), len(mine))
        seats = np.full(len(alike), size)
        parts.append(Duels(alike.to_numpy(), seats, kind, pair.ravel(), ahead.ravel()))
        kinds += len(alike)
    return Duels(*map(np.concatenate, zip(*parts, strict=True)))


def _by_bootstrap(duels: Duels, met: Array, resamples: int, rng: Any) -> tuple[Array, Array]:
    """The strengths, and a row of them for each reweighting of the games."""
    count = len(met)
    again = np.zeros((resamples, count))
    with progress(resamples, "resamples") as advance:
        for row in again:
            wins = duels.wins(rng.gamma(duels.times), count)
            row[:], _ = _fit(wins + met * rng.gamma(PRIOR, size=met.shape))
            advance(1)
    return _fit(duels.wins(duels.times, count) + met * PRIOR)[0], again


def _by_prior(duels: Duels, met: Array, resamples: int, rng: Any) -> tuple[Array, Array]:
    """The strengths under a normal prior, and draws from Laplace's form of their posterior."""
    # Among n equal players, one's duels in a game vary (n + 1) / 3 times as much as separate games.
    worth = 3 / (duels.seats + 1)
    strength, curvature = _fit(duels.wins(duels.times * worth, len(met)), (POINTS / SPREAD) ** 2)
    spread = np.linalg.inv(curvature)
    return strength, rng.multivariate_normal(strength, spread, resamples, method="cholesky")


def _warn_if_apart(met: Array, names: tuple[str, ...]) -> None:
    groups, group = csgraph.connected_components(met)
    if groups > 1:
        one, other = names[0], names[np.argmax(group != group[0])]
        warnings.warn(
            f"the players fall into {groups} groups that never met, as {one}'s and {other}'s did "
            "not; ratings compare only within a group",
            stacklevel=3,
        )


def ratings(run: Results, resamples: int = 1000, *, above: float | None = None) -> pd.DataFrame:
    """An order-free rating per player: `agent`, `games`, `rating`, `rating_low`, `rating_high`.

    `run` is a `Run`, or a DataFrame or CSV file of real games: game, player, and place or score.
    It is the Bradley–Terry fit to who finished ahead of whom, on Elo's scale with a mean of 1500.
    The 95% intervals are seeded, and count whole games. `above=1600` adds
    `above`, the chance that the true rating is higher, and the interval's `verdict` on that.
    """
    resamples = checks.whole("resamples", resamples, 100, 100_000)
    above = None if above is None else checks.number("above", above, -10_000, 10_000)
    placings = placings_of(run)
    count = len(placings.names)
    played = np.bincount(placings.rows["player"], minlength=count)
    if not played.all():
        raise ValueError(f"{placings.names[played.argmin()]} finished no game, so cannot be rated")
    duels = _duels(placings)
    met = np.bincount(duels.pair, minlength=count**2).reshape(count, count) > 0
    if placings.real:
        _warn_if_apart(met, placings.names)
    sparse = placings.real and played.min() < FEW_GAMES
    rng = np.random.default_rng(placings.settings.get("seed", 0))
    strength, others = (_by_prior if sparse else _by_bootstrap)(duels, met, resamples, rng)
    rating, again = _as_ratings(strength), _as_ratings(others)
    low, high = np.quantile(again, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0)
    columns = {"agent": placings.names, "games": played, "rating": rating}
    table = pd.DataFrame(columns | {"rating_low": low, "rating_high": high}).rename_axis("player")
    if above is not None:
        table["above"] = ((again > above).sum(axis=0) + 0.5) / (resamples + 1)  # never certain
        table["verdict"] = np.select([low > above, high < above], ["yes", "no"], "too early to say")
    table.attrs = placings.settings
    return table


def head_to_head(run: Results) -> pd.DataFrame:
    """A row per player and opponent: the share of their games in which the player finished `ahead`.

    `run` is a `Run`, or a DataFrame or CSV file of real games, which has rows only for those who
    met. An equal place counts as half. `ahead_low` and `ahead_high` are its 95% interval.
    """
    placings = placings_of(run)
    names, count = placings.names, len(placings.names)
    duels = _duels(placings)
    outcomes = 3 * duels.pair + (2 * duels.ahead).astype(int)  # behind, level or ahead
    tallies = np.bincount(outcomes, duels.times[duels.kind], 3 * count**2).astype(np.int64)
    tallies = tallies.reshape(count, count, 3)
    listed = tallies.any(axis=2) if placings.real else ~np.eye(count, dtype=bool)
    rows = []
    for one, other in np.argwhere(listed).tolist():
        results = np.repeat([0, 0.5, 1], tallies[one, other])
        rows.append((one, names[one], other, names[other], len(results), *share_interval(results)))
    columns = ["player", "agent", "opponent", "opponent_agent", "games"]
    table = pd.DataFrame(rows, columns=[*columns, "ahead", "ahead_low", "ahead_high"])
    table.attrs = placings.settings
    return table
