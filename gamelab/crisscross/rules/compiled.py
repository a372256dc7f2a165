"""The rules as kernels, which see a sheet as a flat array of cells, row by row."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    SHARED,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    int64,
    kernel,
    new_record,
    state_type,
)

from .options import MAX_SIZE, Rules
from .scoring import every_joining, joins_in, line_points, runs_in, score, times_counted
from .sheet import EMPTY, Place, cell_name, lines_of, pairs_of

MAX_SEATS = 8
"""A state has room for the largest table of the plain rulebook."""
MAX_CELLS = MAX_SIZE**2
MAX_LINES = 2 * MAX_SIZE + 1
MAX_PAIRS = MAX_CELLS * (MAX_CELLS - 1) // 2

COUNTED = ("empty_cells", "penalties")
EMPTY_CELLS = COUNTS + COUNTED.index("empty_cells")
PENALTIES = COUNTS + COUNTED.index("penalties")

RULES = np.dtype(
    [
        ("size", np.int64),
        ("faces", np.int64),
        ("distinct_starts", np.int64),
        ("cell_count", np.int64),
        ("line_count", np.int64),
        ("pair_count", np.int64),
        ("times", np.int32, (MAX_LINES,)),  # how often each line counts
        ("points", np.int32, (2 ** (MAX_SIZE - 1),)),  # a line's score by its joins
        ("lines", np.uint8, (MAX_LINES, MAX_SIZE)),  # the rows, the columns, the diagonal
        ("pairs", np.uint8, (MAX_PAIRS, 2)),  # the cells that a roll may go in, lower one first
    ],
    align=True,
)
STATE = state_type(
    [
        ("round", np.int32),  # 0 while the start symbols are rolled
        ("dice", np.int32, (2,)),
        ("turns", np.int32, (MAX_SEATS,)),
        ("grids", np.uint8, (MAX_SEATS, MAX_CELLS)),
    ]
)


def pack_rules(rules: Rules) -> Record:
    size = rules.size
    lines = lines_of(size)
    pairs = pairs_of(size, rules.placement)
    points = [line_points(rules, runs_in(line)) for line in every_joining(size)]
    counts = {"cell_count": size**2, "line_count": len(lines), "pair_count": len(pairs)}
    record = new_record(RULES, size=size, faces=rules.faces, **counts)
    record["distinct_starts"] = rules.distinct_starts
    record["times"][: len(lines)] = times_counted(rules)
    record["points"][: len(points)] = points
    record["lines"][: len(lines), :size] = lines
    record["pairs"][: len(pairs)] = pairs
    return record


def decode(rules: Rules, code: int) -> Place:
    """The move that a kernel's code stands for."""
    return Place(*(cell_name(cell, rules.size) for cell in divmod(code, MAX_CELLS)))


@kernel(inline="always")
def is_open(rules: Record, grid: Array, pair: int) -> bool:
    """Whether both cells of a pair are empty."""
    return (grid[rules.pairs[pair, 0]] == EMPTY) & (grid[rules.pairs[pair, 1]] == EMPTY)


@kernel
def has_room(rules: Record, grid: Array) -> bool:
    for pair in range(rules.pair_count):  # noqa: SIM110 (numba has no generator expressions)
        if is_open(rules, grid, pair):
            return True
    return False


@kernel
def open_pairs(rules: Record, grid: Array, pairs: Array) -> int:
    """List the pairs whose cells are both empty, and count them."""
    count = 0
    for pair in range(rules.pair_count):
        pairs[count] = pair
        count += is_open(rules, grid, pair)
    return count


@kernel(inline="always")
def write(grid: Array, code: int, first: int, second: int) -> None:
    """Put two symbols in the cells of a move."""
    grid[code // MAX_CELLS] = first
    grid[code % MAX_CELLS] = second


@kernel
def copy_sheet(rules: Record, state: Record, seat: int, grid: Array) -> Array:
    """Copy a seat's sheet into `grid`, to try things on."""
    for cell in range(rules.cell_count):
        grid[cell] = state.grids[seat, cell]
    return grid


@kernel
def call_on(rules: Record, state: Record, done: int) -> bool:
    """Give the move to the next seat with room, when `done` seats have had this roll."""
    for step in range(done, state.players):
        seat = (state.first + step) % state.players
        if has_room(rules, state.grids[seat]):
            state.to_move = seat
            return True
    return False


@kernel
def next_round(rules: Record, state: Record) -> None:
    state.dice[0] = state.dice[1] = EMPTY
    state.to_move = OVER
    for seat in range(state.players):
        if has_room(rules, state.grids[seat]):
            state.round += 1
            ask_roll(state, SHARED, state.round, 0, 2, rules.faces)
            return


@kernel
def start(rules: Record, state: Record) -> None:
    ask_roll(state, 0, 0, 0, 1, rules.faces)


@kernel
def may_start_with(rules: Record, state: Record, symbol: int) -> bool:
    """With `distinct_starts`, a symbol that is taken is rolled again, unless all are taken."""
    taken = False
    for seat in range(state.roll_seat):
        taken |= state.grids[seat, 0] == symbol
    return not rules.distinct_starts or not taken or state.roll_seat >= rules.faces


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    if state.round > 0:
        state.dice[0], state.dice[1] = dice[0], dice[1]
        call_on(rules, state, int64(0))
        return
    if not may_start_with(rules, state, dice[0]):
        ask_roll(state, state.roll_seat, 0, state.roll_number + 1, 1, rules.faces)
        return
    state.grids[state.roll_seat, 0] = dice[0]
    if state.roll_seat + 1 < state.players:
        ask_roll(state, state.roll_seat + 1, 0, 0, 1, rules.faces)
    else:
        next_round(rules, state)


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    """Each open pair both ways round; a double only one way, since the other is the same."""
    count = 0
    for pair in range(rules.pair_count):
        if is_open(rules, state.grids[state.to_move], pair):
            a, b = rules.pairs[pair, 0], rules.pairs[pair, 1]
            codes[count] = a * MAX_CELLS + b
            codes[count + 1] = b * MAX_CELLS + a
            count += 1 if state.dice[0] == state.dice[1] else 2
    return count


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    seat = state.to_move
    write(state.grids[seat], code, state.dice[0], state.dice[1])
    state.turns[seat] += 1
    if not call_on(rules, state, (seat - state.first) % state.players + 1):
        next_round(rules, state)


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    for seat in range(state.players):
        grid = state.grids[seat]
        table[seat, SCORE] = table[seat, STANDING] = score(rules, grid)
        table[seat, TURNS] = state.turns[seat]
        for cell in range(rules.cell_count):
            table[seat, EMPTY_CELLS] += grid[cell] == EMPTY
        for line in range(rules.line_count):
            table[seat, PENALTIES] += rules.times[line] > 0 and joins_in(rules, grid, line) == 0
