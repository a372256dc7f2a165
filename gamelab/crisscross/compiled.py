"""The rules as kernels, and a `State` to and from their record.

Kernels look a line's points up by its joins: a number with a bit for each two neighbours, which is
set if they belong to one run.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from gamelab.core.model.rules import rulebook_of
from gamelab.core.native.chance import DICE, game_key, scale, subkey
from gamelab.core.native.kernels import (
    CHANCE,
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

from .rules import (
    EMPTY,
    MAX_SEATS,
    MAX_SIZE,
    Place,
    Rulebook,
    Rules,
    State,
    cell_name,
    lines_of,
    pairs_of,
)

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


def every_joining(size: int) -> Iterator[list[int]]:
    """A line for each way that neighbours can match or differ, in the order of their joins."""
    for differs in itertools.product((True, False), repeat=size - 1):
        yield list(itertools.accumulate(reversed(differs), initial=1))


def pack_rules(rules: Rules) -> Record:
    size = rules.size
    lines = lines_of(size)
    pairs = pairs_of(size, rules.placement)
    points = [rulebook_of(rules).line_score(line) for line in every_joining(size)]
    counts = {"cell_count": size**2, "line_count": len(lines), "pair_count": len(pairs)}
    record = new_record(RULES, size=size, faces=rules.faces, **counts)
    record["distinct_starts"] = rules.distinct_starts
    record["times"][: len(lines)] = [1] * (2 * size) + [rules.diagonal]
    record["points"][: len(points)] = points
    record["lines"][: len(lines), :size] = lines
    record["pairs"][: len(pairs)] = pairs
    return record


def decode(rules: Rules, code: int) -> Place:
    """The move that a kernel's code stands for."""
    return Place(*(cell_name(cell, rules.size) for cell in divmod(code, MAX_CELLS)))


def unpack(rules: Rules, record: Record) -> State:
    """The rulebook's state for a record."""
    sheets = record["grids"][: record["players"], : rules.size**2].tolist()
    seat = int(record["to_move"])
    if seat < 0:
        return State(tuple(map(tuple, sheets)))
    return State(tuple(map(tuple, sheets)), tuple(record["dice"].tolist()), seat)


def pack(book: Rulebook, state: State) -> Record | None:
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


@kernel(inline="always")
def joined(symbol: int, other: int) -> bool:
    """Whether two neighbours in a line belong to one run."""
    return (symbol == other) & (symbol != EMPTY)


@kernel(inline="always")
def joins_in(rules: Record, grid: Array, line: int) -> int:
    """The joins of a line: 0 if it has no run."""
    joins = 0
    for i in range(rules.size - 1):
        joins |= joined(grid[rules.lines[line, i]], grid[rules.lines[line, i + 1]]) << i
    return joins


@kernel
def score(rules: Record, grid: Array) -> int:
    """The points of all lines, each as often as it counts."""
    total = 0
    for line in range(rules.line_count):
        total += rules.times[line] * rules.points[joins_in(rules, grid, line)]
    return total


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


# Many grids at once. A block has a row per cell and a column per grid, so that the processor
# handles many grids in one instruction.

WIDTH = 256


@kernel
def draw_block(rules: Record, seed: int, first: int, block: Array) -> None:
    """Fill a block with the grids of a seed, from number `first`. A hash gives two symbols."""
    faces = rules.faces
    for cell in range(0, rules.cell_count, 2):
        key = game_key(seed, cell, DICE)
        upper, lower = block[cell], block[cell + 1]
        for i in range(WIDTH):
            bits = subkey(key, first + i)
            upper[i] = 1 + scale(bits, faces)
            lower[i] = 1 + scale(bits << np.uint64(32), faces)


@kernel
def score_block(rules: Record, block: Array, joins: Array, scores: Array) -> None:
    """Add the score of each of a block's first grids to `scores`."""
    for line in range(rules.line_count):
        for i in range(WIDTH):
            joins[i] = 0
        for step in range(rules.size - 1):
            here, there = block[rules.lines[line, step]], block[rules.lines[line, step + 1]]
            bit = np.uint16(1 << step)
            for i in range(WIDTH):
                joins[i] |= bit * joined(here[i], there[i])
        times = rules.times[line]
        for i in range(len(scores)):
            scores[i] += times * rules.points[joins[i]]


@kernel
def draw_grids(rules: Record, seed: int, first: int, grids: Array) -> None:
    """Fill the rows of `grids` with those of a seed, from number `first`."""
    block = np.empty((MAX_CELLS, WIDTH), np.uint8)
    for start in range(0, len(grids), WIDTH):
        draw_block(rules, seed, first + start, block)
        for i in range(min(WIDTH, len(grids) - start)):
            for cell in range(rules.cell_count):
                grids[start + i, cell] = block[cell, i]


@kernel
def score_drawn(rules: Record, seed: int, first: int, scores: Array) -> None:
    """Add to `scores` those of a seed's grids, from number `first`."""
    block = np.empty((MAX_CELLS, WIDTH), np.uint8)
    joins = np.empty(WIDTH, np.uint16)
    for start in range(0, len(scores), WIDTH):
        draw_block(rules, seed, first + start, block)
        score_block(rules, block, joins, scores[start : start + WIDTH])


@kernel
def score_given(rules: Record, grids: Array, scores: Array) -> None:
    """Add to `scores` those of the rows of `grids`."""
    block = np.zeros((MAX_CELLS, WIDTH), np.uint8)
    joins = np.empty(WIDTH, np.uint16)
    for start in range(0, len(grids), WIDTH):
        for i in range(min(WIDTH, len(grids) - start)):
            for cell in range(rules.cell_count):
                block[cell, i] = grids[start + i, cell]
        score_block(rules, block, joins, scores[start : start + WIDTH])
