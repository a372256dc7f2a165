"""Figures of one agent against others, of going first, and of one set of rules against another."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks

from . import charts
from .colours import GREY
from .labels import formatted
from .theme import finish, palette, panels, plot

NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
MEASURES = {
    "win": "share of wins",
    "score": "mean score",
    "lead": "mean lead over the best of the others",
}


def _rivals(row: Any) -> str:
    if row["players"] == 1:
        return "alone"
    copies = "" if row["players"] == 2 else f"{NUMBERS[row['players'] - 1]} copies of "
    return f"against {copies}{row['opponent']}"


def _mark_even_shares(ax: Any, players: pd.Series) -> None:
    """A tick on each row at the share of wins that equal players would have."""
    rows = range(len(players))
    ax.scatter(1 / players, rows, s=160, c=GREY, marker="|", label="an even share", zorder=2)


@plot(height=3.6)
def plot_matchups(table: pd.DataFrame, measure: str | None = None, ax: Any = None) -> Axes:
    """The table of `gamelab.matchups`, by "win", "score" or "lead". Alone, the score is usual."""
    checks.table("table", table, ["agent", "opponent", "players", "games"], "gamelab.matchups")
    usual = "win" if table["players"].max() > 1 else "score"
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
    """The table of `gamelab.starting_edge`: the share of wins by the order of play."""
    checks.table("table", table, ["order", "win", "win_low", "win_high"], "gamelab.starting_edge")
    labels = [f"goes {ORDINALS[order - 1]}" for order in table["order"]]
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


@plot(height=5.6)
def plot_rules(table: pd.DataFrame, ax: Any = None) -> Axes:
    """The table of `gamelab.compare_rules`: a panel for each of its four questions."""
    checks.table("table", table, ["players", *QUESTIONS], "gamelab.compare_rules")
    for place, (panel, measure) in enumerate(zip(panels(ax, 2, 2), QUESTIONS, strict=True)):
        question, label, style = QUESTIONS[measure]
        charts.estimates(panel, table.index, table, measure, style=style)
        if style.endswith("%"):
            _mark_even_shares(panel, table["players"])
            label += " (| an even share)"
        panel.set_xlim(0, 1.3 * np.nanmax([*table[f"{measure}_high"], 0.1]))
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
