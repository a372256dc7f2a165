"""The rules of Criss Cross in plain Python, to read and to change.

Cells are numbered row by row from 0, and a sheet is a flat sequence of their symbols.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple, Self

import numpy as np

from gamelab.core import checks
from gamelab.core.model import rulebook, view
from gamelab.core.model.rolls import Dice
from gamelab.core.model.rules import BaseRules, plain, rule, rulebook_of, set_fields
from gamelab.core.native.kernels import CHANCE, Array

MAX_PLAYERS = 6
MAX_SEATS = 8
"""The largest table of the plain rulebook, which a compiled state has room for too."""
MAX_SIZE = 10
MAX_FACES = 20
MAX_POINTS = 1000
EMPTY = 0
COLUMNS = "abcdefghij"

Sheet = tuple[int, ...]
"""The symbol in each cell, row by row from the upper left; 0 is an empty cell."""


class ScoreTable(Mapping[int, int]):
    """Points by the length of a run, from 2 up: a dict that cannot change, so can be hashed."""

    def __init__(self, table: object) -> None:
        if isinstance(table, Mapping):
            table = _in_order(table)
        elif isinstance(table, Set):
            raise TypeError(f"table must be a dict or a list, not the set {checks.brief(table)}")
        points = checks.items("table", table, 1, MAX_SIZE - 1)
        self._points = {
            length: checks.whole(f"table[{length}]", entry, -MAX_POINTS, MAX_POINTS)
            for length, entry in enumerate(points, start=2)
        }

    def __getitem__(self, length: int) -> int:
        return self._points[length]

    def __iter__(self) -> Iterator[int]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __hash__(self) -> int:
        return hash(tuple(self.values()))

    def __repr__(self) -> str:
        return repr(self._points)


def _in_order(table: Mapping[Any, Any]) -> list[Any]:
    """The points for runs of 2, 3, and so on. JSON turns the lengths into text."""
    spelled = {str(length): length for length in range(1, MAX_SIZE + 1)}
    points = {
        checks.whole("a run's length in table", spelled.get(key, key), 1, MAX_SIZE): entry
        for key, entry in table.items()
    }
    repeated = len(points) < len(table)
    checks.whole("table[1], since one symbol is no run,", points.pop(1, 0), 0, 0)
    if repeated or not points or max(points) != len(points) + 1:
        raise ValueError(
            f"table must give each length once, from 2 to its longest, not {checks.brief(table)}"
        )
    return [points[length] for length in sorted(points)]


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The advanced game. The basic one is `Rules(penalty=0, diagonal=0)`.

    `table` gives the points for a run of each length, and a longer run scores as its last entry. A
    line with no run scores `penalty`. The rising diagonal counts `diagonal` times. With
    `placement="free"` the two symbols of a roll need not touch. With `distinct_starts` a seat
    rolls again if its start symbol is taken.

    >>> Rules(table=[2, 4, 8, 16]).table == {2: 2, 3: 4, 4: 8, 5: 16}
    True
    """

    size: int = rule(5, "size", range(2, MAX_SIZE + 1))
    faces: int = rule(6, "faces", range(1, MAX_FACES + 1))
    table: Mapping[int, int] = dataclasses.field(default=ScoreTable([2, 3, 8, 10]))
    penalty: int = rule(-5, "penalty", range(-MAX_POINTS, MAX_POINTS + 1))
    diagonal: int = rule(2, "diagonal counts", range(11))
    placement: str = rule("adjacent", "placement", ("adjacent", "free"))
    distinct_starts: bool = rule(False, "distinct starts", newer=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        set_fields(self, table=ScoreTable(self.table))

    def __repr__(self) -> str:
        stated = ", ".join(f"{name}={getattr(self, name)!r}" for name in plain(self))
        return f"Rules({stated})"

    @classmethod
    def official(cls, **changes: object) -> Self:
        """The rules in the box, where each player starts with another symbol.

        >>> Rules.official().distinct_starts
        True
        """
        return cls(distinct_starts=True).replace(**changes)


USUAL = Rules()


class Place(NamedTuple):
    """Write the first die in the cell `first`, and the second in `second`.

    >>> Place("b1", "c1").cells
    ((0, 1), (0, 2))
    """

    first: str
    second: str

    @property
    def cells(self) -> tuple[tuple[int, int], ...]:
        """The row and column of both cells, from 0, as a grid is indexed."""
        return tuple(map(row_and_column, self))

    def __str__(self) -> str:
        return f"{self.first} {self.second}"


class State(NamedTuple):
    """Each seat's sheet; and the roll with the seat that is to write it, unless dice are due."""

    sheets: tuple[Sheet, ...]
    dice: tuple[int, ...] = ()
    writer: int | None = None


class Rulebook(rulebook.Rulebook, Rules):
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

    def chances(self, state: State) -> Mapping[tuple[int, ...], float]:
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


class View(view.View):
    """Every sheet is public."""

    __slots__ = ()

    roll = view.state_field(
        "dice", "The two symbols to place; none while dice are due, or once the game is over."
    )

    @property
    def round(self) -> int:
        """The number of the roll, from 1; 0 during the start symbols."""
        state = self.state
        if any(sheet[0] == EMPTY for sheet in state.sheets):
            return 0
        sheets = state.sheets if state.writer is None else [state.sheets[state.writer]]
        written = max(len(sheet) - sheet.count(EMPTY) for sheet in sheets) // 2
        return written if self.to_move is None else written + 1

    @property
    def grids(self) -> Array:
        """Each seat's sheet, indexed by seat, row and column; 0 is an empty cell."""
        return _as_grids(self.state.sheets, self.rules.size)

    @property
    def grid(self) -> Array | None:
        """This seat's own sheet. A spectator has none, unless there is only one."""
        if self.seat is None and self.players > 1:
            return None
        return _as_grids((self.state.sheets[self.seat or 0],), self.rules.size)[0]


def _as_grids(sheets: tuple[Sheet, ...], size: int) -> Array:
    grids = np.array(sheets, int)
    grids.flags.writeable = False
    return grids.reshape(-1, size, size)


# The cells and lines of a sheet


def cell_name(cell: int, size: int) -> str:
    """A column's letter and a row's number, from "a1" in the upper left."""
    return f"{COLUMNS[cell % size]}{cell // size + 1}"


def row_and_column(name: str) -> tuple[int, int]:
    """Where the cell of this name lies, from 0."""
    return int(name[1:]) - 1, COLUMNS.index(name[0])


def rolls_in(size: int) -> int:
    """The number of rolls that a sheet has room for."""
    return (size**2 - 1) // 2


def lines_of(size: int) -> list[range]:
    """The cells of each row, of each column, and of the rising diagonal from its top."""
    rows = [range(row * size, (row + 1) * size) for row in range(size)]
    columns = [range(column, size**2, size) for column in range(size)]
    return [*rows, *columns, range(size - 1, size**2 - 1, size - 1)]


def share_a_side(a: int, b: int, size: int) -> bool:
    """Whether two cells are neighbours in a row or a column."""
    return abs(a // size - b // size) + abs(a % size - b % size) == 1


@functools.cache
def pairs_of(size: int, placement: str) -> list[tuple[int, int]]:
    """Every two cells that a roll may be written in, the lower one first."""
    pairs = itertools.combinations(range(size**2), 2)
    return [(a, b) for a, b in pairs if placement == "free" or share_a_side(a, b, size)]


def runs_in(symbols: Iterable[int]) -> list[range]:
    """Where two or more equal symbols stand side by side in a line.

    >>> runs_in([4, 4, 0, 0, 2, 2, 2])
    [range(0, 2), range(4, 7)]
    """
    runs = []
    end = 0
    for symbol, alike in itertools.groupby(symbols):
        start = end
        end += len(list(alike))
        if symbol != EMPTY and end - start > 1:
            runs.append(range(start, end))
    return runs


class Line(NamedTuple):
    """A line of a sheet, with the cells of each of its runs, and how many times it counts."""

    name: str
    runs: list[range]
    points: int
    times: int


def lines_in(grid: Array, rules: Rules) -> list[Line]:
    """The rows, the columns and the diagonal of a grid, scored by any house rule too."""
    book, size = rulebook_of(rules), rules.size
    counted = [sorted(line) for line in book.lines()]
    names = [f"row {row + 1}" for row in range(size)]
    names += [f"column {letter}" for letter in COLUMNS[:size]] + ["diagonal"]
    lines = []
    for name, cells in zip(names, lines_of(size), strict=True):
        symbols = grid.ravel()[cells].tolist()
        runs = [cells[run.start : run.stop] for run in runs_in(symbols)]
        lines.append(Line(name, runs, book.line_score(symbols), counted.count(list(cells))))
    return lines
