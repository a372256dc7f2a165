"""The table as one seat sees it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from gamelab.core.model.engine import Seats
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import INK, SKY, YELLOW
from gamelab.ui.plots.labels import shortened

from .rules import FACE_ORDER, PACO, Bid, Call, Move, Round, View, counting

WIDTH, MARGIN = 740, 14
TOP, ROW, DIE = 62, 36, 26
HAND_X, BIDS_X, SHOWN_X = 116, 274, 498
NAME_LETTERS = 11
CELL_HEIGHT, MAX_CELL_WIDTH = 27, 44
SHOWN_BIDS = 3
BIDS_A_ROW, BID_PITCH = 8, 38
"""On a phone, each face offers this many bids at a time."""
SMALL_DIE, SMALL_ROW = 17, 23


def _die(x: float, y: float, face: int, fill: str = "white", size: float = DIE) -> str:
    if face == PACO:  # a shape, since a letter this small would blur
        corners = [(size * (0.15 if n % 2 else 0.36), math.tau * n / 10) for n in range(10)]
        x0, y0 = x + size / 2, y + size * 0.53
        star = " ".join(
            f"{x0 + r * math.sin(a):.1f},{y0 - r * math.cos(a):.1f}" for r, a in corners
        )
        return svg.die(x, y, size, "", fill) + svg.tag("polygon", points=star, fill=INK)
    return svg.die(x, y, size, face, fill)


def _hidden_die(x: float, y: float) -> str:
    cover = svg.rect(x, y, DIE, DIE, rx=DIE / 6, css="panel rule")
    return cover + svg.text(x + DIE / 2, y + DIE / 2, "?", css="muted")


def _fitted(name: str, width: float) -> dict[str, Any]:
    """Attributes that hold text with a long name in it to a width."""
    return {"textLength": width, "lengthAdjust": "spacingAndGlyphs"} if len(name) > 8 else {}


def _seat(view: View, seat: int, name: str) -> list[str]:
    """A seat's name, its dice and its latest bids."""
    y = TOP + seat * ROW
    count = view.dice[seat]
    middle = y + DIE / 2
    weight = "bold" if seat == view.to_move else None
    shapes = [
        svg.text(MARGIN + 16, middle, name, anchor="start", font_weight=weight, **_fitted(name, 80))
    ]
    if seat == view.to_move:
        shapes.append(svg.text(MARGIN + 5, middle, "▸", 16))
    if not count:
        shapes.append(svg.text(HAND_X, middle, "out", anchor="start", css="muted"))
    hand = view.hand if seat == view.seat else ()
    for index in range(count):
        x = HAND_X + index * (DIE + 4)
        shapes.append(_die(x, y, hand[index]) if hand else _hidden_die(x, y))
    said = [bid for bidder, bid in view.bids if bidder == seat]
    said = said[-1:] if svg.narrow.get() else said[-SHOWN_BIDS:]
    for index, bid in enumerate(said):
        style = {"font_weight": "bold"} if bid == view.bid else {"css": "muted"}
        shapes.append(svg.text(BIDS_X + 70 * index, middle, bid, 14, "start", **style))
    return shapes


def _last_call(last: Round, names: Sequence[str], x: float, y: float) -> tuple[list[str], float]:
    """The hands that were shown, with the dice that counted in colour; and where they end.

    Each hand is level with its seat. On a phone they are small, named and two to a row.
    """
    narrow = svg.narrow.get()
    bidder, bid = last.bids[-1]
    verdict = f"{last.call} by {names[last.caller]} was {'right' if last.right else 'wrong'}"
    counted = (
        f"{names[bidder]} bid {bid}; there {'was' if last.found == 1 else 'were'} {last.found}"
    )
    shapes = [
        svg.text(x, y + 16, f"Last {verdict}", 12, "start"),
        svg.text(x, y + 35, counted, 12, "start", css="muted"),
    ]
    size = SMALL_DIE if narrow else DIE
    for seat, hand in enumerate(last.hands):
        if narrow:
            left, top = x + 72 + seat % 2 * 170, y + 48 + seat // 2 * SMALL_ROW
            name = shortened(names[seat], 10)
            shapes.append(svg.text(left - 3, top + size / 2, name, 11, "end"))
        else:
            left, top = x, TOP + seat * ROW
        for index, face in enumerate(hand):
            fill = YELLOW if counting((face,), bid.face, not last.palifico) else "white"
            shapes.append(
                _die(left + index * size * (1.1 if narrow else 1.15), top, face, fill, size)
            )
    width, bottom = (svg.NARROW if narrow else WIDTH) - x + 4, top + size + 8
    return [svg.rect(x - 8, y, width, bottom - y, rx=8, fill="none", css="rule"), *shapes], bottom


