"""Figures on the board: a measure of each square, and the advice for a position."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.wording import ChanceUnit, counted, percent
from gamelab.ui.plots import charts, colours, theme
from gamelab.ui.plots.labels import formatted

from .board import CROSS, PAINT, layout_for
from .rules import ARM, ARMS, COLOURS, HOME, HOME_ROW, RING, START, WAITING, Move, seated_arms

LINE_PAINT = PAINT | {"yellow": "#C9A800"}
"""This yellow is darker than the tokens', to show as a thin line on white."""
MEASURES = {
    "occupancy": "share of rolls after which a token stands there",
    "hits": "tokens hit there per game",
    "risk": "share of stays there that end in a hit",
}
FINDINGS = {
    "occupancy": "{who} stand most on {where}: {ratio:.1f} times as often as on a typical square",
    "hits": "{who} are hit most on {where}: {ratio:.1f} times as often as on a typical square",
    "risk": "{who} are least safe on {where}: {top} of stays there end in a hit",
}
FEWEST = 30
"""A title names a peak only from so many games, with so many hits or stays on it."""


def _where(squares: list[int], players: int) -> str | None:
    """The name of one square, or of several of a kind."""
    owners = {ARM * arm: COLOURS[seat] for seat, arm in enumerate(seated_arms(players))}
    first, alone = squares[0], len(squares) == 1
    these = "the" if len(squares) == players else f"{len(squares)} of the {players}"
    if all(square in owners for square in squares):
        return f"{owners[first]}'s start square" if alone else f"{these} start squares"
    if all((square + 1) % RING in owners for square in squares):
        one = f"the last square before {owners[(first + 1) % RING]}'s home"
        return one if alone else f"{these} last squares before home"
    return f"square {first}" if alone else None


def _finding(ring: pd.DataFrame, measure: str, who: str, games: int, players: int) -> str:
    """Where one of `MEASURES` peaks, as far as its intervals can tell."""
    values = ring[measure]
    events = games * ring["stays" if measure == "occupancy" else "hits"]
    if games < FEWEST or not values.median() > 0 or events[values.idxmax()] < FEWEST:
        return f"{who} in {counted(games, 'game')}: too little play to compare the squares"
    level = values[values + ring["margin"] >= (values - ring["margin"])[values.idxmax()]]
    if (where := _where(level.index.tolist(), players)) is None:
        return f"{who} in {games:,} games: no square is clearly the highest in {measure}"
    top = level.mean()
    return FINDINGS[measure].format(
        who=who, where=where, ratio=top / values.median(), top=percent(top)
    )


