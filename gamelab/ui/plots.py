"""Figures of a run, for any game."""

from __future__ import annotations

from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.run import Run

from . import charts
from .theme import finish, plot


@plot(height=3.2)
def plot_summary(run: Run, measure: str = "win", ax: Axes | None = None) -> Axes:
    """Each player's share of wins, or mean `"score"`, with its interval."""
    table = checks.instance("run", run, Run).summary()
    wins = checks.choice("measure", measure, ("win", "score")) == "win"
    value, low, high = (table[measure + end] for end in ("", "_low", "_high"))
    if value.isna().any() or not table["win"].any():
        raise ValueError("run has no finished game to show")
    style = ".1%" if wins else ".2f"
    even = (1 / len(table), "an even share") if wins else None
    charts.intervals(ax, table["agent"], value, low, high, style=style, reference=even)
    best = value.idxmax()
    name, figure = table["agent"][best], format(value[best], style)
    title = f"{name} wins {figure} of the games" if wins else f"{name} averages {figure}"
    if not low[best] > high.drop(best).max() and len(table) > 1:
        title += ", but its interval overlaps another's"
    measured = "share of wins" if wins else "mean score"
    return finish(
        ax, title, table.reset_index(), f"{measured} in {len(run):,} games (95% interval)"
    )
