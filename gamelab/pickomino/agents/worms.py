"""Playing each turn for the most worms, on the table as it is."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Choice, Record, kernel, new_record

from ..rules.compiled import NO_ONE, STATE, tile_at, tile_for, victim
from ..rules.options import Rules
from ..rules.pieces import MAX_TOTAL
from .turn_play import copy_table, play_exactly, totals_that_take
from .turn_solver import BUST, TURN, forget, new_turn

MEMORY = np.dtype(
    [
        ("turn", TURN),
        ("seen", STATE),  # the table that the turn's pay-offs are for
        ("steal", np.float64),  # what a stolen worm counts for
    ],
    align=True,
)


@kernel
def aim_at_worms(rules: Record, state: Record, turn: Record, steal: float) -> None:
    """Pay the worms taken, and charge those returned."""
    turn.enough = totals_that_take(state)
    turn.pay[BUST] = -rules.worms[tile_at(state, state.seat, 0)]
    for total in range(1, MAX_TOTAL + 1):
        weight = 1.0 if victim(state, total) == NO_ONE else steal
        turn.pay[total] = weight * rules.worms[tile_for(state, total)]
    forget(turn)


@kernel
def play_for_worms(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    if copy_table(state, memory.seen):
        aim_at_worms(rules, state, memory.turn, memory.steal)
    return play_exactly(memory.turn, state, choice.moves, choice.values)


def prepare_worms(rules: Rules, players: int, steal: float) -> AgentData:
    """The memory of an agent to which a stolen worm counts as `steal` worms."""
    return AgentData(new_record(MEMORY, turn=new_turn(rules.dice), steal=steal))
