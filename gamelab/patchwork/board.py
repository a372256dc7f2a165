"""The table as a picture: the time track, both quilts, and the circle of patches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamelab.core.model.engine import Seats
from gamelab.core.native.kernels import CHANCE
from gamelab.core.wording import counted, number_text
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import BLUE, INK, ORANGE
from gamelab.ui.plots.labels import shortened

from .notation import why_not
from .rules import (
    COLUMNS,
    EMPTY,
    LEATHER,
    PENALTY,
    SIDE,
    UNKNOWN,
    Advance,
    Buy,
    Cells,
    Leather,
    Move,
    Patch,
    View,
    cells_of,
    extent,
    normalised,
)

CELL = 30
QUILT_LEFT, QUILT_TOP = 20, 44
QUILT_BOTTOM = QUILT_TOP + SIDE * CELL
NAME_LETTERS = 14
SLOT = 48, 58
SEAT_COLOURS = (BLUE, ORANGE)
CLOTHS = ("#9CCBEA", "#F3C969", "#8FD3B6", "#F0A583", "#E0B1CF", "#F5EE9C", "#B9B4E6")
HIDE, PLAIN = "#A9825A", "#C3C8D0"
FADED = "99"
"""What follows a colour to let the quilt show through."""


class Plan(NamedTuple):
    """Where the parts of the table lie."""

    width: int
    margin: int
    quilts: tuple[tuple[int, int], ...]
    """The corner of each quilt with its heading."""
    quilt_scale: float
    offer_top: int
    card: tuple[int, int]
    buttons: tuple[tuple[int, int], ...]
    button_width: int
    circle_top: int


WIDE = Plan(
    760,
    22,
    ((40, 88), (420, 88)),
    1,
    436,
    (178, 112),
    ((588, 436), (588, 475), (588, 514)),
    150,
    584,
)
NARROW = Plan(
    svg.NARROW,
    8,
    ((6, 224), (6, 604)),
    1.12,
    92,
    (110, 84),
    ((8, 184), (125, 184), (242, 184)),
    110,
    1016,
)


class Held(NamedTuple):
    """The patch that a person has picked up, as it lies in their hand."""

    patch: int
    cells: Cells


def cloth(piece: int) -> str:
    """A piece's colour. It only tells neighbours apart, as the outlines also do."""
    return HIDE if piece == LEATHER else PLAIN if piece == UNKNOWN else CLOTHS[piece % len(CLOTHS)]


def outline(cells: Iterable[tuple[int, int]]) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The edges round some cells, as pairs of (x, y) with y upwards."""
    edges: set[tuple[tuple[int, int], tuple[int, int]]] = set()
    for y, x in cells:
        edges ^= {((x, y + dy), (x + 1, y + dy)) for dy in (0, 1)}
        edges ^= {((x + dx, y), (x + dx, y + 1)) for dx in (0, 1)}
    return sorted(edges)


def middle(cells: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """The cell nearest to a shape's centre."""
    # In whole numbers, so that a tie falls the same way wherever the shape lies.
    offsets = len(cells) * np.array(cells) - np.sum(cells, axis=0)
    return cells[int(np.square(offsets).sum(axis=1).argmin())]


def cells_at(squares: Iterable[int]) -> list[tuple[int, int]]:
    """Squares as (row, column)."""
    return [divmod(int(square), SIDE) for square in squares]


def holding(move: Buy) -> Held:
    """A move's patch, lying as the move places it."""
    return Held(move.patch, normalised(cells_at(move.squares)))


def _shape(
    cells: Sequence[tuple[int, int]],
    left: float,
    bottom: float,
    cell: float,
    fill: str,
    **border: Any,
) -> str:
    body = "".join(
        f"M{left + c * cell:g} {bottom - r * cell:g}h{cell:g}v{-cell:g}h{-cell:g}z"
        for r, c in cells
    )
    edge = "".join(
        "M{:g} {:g}L{:g} {:g}".format(
            *(v for x, y in ends for v in (left + x * cell, bottom - y * cell))
        )
        for ends in outline(cells)
    )
    border = border or {"stroke": INK, "stroke_width": 1.5 if cell > 10 else 0.7}
    return svg.tag("path", d=body, fill=fill, stroke="#FFFFFF60") + svg.tag(
        "path", d=edge, fill="none", stroke_linecap="round", **border
    )


