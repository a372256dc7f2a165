"""Win shares and mean scores with their intervals."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from . import checks
from .compiled import Array
from .intervals import mean_interval, share_interval

MAX_GROUPS = 10_000
COLUMNS = ["games", "win", "win_low", "win_high", "score", "score_low", "score_high", "unfinished"]


def _by_game(game: Array, values: Array) -> tuple[Array, Array | None]:
    """Each game's total and its number of rows, since the rows of one game are not independent."""
    if (np.diff(game) > 0).all():
        return values, None
    codes = pd.factorize(game)[0]
    return np.bincount(codes, values), np.bincount(codes)


def _row(games: pd.DataFrame, rows: Array) -> tuple[Any, ...]:
    game, win, score, finished = (
        games[name].to_numpy()[rows] for name in ("game", "win", "score", "finished")
    )
    wins = _by_game(game, win)
    scores = _by_game(game[finished], score[finished])
    unfinished = len(np.unique(game[~finished]))
    return len(wins[0]), *share_interval(*wins), *mean_interval(*scores), unfinished


def summarise(games: pd.DataFrame, by: Any = None) -> pd.DataFrame:
    """A row per player, or per value of the columns in `by`."""
    given = ["player"] if by is None else [by] if isinstance(by, str) else by
    keys = [checks.choice("by", key, games.columns) for key in checks.items("by", given, 1, 10)]
    keys = list(dict.fromkeys(keys))
    if "player" in keys and "agent" not in keys:
        keys.insert(keys.index("player") + 1, "agent")
    grouped = games.groupby(keys, observed=True, dropna=False)
    if grouped.ngroups > MAX_GROUPS:
        raise ValueError(f"by={by!r} makes {grouped.ngroups:,} groups; the limit is {MAX_GROUPS:,}")
    group, count = grouped.ngroup().to_numpy(np.int16), grouped.ngroups
    del grouped
    members = (np.flatnonzero(group == number) for number in range(count))
    found = [(rows[0], _row(games, rows)) for rows in members]
    labels = games.iloc[[first for first, _ in found]][keys].reset_index(drop=True)
    if "agent" in keys:
        labels["agent"] = labels["agent"].astype(str)
    labels = labels.rename(columns={name: f"by_{name}" for name in COLUMNS})
    table = labels.join(pd.DataFrame([row for _, row in found], columns=COLUMNS))
    return table.set_index("player") if by is None else table
