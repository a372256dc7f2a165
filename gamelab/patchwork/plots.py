"""Pictures of patches and quilts."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from gamelab.core import checks
from gamelab.core.model.rules import checked_rules
from gamelab.core.native.kernels import Array
from gamelab.core.wording import counted, number_text
from gamelab.ui.plots import charts, theme
from gamelab.ui.plots.colours import GREY, INK
from gamelab.ui.plots.labels import formatted

from .agents.placing import MAX_ORDER
from .analysis import Packing, best_of_each
from .board import PLAIN, cells_at, cloth, middle, outline
from .notation import checked_quilt
from .rules import (
    LEATHER,
    OFFERED,
    SIDE,
    SQUARES,
    Buy,
    Leather,
    Move,
    Rules,
    cells_of,
    extent,
    named,
)

ACROSS, SHOWN = 6, 12
BOARD_PITCH = (SIDE + 1.2, SIDE + 4)
CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
CLOSE = 0.05
SEAM = "#FFFFFF90"
PALE = "30"
"""What follows a colour to make a tint of it."""


class Canvas:
    """Squares and outlines, gathered so that many boards are drawn as quickly as one."""

    def __init__(self) -> None:
        self._squares: list[Array] = []
        self._fills: list[str] = []
        self._edges: list[Array] = []

    def shape(self, cells: Sequence[tuple[int, int]], x: float, y: float, fill: str) -> None:
        """Some cells with their outline, from a lower left corner."""
        self._squares += [np.add(CORNERS[:4], (x + column, y + row)) for row, column in cells]
        self._fills += [fill] * len(cells)
        if cells:
            self._edges += list(np.add(outline(cells), (x, y)))

    def board(self, x: float, y: float, quilt: Sequence[int]) -> None:
        """A quilt on which some squares are covered."""
        self._edges.append(np.add(SIDE * CORNERS, (x, y)))
        self.shape(cells_at(quilt), x, y, PLAIN)

    def show(self, ax: Axes, width: float, bottom: float, top: float) -> None:
        """Draw it all, on axes that span this much."""
        corners: Any = np.reshape(self._squares, (-1, 4, 2))  # one array is quicker than many
        squares = PolyCollection(corners, fc=self._fills, ec=SEAM, lw=0.5)
        ax.add_collection(squares, autolim=False)
        ax.add_collection(
            LineCollection(self._edges, colors=INK, lw=1, capstyle="round"), autolim=False
        )
        charts.as_board(ax, (-0.3, width + 0.3), (bottom - 0.3, top + 0.3))


@theme.plot(9, 5.2)
def plot_patches(
    values: pd.Series | Mapping[int, float] | None = None,
    rules: Rules | None = None,
    ax: Any = None,
) -> Axes:
    """The patches by number; or, given `values` by patch number, those patches from the highest."""
    rules = checked_rules(rules, Rules)
    table = pd.DataFrame(rules.patches, pd.RangeIndex(1, len(rules.patches) + 1, name="patch"))
    table["area"] = [patch.area for patch in rules.patches]
    table.attrs["rules"] = repr(rules)
    key = "number"
    title = f"The patches have {counted(table['area'].sum(), 'square')}; a quilt has {SQUARES}"
    if values is not None:
        ranked = _checked_values(values, len(table)).sort_values(ascending=False, kind="stable")
        name = str(getattr(values, "name", None) or "value").replace("_", " ")
        table = table.loc[ranked.index].assign(value=ranked).rename_axis("patch")
        key = f"number: {theme.literal(name)}"
        title = f"Patch {ranked.index[0]} has the highest {name}, {ranked.iloc[0]:.1f}"
    shapes = [cells_of(shape) for shape in table["shape"]]
    lying = [s if np.less_equal(*extent(s)) else [(c, r) for r, c in s] for s in shapes]
    height, width = np.max([np.max(cells, axis=0) + 1 for cells in lying], axis=0)
    across, pitch = 9 if len(table) <= 36 else 11, (max(width, 5) + 1.6, height + 3.6)
    canvas = Canvas()
    for i, (cells, patch) in enumerate(zip(lying, table.itertuples(), strict=True)):
        x, y = (i % across + 0.5) * pitch[0], -(i // across) * pitch[1]
        canvas.shape(cells, x - (max(c for _, c in cells) + 1) / 2, y, cloth(patch.Index))
        worth = "" if values is None else f": {formatted(patch.value, '.1f')}"
        charts.write(ax, x, y - 0.3, f"{patch.Index}{worth}", va="top", weight="bold")
        terms = f"{patch.buttons}·{patch.time}·{patch.income}"
        charts.write(ax, x, y - 1.5, terms, va="top", color=GREY)
    bottom = -((len(table) - 1) // across) * pitch[1] - 4.4
    ax.text(0, bottom, f"Under each patch: {key}; price·time·income", size=9, c=GREY)
    canvas.show(ax, across * pitch[0], bottom, height)
    return theme.finish(ax, title, table.reset_index())


def _checked_values(values: pd.Series | Mapping[int, float], patches: int) -> pd.Series:
    checks.instance("values", values, pd.Series | Mapping, "a Series or a dict, by patch number")
    keys = list(values.keys())
    numbers = checks.wholes("the patches in values", keys, 1, patches, fewest=1, most=MAX_ORDER)
    if len(set(numbers)) < len(numbers):
        raise ValueError("values must name each patch once: draw each set of rules on its own")
    return pd.Series({n: checks.number("each of values", values[n], -1e9, 1e9) for n in numbers})


@theme.plot(4.6, 4.6)
def plot_packing(packing: Packing, ax: Any = None) -> Axes:
    """A packed quilt, with each patch's number. Grey squares were covered from the start."""
    checks.instance("packing", packing, Packing, "a Packing, as pack() returns")
    canvas = Canvas()
    canvas.board(0, 0, packing.quilt)
    for piece, squares in packing.placements:
        canvas.shape(cells_at(squares), 0, 0, cloth(piece))
        if piece != LEATHER:
            row, column = middle(cells_at(squares))
            charts.write(ax, column + 0.5, row + 0.5, piece, size="medium")
    canvas.show(ax, SIDE, 0, SIDE)
    free = SQUARES - len(packing.quilt)
    pieces = f"{packing.placed} of {counted(len(packing.order), 'piece')}"
    cover = "covers" if packing.placed == 1 else "cover"
    title = f"{pieces} {cover} {packing.area} of {counted(free, 'square')}"
    if packing.strategy:
        title = f"With {packing.strategy}, {title}"
    rows = [(piece, named(squares)) for piece, squares in packing.placements]
    return theme.finish(ax, title, pd.DataFrame(rows, columns=["piece", "squares"]))


