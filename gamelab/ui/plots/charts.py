"""Kinds of chart that several games draw. The caller adds the title with `theme.finish`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.collections import EllipseCollection, QuadMesh
from matplotlib.colors import ListedColormap, to_rgb
from matplotlib.container import BarContainer
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, NullFormatter

from .colours import GREY, INK
from .labels import formatted
from .theme import literal, palette, row_colours, shades

MARKERS = "osD^v<>p"


def shares(axis: Axis) -> None:
    """Label an axis, such as `ax.yaxis`, in percent, with no more decimals than each tick needs."""
    axis.set_major_formatter(lambda share, _: formatted(round(100 * share, 6), "g") + "%")


def counts(axis: Axis, most: int = 10) -> None:
    """Label an axis, linear or logarithmic, with at most `most` whole numbers such as 10,000."""
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5], min_n_ticks=1))
    axis.set_major_formatter(lambda count, _: formatted(count, ",.10g"))
    axis.set_minor_formatter(NullFormatter())


def legend_beside(ax: Axes, **options: Any) -> None:
    """A legend to the right of the axes, where it covers nothing."""
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), **options)


def legend_across(ax: Axes) -> None:
    """A legend in one row at the top of the axes, set closely enough for a paper's column."""
    ax.margins(x=0.01, y=0.25)
    ax.legend(loc="upper center", ncols=4, handlelength=1, handletextpad=0.4, columnspacing=1)


def unframe(ax: Axes) -> None:
    """Take away the lines of the axes and of their ticks, and leave the labels."""
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def as_board(ax: Axes, xlim: tuple[float, float], ylim: tuple[float, float]) -> None:
    """Make axes a bare surface on which squares are square."""
    ax.set(xlim=xlim, ylim=ylim, aspect="equal", xticks=[], yticks=[])
    unframe(ax)


def write(ax: Axes, x: float, y: float, words: object, on: Any = "white", **style: Any) -> None:
    """Words centred on a point, in ink or white, whichever reads better `on` a colour.

    They must lie inside the axes: the layout saves the time of measuring them.
    """
    red, green, blue = to_rgb(on)
    colour = INK if 0.299 * red + 0.587 * green + 0.114 * blue > 0.55 else "white"
    usual: dict[str, Any] = {
        "ha": "center",
        "va": "center",
        "size": 9,
        "color": colour,
        "in_layout": False,
    }
    ax.text(x, y, str(words), **usual | style)


def discs(ax: Axes, centres: Any, width: float, **style: Any) -> Any:
    """Circles of one width, in the units of the data, as a collection."""
    places: dict[str, Any] = {
        "offsets": np.reshape(centres, (-1, 2)),
        "offset_transform": ax.transData,
    }
    circles = EllipseCollection(width, width, 0, units="xy", **places, **style)
    return ax.add_collection(circles, autolim=False)


def pens() -> Iterator[dict[str, Any]]:
    """A colour and a marker for each series, so that they differ in greyscale too."""
    for colour, marker in itertools.cycle(zip(palette(len(MARKERS)), MARKERS, strict=True)):
        yield {"color": colour, "marker": marker}


def lines(
    ax: Axes,
    table: pd.DataFrame,
    x: str,
    y: str,
    by: str,
    *,
    label: str = "{}",
    band: tuple[str, str] | None = None,
    colour: Callable[[Any], str] | None = None,
    **legend: Any,
) -> None:
    """A line of `y` along `x` for each value of `by`, with a grid and a legend.

    `label` and `colour` turn that value into the line's name and colour. `band` names the columns
    of an interval to shade, and `legend` goes to `ax.legend`.
    """
    for (key, rows), pen in zip(table.groupby(by, sort=False), pens(), strict=False):
        if colour:
            pen["color"] = colour(key)
        ax.plot(rows[x], rows[y], label=literal(label.format(key)), **pen)
        if band:
            low, high = band
            ax.fill_between(rows[x], rows[low], rows[high], color=pen["color"], alpha=0.15, lw=0)
    ax.grid(axis="y")
    ax.legend(alignment="left", **legend)


def estimates(
    ax: Axes, labels: Iterable[object], table: pd.DataFrame, measure: str, **options: Any
) -> None:
    """`intervals` of a table's `<measure>`, `<measure>_low` and `<measure>_high`."""
    intervals(ax, labels, table[[measure, f"{measure}_low", f"{measure}_high"]], **options)


