"""A position of the plain rulebook as the compiled rules hold it."""

from __future__ import annotations

from typing import Any

import numpy as np

from gamelab.core.native.kernels import CHANCE, OVER, SHARED, Record, new_record

from .compiled import STATE


def record_of(book: Any, state: Any) -> Record | None:
    """The record for a rulebook's state; None if a house rule has brought other dice or cells."""
    known = set(range(book.faces + 1))
    fits = all(len(sheet) == book.size**2 and known.issuperset(sheet) for sheet in state.sheets)
    rolled = len(state.dice) == 2 and (known - {0}).issuperset(state.dice)
    to_move = book.to_move(state)
    if not fits or not (rolled or to_move in (CHANCE, None)):
        return None
    players = len(state.sheets)
    written = np.count_nonzero(state.sheets, axis=1) // 2
    record = new_record(STATE, players=players)
    record["grids"][:players, : book.size**2] = state.sheets
    record["turns"][:players] = written
    if to_move is None:
        record["to_move"] = OVER
        record["round"] = written.max()
    elif to_move != CHANCE:
        record["to_move"] = to_move
        record["round"] = written[to_move] + 1
        record["dice"] = state.dice
    else:
        roller = book.roller(state)
        record["to_move"] = CHANCE
        record["round"] = written.max() + 1 if roller is None else 0
        record["roll_seat"] = SHARED if roller is None else roller
        record["roll_count"] = 2 if roller is None else 1
        record["roll_faces"] = book.faces
    return record
