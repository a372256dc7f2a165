"""The figures of one turn, and of a stored study."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from gamelab.core import checks
from gamelab.core.native.kernels import Array
from gamelab.core.wording import ChanceUnit, percent
from gamelab.ui.plots import charts, theme
from gamelab.ui.plots.colours import GREY
from gamelab.ui.plots.labels import formatted

from .agents.turn import BUST, TOLERANCE
from .rules import face_name

MEASURES = {
    "worms": ("worms on average", ".2f"),
    "points": ("points on average", ".1f"),
    "survival": ("chance of getting through", ".1%"),
}
VISIBLE = 0.005
"""The bar of a smaller chance is too low to see, and gets no figure."""
NUMBERS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight"], start=2))


def _keep_name(face: int, count: int) -> str:
    name = face_name(face)
    return f"the {name}" if count == 1 else f"the {NUMBERS.get(count, count)} {name}s"


def _bars(
    ax: Axes, values: Array, style: str, colours: Any, label: str, rows: Sequence[str] = ()
) -> None:
    """A bar per row from the top, each with its figure in place of an axis."""
    charts.bars(ax, rows or [""] * len(values), values, style, colours)
    ax.set(xticks=[], xlabel=label)
    ax.set_xlim(left=None if np.any(values < 0) else 0)
    charts.unframe(ax)


def _stressing(best: Iterable[bool]) -> list[tuple[float, float, float, float]]:
    """The first colour for the best bars, and a paler one for the rest."""
    return [to_rgba(theme.palette()[0], 1 if is_best else 0.4) for is_best in best]


def _agents_values(advice: pd.DataFrame, ax: Axes) -> Axes:
    unit = advice.attrs["unit"]
    style = ".1%" if isinstance(unit, ChanceUnit) else ".2f"
    values, moves = advice["value"].to_numpy(), list(map(str, advice["move"]))
    _bars(ax, values, style, _stressing(advice["cost"] <= TOLERANCE), unit, moves)
    worth = "" if np.isnan(values[0]) else f": {formatted(values[0], style)} {unit}"
    return theme.finish(ax, moves[0].capitalize() + worth, advice)


@theme.plot(height=3.0)
def plot_advice(advice: pd.DataFrame, ax: Any = None) -> Axes:
    """The value and the chance of a bust for each move, from `advise`; or an agent's values."""
    if isinstance(advice, pd.DataFrame) and advice.empty and "p_bust" in advice:
        raise ValueError("with no new face to keep, the turn is a bust: there is nothing to choose")
    checks.table("advice", advice, ["move", "value", "cost"], "advise")
    if advice["move"].duplicated().any():
        raise ValueError("advice must be for one position and one set of rules: plot each apart")
    if "unit" in advice.attrs:
        return _agents_values(advice, ax)
    checks.table("advice", advice, ["p_bust"], "advise")
    measure, style = MEASURES.get(advice.attrs.get("objective"), ("value", ".2f"))
    names = rows = list(map(str, advice["move"]))
    if {"face", "count", "then"} <= set(advice):
        names = [f"keep {name}" for name in map(_keep_name, advice["face"], advice["count"])]
        rows = [f"{name}, then {then}" for name, then in zip(names, advice["then"], strict=True)]
    values, risks = advice["value"].to_numpy(), advice["p_bust"].to_numpy()
    left, right = theme.panels(ax, 1, 2)
    best = values > values.max() - TOLERANCE
    _bars(left, values, style, _stressing(best), measure, rows)
    _bars(right, risks, ".1%", theme.palette()[1], "chance of a bust")
    first = best.argmax()
    if risks.min() > 1 - 1e-12:
        title = "Whatever is kept, this turn is a bust"
    else:
        title = f"{names[first].capitalize()}: {formatted(values[first], style)} {measure}"
        if style != ".1%" and names[first] != "stop":
            title += f", and a bust {percent(risks[first])} of the time"
    return theme.finish(ax, title, advice)


