"""The sheets as SVG."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core.model.engine import Seats
from gamelab.core.model.rules import rulebook_of
from gamelab.core.native.kernels import Array
from gamelab.core.wording import counted
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import BLUE, GREEN, INK, ORANGE, PURPLE, RED, SKY, YELLOW
from gamelab.ui.plots.labels import formatted, shortened

from .rules import COLUMNS, EMPTY, Place, Rules, View, cell_name, lines_in, rolls_in, row_and_column

CELL = 48
LEFT, TOP = 30, 62
MARGIN = 50
BAR = 58
WIDEST = 1000
LONGEST_NAME = 20
SYMBOL_COLOURS = (SKY, ORANGE, GREEN, PURPLE, YELLOW, RED, BLUE)
HEAT_RANGE = 6
"""A move that costs this many points, or more, gets no colour."""


def colour_of(symbol: int) -> str:
    """The colour of a symbol. Its number tells it apart too."""
    return SYMBOL_COLOURS[(int(symbol) - 1) % len(SYMBOL_COLOURS)]


def choices(
    moves: Sequence[Place], roll: Sequence[int], chosen: str | None
) -> dict[str, list[Place]]:
    """The cells that the next die may go in, each with the moves that put it there."""
    found: dict[str, list[Place]] = {}
    for move in moves:
        for first, second in {move, move[::-1]} if roll[0] == roll[1] else [move]:
            if chosen in (None, first):
                found.setdefault(second if chosen else first, []).append(move)
    return found


def placements(view: View, moves: Sequence[object]) -> list[Place]:
    """The moves that a sheet can offer. A house rule's others become buttons under it."""
    return [move for move in moves if isinstance(move, Place)]


