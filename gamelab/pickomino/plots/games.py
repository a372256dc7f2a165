"""The figure of a stored study."""

from __future__ import annotations

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.wording import percent
from gamelab.ui.plots import charts, theme


def _contest(agent: str, opponent: str, players: int, flip_returned: bool) -> str:
    rivals = opponent if players == 2 else f"{players - 1} × {opponent}"
    return f"{agent} against {rivals}" + (", returned tile turned over" if flip_returned else "")


@theme.plot(height=3.8)
def plot_study(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The share of wins in each contest of a study from `shipped`, with its interval."""
    seating, wins = (
        ["agent", "opponent", "players", "flip_returned"],
        ["win", "win_low", "win_high"],
    )
    checks.table("table", table, [*seating, *wins, "games"], "shipped")
    labels = [_contest(*row) for row in table[seating].itertuples(index=False)]
    duels = (table["players"] == 2).all()
    shares = table[wins].sub(0 if duels else 1 / table["players"], axis=0)
    reference = 0.5 if duels else 0, "an even share"
    charts.intervals(ax, labels, shares, style=".1%" if duels else "+.1%", reference=reference)
    best = shares["win"].argmax()
    title = f"{labels[best]} does best, with {percent(table['win'].iloc[best], 1)} of the wins"
    measure = "share of wins" if duels else "wins beyond an even share"
    return theme.finish(ax, title, table, f"{measure} (95% interval)")
