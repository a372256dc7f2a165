"""The agent that finishes the sheet at random after each move, and takes the best mean."""

from __future__ import annotations

import numpy as np

from gamelab.core import checks
from gamelab.core.model.engine import AgentData
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..rules.compiled import MAX_CELLS, MAX_PAIRS, copy_sheet, open_pairs, write
from ..rules.options import Rules
from ..rules.scoring import score
from .greedy import any_best

MAX_PLAYOUTS = 10_000
MAX_WORK = 2_000_000_000
"""Pairs of cells that it may look at for one move, which cannot be interrupted."""

MEMORY = np.dtype(
    [
        ("playouts", np.int64),
        ("pairs", np.int32, (1, MAX_PAIRS)),
        ("grid", np.uint8, (1, MAX_CELLS)),
    ],
    align=True,
)


def prepare(rules: Rules, players: int, playouts: int) -> AgentData:
    pairs = int(packed(rules).pair_count)
    most = max(1, MAX_WORK // (pairs * rules.size) ** 2)
    checks.whole("playouts, with so many moves to try,", playouts, 1, most)
    return AgentData(new_record(MEMORY, playouts=playouts))


@kernel
def play_out(rules: Record, grid: Array, pairs: Array, rng: Record) -> int:
    """Finish a sheet with random rolls and moves, and score it."""
    count = open_pairs(rules, grid, pairs)
    while count > 0:
        pair = pairs[below(rng, count)]
        grid[rules.pairs[pair, 0]] = 1 + below(rng, rules.faces)
        grid[rules.pairs[pair, 1]] = 1 + below(rng, rules.faces)
        count = open_pairs(rules, grid, pairs)
    return score(rules, grid)


@kernel
def choose(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    for i in range(len(choice.moves)):
        total = 0
        for _ in range(memory.playouts):
            grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
            write(grid, choice.moves[i], state.dice[0], state.dice[1])
            total += play_out(rules, grid, memory.pairs[0], choice.rng)
        choice.values[i] = total / memory.playouts
    return any_best(choice.values, choice.rng)
