"""Figures of results, for any game: runs, comparisons, matchups, sweeps and solutions."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.experiments.club.columns import Named
from gamelab.core.experiments.comparison import Comparison, difference_interval
from gamelab.core.experiments.ratings import Results, head_to_head, ratings
from gamelab.core.runs.run import Run
from gamelab.core.wording import distinct, percent

from . import charts
from .colours import DIVERGING, GREY, SERIES
from .labels import formatted
from .text import cell_text
from .theme import finish, literal, palette, panels, plot, shades

MOST_RATED = 14
MOST_COMPARED = 12
"""Of a larger club, a figure shows those with the most games."""
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MEASURES = {
    "win": "share of wins",
    "score": "mean score",
    "lead": "mean lead over the best of the others",
}
SIDE_BY_SIDE = 40
"""Settings with more letters than this in all are listed one below the other."""
LONGEST_SETTING = 60
MAX_POLICY_SIDE = 1000
MOST_WRITTEN = 10


def _check_unmixed(table: pd.DataFrame, keys: list[str]) -> None:
    """Refuse the tables of several rule sets joined together, which one plot would pool."""
    if table.duplicated(keys).any():
        raise ValueError(
            f"table has several rows for one {', '.join(keys)}, as of several sets of rules: draw "
            "each on axes of its own, or name the rows in the index and use gamelab.plot_intervals"
        )


@plot(height=3.2)
def plot_intervals(
    table: pd.DataFrame,
    measure: str,
    ax: Any = None,
    *,
    style: str = ".1%",
    reference: tuple[float, str] | None = None,
) -> Axes:
    """Each row's `measure` as a dot, with a bar from `<measure>_low` to `<measure>_high`.

    The index names the rows, and `style` is the format of their figures. `reference` is a named
    line, such as `(0.25, "an even share")`. `color` may be a list with a colour for each row.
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
def plot_summary(run: Run, measure: str | None = None, ax: Any = None) -> Axes:
    """Each player's share of `"win"`s or mean `"score"`, with its interval; by default the aim."""
    table = checks.instance("run", run, Run).summary()
    measure = run._spec.aim if measure is None else measure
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
def plot_ratings(
    run: Results, ax: Any = None, *, above: float | None = None, columns: Named | None = None
) -> Axes:
    """The players of a run, a tournament or a club by `gamelab.ratings`, best first.

    `above` draws a rating to beat, and says who is known to. `columns` is that of `ratings`.
    """
    everyone = ratings(run, above=above, columns=columns)
    table = everyone if isinstance(run, Run) else everyone.nlargest(MOST_RATED, "games")
    table = table.sort_values("rating", ascending=False)
    mark = None if above is None else (above, f"{above:g}")
    names = table["agent"]
    if "group" in table:
        table = table.sort_values("group", kind="stable")
        names = table["agent"] + " (group " + table["group"].astype(str) + ")"
    charts.estimates(ax, names, table, "rating", style=".0f", reference=mark)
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
    if "group" in everyone:
        title = f"{everyone['group'].max()} groups never met, so ratings compare only within each"
    label = "rating (95% interval); 400 points are odds of ten to one"
    left_out = f"the {len(table)} of {len(everyone)} with most games" * (len(table) < len(everyone))
    return finish(ax, title, table.reset_index(), label, left_out)


@plot(height=5)
def plot_head_to_head(run: Results, ax: Any = None, *, columns: Named | None = None) -> Axes:
    """How often each player finished ahead of each other, strongest first."""
    table = head_to_head(run, columns=columns)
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
    intervals = (difference_interval(differences[:count], comparison.measure) for count in counts)
    found = [(each.value, each.low, each.high) for each in intervals]
    table = pd.DataFrame(found, columns=["difference", "difference_low", "difference_high"])
    table["pairs"] = counts
    low, high = table["difference_low"], table["difference_high"]
    ax.fill_between(counts, low, high, alpha=0.2, lw=0, label="95% interval")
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


def _rivals(row: pd.Series) -> str:
    if row["players"] == 1:
        return "alone"
    copies = "" if row["players"] == 2 else f"{NUMBERS[row['players'] - 1]} copies of "
    return f"against {copies}{row['opponent']}"


