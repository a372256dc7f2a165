"""A move, and the numbers that stand for moves and lists of them in compiled code."""

from __future__ import annotations

from typing import NamedTuple

from gamelab.core.native.kernels import inlined

from .options import Rules
from .track import WAITING

# A code holds a move's fields side by side. These are the bits at which they begin.
_HITS, _TOKEN, _SOURCE = 6, 7, 9
_CODE_BITS = 16
NO_MOVES = 0
"""The empty list. A list of up to four codes is one number, which stays in a register."""


class Move(NamedTuple):
    """Which token moves, from which position to which, and whether it hits an opponent there."""

    token: int
    source: int
    target: int
    hits: bool = False

    def __str__(self) -> str:
        way = "enters" if self.source == WAITING else f"from {self.source} to {self.target}"
        return f"token {self.token} {way}{' and hits' if self.hits else ''}"


@inlined
def encode(token: int, source: int, target: int, hits: bool) -> int:
    """The code of a move."""
    return target | hits << _HITS | token << _TOKEN | (source - WAITING) << _SOURCE


@inlined
def move_of(code: int) -> Move:
    """The move that a code stands for."""
    return Move(
        token=code >> _TOKEN & 0b11,
        source=(code >> _SOURCE) + WAITING,
        target=code & 0b111111,
        hits=code >> _HITS & 1 == 1,
    )


@inlined
def prepended(code: int, codes: int) -> int:
    """A list of codes with one more at its front."""
    return codes << _CODE_BITS | code


@inlined
def nth(codes: int, index: int) -> int:
    """One of a list of codes."""
    return codes >> _CODE_BITS * index & 0xFFFF


def decode(rules: Rules, code: int) -> Move:
    """`move_of` for Python, with nothing to compile."""
    return move_of.py_func(code)  # type: ignore[attr-defined]
