"""Each seat's chance to win in any position, for post-mortems and for taking the luck out."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native.kernels import Array, Record, kernel, new_record

from ..rules.compiled import STATE
from ..rules.options import Rules
from .expert import SCRATCH, play_best, shipped_weights

MEMORY = np.dtype([*SCRATCH, ("position", STATE)], align=True)


def prepare(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(MEMORY), shipped_weights("master", rules.home))


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    """The master's chances. A die that has fallen is first answered with its best move."""
    memory.position = state
    play_best(rules, memory.position, weights, memory)
    for seat in range(state.players):
        values[seat] = memory.chances[seat]


ESTIMATOR = Estimator(estimate, prepare, "a neural network that learned from self-play")