def _mark_even_shares(ax: Axes, players: pd.Series) -> None:
    """A tick on each row at the share of wins that equal players would have."""
    rows = range(len(players))
    ax.scatter(1 / players, rows, s=160, c=GREY, marker="|", label="an even share", zorder=2)


@plot(height=3.6)
def plot_matchups(table: pd.DataFrame, measure: str | None = None, ax: Any = None) -> Axes:
    """The table of `gamelab.matchups`, by "win", "score" or "lead". The aim is the default."""
    checks.table("table", table, ["agent", "opponent", "players", "games"], "gamelab.matchups")
    _check_unmixed(table, ["agent", "opponent", "players"])
    usual = table.attrs.get("aim", "win") if table["players"].max() > 1 else "score"
    measure = checks.choice("measure", usual if measure is None else measure, MEASURES)
    checks.table("table", table, [measure], "gamelab.matchups")
    if table[measure].isna().all():
        raise ValueError(f"table has no {measure} to show")
    rivals = table.apply(_rivals, axis=1)
    one_table = rivals.nunique() == 1
    labels = table["agent"] if one_table else table["agent"] + " " + rivals
    order = pd.factorize(table["agent"])[0]
    colours = None if one_table else np.take(palette(len(table)), order)
    style = ".1%" if measure == "win" else ".1f"
    one_size = table["players"].nunique() == 1
    even = (
        (1 / table["players"].iloc[0], "an even share") if measure == "win" and one_size else None
    )
    charts.estimates(ax, labels, table, measure, style=style, colours=colours, reference=even)
    if measure == "win" and not one_size:
        _mark_even_shares(ax, table["players"])
        charts.legend_beside(ax)
    best = table.iloc[table[measure].argmax()]
    figure = formatted(best[measure], style)
    side = "ahead" if best[measure] >= 0 else "behind"
    did = {
        "win": f"wins {figure} of its games",
        "score": f"averages {figure}",
        "lead": f"ends {abs(best[measure]):.1f} points {side}",
    }
    title = f"{best['agent']} {did[measure]} {_rivals(best)}"
    return finish(ax, title, table, f"{MEASURES[measure]} (95% interval)")


@plot(height=2.8)
def plot_starting_edge(table: pd.DataFrame, ax: Any = None) -> Axes:
    """The table of `gamelab.starting_edge`: the wins, or the points, by the order of play."""
    checks.table("table", table, ["order", "win", "win_low", "win_high"], "gamelab.starting_edge")
    _check_unmixed(table, ["order"])
    labels = [f"goes {ORDINALS[order - 1]}" for order in table["order"]]
    if table.attrs.get("aim") == "score":
        charts.estimates(ax, labels, table, "lead", style="+.2f", reference=(0, "level"))
        title = (
            f"Whoever begins leads the others by {formatted(table['lead'].iloc[0], '+.2f')} a game"
        )
        return finish(ax, title, table, "mean lead in points (95% interval)")
    even = 1 / len(table), "an even share"
    charts.estimates(ax, labels, table, "win", reference=even)
    first, last = (formatted(share, ".1%") for share in table["win"].iloc[[0, -1]])
    title = f"Whoever begins wins {first} of the games, and whoever goes last {last}"
    return finish(ax, title, table, "share of wins (95% interval)")


QUESTIONS = {
    "turns": ("How long is a game?", "turns", ",.0f"),
    "first": ("What is going first worth?", "wins of whoever begins", ".1%"),
    "stronger": ("Does the stronger agent win?", "its wins among weaker ones", ".1%"),
    "choices": ("How much is there to choose?", "real choices a turn", ".2f"),
}
FOR_POINTS = {
    "first": ("What is going first worth?", "lead of whoever begins", "+.2f"),
    "stronger": ("Does the stronger agent win?", "its lead among weaker ones", "+.2f"),
}


