"""A solved game's best moves as a map."""

from __future__ import annotations

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks, percent

from . import charts
from .colours import SERIES
from .theme import finish, literal, palette, plot

MAX_SIDE = 1000


@plot(height=4.6)
def plot_policy(table: pd.DataFrame, x: str, y: str, ax: Any = None) -> Axes:
    """The best `move` by two columns of a solution's table, cut down to one row for each pair."""
    checks.table("table", table, ["move"], "gamelab.solve")
    x, y = (checks.choice(name, given, map(str, table)) for name, given in (("x", x), ("y", y)))
    moves = table["move"].map(str)
    if pd.concat([table[[x, y]], moves], axis=1).drop_duplicates().duplicated([x, y]).any():
        raise ValueError(f"table has several best moves for one {x} and {y}: hold the rest fixed")
    names = sorted(set(moves))
    if len(names) > len(SERIES) or table[[x, y]].nunique().max() > MAX_SIDE:
        raise ValueError(
            f"table must have at most {len(SERIES)} moves and {MAX_SIDE:,} values a side"
        )
    grid = moves.groupby([table[y], table[x]]).first().unstack()
    handles = charts.move_map(
        ax, grid, dict(zip(names, palette(), strict=False)), edgecolors="none"
    )
    charts.legend_beside(ax, handles=handles, title="best move")
    shares = moves.value_counts(normalize=True)
    title = f"“{shares.index[0]}” is best in {percent(shares.iloc[0])} of these positions"
    across, up = (literal(name.replace("_", " ")) for name in (x, y))
    return finish(ax, title, table.drop(columns="state", errors="ignore"), across, up)