def intervals(
    ax: Any,
    labels: Iterable[object],
    figures: Any,
    *,
    style: str = ".1%",
    colours: Any = None,
    reference: tuple[float, str] | None = None,
) -> None:
    """A row per label, from the top: a dot, its interval and its figure in the format `style`.

    `figures` has three columns: the value, the low end and the high end. `reference` draws a named
    line to compare with, such as `(0.25, "an even share")`.
    """
    value, low, high = np.asarray(figures, float).T
    rows = np.arange(len(value))
    colours = row_colours(len(rows)) if colours is None else colours
    ax.hlines(rows, low, high, colors=colours, linewidth=3, alpha=0.55)
    ax.scatter(value, rows, c=colours, s=42, zorder=3, edgecolors="white", linewidths=0.6)
    for row, (middle, end) in enumerate(zip(value, np.fmax(high, value), strict=True)):
        ax.annotate(
            formatted(middle, style), (end, row), (7, 0), textcoords="offset points", va="center",
            size=9, color=INK, bbox={"fc": "white", "ec": "none", "pad": 1},
        )  # fmt: skip
    ax.set_yticks(rows, [literal(label) for label in labels])
    ax.set_ylim(len(rows) - 0.4, -0.9 if reference else -0.6)
    if reference:
        ax.axvline(reference[0], color=GREY, linewidth=1, linestyle="--", zorder=1)
        ax.annotate(
            reference[1], (reference[0], 1), (4, -2), ("data", "axes fraction"), "offset points",
            va="top", size=9, color=GREY,
        )  # fmt: skip
    ax.margins(x=0.15)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")
    if style.endswith("%"):
        shares(ax.xaxis)


def bars(
    ax: Axes, labels: Iterable[object], values: Any, style: str, colours: Any, start: float = 0
) -> BarContainer:
    """A row per label, from the top: a bar from `start` to its value, and its figure."""
    rows = np.arange(len(values))
    drawn = ax.barh(rows, np.subtract(values, start), 0.65, start, color=colours)
    ax.bar_label(drawn, [formatted(value, style) for value in values], padding=3, size=9)
    ax.axvline(start, color=GREY, linewidth=1)
    ax.set_yticks(rows, [literal(label) for label in labels])
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.use_sticky_edges = False
    ax.margins(x=0.25)
    return drawn


def _places(axis: Axis, labels: pd.Index) -> np.ndarray:
    """Where each label lies along an axis: a number at its place, and names in reading order."""
    if labels.dtype.kind in "iu":
        counts(axis, 20 if isinstance(axis, XAxis) else 10)
    if labels.dtype.kind in "iuf":
        return labels.to_numpy()
    axis.set_ticks(range(len(labels)), [literal(label) for label in labels])
    axis.set_inverted(isinstance(axis, YAxis))
    return np.arange(len(labels))


def _edges(places: np.ndarray) -> np.ndarray:
    """The edges of cells round some places."""
    if len(places) == 1:
        return places + np.array([-0.5, 0.5])
    padded = np.pad(places, 1, "reflect", reflect_type="odd")
    return (padded[:-1] + padded[1:]) / 2


def cells(
    ax: Axes,
    grid: pd.DataFrame,
    words: Callable[[float], str] | None = None,
    size: float = 9,
    **shading: Any,
) -> QuadMesh:
    """A table in colour, with the `words` for each value in its cell. Returns the `pcolormesh`."""
    xs, ys = _places(ax.xaxis, grid.columns), _places(ax.yaxis, grid.index)
    values = grid.to_numpy(float)
    usual: dict[str, Any] = {"edgecolors": "white", "linewidth": 1, "cmap": shades()}
    mesh = ax.pcolormesh(_edges(xs), _edges(ys), values, **usual | shading)
    if words:
        colours = mesh.to_rgba(values)
        for row, column in np.argwhere(~np.isnan(values)):
            figure = words(values[row, column])
            write(ax, xs[column], ys[row], figure, colours[row, column], size=size)
    unframe(ax)
    return mesh


def colour_bar(shaded: Any, legend: str, style: str, **options: Any) -> None:
    """The scale of a collection's colours, beside its axes."""
    bar = shaded.figure.colorbar(shaded, label=legend, **options)
    bar.outline.set_linewidth(0)
    if style.endswith("%"):
        shares(bar.long_axis)


def heatmap(
    ax: Axes, grid: pd.DataFrame, legend: str, style: str, extend: str = "neither", **options: Any
) -> None:
    """`cells` with their figures in the format `style`, and a colour bar named `legend`."""
    mesh = cells(ax, grid, lambda value: formatted(value, style), **options)
    colour_bar(mesh, legend, style, extend=extend, aspect=30)


def move_map(ax: Axes, grid: pd.DataFrame, colours: Mapping[str, str], **style: Any) -> list[Patch]:
    """`cells` of moves, each in its colour. Returns the handles for a legend."""
    numbers = grid.map(list(colours).index, na_action="ignore")
    palette = ListedColormap(list(colours.values()))
    cells(ax, numbers, cmap=palette, vmin=-0.5, vmax=len(colours) - 0.5, **style)
    return [Patch(color=colour, label=literal(move)) for move, colour in colours.items()]


def slant_labels(ax: Axes) -> None:
    """Slant the labels of the x axis if, side by side, they would run into each other."""
    labels = ax.get_xticklabels()
    crowded = max(len(label.get_text()) for label in labels) * len(labels) > 60
    for label in labels:
        label.set(rotation=30 * crowded, ha="right" if crowded else "center")
