"""Win shares and mean scores with their intervals."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..native.kernels import Array
from .intervals import (
    Interval,
    adjusted_share,
    bounded,
    mean_interval,
    share_interval,
    without_luck,
)

MAX_GROUPS = 10_000
FEW_GROUPS = 32
SLICE = 100_000
COLUMNS = ["games", "win", "win_low", "win_high", "score", "score_low", "score_high", "unfinished"]
SET_BEFORE_THE_DICE = {"player", "agent", "seat"}
"""Luck averages zero only in groups that the dice had no part in making."""


def _by_game(game: Array, values: Array) -> tuple[Array, Array | None]:
    """Each game's total and its number of rows, since the rows of one game are not independent."""
    if (game[1:] > game[:-1]).all():
        return values, None
    codes = pd.factorize(game)[0]
    return np.bincount(codes, values), np.bincount(codes)


def _row(game: Array, win: Array, score: Array, finished: Array) -> tuple[Any, ...]:
    """The figures of one group's rows."""
    totals, sizes = _by_game(game, win)
    count, wins = len(totals), share_interval(totals, sizes)
    kept = slice(None) if finished.all() else finished  # a slice copies nothing
    totals, sizes = _by_game(game[kept], score[kept])
    return count, *wins, *mean_interval(totals, sizes), len(np.unique(game[~finished]))


def _adjusted(rows: pd.DataFrame, aim: str) -> Interval:
    """One group's share of wins, or its mean score if that is the aim, with the luck taken out."""
    rows = rows[rows["finished"]] if aim == "score" else rows
    results = rows[aim].to_numpy()
    luck, game, seat = (rows[name].to_numpy() for name in ("luck", "game", "seat"))
    totals, sizes = _by_game(game, without_luck(results, luck, game, seat))
    if aim == "score":
        return mean_interval(totals, sizes)
    return adjusted_share(totals, _by_game(game, results)[0], sizes)


def _groups(keys: pd.DataFrame, by: Any) -> tuple[Array, pd.DataFrame]:
    """Each row's group, and the groups' keys in sorted order. Slices keep the temporaries small."""
    slices = [keys.iloc[start : start + SLICE] for start in range(0, len(keys), SLICE)]
    found = keys.head(0)
    for part in slices:
        found = pd.concat([found, part.drop_duplicates()]).drop_duplicates()
        if len(found) > MAX_GROUPS:
            raise ValueError(f"by={by!r} makes more groups than the limit of {MAX_GROUPS:,}")
    found = found.sort_values(list(keys), ignore_index=True)
    numbered = found.assign(_group=np.arange(len(found), dtype=np.int16))
    numbers = [part.merge(numbered, "left")["_group"].to_numpy() for part in slices]
    return np.concatenate([np.zeros(0, np.int16), *numbers]), found


def _members(group: Array, count: int) -> Iterable[Array]:
    """Each group's rows. Masks take least memory, and sorting is quicker for many groups."""
    if count <= FEW_GROUPS:
        return (group == number for number in range(count))
    ends = np.bincount(group, minlength=count).cumsum()
    return np.split(np.argsort(group, kind="stable"), ends)[:-1]


def summarise(games: pd.DataFrame, aim: str, by: Any = None) -> pd.DataFrame:
    """A row per player, or per value of the columns in `by`."""
    given = ["player"] if by is None else [by] if isinstance(by, str) else by
    keys = [checks.choice("by", key, games.columns) for key in checks.items("by", given, 1, 10)]
    keys = list(dict.fromkeys(keys))
    if "player" in keys and "agent" not in keys:
        keys.insert(keys.index("player") + 1, "agent")
    group, labels = _groups(games[keys], by)
    count = len(labels)
    columns = [games[name].to_numpy() for name in ("game", "win", "score", "finished")]
    figures = [_row(*(column[rows] for column in columns)) for rows in _members(group, count)]
    if "agent" in keys:
        labels["agent"] = labels["agent"].astype(str)
    labels = labels.rename(columns={name: f"by_{name}" for name in COLUMNS})
    table = labels.join(pd.DataFrame(figures, columns=COLUMNS))
    if "luck" in games and set(keys) <= SET_BEFORE_THE_DICE:
        adjusted = [_adjusted(games.iloc[rows], aim) for rows in _members(group, count)]
        table = table.join(pd.DataFrame([bounded("adjusted", each) for each in adjusted]))
    return table.set_index("player") if by is None else table


def means(table: pd.DataFrame, measure: str, by: str | Sequence[str]) -> pd.DataFrame:
    """The mean of a column for each value of `by`, with its 95% interval.

    Rows of one `game` may depend on each other, so the interval rests on the number of `games`.
    Without that column each row is one of the `samples`. Missing values are left out. A column of
    True and False gets Wilson's interval, and any other Student's.

    >>> rolls = pd.DataFrame({"die": ["red"] * 3 + ["blue"] * 2, "pips": [1, 2, 6, 4, 4]})
    >>> means(rolls, "pips", by="die")["pips"].to_dict()
    {'blue': 4.0, 'red': 3.0}
    """
    columns = list(map(str, checks.instance("table", table, pd.DataFrame).columns))
    measure = checks.choice("measure", measure, columns)
    given = checks.items("by", [by] if isinstance(by, str) else by, 1, 10)
    keys = [checks.choice("by", key, columns) for key in given]
    known = table.dropna(subset=measure).infer_objects()
    if not pd.api.types.is_numeric_dtype(known[measure]):
        raise ValueError(f"measure must be a column of numbers, which {measure!r} is not")
    interval = share_interval if pd.api.types.is_bool_dtype(known[measure]) else mean_interval
    unit = known["game"] if "game" in known else np.arange(len(known))
    units = known.groupby([*(known[key].rename(None) for key in keys), unit], observed=True)
    levels = list(range(len(keys))) if len(keys) > 1 else 0
    groups = units[measure].agg(["sum", "size"]).groupby(level=levels, observed=True)
    found = pd.DataFrame(
        [bounded(measure, interval(rows["sum"], rows["size"])) for _, rows in groups],
        groups.size().index.set_names(keys),
    )
    found["games" if "game" in known else "samples"] = groups.size()
    found.attrs = table.attrs
    return found