def draw(
    view: View,
    moves: Sequence[Place],
    hint: pd.DataFrame | None,
    seats: Seats,
    chosen: str | None = None,
) -> svg.Drawing:
    """Every seat's sheet, under the roll. `chosen` is the cell picked for the first die."""
    totals = rulebook_of(view.rules).scores(view.state)
    width, height = _extent(view.rules.size)
    narrow = svg.narrow.get()
    across = 1 if narrow else min(view.players, max(1, WIDEST // width))
    scale = _scale(view.rules.size)
    bar = BAR + 20 * narrow
    shapes = [_roll_bar(view, _request(view.roll, hint, chosen) if moves else [])]
    # On a phone, the sheet to write on comes first.
    order = sorted(
        range(view.players), key=lambda seat: not (narrow and seat == view.to_move and moves)
    )
    for place, seat in enumerate(order):
        grid = view.grids[seat]
        parts = _sheet(grid, view.rules, seats.names[seat], totals[seat], seat == view.to_move)
        if moves:
            parts += _refusals(view, seat, moves, chosen)
        if seat == view.to_move:
            parts += _advice(view, hint, chosen) + _buttons(view.roll, moves, chosen)
        x, y = place % across * width, bar + place // across * height * scale
        shapes.append(svg.moved(x, y, *parts, scale=scale))
    bottom = round(bar + math.ceil(view.players / across) * height * scale)
    width = svg.NARROW if narrow else max(across * width, 480)
    return svg.Drawing(width, bottom, shapes, "Criss Cross sheets")


def draw_sheet(grid: Array, rules: Rules, name: str, total: float) -> svg.Drawing:
    """One sheet under a name."""
    return svg.Drawing(*_extent(rules.size), _sheet(grid, rules, name, total, False), name)


def _extent(size: int) -> tuple[int, int]:
    return LEFT + size * CELL + MARGIN, TOP + size * CELL + 36


def _scale(size: int) -> float:
    """How a sheet is enlarged or shrunk to fill a phone."""
    return min(1.05, svg.NARROW / _extent(size)[0]) if svg.narrow.get() else 1


def _type(usual: float, size: int) -> float:
    """A size of type on a sheet, raised if it could not be read once that has shrunk."""
    return max(usual, 11 / _scale(size))


def _request(roll: Sequence[int], hint: pd.DataFrame | None, chosen: str | None) -> list[str]:
    """What the person to move is asked, and what a hint's small numbers mean."""
    question = f"Where does the {roll[bool(chosen)]} go?"
    if hint is None:
        return [question]
    return [question, f"Small numbers: {hint.attrs['unit']}"] if hint["value"].notna().any() else []


def _roll_bar(view: View, request: list[str]) -> str:
    if view.to_move is None:
        stage = "The end"
    elif view.round == 0:
        stage = "Start symbols"
        request = ["One that is taken is rolled again."] if view.rules.distinct_starts else []
    else:
        stage = f"Roll {view.round} of {rolls_in(view.rules.size)}"
    parts = [svg.text(LEFT, 30, stage, 15, "start")]
    parts += [_symbol(160 + 42 * n, 30, symbol) for n, symbol in enumerate(view.roll)]
    for number, words in enumerate(request):
        y = 30 + 18 * number - 9 * (len(request) - 1)
        x, y = (LEFT, 58 + 16 * number) if svg.narrow.get() else (232, y)
        parts.append(svg.text(x, y, words, 12 if number else 14, "start"))
    return "".join(parts)


def _centre(row: float, column: float) -> tuple[float, float]:
    return LEFT + (column + 0.5) * CELL, TOP + (row + 0.5) * CELL


def _centre_of(name: str) -> tuple[float, float]:
    return _centre(*row_and_column(name))


def _square(x: float, y: float, inset: float = 0, **attributes: Any) -> str:
    side = CELL - 2 * inset
    return svg.rect(x - side / 2, y - side / 2, side, side, **attributes)


def _symbol(x: float, y: float, symbol: int, **attributes: Any) -> str:
    disc = svg.circle(x, y, 15, fill="white", stroke=colour_of(symbol), stroke_width=4)
    return svg.tag("g", disc, svg.text(x, y, symbol, 17, fill=INK, font_weight=700), **attributes)


def _sheet(grid: Array, rules: Rules, name: str, total: float, to_move: bool) -> list[str]:
    """A grid with its runs, the score of each line, and the total."""
    size = rules.size
    lines = lines_in(grid, rules)
    heading = f"{shortened(name, LONGEST_NAME)}: {counted(total, 'point')}"
    parts = [svg.text(LEFT, 20, heading, 15, "start", font_weight=700 if to_move else 400)]
    for cell in np.ndindex(size, size):
        shaded = rules.diagonal and sum(cell) == size - 1
        parts.append(_square(*_centre(*cell), css=f"{'panel' if shaded else 'paper'} rule"))
    for run in (run for line in lines if line.times for run in line.runs):
        (x1, y1), (x2, y2) = _centre(*divmod(run[0], size)), _centre(*divmod(run[-1], size))
        style = {"stroke": colour_of(grid.flat[run[0]]), "stroke_linecap": "round"}
        parts.append(svg.tag("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke_width=13, **style))
    parts += [_symbol(*_centre(*cell), s) for cell, s in np.ndenumerate(grid) if s != EMPTY]
    edge = size * CELL + 18
    steps = [(step + 0.5) * CELL for step in range(size)]
    spots = [(LEFT + edge, TOP + s) for s in steps] + [(LEFT + s, TOP + edge) for s in steps]
    for (x, y), line in zip([*spots, (LEFT + edge, TOP - 14)], lines, strict=True):
        look: dict[str, Any] = {"font_weight": 700} if line.runs else {"css": "muted"}
        points = svg.text(x, y, formatted(line.points * line.times), _type(14, size), **look)
        parts += [points] if line.times else []
    for number, step in enumerate(steps):
        parts.append(svg.text(LEFT + step, TOP - 12, COLUMNS[number], _type(12, size), css="muted"))
        parts.append(svg.text(LEFT - 12, TOP + step, number + 1, _type(12, size), css="muted"))
    return parts


def _advice(view: View, hint: pd.DataFrame | None, chosen: str | None) -> list[str]:
    """A heatmap of what the next die is worth in each cell, and the best move outlined.

    Both cells of that move show its value, since each shows a die of its own.
    """
    roll = view.roll
    worth = {} if hint is None else dict(zip(hint["move"], hint["value"], strict=True))
    options = choices(list(worth), roll, chosen)
    best = next((m for m in worth if any(m in moves for moves in options.values())), None)
    if best is None:
        return []
    advised = {name: symbol for name, symbol in zip(best, roll, strict=True) if name != chosen}
    values = {name: max(worth[move] for move in moves) for name, moves in options.items()}
    values |= dict.fromkeys(advised, worth[best])
    top = next(iter(worth.values()))
    parts = []
    for name, value in values.items():
        if not pd.isna(value):
            x, y = _centre_of(name)
            heat = np.clip(1 - (top - value) / HEAT_RANGE, 0, 1)
            parts.append(_square(x, y, 1, fill=SKY, fill_opacity=0.75 * heat))
            parts.append(svg.text(x, y + 12, formatted(value, ".1f"), _type(11, view.rules.size)))
    for name, symbol in advised.items():
        x, y = _centre_of(name)
        parts.append(_square(x, y, 3, rx=4, fill="none", css="hinted"))
        parts.append(svg.text(x, y - (0 if pd.isna(top) else 7), symbol, 17, font_weight=700))
    return parts


def _refusals(view: View, seat: int, moves: Sequence[Place], chosen: str | None) -> list[str]:
    """Over each cell that the next die cannot go in, the reason."""
    size = view.rules.size
    if seat != view.to_move:
        sheet = svg.rect(LEFT, TOP, size * CELL, size * CELL, fill="transparent")
        return [svg.greyed("That is another player's sheet.", sheet)]
    open_cells, parts = {*choices(moves, view.roll, chosen), chosen}, []
    for cell, symbol in enumerate(view.grids[seat].flat):
        name = cell_name(cell, size)
        if name in open_cells:
            continue
        if symbol != EMPTY:
            reason = f"Cell {name} is not empty."
        elif chosen:
            reason = f"Cell {name} is not beside {chosen}. Choose {chosen} again to start anew."
        else:
            reason = f"Cell {name} has no empty cell beside it for the other die."
        parts.append(svg.greyed(reason, _square(*_centre_of(name), fill="transparent")))
    return parts


def _buttons(roll: Sequence[int], moves: Sequence[Place], chosen: str | None) -> list[str]:
    def mark(name: str) -> str:
        return _square(*_centre_of(name), 2, rx=4, fill="none", css="mark")

    parts = []
    for name in choices(moves, roll, chosen):
        symbol = roll[bool(chosen)]
        preview = _symbol(*_centre_of(name), symbol)
        parts.append(svg.button(name, f"Write the {symbol} in {name}", mark(name), preview=preview))
    if chosen:
        pencilled = _symbol(*_centre_of(chosen), roll[0])
        parts.append(svg.button(chosen, f"Take the {roll[0]} back", mark(chosen), pencilled))
    return parts