def _tallied_ring(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    """`occupancy`'s rows by ring square, the colours added up, with the measure's `margin`.

    The colours' margins are added too, which errs on the wide side however they are correlated.
    """
    weight = table["stays"] if measure == "risk" else 1
    table = table.assign(margin=(table[f"{measure}_high"] - table[measure]) * weight)
    ring = table.groupby("square")[["occupancy", "hits", "stays", "margin"]].sum()
    if measure == "risk":
        return ring.assign(risk=ring["hits"] / ring["stays"], margin=ring["margin"] / ring["stays"])
    return ring


def _rows(table: pd.DataFrame, measure: str, colour: str | None, players: int) -> pd.DataFrame:
    """The rows to draw, once it is sure that they are numbers for one board."""
    checks.table("table", table, ["square"], "occupancy")
    numeric = table.select_dtypes("number").columns.drop(["square", "position"], errors="ignore")
    checks.choice("measure", measure, map(str, numeric))
    if not table["square"].dropna().isin(range(RING)).all():
        raise ValueError(f"table's squares must be whole numbers from 0 to {RING - 1}")
    keys = [key for key in ("colour", "position", "square") if key in table]
    if table.duplicated(keys).any():
        raise ValueError("table has several rows for one square: draw one set of rules at a time")
    if colour is not None:
        checks.choice("colour", colour, COLOURS[:players])
        checks.table("table", table, ["colour"], "occupancy(by_colour=True)")
        table = table[table["colour"] == colour]
    if not np.isfinite(table.dropna(subset="square")[measure].astype(float)).any():
        raise ValueError(f"table has no {measure} on the ring to show")
    return table


def _frame(ax: Axes, players: int) -> None:
    """The track, and each colour's name, start and direction."""
    track = [CROSS.place(0, square % RING) for square in range(RING + 1)]
    ax.plot(*np.transpose(track), color=colours.FAINT, lw=4, zorder=0)
    for colour, arm in zip(COLOURS, seated_arms(players), strict=False):
        paint = LINE_PAINT[colour]
        start, onward, last = (np.array(CROSS.place(ARM * arm, p)) for p in (START, 2, RING - 1))
        charts.discs(ax, start, 1.08, facecolors=paint, zorder=1)
        yard = np.mean([CROSS.place(ARM * arm, WAITING, token) for token in range(4)], axis=0)
        yard += 0.2 * (CROSS.side // 2 - yard)
        ax.text(yard[0], yard[1], colour, ha="center", va="center", weight="bold", color=paint)
        beside = 0.85 * (start - last)
        arrow = {"arrowstyle": "->", "color": paint, "lw": 2}
        ax.annotate("", onward + beside, start + beside, arrowprops=arrow)
    ends = -0.7, CROSS.side - 0.3
    charts.as_board(ax, ends, ends[::-1])


@theme.plot(width=6.6, height=6.0)
def plot_board(
    table: pd.DataFrame,
    measure: str = "occupancy",
    colour: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A column of a table on the board, for all tokens or for those of one `colour`.

    Of `occupancy`'s table, "occupancy", "hits" and "risk" get a title that names their peak if the
    intervals show one. By colour, the home rows' occupancy shows too, on the scale of the ring.
    Any other column of numbers needs a row per `square`, which may be the index.
    """
    checks.instance("table", table, pd.DataFrame, "a table with a row per square")
    if "square" not in table and table.index.name == "square":
        table = table.reset_index()
    players = len(table.attrs.get("agents", range(ARMS)))
    table = _rows(table, measure, colour, players)
    label = measure.replace("_", " ")
    if measure in MEASURES and {*MEASURES, "stays", f"{measure}_high"} <= set(table):
        ring = _tallied_ring(table, measure)
        who = "Tokens" if colour is None else f"{colour.capitalize()}'s tokens"
        games = table.attrs.get("games")
        title = _finding(ring, measure, who, games, players) if games else None
    else:
        ring, title = table.dropna(subset="square").set_index("square"), None
        if ring.index.has_duplicates:
            raise ValueError(f"colour must name one, since {measure!r} may not add up over them")
    shown = ring[measure].astype(float).replace([np.inf, -np.inf], np.nan)
    places = [CROSS.place(0, int(square)) for square in shown.index]
    values = shown.tolist()
    if {"colour", "position"} <= set(table) and measure == "occupancy":
        for row in table[table["position"] >= HOME].itertuples():
            arm = seated_arms(players)[COLOURS.index(row.colour)]
            places.append(CROSS.place(ARM * arm, row.position))
            values.append(row.occupancy)

    assert ax is not None  # `theme.plot` makes them
    _frame(ax, players)
    bottom, top = shown.min(), shown.max()
    shading = {"array": np.array(values), "clim": (bottom, top), "cmap": theme.shades()}
    discs = charts.discs(ax, places, 0.88, zorder=2, **shading)
    digits = int(np.clip(2 - np.floor(np.log10(shown.abs().max() or 1)), 0, 2))
    style = ".0%" if measure in ("occupancy", "risk") else f".{digits}f"
    inches = min(0.8 * ax.bbox.width, ax.bbox.height) / ax.figure.dpi
    for at, value, paint in zip(places, values, discs.to_rgba(np.array(values)), strict=True):
        if not np.isnan(value):
            charts.write(ax, *at, formatted(value, style), paint, size=min(8, 2.4 * inches))
    beyond = int(np.nanmin(values) < bottom) + 2 * int(np.nanmax(values) > top)
    extend = ("neither", "min", "max", "both")[beyond]
    legend = theme.literal(MEASURES.get(measure, label))
    charts.colour_bar(discs, legend, style, shrink=0.8, extend=extend)
    title = title or f"{label[:1].upper()}{label[1:]}, square by square"
    caption = "a coloured rim marks a start square"
    return theme.finish(ax, title, table, caption, None, {"measure": measure, "colour": colour})


POSITION = ("tokens", "ring", "starts", "to_move", "die")


def _board(ax: Axes, position: dict[Hashable, Any], best: Move) -> None:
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
def plot_advice(table: pd.DataFrame, ax: Any = None) -> Axes:
    """The table of `advise`: the position with its best move, and each move's value."""
    checks.table("table", table, ["move", "value", "cost"], "advise", POSITION)
    moves = table[~table["move"].map(lambda move: (move.source, move.target)).duplicated()]
    best = moves["move"].iloc[0]
    if theme.is_upright(ax):
        board, bars = theme.panels(ax, 2, 1, height_ratios=[2, 1])
    else:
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
