"""Sets of positions or squares as bit masks, which the rules and the agents use by name."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import inlined

from .track import ARM, ARMS, LAST, OFF_RING, RING, SIX, SLOTS, SQUARE, slot

ONLY = np.array([1 << p if p <= LAST else 0 for p in range(SLOTS)], np.int64)
"""The set of one position. That of WAITING or NOWHERE is empty."""
_ONLY_SQUARE = np.where(SQUARE == OFF_RING, 0, ONLY[SQUARE])
WHOLE_RING = (1 << RING) - 1
_SIZES = np.array([bits.bit_count() for bits in range(1 << SIX)], np.int64)


def members(positions: int) -> tuple[int, ...]:
    """A set's members, in order."""
    return tuple([position for position in range(LAST + 1) if positions >> position & 1])


@inlined
def overlap(some: int, others: int) -> bool:
    """Whether two sets have a member in common."""
    return some & others != 0


@inlined
def contains(positions: int, position: int) -> bool:
    """Whether a position is in a set."""
    return positions >> slot(position) & 1 == 1


@inlined
def without(some: int, others: int) -> int:
    """The members of one set that are not in another."""
    return some & ~others


@inlined
def moved(positions: int, source: int, target: int) -> int:
    """A set of positions after the token on one of them has moved."""
    return positions ^ ONLY[slot(source)] ^ ONLY[slot(target)]


@inlined
def moved_on_ring(squares: int, arm: int, source: int, target: int) -> int:
    """A set of ring squares after a token has moved, whose positions count from `arm`."""
    return squares ^ _ONLY_SQUARE[arm, slot(source)] ^ _ONLY_SQUARE[arm, slot(target)]


@inlined
def as_squares(positions: int, arm: int) -> int:
    """A set of ring positions that count from an arm, as squares."""
    return (positions << ARM * arm | positions >> RING - ARM * arm) & WHOLE_RING


@inlined
def as_positions(squares: int, arm: int) -> int:
    """A set of ring squares, as the player on an arm counts them."""
    return as_squares(squares, ARMS - arm)


@inlined
def one_die_ahead(positions: int) -> int:
    """The ring positions that lie one to six steps ahead of any in a set."""
    by_one_or_two = positions << 1 | positions << 2
    return (by_one_or_two | by_one_or_two << 2 | by_one_or_two << 4) & WHOLE_RING


@inlined
def one_die_behind(positions: int) -> int:
    """The positions that lie one to six steps behind any in a set."""
    by_one_or_two = positions >> 1 | positions >> 2
    return by_one_or_two | by_one_or_two >> 2 | by_one_or_two >> 4


@inlined
def count_behind(positions: int, position: int, dice: int) -> int:
    """How many of a set lie 1 to 6 steps behind a position, or with two `dice` 7 to 12."""
    window = positions << dice * SIX >> position
    return _SIZES[window & (1 << SIX) - 1]
