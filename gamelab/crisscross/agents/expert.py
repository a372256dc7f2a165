"""The agent with a learned value, one roll of look-ahead and an exact endgame.

`adaptive` is the same agent, except under rules that no weights ship for: there it trains with a
head start, and looks further.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Array, Choice, Record, boolean, int64, kernel, new_record
from gamelab.core.solvers.weights import Weights

from ..rules.compiled import MAX_CELLS, MAX_PAIRS, copy_sheet, write
from ..rules.options import Rules
from ..rules.sheet import EMPTY
from .endgame import SEARCH, TAG, solve_moves, tree_size
from .features import VALUER, new_valuer
from .learned_value import look_ahead, rate_moves, survey
from .weights import are_shipped, best_weights, weights_for

NODES = 3000
"""Enough to look ahead from a few moves, and to solve the last two, under the usual rules."""
ADAPTIVE_NODES = 30_000
"""Enough to look ahead from several moves on the largest grid."""
MAX_NODES = 20_000_000
CACHE_ROWS = 4096

MEMORY = np.dtype(
    [
        ("nodes", np.int64),
        ("valuer", VALUER),
        ("search", SEARCH),
        ("cache", np.float64, (1, CACHE_ROWS, 2)),
        ("searched", np.uint8, (2 * MAX_PAIRS,)),
        ("grid", np.uint8, (1, MAX_CELLS)),
    ],
    align=True,
)


def prepare(rules: Rules, players: int, nodes: int, weights: Weights | None) -> AgentData:
    weights, caveat = weights_for(rules, weights)
    return AgentData(
        new_record(MEMORY, nodes=nodes, valuer=new_valuer(rules)), weights.numbers, caveat
    )


def prepare_adaptive(rules: Rules, players: int, nodes: int | None) -> AgentData:
    if nodes is None:
        nodes = NODES if are_shipped(rules) else ADAPTIVE_NODES
    return prepare(rules, players, nodes, best_weights(rules))


@kernel
def best_of(values: Array, searched: Array, wanted: bool) -> int:
    """The first of the best moves among those that were searched, or among those that were not."""
    best = -1
    for i in range(len(values)):
        if searched[i] == wanted and (best < 0 or values[i] > values[best]):
            best = i
    return best


@kernel
def best_move(
    rules: Record, state: Record, moves: Array, values: Array, memory: Record, weights: Array
) -> int:
    """Value the moves as deeply as the budget of nodes allows, and choose the best."""
    grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
    x, y = int64(state.dice[0]), int64(state.dice[1])
    if tree_size(rules, grid, memory.search) <= memory.nodes:
        memory.cache[0, :, TAG] = 0  # an old entry could differ in its last digit, and tip a tie
        solve_moves(rules, grid, x, y, moves, values, memory.search, memory.cache[0])
        return int(np.argmax(values))
    valuer = memory.valuer
    survey(rules, grid, valuer)
    rate_moves(rules, grid, valuer, weights, x, y, values)
    shortlist = min(len(moves), memory.nodes // (valuer.open_count * rules.faces**2))
    if shortlist < 2:
        return int(np.argmax(values))
    memory.searched[: len(moves)] = False
    for _ in range(shortlist):
        i = best_of(values, memory.searched, boolean(False))
        write(grid, moves[i], x, y)
        values[i] = look_ahead(rules, grid, valuer, weights)
        memory.searched[i] = True
        write(grid, moves[i], EMPTY, EMPTY)
    best = best_of(values, memory.searched, boolean(True))
    for i in range(len(moves)):  # a move that was passed over must not show as the better one
        values[i] = min(values[i], values[best])
    return best


@kernel
def choose(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    return best_move(rules, state, choice.moves, choice.values, memory, choice.weights)
