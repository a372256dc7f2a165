"""Moves: their codes in kernels, their text, and tables that show them as people type them."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .. import checks
from ..errors import NotationError
from ..native.kernels import Record
from .engine import Kernels, Move
from .rules import BaseRules, engine_of, packed, plain

if TYPE_CHECKING:
    from .view import View

LISTED = 8


class Codebook(dict[int, Move]):
    """The moves of one set of rules by their codes, each decoded when first seen."""

    def __init__(self, rules: BaseRules) -> None:
        self.rules = rules
        self.kernels: Kernels = engine_of(rules).kernels
        self.record = packed(rules)

    def __missing__(self, code: int) -> Move:
        move = self[code] = self.kernels.decode(self.rules, code)
        return move

    def __reduce__(self) -> tuple[Any, ...]:
        return codebook, (self.rules,)

    def legal(self, state: Record) -> list[int]:
        """The codes of the moves that the seat to move has; none while no seat is to move."""
        if state["to_move"] < 0:
            return []
        codes = np.empty(self.kernels.max_moves, np.int64)
        return codes[: self.kernels.moves(self.record, state, codes)].tolist()


@functools.lru_cache(maxsize=32)
def codebook(rules: BaseRules) -> Codebook:
    """The shared codebook of these rules."""
    return Codebook(rules)


def locate(move: Any, moves: Sequence[Move]) -> int | None:
    """Where a move is among the legal ones. Equal tuples of another type do not count."""
    try:
        index = moves.index(move)
        while type(moves[index]) is not type(move):
            index = moves.index(move, index + 1)
    except ValueError:  # it is not there, or an array among its fields has no truth value
        return None
    return index


def understand(move: Any, moves: Sequence[Move], view: View) -> int:
    """Where a move, or its text, is among the legal ones; or an error that says why it is not."""
    engine = engine_of(view.rules)
    if isinstance(move, str):
        typed = move.casefold().split()
        for index, legal in enumerate(moves):
            if str(legal).casefold().split() == typed:
                return index
        if engine.parse:
            move = engine.parse(view, move)
    found = locate(move, moves)
    if found is not None:
        return found
    if not engine.kernels:  # a rulebook's moves may be plain numbers or tuples
        equal = [index for index, legal in enumerate(moves) if plain(legal) == plain(move)]
        if len(equal) == 1 and not isinstance(move, bool):
            return equal[0]
    named = isinstance(move, tuple) and hasattr(move, "_fields")
    reason = engine.explain(view, move) if named and engine.explain else None
    listed = ", ".join(str(legal) for legal in moves[:LISTED])
    more = f" and {len(moves) - LISTED:,} more" if len(moves) > LISTED else ""
    error = ValueError if named or isinstance(move, str | type(moves[0])) else TypeError
    error = NotationError if isinstance(move, str) else error
    raise error(reason or f"{checks.brief(move)} is not a legal move; these are: {listed}{more}")


def _as_text(value: Any) -> Any:
    """pandas takes a named tuple apart, and shows its bare fields."""
    return str(value) if isinstance(value, tuple) and hasattr(value, "_fields") else value


def _readable(column: pd.Series) -> pd.Series:
    if column.dtype != object:
        return column
    return pd.Series(map(_as_text, column), column.index, object, column.name)


class MoveColumn(pd.Series):
    """A row or column of a `MoveTable`."""

    @property
    def _constructor(self) -> Any:
        return MoveColumn

    @property
    def _constructor_expanddim(self) -> Any:
        return MoveTable

    def to_string(self, *given: Any, **named: Any) -> Any:
        return _readable(pd.Series(self)).to_string(*given, **named)


class MoveTable(pd.DataFrame):
    """A DataFrame like any other, but for how the moves in it are printed."""

    @property
    def _constructor(self) -> Any:
        return MoveTable

    @property
    def _constructor_sliced(self) -> Any:
        return MoveColumn

    def _as_text(self) -> pd.DataFrame:
        table = pd.DataFrame(self).copy()
        for place in range(table.shape[1]):
            table.isetitem(place, _readable(table.iloc[:, place]))
        return table

    def to_string(self, *given: Any, **named: Any) -> Any:
        return self._as_text().to_string(*given, **named)

    def to_html(self, *given: Any, **named: Any) -> Any:
        return self._as_text().to_html(*given, **named)

    def _repr_html_(self) -> str | None:
        return self._as_text()._repr_html_()