@plot(height=5.6)
def plot_rules(table: pd.DataFrame, ax: Any = None) -> Axes:
    """The table of `gamelab.compare_rules`: a panel for each of its four questions."""
    checks.table("table", table, ["players", *QUESTIONS], "gamelab.compare_rules")
    questions = QUESTIONS | (FOR_POINTS if table.attrs.get("aim") == "score" else {})
    for place, (panel, measure) in enumerate(zip(panels(ax, 2, 2), QUESTIONS, strict=True)):
        question, label, style = questions[measure]
        charts.estimates(panel, table.index, table, measure, style=style)
        if style.endswith("%"):
            _mark_even_shares(panel, table["players"])
            label += " (| an even share)"
        lowest = np.nanmin([*table[measure], 0])
        panel.set_xlim(2 * lowest, 1.3 * np.nanmax([*table[f"{measure}_high"], 0.1]))
        panel.locator_params(axis="x", nbins=4)
        panel.set_title(question, fontsize="medium", fontweight="normal")
        panel.set_xlabel(label)
        panel.tick_params(labelleft=place % 2 == 0)
    turns = table["turns"].dropna().sort_values()
    title = "No game finished"
    if len(turns):
        title = f"A game takes {turns.iloc[0]:,.0f} turns under “{turns.index[0]}”"
    if len(turns) > 1:
        title += f", and {turns.iloc[-1]:,.0f} under “{turns.index[-1]}”"
    return finish(ax, title, table)


def _setting_names(settings: pd.Series) -> dict[str, str]:
    """A short name for each setting, by its text. Those that are too long to read get a number."""
    texts = list(dict.fromkeys(settings.map(str)))
    names = [re.sub(r"^[\[({](.+?),?[\])}]$", r"\1", text).replace("'", "") for text in texts]
    names = [name if text[:1] in "[({" else text for name, text in zip(names, texts, strict=True)]
    if max(map(len, names)) > LONGEST_SETTING and all(text[:1] in "[({" for text in texts):
        names = [f"no. {number} ({name[:20]}…)" for number, name in enumerate(names, 1)]
    return dict(zip(texts, names, strict=True))


def _series(
    ax: Axes, spots: Any, rows: pd.DataFrame, measure: str, level: bool, **pen: Any
) -> None:
    """Dots with their intervals, which lie `level` when the settings are listed downwards."""
    bars = ax.hlines if level else ax.vlines
    bars(spots, rows[f"{measure}_low"], rows[f"{measure}_high"], pen["color"], alpha=0.55, lw=2.5)
    x, y = (rows[measure], spots) if level else (spots, rows[measure])
    ax.plot(x, y, **pen)
    odd = rows["mistuned"]
    ax.plot(x[odd], y[odd], pen["marker"], color=pen["color"], markerfacecolor="white")


@plot()
def plot_sweep(table: pd.DataFrame, measure: str | None = None, ax: Any = None) -> Axes:
    """A sweep along its first key: a line per player, or the first player's per other setting.

    `measure` is "win" or "score", by default the game's aim. A hollow marker stands for an agent
    that was tuned for other rules.
    """
    checks.table("table", table, ["player"], "gamelab.sweep")
    measure = table.attrs.get("aim", "win") if measure is None else measure
    wins = checks.choice("measure", measure, ("win", "score")) == "win"
    checks.table("table", table, ["player", "agent", measure, "mistuned"], "gamelab.sweep")
    along, *others = table.columns[: list(table.columns).index("player")]
    _check_unmixed(table.astype(str), [along, *others, "player"])
    lead = table[table["player"] == table["player"].min()].dropna(subset=measure)
    if lead.empty:
        raise ValueError("table has no finished game to show")
    names = {key: _setting_names(table[key]) for key in (along, *others)}

    def described(row: pd.Series, keys: list[str]) -> str:
        return ", ".join(f"{key} = {names[key][str(row[key])]}" for key in keys)

    numeric = table[along].dtype.kind in "if"
    ticks = names[along]
    level = not numeric and len(ticks) * max(map(len, ticks.values())) > SIDE_BY_SIDE
    groups = lead.groupby(others, sort=False, dropna=False) if others else table.groupby("player")
    for number, ((_, rows), pen) in enumerate(zip(groups, charts.pens(), strict=False)):
        shift = (number - (len(groups) - 1) / 2) * min(0.12, 0.6 / len(groups))
        if numeric:
            rows = rows.sort_values(along)
            spots = rows[along] + shift * np.ptp(table[along]) / 12
        else:
            spots = rows[along].map(str).map(list(ticks).index) + shift
        label = literal(described(rows.iloc[0], others) or rows["agent"].iloc[0])
        _series(ax, spots, rows, measure, level, label=label, ls="-" if numeric else "", **pen)
    if table["mistuned"].any():
        ax.plot([], [], "o", color=GREY, markerfacecolor="white", label="tuned for other rules")

    settings_axis, measure_axis = (ax.yaxis, ax.xaxis) if level else (ax.xaxis, ax.yaxis)
    if not numeric:
        settings_axis.set_ticks(range(len(ticks)), [literal(name) for name in ticks.values()])
        ends = (-0.5, len(ticks) - 0.5)
        ax.set(**{"ylim": ends[::-1]} if level else {"xlim": ends})
    if wins:
        charts.shares(measure_axis)
    measure_axis.grid(True)
    settings_axis.set_label_text(literal(along))
    measure_axis.set_label_text(f"{'share of wins' if wins else 'mean score'} (95% interval)")
    charts.legend_beside(ax)
    best = lead.loc[lead[measure].idxmax()]
    figure = formatted(best[measure], ".1%" if wins else ".2f")
    title = f"{best['agent']} does best, {figure}, at {described(best, [along, *others])}"
    return finish(ax, title, table)


