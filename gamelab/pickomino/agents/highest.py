"""The beginner: keep the highest face, and stop as soon as possible."""

from __future__ import annotations

from gamelab.core.native.kernels import Choice, Record, kernel

from ..rules.pieces import ROLL, STOP


@kernel
def keep_highest(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    moves, values = choice.moves, choice.values
    for i in range(len(moves)):
        values[i] = -1 if moves[i] == ROLL else moves[i]
    return 0 if moves[0] == STOP else len(moves) - 1
