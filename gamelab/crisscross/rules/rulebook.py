"""The rules of Criss Cross in plain Python, to read and to change."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from gamelab.core.model.rolls import Dice
from gamelab.core.model.rulebook import Rulebook as BaseRulebook
from gamelab.core.native.kernels import CHANCE

from .compiled import MAX_SEATS
from .options import Rules
from .scoring import runs_in
from .sheet import EMPTY, Place, cell_name, lines_of, pairs_of

Sheet = tuple[int, ...]
"""The symbol in each cell, row by row from the upper left; 0 is an empty cell."""


class State(NamedTuple):
    """Each seat's sheet; and the roll with the seat that is to write it, unless dice are due."""

    sheets: tuple[Sheet, ...]
    dice: tuple[int, ...] = ()
    writer: int | None = None


class Rulebook(BaseRulebook, Rules):
    """Criss Cross as a class to subclass: a house rule overrides one of its methods.

    >>> class BothDiagonals(Rulebook):
    ...     def lines(self):
    ...         falling = range(0, self.size**2, self.size + 1)
    ...         return [*super().lines(), *[falling] * self.diagonal]
    >>> book = BothDiagonals()
    >>> book.scores(book.start(players=1))
    [-70]
    """

    player_counts = range(1, MAX_SEATS + 1)

    def start(self, players: int) -> State:
        """Everyone has an empty sheet."""
        return State(((EMPTY,) * self.size**2,) * players)

    def to_move(self, state: State) -> int | None:
        """The game goes on while anyone has room for a roll."""
        if state.writer is not None:
            return state.writer
        return CHANCE if any(map(self.open_pairs, state.sheets)) else None

    def roller(self, state: State) -> int | None:
        """Each seat rolls for its own start symbol. All later rolls are for the whole table."""
        return next((seat for seat, sheet in enumerate(state.sheets) if sheet[0] == EMPTY), None)

    def chances(self, state: State) -> Mapping[Any, Any]:
        """One die for a start symbol, and two for a round."""
        return Dice(2 if self.roller(state) is None else 1, self.faces, ordered=True)

    def roll(self, state: State, outcome: tuple[int, ...]) -> State:
        """A start symbol goes in the upper left. A round begins with the first seat."""
        seat = self.roller(state)
        if seat is None:
            return self.pass_on(state._replace(dice=outcome), 0)
        if not self.may_start_with(state, outcome[0]):
            return state
        return self.write(state, seat, {0: outcome[0]})

    def may_start_with(self, state: State, symbol: int) -> bool:
        """With `distinct_starts`, a symbol that is taken is rolled again, unless all are taken."""
        taken = {sheet[0] for sheet in state.sheets} - {EMPTY}
        return not self.distinct_starts or symbol not in taken or len(taken) == self.faces

    def pairs(self) -> Sequence[tuple[int, int]]:
        """The cells that may take a roll: two that share a side, or any two if it is free."""
        return pairs_of(self.size, self.placement)

    def open_pairs(self, sheet: Sheet) -> list[tuple[int, int]]:
        """The pairs whose cells are both empty."""
        return [(a, b) for a, b in self.pairs() if sheet[a] == sheet[b] == EMPTY]

    def moves(self, state: State) -> list[Place]:
        """Any open pair, either way round. For a double the two ways are one."""
        moves = []
        for a, b in self.open_pairs(state.sheets[state.writer or 0]):
            moves.append(Place(cell_name(a, self.size), cell_name(b, self.size)))
            if state.dice[0] != state.dice[1]:
                moves.append(Place(cell_name(b, self.size), cell_name(a, self.size)))
        return moves

    def play(self, state: State, move: Place) -> State:
        """Write both dice, and pass the roll on."""
        seat = state.writer or 0
        cells = [row * self.size + column for row, column in move.cells]
        written = self.write(state, seat, dict(zip(cells, state.dice, strict=True)))
        return self.pass_on(written, seat + 1)

    def write(self, state: State, seat: int, symbols: Mapping[int, int]) -> State:
        """Put symbols in some cells of a seat's sheet."""
        sheets = list(state.sheets)
        sheets[seat] = tuple(symbols.get(cell, old) for cell, old in enumerate(sheets[seat]))
        return state._replace(sheets=tuple(sheets))

    def pass_on(self, state: State, first: int) -> State:
        """The roll goes to the next seat with room, from `first` on. After the last it is spent."""
        for seat in range(first, len(state.sheets)):
            if self.open_pairs(state.sheets[seat]):
                return state._replace(writer=seat)
        return state._replace(dice=(), writer=None)

    def scores(self, state: State) -> list[int]:
        """Each sheet scores the sum of its lines."""
        return [
            sum(self.line_score([sheet[cell] for cell in line]) for line in self.lines())
            for sheet in state.sheets
        ]

    def lines(self) -> list[Sequence[int]]:
        """The cells of each row and column, and of the rising diagonal as often as it counts."""
        *straight, rising = lines_of(self.size)
        return [*straight, *[rising] * self.diagonal]

    def line_score(self, symbols: list[int]) -> int:
        """A line scores each of its runs of equal symbols, or the penalty if it has none."""
        runs = runs_in(symbols)
        return sum(self.run_score(len(run)) for run in runs) if runs else self.penalty

    def run_score(self, length: int) -> int:
        """A run scores by the table, and a longer one as the table's last entry."""
        return self.table[min(length, max(self.table))]
