"""The expected final score under perfect play, by trying every roll and every move."""

from __future__ import annotations

from typing import Any

import numpy as np

from gamelab.core.model.adapters import view_record
from gamelab.core.model.moves import codebook
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import mix
from gamelab.core.native.kernels import Array, Record, int64, kernel, new_record

from ..rules.compiled import MAX_PAIRS, open_pairs, write
from ..rules.options import MAX_FACES, Rules
from ..rules.scoring import score
from ..rules.sheet import EMPTY

MAX_ROLLS = 7
"""The most rolls still to come that a search has room for."""
TAG, VALUE = 0, 1
"""The columns of a cache, which is a zeroed float array with a power of two of rows."""

# numba cannot keep recursive functions on disk, so the search has a stack: an entry per roll.
_STACK = (MAX_ROLLS + 1,)
SEARCH = np.dtype(
    [(name, np.int64, _STACK) for name in ("low_die", "high_die", "move", "pair_count")]
    + [(name, np.float64, _STACK) for name in ("best_move", "all_rolls")]
    + [
        ("key", np.uint64, _STACK),
        ("pairs", np.int32, (*_STACK, MAX_PAIRS)),
        ("renamed", np.uint64, (MAX_FACES + 1,)),
    ],
    align=True,
)


@kernel
def key_of(rules: Record, grid: Array, search: Record) -> np.uint64:
    """A hash of a sheet with its symbols renamed in order of appearance."""
    search.renamed[: rules.faces + 1] = 0
    key = np.uint64(1)
    names = 0
    for cell in range(rules.cell_count):
        if grid[cell] != EMPTY and search.renamed[grid[cell]] == 0:
            names += 1
            search.renamed[grid[cell]] = names
        key = key * np.uint64(MAX_FACES + 1) + search.renamed[grid[cell]]
        if cell % 8 == 7:
            key = mix(key)
    return mix(key)


@kernel(inline="always")
def slot_and_tag(key: np.uint64, cache: Array) -> tuple[np.uint64, float]:
    """A key's row in the cache, and as many of its bits as a float holds."""
    return key & np.uint64(len(cache) - 1), float(key >> np.uint64(11))


@kernel
def enter(rules: Record, grid: Array, search: Record, cache: Array, depth: int) -> float:
    """The value of a sheet that is finished or cached. Otherwise NaN, and its search begins."""
    search.pair_count[depth] = open_pairs(rules, grid, search.pairs[depth])
    if search.pair_count[depth] == 0:
        return float(score(rules, grid))
    search.key[depth] = key_of(rules, grid, search)
    slot, tag = slot_and_tag(search.key[depth], cache)
    if cache[slot, TAG] == tag:
        return cache[slot, VALUE]
    search.low_die[depth] = search.high_die[depth] = 1
    search.move[depth] = 0
    search.best_move[depth] = -np.inf
    search.all_rolls[depth] = 0.0
    return np.nan


@kernel(inline="always")
def cells_tried(rules: Record, search: Record, depth: int) -> tuple[int, int]:
    """Where the lower and the higher die go in the move that is being tried."""
    pair = search.pairs[depth, search.move[depth] // 2]
    turned = search.move[depth] % 2
    return rules.pairs[pair, turned], rules.pairs[pair, 1 - turned]


@kernel
def move_on(rules: Record, search: Record, depth: int, value: float) -> bool:
    """Take a move's value, and go to the next move or the next roll. False after the last."""
    double = search.low_die[depth] == search.high_die[depth]
    search.best_move[depth] = max(search.best_move[depth], value)
    search.move[depth] += 2 if double else 1
    if search.move[depth] == 2 * search.pair_count[depth]:
        search.all_rolls[depth] += search.best_move[depth] * (1 if double else 2)
        search.move[depth] = 0
        search.best_move[depth] = -np.inf
        search.low_die[depth] = 1 if double else search.low_die[depth] + 1
        search.high_die[depth] += double
    return search.high_die[depth] <= rules.faces


@kernel
def solve(rules: Record, grid: Array, search: Record, cache: Array) -> float:
    """The value of a sheet before a roll, when at most MAX_ROLLS are to come."""
    depth = int64(-1)
    while True:
        value = enter(rules, grid, search, cache, depth + 1)
        if np.isnan(value):
            depth += 1
        while depth >= 0 and not np.isnan(value):
            a, b = cells_tried(rules, search, depth)
            grid[a] = grid[b] = EMPTY
            if move_on(rules, search, depth, value):
                break
            value = search.all_rolls[depth] / rules.faces**2
            slot, tag = slot_and_tag(search.key[depth], cache)
            cache[slot, TAG], cache[slot, VALUE] = tag, value
            depth -= 1
        if depth < 0:
            return value
        a, b = cells_tried(rules, search, depth)
        grid[a], grid[b] = search.low_die[depth], search.high_die[depth]


@kernel
def solve_moves(
    rules: Record,
    grid: Array,
    x: int,
    y: int,
    moves: Array,
    values: Array,
    search: Record,
    cache: Array,
) -> None:
    """The exact value of each move of a roll."""
    for i in range(len(moves)):
        write(grid, moves[i], x, y)
        values[i] = solve(rules, grid, search, cache)
        write(grid, moves[i], EMPTY, EMPTY)


@kernel
def tree_size(rules: Record, grid: Array, search: Record) -> float:
    """About how many placements `solve_moves` tries; infinite if it has no room for them."""
    count = open_pairs(rules, grid, search.pairs[0])
    cells = 0
    for cell in range(rules.cell_count):
        for i in range(count if grid[cell] == EMPTY else 0):
            pair = search.pairs[0, i]
            if rules.pairs[pair, 0] == cell or rules.pairs[pair, 1] == cell:
                cells += 1
                break
    if cells // 2 - 1 > MAX_ROLLS:
        return np.inf
    size = 2.0 * count
    rolls = rules.faces * (rules.faces + 1) / 2
    for left in range(cells - 2, 1, -2):
        size *= rolls * min(2 * count * left / cells, left * (left - 1))
    return size


class Solver:
    """Exact values under one set of rules. It remembers the sheets that it has solved."""

    def __init__(self, rules: Rules) -> None:
        self.rules = packed(rules)
        self.search = new_record(SEARCH)
        self.cache = np.zeros((2**22, 2))

    def nodes_for(self, grid: Array) -> float:
        """About how many placements it takes to solve a sheet."""
        return tree_size(self.rules, grid.ravel(), self.search)

    def sheet(self, grid: Array) -> float:
        """The value of a sheet before a roll."""
        return solve(self.rules, grid.ravel(), self.search, self.cache)

    def moves(self, view: Any) -> Array:
        """The value of each legal move."""
        codes = np.array(codebook(view.rules).legal(view_record(view)), np.int64)
        grid = view.grid.astype(np.uint8).ravel()
        values = np.zeros(len(codes))
        x, y = view.roll
        solve_moves(self.rules, grid, x, y, codes, values, self.search, self.cache)
        return values
