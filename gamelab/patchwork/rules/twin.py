"""A state of the plain rulebook as the compiled game's record, and as text."""

from __future__ import annotations

from typing import Any

import numpy as np

from gamelab.core.model.rules import twin_rules
from gamelab.core.native.kernels import CHANCE, OVER, Record, ask_shuffle

from .patches import EMPTY
from .positions import Position, state_at
from .squares import SIDE


def record_of(rulebook: Any, state: Any) -> Record | None:
    """The record; None where a house rule has led to a position that the kernels cannot play."""
    rules = twin_rules(rulebook)
    mover = rulebook.to_move(state)
    circle = state.circle or ()
    if len(state.seats) != 2 or len(circle) > len(rules.patches):
        return None
    buttons, income, positions, quilts = zip(*state.seats, strict=True)
    if not all(0 <= position <= rules.track for position in positions):
        return None
    if mover not in (None, CHANCE) and not _can_move(state, mover, rules.track):
        return None
    covered = [tuple(s for s, piece in enumerate(quilt) if piece != EMPTY) for quilt in quilts]
    due, bonus_seat = state.leather_due, state.bonus_seat
    record = state_at(
        rules, Position(circle, covered, buttons, income, positions, due, 0, bonus_seat)
    )
    record["sewn"] = np.reshape(quilts, (2, SIDE, SIDE))
    record["to_move"] = OVER if mover is None else mover
    if max(positions) == rules.track:
        record["first_home"] = state.queue[-1]
    if mover == CHANCE:
        ask_shuffle(record, 0, len(rules.patches))
    return record


def _can_move(state: Any, seat: int, track: int) -> bool:
    player, opponent = state.seats[seat], state.seats[1 - seat]
    if state.leather_due:
        return state.leather_due <= len(player.empty())
    return player.position <= opponent.position and player.position < track


def as_text(state: Any) -> str:
    """The quilts side by side, each under its player's figures; then the rest of the table."""
    columns = []
    for seat, player in enumerate(state.seats):
        marks = "".join("." if piece == EMPTY else "#" for piece in player.quilt)
        rows = [marks[SIDE * row : SIDE * (row + 1)] for row in reversed(range(SIDE))]
        figures = [f"{name} {getattr(player, name)}" for name in ("buttons", "income", "position")]
        columns.append([f"seat {seat}", *figures, *rows])
    lines = ["".join(f"{cell:14}" for cell in line).rstrip() for line in zip(*columns, strict=True)]
    rest = [f"{name}: {getattr(state, name)}" for name in state._fields[1:]]
    return "\n".join(lines + rest)