@plot(height=4.6)
def plot_policy(
    table: pd.DataFrame, x: str, y: str, ax: Any = None, *, measure: str = "move"
) -> Axes:
    """The best `move` by two columns of a solution's table, cut down to one row for each pair.

    With a `measure` such as "value", or an equilibrium's "share", that column gives the colours.
    """
    checks.table("table", table, ["move"], "gamelab.solve")
    named = {"x": x, "y": y, "measure": measure}
    x, y, measure = (checks.choice(name, given, map(str, table)) for name, given in named.items())
    shown = table["move"].map(str) if measure == "move" else table[measure]
    if measure != "move" and not (pd.api.types.is_numeric_dtype(shown) and shown.notna().any()):
        raise ValueError(f'measure must be "move" or a column of numbers, which {measure!r} is not')
    if table[[x, y]].nunique().max() > MAX_POLICY_SIDE:
        raise ValueError(f"table must have at most {MAX_POLICY_SIDE:,} values a side")
    places = shown.groupby([table[y], table[x]])
    if places.nunique().max() > 1:
        several = "best moves" if measure == "move" else f"{measure}s"
        raise ValueError(f"table has several {several} for one {x} and {y}: hold the rest fixed")
    grid = places.first().unstack()
    title = _draw_moves(ax, grid, shown) if measure == "move" else _draw_figures(ax, grid, measure)
    across, up = (literal(name.replace("_", " ")) for name in (x, y))
    return finish(ax, title, table.drop(columns=["state", "view"], errors="ignore"), across, up)


def _draw_moves(ax: Axes, grid: pd.DataFrame, moves: pd.Series) -> str:
    """A policy's moves in their colours. Returns a title."""
    if len(names := sorted(set(moves))) > len(SERIES):
        raise ValueError(f"table must have at most {len(SERIES)} moves, or be drawn by a measure")
    colours = dict(zip(names, palette(), strict=False))
    handles = charts.move_map(ax, grid, colours, edgecolors="none")
    charts.legend_beside(ax, handles=handles, title="best move")
    shares = moves.value_counts(normalize=True)
    return f"“{shares.index[0]}” is best in {percent(shares.iloc[0])} of these positions"


def _draw_figures(ax: Axes, grid: pd.DataFrame, measure: str) -> str:
    """A policy's numbers in shades, and written out where there is room. Returns a title."""
    style, name = ".0%" if measure == "share" else ".2f", measure.replace("_", " ")
    if max(grid.shape) <= MOST_WRITTEN:
        charts.heatmap(ax, grid, literal(name), style)
    else:
        charts.colour_bar(charts.cells(ax, grid, edgecolors="none"), literal(name), style)
    low, high = (formatted(end, style) for end in (grid.min().min(), grid.max().max()))
    return f"The {name} runs from {low} to {high} in these positions"