def _centred(cells: Cells, x: float, y: float, room: float, most: float, fill: str) -> str:
    height, width = extent(cells)
    cell = min(most, room // max(height, width))
    return _shape(cells, x - width * cell / 2, y + height * cell / 2, cell, fill)


def _track(view: View, plan: Plan) -> list[str]:
    rules = view.rules
    pitch = (plan.width - 2 * plan.margin) / (rules.track + 1)
    xs = [plan.margin + (step + 0.5) * pitch for step in range(rules.track + 1)]
    shapes = [svg.rect(x - pitch / 2, 28, pitch, 18, css="panel rule") for x in xs]
    for step in rules.income_steps:
        if step <= rules.track:
            shapes.append(svg.circle(xs[step], 37, min(4, pitch / 2), css="ink"))
    half = min(5, pitch / 2)
    shapes += [
        svg.rect(xs[s] - half, 37 - half, 2 * half, 2 * half, fill=HIDE) for s in view.leather_ahead
    ]
    for seat, step in enumerate(view.positions):
        y = (16, 58)[seat]
        shapes.append(svg.circle(xs[step], y, 10, fill=SEAT_COLOURS[seat]))
        shapes.append(svg.text(xs[step], y, step, 11, fill=("white", INK)[seat]))
    legend = f"time to {rules.track}: a dot pays income, brown is a 1×1 patch"
    return [*shapes, svg.text(plan.width - plan.margin, 77, legend, 11, "end", css="muted")]


def _quilt(view: View, seat: int, name: str) -> list[str]:
    left, bottom = QUILT_LEFT, QUILT_BOTTOM
    quilt, empty = view.quilts[seat], cells_at(view.state.seats[seat].empty())
    name = shortened(name, NAME_LETTERS)
    title = f"{name}: {counted(view.buttons[seat], 'button')}, income {view.income[seat]}"
    bonus = f" + {view.rules.bonus} for 7×7" if view.bonus_seat == seat else ""
    parts = f"{view.buttons[seat]}{bonus} − {PENALTY} × {view.empty[seat]} empty"
    standing = f"score {number_text(view.scores[seat])} ({parts})"
    weight = "bold" if view.to_move == seat else None
    shapes = [
        svg.circle(left + 7, 12, 7, fill=SEAT_COLOURS[seat]),
        svg.text(left + 20, 12, title, 14, "start", font_weight=weight),
        svg.text(left + 20, 30, standing, 12, "start", css="muted"),
    ]
    for i in range(SIDE):
        along = (i + 0.5) * CELL
        shapes.append(svg.text(left + along, bottom + 11, COLUMNS[i], 11, css="muted"))
        shapes.append(svg.text(left - 10, bottom - along, i + 1, 11, css="muted"))
    shapes += [_square(cell, css="panel rule") for cell in empty]
    for piece in np.unique(quilt[quilt != EMPTY]).tolist():
        cells = cells_at(np.flatnonzero(quilt == piece))
        shapes.append(_shape(cells, left, bottom, CELL, cloth(piece)))
        if piece not in (LEATHER, UNKNOWN):
            row, column = middle(cells)
            x, y = left + (column + 0.5) * CELL, bottom - (row + 0.5) * CELL
            shapes.append(svg.text(x, y, piece, 12, fill=INK))
    return shapes


def _square(cell: tuple[int, int], inset: int = 0, **attributes: Any) -> str:
    x, y = QUILT_LEFT + cell[1] * CELL, QUILT_TOP + (SIDE - 1 - cell[0]) * CELL
    return svg.rect(x + inset, y + inset, CELL - 2 * inset, CELL - 2 * inset, **attributes)


def _placed(move: Move) -> tuple[int, list[tuple[int, int]]]:
    if isinstance(move, Buy):
        return move.patch, cells_at(move.squares)
    return LEATHER, cells_at(move)


def _targets(moves: Sequence[Move], held: Held | None, best: Move | None) -> list[str]:
    """A mark for each place where the piece in hand can go, which previews it; and the hint."""
    left, bottom = QUILT_LEFT, QUILT_BOTTOM
    shapes = []
    if isinstance(best, Buy | Leather):
        piece, cells = _placed(best)
        shapes.append(_shape(cells, left, bottom, CELL, cloth(piece) + FADED, css="hinted"))
    for move in moves:
        if isinstance(move, Leather) or (isinstance(move, Buy) and held and holding(move) == held):
            piece, cells = _placed(move)
            css = "mark hinted" if move == best else "mark"
            area = _square(middle(cells), fill="transparent")
            mark = _square(middle(cells), 10, rx=5, fill="none", css=css)
            ghost = svg.tag("g", _shape(cells, left, bottom, CELL, cloth(piece)), opacity=0.85)
            shapes.append(svg.button(str(move), str(move), area, mark, preview=ghost, confirm=True))
    return shapes


def _card(
    view: View, plan: Plan, place: int, moves: Sequence[Move], held: Held | None, best: Move | None
) -> str:
    number = view.offer[place]
    patch = view.rules.patches[number - 1]
    width, height = plan.card
    x, y = plan.margin + place * (width + (7 if plan is NARROW else 10)), plan.offer_top
    room, size, line = (42, 11, 15) if plan is NARROW else (85, 12, 19)
    in_hand = held is not None and held.patch == number
    hinted = isinstance(best, Buy) and best.patch == number
    cells = held.cells if held and in_hand else cells_of(patch.shape)
    facts = [f"price {patch.buttons}", f"time {patch.time}", f"income {patch.income}"]
    parts = [
        svg.key(x, y, width, height, hinted),
        _centred(cells, x + room * 0.59, y + height / 2, room, room / 4.7, cloth(number)),
    ]
    for row, words in enumerate([f"patch {number}", *facts, "in hand" * in_hand]):
        look = {"font_weight": None if row else "bold", "font_style": "italic" if row > 3 else None}
        top = y + height / 2 + (row - 2) * line
        parts.append(svg.text(x + room * 1.2, top, words, size, "start", **look))
    if any(isinstance(move, Buy) and move.patch == number for move in moves):
        return svg.button(f"pick {number}", f"Pick up patch {number}", *parts)
    if reason := moves and why_not(view, number):
        return svg.greyed(reason, *parts, opacity=0.45)
    return svg.tag("g", *parts)


def _buttons(plan: Plan, moves: Sequence[Move], held: Held | None, best: Move | None) -> list[str]:
    (advance, turn, flip), width = plan.buttons, plan.button_width
    shapes = []
    if any(isinstance(move, Advance) for move in moves):
        hinted = isinstance(best, Advance)
        shapes.append(svg.labelled_button("advance", "Advance", *advance, width, hinted))
    if held:
        shapes.append(svg.labelled_button("turn", "Turn", *turn, width))
        shapes.append(svg.labelled_button("flip", "Flip", *flip, width))
    return shapes


def _thumbnail(x: float, y: float, number: int, patch: Patch, numbered: bool) -> str:
    said = f"patch {number}: price {patch.buttons}, time {patch.time}, income {patch.income}"
    label = f"{patch.buttons}·{patch.time}·{patch.income}"
    return svg.titled(
        said,
        _centred(cells_of(patch.shape), x, y + 18, 36, 7, cloth(number)),
        svg.text(x, y + 45, label, 11),
        svg.text(x - 19, y + 2, number if numbered else "", 11, font_weight="bold"),
    )


def draw(
    view: View,
    moves: Sequence[Move],
    hint: pd.DataFrame | None,
    seats: Seats,
    held: Held | None = None,
) -> svg.Drawing:
    """The position. With `moves` it can be clicked; `held` is the patch being placed."""
    best = None if hint is None else hint["move"].iloc[0]
    plan = NARROW if svg.narrow.get() else WIDE
    # On a phone, the quilt to sew on comes first.
    order = (1, 0) if plan is NARROW and moves and view.to_move == 1 else (0, 1)
    shapes = [*_track(view, plan), *_buttons(plan, moves, held, best)]
    for seat, corner in zip(order, plan.quilts, strict=True):
        parts = _quilt(view, seat, seats.names[seat])
        parts += _targets(moves, held, best) if moves and seat == view.to_move else []
        shapes.append(svg.moved(*corner, *parts, scale=plan.quilt_scale))
    shapes += [_card(view, plan, place, moves, held, best) for place in range(len(view.offer))]
    unshuffled = view.to_move == CHANCE
    rest = range(1, len(view.rules.patches) + 1) if unshuffled else view.circle[len(view.offer) :]
    if rest:
        heading = "The patches by number" if unshuffled else "Next in the circle"
        caption = f"{heading}, with price·time·income"
        shapes.append(
            svg.text(plan.margin, plan.circle_top - 17, caption, 12, "start", css="muted")
        )
    across = (plan.width - plan.margin) // SLOT[0]
    for index, number in enumerate(rest):
        x = plan.margin + (index % across + 0.5) * SLOT[0]
        y = plan.circle_top + index // across * SLOT[1]
        shapes.append(_thumbnail(x, y, number, view.rules.patches[number - 1], unshuffled))
    height = plan.circle_top + SLOT[1] * -(-len(rest) // across)
    return svg.Drawing(plan.width, height, shapes, "The Patchwork table")
