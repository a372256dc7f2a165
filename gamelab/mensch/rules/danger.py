"""Where a token can be hit, and from where it could hit. Bounces and blocking are left aside."""

from __future__ import annotations

from gamelab.core.native.kernels import Record, kernel

from .sets import ONLY, as_positions, as_squares, one_die_ahead, one_die_behind, without
from .track import ARMS, START


@kernel(forceinline=True)
def unsafe_positions(state: Record, seat: int) -> int:
    """Where an opponent is up to six squares behind on a path that passes, or waits to enter."""
    squares = 0
    for other in range(ARMS):
        entry = ONLY[START] * (state.waiting[other] > 0)
        reach = one_die_ahead(state.held[other]) | entry
        squares |= as_squares(reach, state.arms[other]) * (other != seat)
    return as_positions(squares, state.arms[seat])


@kernel
def chasing_positions(state: Record, seat: int) -> int:
    """From where one die would hit an opponent."""
    taken = as_positions(state.taken, state.arms[seat])
    return one_die_behind(without(taken, state.held[seat]))
