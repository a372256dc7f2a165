"""Figures of a run, for any game."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import (
    Comparison,
    Results,
    Run,
    checks,
    difference_interval,
    distinct,
    head_to_head,
    ratings,
)

from . import charts
from .colours import DIVERGING, GREY
from .labels import formatted
from .text import cell_text
from .theme import finish, literal, plot, shades

MOST_RATED = 14
MOST_COMPARED = 12
"""Of a larger club, a figure shows those with the most games."""


@plot(height=3.2)
def plot_intervals(
    table: pd.DataFrame,
    measure: str,
    ax: Axes | None = None,
    *,
    style: str = ".1%",
    reference: tuple[float, str] | None = None,
) -> Axes:
    """Each row's `measure` as a dot, with a bar from `<measure>_low` to `<measure>_high`.

    The index names the rows, and `style` is the format of their figures. `reference` is a named
    line, such as `(0.25, "an even share")`.
    """
    checks.instance("measure", measure, str, "a column's name")
    checks.table("table", table, [measure, f"{measure}_low", f"{measure}_high"], "gamelab.means")
    cell_text(1.0, checks.instance("style", style, str, "a format such as '.1%'"))
    if reference is not None:
        place, name = checks.items("reference", reference, 2, 2)
        reference = checks.number("the place in reference", place), literal(name)
    labels = [", ".join(map(str, key)) if isinstance(key, tuple) else key for key in table.index]
    charts.estimates(ax, labels, table, measure, style=style, reference=reference)
    best = table[measure].argmax()
    title = f"{labels[best]} is highest, at {formatted(table[measure].iloc[best], style)}"
    return finish(ax, title, table, f"{measure.replace('_', ' ')} (95% interval)")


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
    charts.estimates(ax, table["agent"], table, measure, style=style, reference=even)
    best = value.idxmax()
    name, figure = table["agent"][best], formatted(value[best], style)
    title = f"{name} wins {figure} of the games" if wins else f"{name} averages {figure}"
    if not low[best] > high.drop(best).max() and len(table) > 1:
        title += ", but its interval overlaps another's"
    measured = "share of wins" if wins else "mean score"
    return finish(
        ax, title, table.reset_index(), f"{measured} in {len(run):,} games (95% interval)"
    )


@plot(height=3.6)
def plot_ratings(run: Results, ax: Axes | None = None, *, above: float | None = None) -> Axes:
    """The players of a run, a tournament or a club by `gamelab.ratings`, best first.

    `above` draws a rating to beat, and says who is known to.
    """
    everyone = ratings(run, above=above)
    table = everyone if isinstance(run, Run) else everyone.nlargest(MOST_RATED, "games")
    table = table.sort_values("rating", ascending=False)
    mark = None if above is None else (above, f"{above:g}")
    charts.estimates(ax, table["agent"], table, "rating", style=".0f", reference=mark)
    best, second = table.iloc[0], table.iloc[1]
    title = (
        f"{best.agent} leads {second.agent} by {round(best.rating) - round(second.rating)} points"
    )
    if best.rating_low <= second.rating_high:
        title += ", but their intervals overlap"
    if above is not None:
        sure = table["agent"][table["verdict"] == "yes"].tolist()
        who = f"{len(sure)} players are" if len(sure) > 1 else f"{(sure or ['No one'])[0]} is"
        title = f"{who} clearly above {above:g}"
    label = "rating (95% interval); 400 points are odds of ten to one"
    left_out = f"the {len(table)} of {len(everyone)} with most games" * (len(table) < len(everyone))
    return finish(ax, title, table.reset_index(), label, left_out)


@plot(height=5)
def plot_head_to_head(run: Results, ax: Axes | None = None) -> Axes:
    """How often each player finished ahead of each other, strongest first."""
    table = head_to_head(run)
    players = table.groupby("player").agg({"agent": "first", "games": "sum"})
    label = "player"
    if not isinstance(run, Run) and len(players) > MOST_COMPARED:
        label = f"the {MOST_COMPARED} of {len(players)} players with most games"
        players = players.nlargest(MOST_COMPARED, "games")
        table = table[table["player"].isin(players.index) & table["opponent"].isin(players.index)]
    grid = table.pivot(index="player", columns="opponent", values="ahead")
    grid = grid.reindex(index=players.index, columns=players.index)
    order = grid.mean(axis=1).sort_values(ascending=False).index
    labels = dict(zip(players.index, distinct(players["agent"]), strict=True))
    names = [labels[player] for player in order]
    grid = grid.loc[order, order].set_axis(names).set_axis(names, axis=1)
    legend = "games in which the row finished ahead"
    size = min(10, 80 / len(grid))
    charts.heatmap(ax, grid, legend, ".0%", size=size, cmap=shades(DIVERGING), vmin=0, vmax=1)
    charts.slant_labels(ax)
    beaten = (table["ahead_low"][table["player"] == order[0]] > 0.5).sum()
    title = f"{names[0]} is clearly ahead of {beaten} of {grid.iloc[0].count()} opponents"
    if not (table["ahead_low"] > 0.5).any():
        title = "No one is clearly ahead of anyone yet"
    if len(names) == 2:
        title = f"{names[0]} is {'' if beaten else 'not '}clearly ahead of {names[1]}"
    return finish(ax, title, table, "opponent", label)


@plot(height=3.8)
def plot_comparison(comparison: Comparison, ax: Any = None) -> Axes:
    """How the difference between two agents, and its interval, settle as the games add up."""
    checks.instance("comparison", comparison, Comparison, "what gamelab.compare returns")
    differences = comparison.pairs["difference"].to_numpy()
    fewest = max(2, len(differences) // 50)
    counts = np.unique(np.linspace(fewest, len(differences), 200).astype(int))
    found = [difference_interval(differences[:count], comparison.measure) for count in counts]
    table = pd.DataFrame(found).rename(columns={"value": "difference"}).assign(pairs=counts)
    ax.fill_between(counts, table["low"], table["high"], alpha=0.2, lw=0, label="95% interval")
    ax.plot(counts, table["difference"], marker="o", markevery=[-1], label="mean so far")
    ax.axhline(0, color=GREY, linewidth=1, linestyle="--")
    ax.legend()
    charts.counts(ax.xaxis, 6)
    (a, b), measure = comparison.agents, comparison.measure
    if measure == "win":
        charts.shares(ax.yaxis)
    more = "more" if comparison.difference > 0 else "fewer"
    title = f"{a} and {b} cannot be told apart yet"
    if comparison.settled and measure == "win":
        title = f"{a} wins {100 * abs(comparison.difference):.1f} games in 100 {more} than {b}"
    elif comparison.settled:
        title = f"{a} differs from {b} by {formatted(comparison.difference, '+.2f')} in {measure}"
    labels = "pairs of games on the same dice", f"difference in {measure}"
    return finish(ax, title, table, *labels, comparison.pairs.attrs)