def _button(move: Move, label: object, box: tuple[float, ...], best: Move | None) -> str:
    x, y, width, height = box
    words = svg.text(x + width / 2, y + height / 2, label, 13)
    return svg.button(str(move), str(move), svg.key(x, y, width, height, move == best), words)


def _all_bids(
    view: View, bids: Sequence[Bid], best: Move | None, y: float
) -> tuple[list[str], float]:
    """A row for each face and a column for each quantity; and where they end."""
    first = min((bid.quantity for bid in bids), default=0)
    left = MARGIN + DIE + 8
    width = min((WIDTH - left - MARGIN) / (sum(view.dice) - first + 1), MAX_CELL_WIDTH)
    shapes = []
    for face, row in _by_face(bids).items():
        shapes.append(_die(MARGIN, y, face, SKY, CELL_HEIGHT - 4))
        for bid in row:
            box = left + (bid.quantity - first) * width, y, width - 3, CELL_HEIGHT - 4
            shapes.append(_button(bid, bid.quantity, box, best))
        y += CELL_HEIGHT
    return shapes, y


def _by_face(bids: Sequence[Bid]) -> dict[int, list[Bid]]:
    rows = {face: [bid for bid in bids if bid.face == face] for face in FACE_ORDER}
    return {face: row for face, row in rows.items() if row}


def _page_of_bids(
    bids: Sequence[Bid], best: Move | None, y: float, page: int | None
) -> tuple[list[str], float]:
    """For a phone: a few bids of each face, by default with `best`, and buttons for the rest."""
    rows = _by_face(bids)
    if page is None:
        page = next((row.index(best) // BIDS_A_ROW for row in rows.values() if best in row), 0)
    shapes = []
    for face, row in rows.items():
        shapes.append(_die(MARGIN, y + 4, face, SKY))
        for column, bid in enumerate(row[page * BIDS_A_ROW :][:BIDS_A_ROW]):
            box = MARGIN + DIE + 8 + column * BID_PITCH, y, BID_PITCH - 4, svg.KEY_HEIGHT
            shapes.append(_button(bid, bid.quantity, box, best))
        y += BID_PITCH
    turns = (
        [svg.labelled_button(f"page {page - 1}", "◂ Lower bids", MARGIN, y, 130)] if page else []
    )
    if any(len(row) > (page + 1) * BIDS_A_ROW for row in rows.values()):
        turns.append(svg.labelled_button(f"page {page + 1}", "Higher bids ▸", 218, y, 130))
    return shapes + turns, y + (BID_PITCH if turns else 0)


def draw(
    view: View,
    moves: Sequence[Move],
    hint: pd.DataFrame | None,
    seats: Seats,
    page: int | None = None,
) -> svg.Drawing:
    """The seats, the bids and the last call, with a button for each of `moves`.

    A phone shows one `page` of the bids.
    """
    narrow = svg.narrow.get()
    names = [shortened(name, NAME_LETTERS) for name in seats.names]
    over = view.to_move is None
    heading = "Game over" if over else f"Round {view.round + 1}: {sum(view.dice)} dice in play"
    note = "★ is the paco, and wild"
    if view.palifico:
        changes = view.rules.palifico_change
        note = (
            f"palifico: ★ not wild; {'only other single dice change' if changes else 'fixed'} face"
        )
    shapes = [
        svg.text(MARGIN, 24, heading, 15, "start", font_weight="bold"),
        svg.text(MARGIN, 43, "" if over else note, 12, "start", css="muted"),
    ]
    for seat in range(view.players):
        shapes += _seat(view, seat, names[seat])
    y: float = TOP + ROW * view.players
    if view.past_rounds:
        corner = (MARGIN - 2, y) if narrow else (SHOWN_X, 8)
        shown, bottom = _last_call(view.past_rounds[-1], names, *corner)
        shapes, y = shapes + shown, max(y, bottom)
    y += 8
    best = None if hint is None else hint["move"].iloc[0]
    calls = [move for move in moves if isinstance(move, Call)]
    for index, call in enumerate(calls):
        shapes.append(_button(call, call, (MARGIN + 100 * index, y, 90, svg.KEY_HEIGHT), best))
    y += svg.KEY_HEIGHT + 8 if calls else 0
    bids = [move for move in moves if isinstance(move, Bid)]
    buttons, y = _page_of_bids(bids, best, y, page) if narrow else _all_bids(view, bids, best, y)
    width = svg.NARROW if narrow else WIDTH
    return svg.Drawing(width, y + (6 if moves else 0), shapes + buttons, "A table of Perudo")
