"""The board: positions, ring squares, colours, and where each lies on the cross.

A *position* counts from a player's own start: WAITING, 0 to 39 on the ring, HOME to LAST in the
home row. A *square* counts round the ring from the first seat's start, alike for all players.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.compiled import inlined

ARMS = MAX_TOKENS = 4
ARM = 10
RING = ARMS * ARM
SIX = 6

WAITING = -1
"""The position of a token that is not yet on the board."""
START = 0
HOME = RING
"""The position of the home row's first square."""
LAST = HOME + 3
OFF_RING = RING
"""In place of a square, for a token that waits or is home."""

POSITIONS = (*range(LAST + 1), WAITING)
"""In the order of every table by position, so that WAITING is an index too: the last."""
SQUARE = np.array(
    [[(arm * ARM + p) % RING if START <= p < HOME else OFF_RING for p in POSITIONS]
     for arm in range(ARMS)],
    np.uint8,
)  # fmt: skip
"""The square of each position, for the player on each arm of the cross."""
BIT = np.array([0 if p == WAITING else 1 << p for p in POSITIONS], np.int64)
"""Each position as a member of a set of positions, which is a bit mask."""
WHOLE_RING = (1 << RING) - 1

COLOURS = ("blue", "yellow", "red", "green")
"""By arm."""

GRID = 11
_FIRST_ARM = [(x, 4) for x in range(5)] + [(4, y) for y in (3, 2, 1, 0)] + [(5, 0)]


@inlined
def arm_of(players: int, seat: int) -> int:
    """The arm of the cross at which a seat starts. Two players sit opposite."""
    return 2 * seat if players == 2 else seat


def arms(players: int) -> list[int]:
    """Each seat's arm."""
    return [arm_of.py_func(players, seat) for seat in range(players)]  # type: ignore[attr-defined]


def place(arm: int, position: int, token: int = 0) -> tuple[int, int]:
    """The column and row of a position, from the upper left. Each token has a place to wait."""
    if position == WAITING:
        x, y = token % 2, token // 2
    elif position >= HOME:
        x, y = 1 + position - HOME, GRID // 2
    else:
        (x, y), arm = _FIRST_ARM[position % ARM], arm + position // ARM
    for _ in range(arm % ARMS):
        x, y = GRID - 1 - y, x
    return x, y
