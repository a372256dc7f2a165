"""Playing each turn for the most points, blind to the tiles."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Array, Choice, Record, kernel

from ..rules.compiled import bits
from ..rules.options import Rules
from ..rules.pieces import MAX_TOTAL
from .turn_play import play_exactly
from .turn_solver import BUST, forget, new_turn


def aim_blindly(turn: Record, pay: Array | float, minimum: int) -> None:
    """Pay so much for each total of at least `minimum`, whatever the table, and 0 for a bust."""
    turn["pay"] = pay
    turn["enough"] = bits(range(minimum, MAX_TOTAL + 1))
    turn["pay"][BUST] = 0
    forget(turn)


@kernel
def play_for_points(rules: Record, state: Record, turn: Record, choice: Choice) -> int:
    return play_exactly(turn, state, choice.moves, choice.values)


def prepare_points(rules: Rules, players: int) -> AgentData:
    """A solver that is aimed once and for all."""
    turn = new_turn(rules.dice)
    aim_blindly(turn, np.arange(MAX_TOTAL + 1), rules.tiles[0])
    return AgentData(turn)
