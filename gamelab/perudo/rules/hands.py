"""Every hand that can be rolled, numbered."""

from __future__ import annotations

import itertools
import math

import numpy as np

from gamelab.core.native.kernels import Record, kernel

from .options import FACES, MAX_HAND, PACO


def hands_of(size: int) -> list[tuple[int, ...]]:
    """Every hand of so many dice, each in rising order."""
    return list(itertools.combinations_with_replacement(range(1, FACES + 1), size))


def hand_chance(hand: tuple[int, ...]) -> float:
    """The chance to roll a hand, in any order."""
    alike = math.prod(math.factorial(hand.count(face)) for face in set(hand))
    return math.factorial(len(hand)) / alike / FACES ** len(hand)


def counting(hand: tuple[int, ...], face: int, wild: bool) -> int:
    """The dice of a hand that count for a face, with pacos wild or not."""
    return sum(die == face or (wild and die == PACO) for die in hand)


HANDS = [hand for size in range(MAX_HAND + 1) for hand in hands_of(size)]
FIRST_HAND = np.cumsum([0] + [len(hands_of(size)) for size in range(MAX_HAND + 1)])
"""Hands of n dice are numbered from FIRST_HAND[n] up to FIRST_HAND[n + 1]."""
HAND_CHANCE = np.array([hand_chance(hand) for hand in HANDS])
SUPPORT = np.array(
    [
        [[counting(hand, face, not palifico) for face in range(FACES + 1)] for hand in HANDS]
        for palifico in (False, True)
    ],
    np.int8,
)
"""By palifico, hand and face: the dice that count."""


@kernel
def holds(now: Record, seat: int, hand: int) -> bool:
    same = True
    for face in range(1, FACES + 1):
        same &= SUPPORT[1, hand, face] == now.held[seat, face]
    return same


@kernel
def hand_number(now: Record, seat: int) -> int:
    """The number of a seat's hand."""
    hand = FIRST_HAND[now.dice[seat]]
    while not holds(now, seat, hand):
        hand += 1
    return hand
