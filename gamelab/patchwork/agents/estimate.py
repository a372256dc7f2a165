"""Each seat's chance of winning, from a small search."""

from __future__ import annotations

import math

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native.kernels import CHANCE, Array, Record, int64, kernel, new_record

from ..rules.bitboards import NOWHERE
from ..rules.options import OFFERED, Rules
from .search import (
    FITTED_POINTS,
    ROOT,
    SEARCH,
    caveat,
    deepen,
    new_search,
    next_move,
    open_node,
    set_root,
)

NODES = 3000
DOUBT = 0.2
"""With one step to go, the square of the lead that makes the odds e to 1. It grows with the steps
that both seats have left, and was fitted to games of `watchful` against itself."""

MEMORY = np.dtype(
    [
        ("codes", np.int64, (1 + OFFERED,)),
        ("leads", np.float64, (1 + OFFERED,)),
        ("search", SEARCH),
    ],
    align=True,
)


@kernel
def expected_lead(rules: Record, state: Record, memory: Record) -> float:
    """The final lead that the seat to move can expect."""
    search = memory.search
    set_root(search, state)
    open_node(rules, search, int64(ROOT))
    count = 0
    code = next_move(rules, search, int64(ROOT))
    while code != NOWHERE:
        memory.codes[count] = code
        count += 1
        code = next_move(rules, search, int64(ROOT))
    deepen(rules, search, state, memory.codes[:count], memory.leads[:count], int64(NODES))
    return memory.leads[:count].max()


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    """Turn the lead into chances: it is the safer, the less time is left."""
    if state.to_move == CHANCE:
        values[:] = 0.5
        return
    steps = 2 * rules.track - state.position[0] - state.position[1]
    doubt = math.sqrt(DOUBT * max(steps, 1))
    chance = (1 + math.tanh(expected_lead(rules, state, memory) / doubt / 2)) / 2
    values[state.to_move] = chance
    values[1 - state.to_move] = 1 - chance


def prepare(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(MEMORY, search=new_search(FITTED_POINTS)), caveat=caveat(rules))


ESTIMATOR = Estimator(
    estimate,
    prepare,
    source=f"a search of {NODES:,} positions",
    luck="only the shuffle of the circle, which counts as part of the start: Patchwork has no dice",
)
