"""The agent that makes the move which scores most now."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import below
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..rules.compiled import MAX_CELLS, copy_sheet, write
from ..rules.options import Rules
from ..rules.scoring import score
from ..rules.sheet import EMPTY

MEMORY = np.dtype([("grid", np.uint8, (1, MAX_CELLS))], align=True)


def prepare(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(MEMORY))


@kernel
def any_best(values: Array, rng: Record) -> int:
    """One of the highest values, each as likely as the next."""
    best, ties = 0, 1
    for i in range(1, len(values)):
        ties = 1 if values[i] > values[best] else ties + (values[i] == values[best])
        if values[i] >= values[best] and below(rng, ties) == 0:
            best = i
    return best


@kernel
def choose(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    grid = copy_sheet(rules, state, state.to_move, memory.grid[0])
    for i in range(len(moves)):
        write(grid, moves[i], state.dice[0], state.dice[1])
        values[i] = score(rules, grid)
        write(grid, moves[i], EMPTY, EMPTY)
    return any_best(values, choice.rng)
