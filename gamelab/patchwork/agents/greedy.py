"""The paper's agent, which buys the most points per step of time."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Choice, Record, kernel, new_record

from ..compiled import ADVANCE, advance_length, gain_per_step, paydays_left, piece_of
from ..rules import Rules
from .placing import PACKER, choose_placement, index_of, look_at_quilt, new_packer

GREEDY = np.dtype([("as_coded", np.int64), ("packer", PACKER)], align=True)


@kernel
def greedy_gain(rules: Record, state: Record, code: int, as_coded: int) -> float:
    """A move's points per time step; `as_coded`, as the paper's program reckons them."""
    if code == ADVANCE:
        return advance_length(rules, state) if as_coded else 1
    patch = piece_of(rules, code)
    position = state.position[state.to_move]
    gain = gain_per_step(rules, patch, position)
    if as_coded:  # which gives every patch an income of 1
        steps = min(rules.time[patch], rules.track - position)
        gain += (1 - rules.income[patch]) * paydays_left(rules, position) / steps
    return gain


@kernel
def greedy(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    for i in range(len(moves)):
        values[i] = 0 if state.leather_due else greedy_gain(rules, state, moves[i], memory.as_coded)
    best = int(np.argmax(values))
    if moves[best] == ADVANCE:
        return best
    piece = piece_of(rules, moves[best])
    look_at_quilt(rules, state, memory.packer)
    memory.packer.left[piece] -= 1
    return index_of(moves, choose_placement(rules, memory.packer, piece, choice.rng))


def prepare_greedy(
    rules: Rules, players: int, policy: str, evaluation: str, formula: str
) -> AgentData:
    packer = new_packer(policy, evaluation)
    return AgentData(new_record(GREEDY, as_coded=formula == "code", packer=packer))