@theme.plot(height=4.4)
def plot_keep_odds(odds: pd.DataFrame, ax: Any = None) -> Axes:
    """The final totals after each keep, from `keep_odds`."""
    safe, bust = theme.palette(2)
    totals = odds["total"][odds["total"] != BUST]
    low, high = (totals.min(), totals.max()) if len(totals) else (21, 21)
    high = max(high, low + 8)
    bust_at = low - 3
    scale = 0.72 / odds["chance"].max()
    names, risks = [], []
    for row, ((face, count), keep) in enumerate(odds.groupby(["face", "count"], sort=False)):
        busts = keep["total"] == BUST
        places = keep["total"].where(~busts, bust_at)
        lines = {"colors": np.where(busts, bust, safe), "linewidth": 330 / (high - bust_at + 3)}
        ax.vlines(places, -row, scale * keep["chance"] - row, **lines)
        ax.axhline(-row, color=GREY, linewidth=0.6)
        marked = keep["chance"] >= 0.05
        for place, chance in zip(places[marked], keep["chance"][marked], strict=True):
            figure = percent(chance).removesuffix("%")
            charts.write(ax, place, scale * chance - row + 0.03, figure, va="baseline", size=8)
        names.append(_keep_name(face, count))
        risks.append(keep["chance"][busts].sum())
    ticks = range(low, high + 1, 1 if high - low < 20 else 2)
    ax.set_xticks([bust_at, *ticks], ["bust", *map(str, ticks)])
    ax.set_yticks(0.2 - np.arange(len(names)), [f"keep {name}" for name in names])
    ax.set(xlim=(bust_at - 1, high + 1), ylim=(1 - len(names), 1))
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    safest, worst = np.argmin(risks), np.argmax(risks)
    title = f"The turn busts {percent(risks[safest])} of the time after {names[safest]}"
    if safest != worst:
        title += f", and {percent(risks[worst])} after {names[worst]}"
    return theme.finish(ax, title, odds, "final total (each bar is its chance, in %)")


@theme.plot(height=3.6)
def plot_turn_odds(odds: pd.DataFrame, ax: Any = None) -> Axes:
    """The chance of each tile and of a bust, from `turn_odds`."""
    take, bust, steal = theme.palette(3)
    kinds = {"take": (take, "from the centre"), "steal": (steal, "stolen")}
    kinds |= {"nothing": (GREY, "a total that takes no tile"), "bust": (bust, "bust")}
    places, outcome = np.arange(len(odds)), odds["outcome"].to_numpy()
    for kind, (colour, label) in kinds.items():
        if (chosen := outcome == kind).any():
            chances = odds["chance"][chosen]
            bars = ax.bar(places[chosen], chances, color=colour, label=label)
            figures = [percent(chance) if chance >= VISIBLE else "" for chance in chances]
            ax.bar_label(bars, figures, padding=2, size=8)
    others = odds["outcome"].replace("nothing", "none")
    ax.set_xticks(places, odds["tile"].astype("string").fillna(others))
    ax.tick_params(axis="x", labelsize=9 if len(odds) < 20 else 6.5)
    charts.shares(ax.yaxis)
    charts.legend_across(ax)
    worms = odds["worms"] @ odds["chance"]
    risk = odds["chance"][outcome == "bust"].sum()
    title = f"This turn brings {formatted(worms, '.2f')} worms on average"
    title += f", and busts {percent(risk)} of the time"
    return theme.finish(ax, title, odds, "tile", "chance")


def _contest(agent: str, opponent: str, players: int, flip_returned: bool) -> str:
    rivals = opponent if players == 2 else f"{players - 1} × {opponent}"
    return f"{agent} against {rivals}" + (", returned tile turned over" if flip_returned else "")


@theme.plot(height=3.8)
def plot_study(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The share of wins in each contest of a study from `shipped`, with its interval."""
    seating = ["agent", "opponent", "players", "flip_returned"]
    wins = ["win", "win_low", "win_high"]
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
