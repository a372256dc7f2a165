"""The picture of `advise`."""

from __future__ import annotations

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.wording import ChanceUnit
from gamelab.ui.plots import charts, colours, theme
from gamelab.ui.plots.labels import formatted

from ..rules.track import COLOURS, HOME_ROW, START
from .layout import PAINT, layout_for

POSITION = ("tokens", "ring", "starts", "to_move", "die")


def _board(ax: Any, position: dict[Any, Any], best: Any) -> None:
    """The tokens, the squares as the mover counts them, and an arrow for the best move."""
    ring, starts = position["ring"], position["starts"]
    layout = layout_for(ring, starts)
    own = starts[position["to_move"]]
    squares = [layout.place(own, square) for square in range(ring + HOME_ROW)]
    charts.discs(ax, squares, 0.9, fc=colours.FAINT)
    covered = []
    for start, tokens, paint in zip(starts, position["tokens"], PAINT.values(), strict=False):
        tinted = [layout.place(start, square) for square in (START, *range(ring, ring + HOME_ROW))]
        charts.discs(ax, tinted, 0.9, fc=paint, alpha=0.25)
        centres = [layout.place(start, square, token) for token, square in enumerate(tokens)]
        charts.discs(ax, centres, 0.8, fc=paint, ec=colours.INK, zorder=4)
        covered += centres
        for token, centre in enumerate(centres):
            charts.write(ax, *centre, token, paint, size=8, zorder=5)
    for number, centre in enumerate(squares):
        if not any(math.dist(centre, token) < 0.1 for token in covered):
            charts.write(ax, *centre, number, size=6.5, color=colours.GREY)
    tail = layout.place(own, best.source, best.token)
    arrow = {"arrowstyle": "-|>", "color": colours.INK, "lw": 2, "shrinkA": 9, "shrinkB": 5}
    ax.annotate("", layout.place(own, best.target), tail, arrowprops=arrow, zorder=6)
    ends = -0.5, layout.side - 0.5
    charts.as_board(ax, ends, ends[::-1])


@theme.plot(height=4.0)
def plot_advice(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The table of `advise`: the position with its best move, and each move's value."""
    checks.table("table", table, ["move", "value", "cost"], "advise", POSITION)
    moves = table[~table["move"].map(lambda move: (move.source, move.target)).duplicated()]
    best = moves["move"].iloc[0]
    board, bars = theme.panels(ax, 1, 2, width_ratios=[3, 2])
    _board(board, table.attrs, best)

    unit = table.attrs.get("unit", "value")
    in_percent = isinstance(unit, ChanceUnit)
    paints = [theme.palette()[0], *[colours.GREY] * (len(moves) - 1)]
    bars.barh(range(len(moves)), moves["value"], 0.4, color=paints)
    for row, (move, value) in enumerate(zip(moves["move"], moves["value"], strict=True)):
        figure = "" if pd.isna(value) else f": {formatted(value, '.1%' if in_percent else 'g')}"
        words = theme.literal(f" {move}{figure}")
        bars.text(0, row - 0.25, words, size=9, va="bottom", transform=bars.get_yaxis_transform())
    bars.set(yticks=[], ylim=(max(len(moves), 4) - 0.5, -0.8), xlabel=unit)
    if in_percent:
        charts.shares(bars.xaxis)

    title = f"With a {table.attrs['die']}, {COLOURS[table.attrs['to_move']].capitalize()}'s "
    title += f"{'best' if len(moves) > 1 else 'only'} move is “{best}”"
    if in_percent and len(moves) > 1:
        title += f", {100 * moves['cost'].iloc[1]:.1f} percentage points ahead of the next"
    return theme.finish(ax, title, table)