class Panel(NamedTuple):
    """A small quilt with one placement on it, and perhaps some squares tinted."""

    caption: str
    squares: Sequence[int] = ()
    chosen: bool = True
    faint: Sequence[int] = ()


def _gallery(ax: Axes, quilt: Sequence[int], panels: list[Panel]) -> None:
    across = 2 if theme.is_upright(ax) else min(max(len(panels), 1 + OFFERED), ACROSS)
    usual, highlight = theme.palette(2)
    canvas = Canvas()
    for i, (caption, squares, chosen, faint) in enumerate(panels):
        x, y = i % across * BOARD_PITCH[0], -(i // across) * BOARD_PITCH[1]
        canvas.board(x, y, quilt)
        canvas.shape(cells_at(faint), x, y, usual + PALE)
        canvas.shape(cells_at(squares), x, y, highlight if chosen else usual)
        ax.text(x + SIDE / 2, y - 0.5, theme.literal(caption), ha="center", va="top", size=8.5)
    rows = math.ceil(len(panels) / across)
    canvas.show(ax, across * BOARD_PITCH[0] - 1.2, (1 - rows) * BOARD_PITCH[1] - 3, SIDE)


@theme.plot(9, 4.4)
def plot_placements(
    table: pd.DataFrame, quilt: object = (), title: str | None = None, ax: Any = None
) -> Axes:
    """A small `quilt` for each row's `squares`; of more than twelve, the first eleven and the last.

    Three more columns are drawn if they are there: a `label` under the quilt, whether the placement
    is `chosen` (by default the first), and some `touched` squares to tint.
    """
    checks.instance("table", table, pd.DataFrame, "a table such as candidates() returns")
    if "squares" not in table:
        raise ValueError("table must have the column 'squares', as candidates() returns it")
    checks.instance("title", title, str | None, "text")
    covered = checked_quilt("quilt", quilt)
    panels = []
    for i, row in enumerate(table.to_dict("records")):
        squares = checked_quilt("each row's squares", row["squares"])
        if taken := sorted(set(squares) & set(covered)):
            raise ValueError(f"table has a placement on {named(taken)}, which quilt covers")
        chosen = checks.flag("each row's chosen", row.get("chosen", i == 0))
        touched = checked_quilt("each row's touched", row.get("touched", ()))
        panels.append(Panel(str(row.get("label", "")), squares, chosen, touched))
    _gallery(ax, covered, panels[:-1][: SHOWN - 1] + panels[-1:] or [Panel("")])
    data = table.drop(columns=["label", "touched"], errors="ignore")
    data["squares"] = [named(panel.squares) for panel in panels]
    return theme.finish(ax, counted(len(table), "placement") if title is None else title, data)


@theme.plot(9, 3.4)
def plot_advice(advice: pd.DataFrame, ax: Any = None) -> Axes:
    """The table from `advise` on the mover's quilt: advancing, and each patch in its best place."""
    checks.table("advice", advice, ["move", "value", "cost"], "advise()", ["quilt", "unit"])
    shown = best_of_each(advice).head(1 + OFFERED)
    panels = []
    for i, move, value in shown[["move", "value"]].itertuples():
        squares = move.squares if isinstance(move, Buy) else tuple(move)
        worth = "" if np.isnan(value) else f"{advice.attrs['unit']} {number_text(round(value, 1))}"
        panels.append(Panel(f"{move}\n{worth}", squares, chosen=i == 0))
    _gallery(ax, advice.attrs["quilt"], panels)
    return theme.finish(ax, _verdict(shown), advice.assign(move=advice["move"].map(str)))


def _verdict(shown: pd.DataFrame) -> str:
    first, *others = map(_deed, shown["move"])
    if not others:
        return f"The only move is to {first}"
    margin = shown["cost"][1]
    if margin >= CLOSE:
        return f"It is best to {first}, and {margin:.1f} worse to {others[0]}"
    return f"It is about as good to {first} as to {others[0]}"


def _deed(move: Move) -> str:
    if isinstance(move, Leather):
        return f"sew the leather on {named(move)}"
    return f"buy patch {move.patch}" if isinstance(move, Buy) else str(move)
