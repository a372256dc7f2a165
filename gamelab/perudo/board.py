"""The table as one seat sees it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from gamelab.core.model.engine import Seats
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import SKY, YELLOW
from gamelab.ui.plots.labels import shortened

from .rules import FACE_ORDER, PACO, Bid, Call, Move, Round, View, counting

WIDTH, MARGIN = 740, 14
TOP, ROW, DIE = 62, 36, 26
HAND_X, BIDS_X, SHOWN_X = 116, 274, 498
NAME_LETTERS = 11
CELL_HEIGHT, MAX_CELL_WIDTH = 27, 44
SHOWN_BIDS = 3


def _die(x: float, y: float, face: int, fill: str = "white", size: float = DIE) -> str:
    return svg.die(x, y, size, "★" if face == PACO else face, fill)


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
    said = [bid for bidder, bid in view.bids if bidder == seat][-SHOWN_BIDS:]
    for index, bid in enumerate(said):
        style = {"font_weight": "bold"} if bid == view.bid else {"css": "muted"}
        shapes.append(svg.text(BIDS_X + 70 * index, middle, bid, 14, "start", **style))
    return shapes


def _last_call(last: Round, names: Sequence[str]) -> list[str]:
    """The hands that were shown, with the dice that counted in colour."""
    bidder, bid = last.bids[-1]
    verdict = f"{last.call} by {names[last.caller]} was {'right' if last.right else 'wrong'}"
    counted = (
        f"{names[bidder]} bid {bid}; there {'was' if last.found == 1 else 'were'} {last.found}"
    )
    height = TOP + ROW * len(last.hands) - 10
    shapes = [
        svg.rect(SHOWN_X - 14, 8, WIDTH - SHOWN_X + 6, height, rx=8, fill="none", css="rule"),
        svg.text(SHOWN_X, 24, f"Last {verdict}", 12, "start", **_fitted(names[last.caller], 226)),
        svg.text(SHOWN_X, 43, counted, 12, "start", css="muted", **_fitted(names[bidder], 226)),
    ]
    for seat, hand in enumerate(last.hands):
        for index, face in enumerate(hand):
            fill = YELLOW if counting((face,), bid.face, not last.palifico) else "white"
            shapes.append(_die(SHOWN_X + index * (DIE + 4), TOP + seat * ROW, face, fill))
    return shapes


def _button(move: Move, label: object, box: tuple[float, ...], best: Move | None) -> str:
    x, y, width, height = box
    words = svg.text(x + width / 2, y + height / 2, label, 13)
    return svg.button(str(move), str(move), svg.key(x, y, width, height, move == best), words)


def _choices(
    view: View, moves: Sequence[Move], best: Move | None, y: float
) -> tuple[list[str], float]:
    """The calls in a row, then the bids by face and quantity; and where they end."""
    calls = [move for move in moves if isinstance(move, Call)]
    shapes = [
        _button(call, call, (MARGIN + 100 * index, y, 90, 30), best)
        for index, call in enumerate(calls)
    ]
    y += 40 if calls else 0
    bids = [move for move in moves if isinstance(move, Bid)]
    first = min((bid.quantity for bid in bids), default=0)
    left = MARGIN + DIE + 8
    width = min((WIDTH - left - MARGIN) / (sum(view.dice) - first + 1), MAX_CELL_WIDTH)
    for face in FACE_ORDER:
        if row := [bid for bid in bids if bid.face == face]:
            shapes.append(_die(MARGIN, y, face, SKY, CELL_HEIGHT - 4))
            for bid in row:
                box = left + (bid.quantity - first) * width, y, width - 3, CELL_HEIGHT - 4
                shapes.append(_button(bid, bid.quantity, box, best))
            y += CELL_HEIGHT
    return shapes, y


def draw(view: View, moves: Sequence[Move], hint: pd.DataFrame | None, seats: Seats) -> svg.Drawing:
    """The seats, the bids and the last call, with a button for each of `moves`."""
    names = [shortened(name, NAME_LETTERS) for name in seats.names]
    over = view.to_move is None
    heading = "Game over" if over else f"Round {view.round + 1}: {sum(view.dice)} dice in play"
    note = "★ is the paco, and wild"
    if view.palifico:
        face = (
            "only other single dice change the face"
            if view.rules.palifico_change
            else "the face is fixed"
        )
        note = f"palifico: ★ is not wild, and {face}"
    shapes = [
        svg.text(MARGIN, 24, heading, 15, "start", font_weight="bold"),
        svg.text(MARGIN, 43, "" if over else note, 12, "start", css="muted"),
    ]
    for seat in range(view.players):
        shapes += _seat(view, seat, names[seat])
    if view.past_rounds:
        shapes += _last_call(view.past_rounds[-1], names)
    best = None if hint is None else hint["move"].iloc[0]
    buttons, bottom = _choices(view, moves, best, TOP + ROW * view.players + 8)
    return svg.Drawing(WIDTH, bottom + (6 if moves else 0), shapes + buttons, "A table of Perudo")
