"""Figures that are drawn on a sheet."""

from __future__ import annotations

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
from gamelab.ui.plots import charts, theme
from gamelab.ui.plots.colours import FAINT, GREY, INK, ORANGE
from gamelab.ui.plots.labels import formatted

from ..notation import checked_grid
from ..rules.options import Rules
from ..rules.scoring import lines_in
from ..rules.sheet import COLUMNS, EMPTY, Place, cell_name, row_and_column
from .board import HEAT_RANGE, choices, colour_of


def _type(size: int) -> float:
    """A type size that fits the cells."""
    return min(11, 60 / size)


def _sheet(
    ax: Any, grid: Array, rules: Rules, margin: float = 0.0, heat: dict[Any, Any] | None = None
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
    ax.set_yticks(range(size), range(1, size + 1))


def _outline(ax: Any, cell: tuple[int, int], colour: str) -> None:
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
    grid: Any,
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
    worth = dict(zip(advice["move"], advice["value"], strict=True))
    best = max(worth, key=worth.__getitem__)
    dice = range(len(set(roll)))
    for die, panel in zip(dice, theme.panels(ax, 1, len(dice)), strict=True):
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
        panel.set(xlabel=f"expected final score with the {roll[die]} here", ylabel="row")
    expect = "exactly" if advice.attrs.get("exact") else "about"
    title = f"Write the {roll[0]} in {best.first} and the {roll[1]} in {best.second}"
    return theme.finish(ax, f"{title}, and expect {expect} {formatted(worth[best], '.1f')}", advice)
