"""The board: its positions, its ring squares and its colours.

A *position* counts from a player's own start: WAITING, 0 to 39 on the ring, HOME to LAST in the
home row. A *square* counts round the ring from the first seat's start, alike for all players.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import inlined

ARMS = 4
ARM = 10
"""The squares from one start to the next."""
RING = ARMS * ARM
HOME_ROW = 4
MAX_TOKENS = 4
SIX = 6

WAITING = -1
"""The position of a token that is not yet on the board."""
START = 0
HOME = RING
"""The position of the home row's first square."""
LAST = HOME + HOME_ROW - 1
POSITIONS = tuple(range(WAITING, LAST + 1))

NOWHERE = WAITING - 1
"""In place of a position: for a token that is not in the game, or cannot move."""
SLOTS = 64
"""The length of a table by position. NOWHERE and WAITING are its last two entries."""
OFF_RING = RING
"""In place of a square, for a token that waits or is home."""
SQUARE = np.full((ARMS, SLOTS), OFF_RING, np.uint8)
"""The square of each position, for the player on each arm of the cross."""
SQUARE[:, :RING] = (ARM * np.arange(ARMS)[:, None] + np.arange(RING)) % RING

COLOURS = ("blue", "yellow", "red", "green", "purple", "black", "sky", "grey")
"""By seat. Only a rulebook has more than four."""


@inlined
def slot(position: int) -> int:
    """A position's index in a table. It is never negative, which spares compiled code a test."""
    return position & (SLOTS - 1)


def seated_arms(players: int) -> list[int]:
    """The arm at which each seat starts. The players spread out, so two sit opposite."""
    return [seat * ARMS // players for seat in range(players)]
