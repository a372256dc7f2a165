"""Bids and calls, and the numbers that stand for them in compiled code."""

from __future__ import annotations

from typing import NamedTuple

from gamelab.core.native.kernels import kernel

from .options import FACES, MAX_DICE, PACO

CALLS = ("dudo", "calza", "pass")
DUDO, CALZA, PASS, FIRST_BID = range(4)
MAX_BIDS = MAX_DICE * FACES
"""The number of different bids, none of which can come twice in a round."""
FACE_ORDER = (*range(2, FACES + 1), PACO)
"""The order in which bids are listed."""


class Bid(NamedTuple):
    """The claim that the table holds at least `quantity` dice of `face`. Face 1 is the paco.

    >>> print(Bid(9, 4), "and", Bid(4, 1))
    9x4 and 4 pacos
    """

    quantity: int
    face: int

    def __str__(self) -> str:
        if self.face == PACO:
            return f"{self.quantity} {'paco' if self.quantity == 1 else 'pacos'}"
        return f"{self.quantity}x{self.face}"


class Call(NamedTuple):
    """Either "dudo" (the bid is false), "calza" (it is exact) or, out of turn, "pass"."""

    action: str

    def __str__(self) -> str:
        return self.action


def encode(move: Bid | Call) -> int:
    """A move's code."""
    return CALLS.index(move.action) if isinstance(move, Call) else bid_code(*move)


def decode(code: int) -> Bid | Call:
    """The move that a code stands for."""
    return Call(CALLS[code]) if code < FIRST_BID else Bid(*bid_of(int(code)))


@kernel
def bid_code(quantity: int, face: int) -> int:
    return FIRST_BID + (quantity - 1) * FACES + face - 1


@kernel
def bid_of(code: int) -> tuple[int, int]:
    """The quantity and face of a bid."""
    return (code - FIRST_BID) // FACES + 1, (code - FIRST_BID) % FACES + 1
