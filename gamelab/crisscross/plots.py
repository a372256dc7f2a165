"""Figures: a sheet with its scores, advice on a sheet, and agents' scores."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from gamelab.core import checks
from gamelab.core.model.rules import checked_rules
from gamelab.core.native.kernels import Array
from gamelab.core.wording import percent
from gamelab.ui.plots import charts, theme
from gamelab.ui.plots.colours import FAINT, GREY, INK, ORANGE
from gamelab.ui.plots.labels import formatted

from .agents import EXPECTED_SCORE
from .analysis import MAX_MARK, PERSONS_SCORE
from .board import HEAT_RANGE, choices, colour_of
from .notation import GridLike, checked_grid
from .rules import COLUMNS, EMPTY, Place, Rules, cell_name, lines_in, row_and_column

MOST_BARS = 50


def _type(size: int) -> float:
    """A type size that fits the cells."""
    return min(11, 60 / size)


def _sheet(
    ax: Axes,
    grid: Array,
    rules: Rules,
    margin: float = 0.0,
    heat: dict[tuple[int, int], Any] | None = None,
) -> None:
    """The cells, with the diagonal shaded, and the symbols with their runs.

    `heat` gives cells another colour, by their row and column.
    """
    size = rules.size
    shades = np.ones((size, size, 4))
    if rules.diagonal:
        shades[range(size), range(size)[::-1]] = to_rgba(FAINT)
    for cell, colour in (heat or {}).items():
        shades[cell] = colour
    edges = np.arange(size + 1) - 0.5
    ax.pcolormesh(edges, edges, shades, edgecolors=GREY, linewidth=0.6, antialiased=True)
    for run in (run for line in lines_in(grid, rules) if line.times for run in line.runs):
        rows, columns = np.divmod(run, size)
        ax.plot(columns, rows, color=colour_of(grid.flat[run[0]]), lw=45 / size, zorder=2)
    centres, symbols = np.argwhere(grid != EMPTY)[:, ::-1], grid[grid != EMPTY]
    rims = [colour_of(symbol) for symbol in symbols]
    charts.discs(ax, centres, 0.6, fc="white", ec=rims, lw=12 / size, zorder=3)
    for (x, y), symbol in zip(centres, symbols, strict=True):
        charts.write(ax, x, y, symbol, va="center_baseline", weight="bold", size=_type(size))
    charts.as_board(ax, (-0.55, size - 0.45 + margin), (size - 0.45 + margin, -0.55 - margin))
    ax.set_xticks(range(size), list(COLUMNS[:size]))
    ax.set_yticks(range(size), map(str, range(1, size + 1)))


def _outline(ax: Axes, cell: tuple[int, int], colour: str) -> None:
    corner = cell[1] - 0.45, cell[0] - 0.45
    ax.add_artist(Rectangle(corner, 0.9, 0.9, fill=False, ec=colour, lw=2, zorder=4))


def _scored_lines(
    grid: Array, rules: Rules, line_points: Callable[[list[int]], float] | None
) -> pd.DataFrame:
    """A row per line: its `runs` as lengths, its `points`, the `times` it counts, its `score`."""
    if line_points is not None and not callable(line_points):
        raise TypeError(f"line_points must be a function of runs, not {checks.brief(line_points)}")
    rows = []
    for line in lines_in(grid, rules):
        runs = [len(run) for run in line.runs]
        points = line_points(runs) if line_points else line.points
        checks.number("what line_points returns", points)
        rows.append((line.name, tuple(runs), points, line.times, points * line.times))
    return pd.DataFrame(rows, columns=["line", "runs", "points", "times", "score"])


@theme.plot(5.2, 4.8)
def plot_grid(
    grid: GridLike,
    rules: Rules | None = None,
    ax: Any = None,
    *,
    line_points: Callable[[list[int]], float] | None = None,
    outline: Sequence[str] = (),
    show_scores: bool = True,
) -> Axes:
    """A grid with its runs and, with `show_scores`, each line's score at its end.

    `line_points(runs)` scores a line from the lengths of its runs, in place of the rules.
    `outline` names cells to mark, such as those of a move.
    """
    rules = checked_rules(rules, Rules)
    grid = checked_grid(grid, rules)
    show_scores = checks.flag("show_scores", show_scores)
    size = rules.size
    table = _scored_lines(grid, rules, line_points)
    edge = size - 0.05
    _sheet(ax, grid, rules, margin=0.75 * show_scores)
    names = [cell_name(cell, size) for cell in range(size**2)]
    for name in checks.items("outline", outline, 0, len(names)):
        _outline(ax, row_and_column(checks.choice("a cell in outline", name, names)), INK)
    spots = [(edge, step) for step in range(size)] + [(step, edge) for step in range(size)]
    for (x, y), line in zip([*spots, (edge, -1)], table.itertuples(), strict=True):
        look = {"weight": "bold", "color": INK} if line.runs else {"color": GREY}
        words = formatted(line.points) + (f" × {line.times}" if line.times > 1 else "")
        if show_scores and line.times:  # a product is wide, and may reach beyond the axes
            charts.write(ax, x, y, words, size=_type(size), in_layout=line.times > 1, **look)
    runs = table["score"][table["runs"].map(bool)].sum()
    total = table["score"].sum()
    title = f"This grid scores {formatted(total)}: {formatted(runs)} for its runs"
    title += f" and {formatted(total - runs)} for lines with none" if total != runs else ""
    parameters = {"grid": grid.tolist(), "rules": repr(rules)}
    return theme.finish(ax, title, table, "column", "row", parameters)


@theme.plot(7.5, 4.3)
def plot_advice(advice: pd.DataFrame, ax: Any = None) -> Axes:
    """What each die is worth in each cell, if the other then goes in its best place."""
    checks.table("advice", advice, ["move", "value"], "advise", ["rules", "roll", "grid"])
    rules = checks.instance("advice.attrs['rules']", advice.attrs["rules"], Rules)
    roll = advice.attrs["roll"]
    grid = checked_grid(advice.attrs["grid"], rules)
    if advice["value"].isna().any():
        raise ValueError("advice must have a value for each move, which this agent does not give")
    worth = dict(zip(advice["move"], advice["value"], strict=True))
    best = max(worth, key=worth.__getitem__)
    unit = advice.attrs.get("unit", EXPECTED_SCORE)
    measure = "expected final score" if unit == EXPECTED_SCORE else unit
    dice = range(len(set(roll)))
    shape = (len(dice), 1) if theme.is_upright(ax) else (1, len(dice))
    for die, panel in zip(dice, theme.panels(ax, *shape), strict=True):
        heat = {}
        turned = {Place(*move[::-1]) if die else move: value for move, value in worth.items()}
        for name, moves in choices(list(turned), roll, None).items():
            value = max(turned[move] for move in moves)
            row, column = row_and_column(name)
            colour = theme.shades("Blues")(0.85 * max(0, 1 - (worth[best] - value) / HEAT_RANGE))
            charts.write(
                panel, column, row, formatted(value, ".1f"), colour, size=0.9 * _type(rules.size)
            )
            heat[row, column] = colour
        _sheet(panel, grid, rules, heat=heat)
        for cell in best.cells[die :: len(dice)]:
            _outline(panel, cell, ORANGE)
        panel.set(xlabel=f"{measure} with the {roll[die]} here", ylabel="row")
    expect = "exactly" if advice.attrs.get("exact") else "about"
    title = f"Write the {roll[0]} in {best.first} and the {roll[1]} in {best.second}"
    title += f", and expect {expect}" if unit == EXPECTED_SCORE else f", for a {unit} of"
    return theme.finish(ax, f"{title} {formatted(worth[best], '.1f')}", advice)


@theme.plot(height=4.8)
def plot_solo_scores(scores: pd.DataFrame, mark: int = PERSONS_SCORE, ax: Any = None) -> Axes:
    """A histogram for each agent of `solo_scores`, with its mean, and a score marked."""
    checks.table("scores", scores, ["agent", "game", "score"], "solo_scores")
    if scores.duplicated(["agent", "game"]).any():
        raise ValueError(
            "scores must have each agent's games once: to compare sets of rules, give their agents "
            "different names, or draw a panel for each"
        )
    mark = checks.whole("mark", mark, -MAX_MARK, MAX_MARK)
    low, high = scores["score"].min(), scores["score"].max()
    width = math.ceil((high - low + 1) / MOST_BARS)
    edges = np.arange(low - (low - mark) % width - 0.5, high + width, width)  # none spans the mark
    found = dict(list(scores.groupby("agent", sort=False)["score"]))
    heights = [np.histogram(own, edges)[0] / len(own) for own in found.values()]
    for row, (own, colour) in enumerate(
        zip(found.values(), theme.palette(len(found)), strict=True)
    ):
        top = row - 0.85 * heights[row] / np.max(heights)
        ax.stairs(top, edges, baseline=row, fill=True, color=colour, alpha=0.8)
        ax.vlines(own.mean(), row, row - 0.3, color=INK, linewidth=1.5)
        reach = percent(own.ge(mark).mean(), 1)
        words = f"mean {formatted(own.mean(), '.1f')}\n{reach} reach {formatted(mark)}"
        ax.text(1.01, row, words, transform=ax.get_yaxis_transform(), va="bottom", size=9)
    ax.axvline(mark, color=INK, linewidth=1, linestyle="--")
    ax.text(mark, -0.9, f" a person's {mark}" if mark == PERSONS_SCORE else "", va="center", size=9)
    ax.set_yticks(range(len(found)), map(theme.literal, found), va="bottom")
    ax.set_ylim(len(found) - 0.95, -1.05)
    ax.grid(axis="y")
    name, best = max(found.items(), key=lambda item: item[1].mean())
    title = f"{name} averages {formatted(best.mean(), '.1f')}, and reaches {formatted(mark)}"
    title += f" in {percent(best.ge(mark).mean(), 1)} of its games"
    return theme.finish(
        ax, title, scores, "final score", "share of games, by player", {"mark": mark}
    )
