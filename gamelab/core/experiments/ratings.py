"""Ratings from the places in a run's games, or in a club's."""

from __future__ import annotations

import dataclasses
import os
import warnings
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csgraph

from .. import checks
from ..files.dates import ORDERS
from ..native.kernels import Array
from ..runs.intervals import LEVEL, share_interval
from ..runs.run import Run, settings_of
from .bradley_terry import POINTS, Duels, duels_of, strengths
from .club.columns import Named
from .club.results import read_results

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

    def duels(self) -> Duels:
        """The games as their pairs of players."""
        player, place = (self.rows[name].to_numpy() for name in ("player", "place"))
        return duels_of(player, place, self.sizes, len(self.names))


def placings_of(
    results: Results,
    columns: Named | None,
    date_order: str | None = None,
    order_matters: bool = False,
) -> Placings:
    """A user's `run` argument: a `Run`, or a table or file of real games."""
    if date_order is not None:
        checks.choice("date_order", date_order, ORDERS)
    if isinstance(results, Run):
        if columns is not None:
            raise ValueError("columns is for a table or a file of results, not for a Run")
        return _of_run(results)
    wanted = "a Run, or a DataFrame or a file of results"
    source = checks.instance("run", results, pd.DataFrame | str | os.PathLike, wanted)
    rows = read_results(source, columns, date_order, order_matters)
    player, names = pd.factorize(rows["name"])
    if len(names) > MAX_PLAYERS:
        raise ValueError(f"the results have {len(names):,} players; the limit is {MAX_PLAYERS:,}")
    order, games = pd.factorize(rows["game"])
    table = pd.DataFrame({"game": games[order], "player": player, "place": rows["place"]})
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
UNDECIDED = "too early to say"
MAX_ELO_GAMES = 1_000_000


def elo(
    run: Results,
    k: float | None = None,
    *,
    columns: Named | None = None,
    date_order: str | None = None,
) -> pd.DataFrame:
    """Multiplayer Elo after each finished game, from 1500: `game`, `player`, `agent`, `rating`.

    `run` and `columns` are as in `ratings`. A rating moves by `k` times the sum over opponents of
    result less expectation. The default is 60·(N/2)/(N−1) for N players. It depends on the order
    of the games, so `date_order` ("dmy", "mdy" or "ymd") may have to say what 01/02/24 is.
    """
    k = None if k is None else checks.number("k", k, 0, 1000)
    placings = placings_of(run, columns, date_order, order_matters=True)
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
    found = {
        "game": rows["game"].to_numpy(),
        "player": players,
        "agent": np.array(placings.names, object)[players],
        "rating": after,
    }
    history = pd.DataFrame(found)
    history.attrs = placings.settings | {"k": float(factors[0]) if np.ptp(factors) == 0 else None}
    return history


def _groups(duels: Duels, names: tuple[str, ...]) -> Array:
    """A number for each player, the same for those whom some chain of games links."""
    groups, group = csgraph.connected_components(duels.table(duels.ranked))
    if groups > 1:
        one, other = names[0], names[np.argmax(group != group[0])]
        warnings.warn(
            f"the players fall into {groups} groups that never met, as {one}'s and {other}'s did "
            "not; ratings compare only within a group",
            stacklevel=3,
        )
    return group


def ratings(
    run: Results, resamples: int = 1000, *, above: float | None = None, columns: Named | None = None
) -> pd.DataFrame:
    """An order-free rating per player: `agent`, `games`, `rating`, `rating_low`, `rating_high`.

    `run` is a `Run`, or a club's results in a DataFrame, a CSV file or an .xlsx. Where a header
    does not tell, `columns={"player": "Wer", "place": "Nr."}` says which column is which.

    It is a Bayesian Bradley–Terry fit to who finished ahead of whom, on Elo's scale with a mean of
    1500. The 95% intervals come from `resamples` draws of its posterior. `above=1600` adds `above`,
    the chance that the true rating is higher, and the interval's `verdict` on that. Players who
    fall into groups that never met get the column `group`, and no verdict.
    """
    resamples = checks.whole("resamples", resamples, 100, 100_000)
    above = None if above is None else checks.number("above", above, -10_000, 10_000)
    placings = placings_of(run, columns)
    played = np.bincount(placings.rows["player"], minlength=len(placings.names))
    if not played.all():
        raise ValueError(f"{placings.names[played.argmin()]} finished no game, so cannot be rated")
    duels = placings.duels()
    rating, draws = (CENTRE + POINTS * each for each in strengths(duels, resamples))
    low, high = np.quantile(draws, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=0, method="hazen")
    found = {"agent": placings.names, "games": played, "rating": rating}
    table = pd.DataFrame(found | {"rating_low": low, "rating_high": high}).rename_axis("player")
    if above is not None:
        table["above"] = ((draws > above).sum(axis=0) + 0.5) / (resamples + 1)  # never certain
        table["verdict"] = np.select([low > above, high < above], ["yes", "no"], UNDECIDED)
    if (group := _groups(duels, placings.names)).any():
        table["group"] = group + 1
        if above is not None:
            table = table.assign(above=np.nan, verdict=UNDECIDED)
    table.attrs = placings.settings
    return table


def head_to_head(run: Results, *, columns: Named | None = None) -> pd.DataFrame:
    """A row per player and opponent: the share of their games in which the player finished `ahead`.

    `run` and `columns` are as in `ratings`. A club has rows only for those who met. An equal place
    counts as half. `ahead_low` and `ahead_high` are its 95% interval.
    """
    placings = placings_of(run, columns)
    names, count, duels = placings.names, len(placings.names), placings.duels()
    tallies = np.dstack([duels.table(duels.ahead == share) for share in (0, 0.5, 1)]).astype(int)
    listed = tallies.any(axis=2) if placings.real else ~np.eye(count, dtype=bool)
    rows = []
    for one, other in np.argwhere(listed).tolist():
        results = np.repeat([0, 0.5, 1], tallies[one, other])
        rows.append((one, names[one], other, names[other], len(results), *share_interval(results)))
    pair = ["player", "agent", "opponent", "opponent_agent", "games"]
    table = pd.DataFrame(rows, columns=[*pair, "ahead", "ahead_low", "ahead_high"])
    table.attrs = placings.settings
    return table
