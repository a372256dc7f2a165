"""Each seat's chance to win, from a small neural network.

One network rates each seat in turn, from what `describe` says of it, and a softmax turns the
ratings into chances. The weights are one flat array: a row of HIDDEN numbers for each input, and a
row for the rating. That is the expert's. The master's goes on with the weights of two sets of
TRAITS: a seat's rating gains the products of what it minds and what its rivals show.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from gamelab.core.native.kernels import OVER, Array, Record, int64, kernel

from .network_inputs import INPUT_FIELDS, INPUT_ROWS, describe

HIDDEN = 64
TRAITS = 8
RATING_ROW = INPUT_ROWS
EXPERT_WEIGHTS = (RATING_ROW + 1) * HIDDEN
MASTER_WEIGHTS = EXPERT_WEIGHTS + HIDDEN * 2 * TRAITS
USUAL_RIVALS = 3

SEAT = np.dtype(
    [
        ("hidden", np.float32, (HIDDEN,)),
        ("traits", np.float32, (2 * TRAITS,)),  # what it minds, and then what it shows
        *INPUT_FIELDS,
    ],
    align=True,
)
"""What the network holds for one seat."""


@kernel(forceinline=True)
def at(row: int, unit: int) -> int:
    """Where a weight is. Unsigned, so that loops over units need no test for a negative index."""
    return np.uint64(row * HIDDEN + unit)  # type: ignore[return-value]


@kernel(forceinline=True)
def trait_at(unit: int, trait: int) -> int:
    """Where the weight of a hidden unit in a trait is."""
    return np.uint64(EXPERT_WEIGHTS + unit * 2 * TRAITS + trait)  # type: ignore[return-value]


@kernel(forceinline=True)
def width(weights: Array) -> int:
    """HIDDEN, as a number that the compiler does not know: it vectorises only such loops."""
    return HIDDEN * (len(weights) // EXPERT_WEIGHTS)


@kernel
def rate(seat: Record, weights: Array) -> float:
    """A seat's rating by itself, from its inputs."""
    seat.hidden[:] = 0
    for index in range(seat.inputs):
        row = int64(seat.rows[index])
        amount = seat.amounts[index]
        for unit in range(width(weights)):
            seat.hidden[unit] += amount * weights[at(row, unit)]
    rating: Any = np.float32(0)
    for unit in range(HIDDEN):
        seat.hidden[unit] = max(seat.hidden[unit], np.float32(0))
        rating += seat.hidden[unit] * weights[at(RATING_ROW, unit)]
    return rating


@kernel(forceinline=True)
def find_traits(seat: Record, weights: Array) -> None:
    """Fill in the traits of a seat that has been rated. Four at a time keep the processor busy."""
    for trait in range(0, 2 * TRAITS, 4):
        a = b = c = d = np.float32(0)
        for unit in range(HIDDEN):
            a += seat.hidden[unit] * weights[trait_at(unit, trait)]
            b += seat.hidden[unit] * weights[trait_at(unit, trait + 1)]
            c += seat.hidden[unit] * weights[trait_at(unit, trait + 2)]
            d += seat.hidden[unit] * weights[trait_at(unit, trait + 3)]
        seat.traits[trait : trait + 4] = a, b, c, d


@kernel(forceinline=True)
def rivalry(seat: Record, rival: Record) -> float:
    """What one rival's standing adds to a seat's rating."""
    total = 0.0
    for trait in range(TRAITS):
        total += seat.traits[trait] * rival.traits[TRAITS + trait]
    return total


@kernel
def chances_of(seats: Array, players: int, weights: Array, chances: Array) -> None:
    """Fill in each seat's chance to win, from its inputs."""
    for seat in range(players):
        chances[seat] = rate(seats[seat], weights)
    if len(weights) == MASTER_WEIGHTS:
        for seat in range(players):
            find_traits(seats[seat], weights)
        share = min(1, USUAL_RIVALS / (players - 1))  # it never met a larger table
        for seat in range(players):
            for rival in range(players):
                if rival != seat:
                    chances[seat] += share * rivalry(seats[seat], seats[rival])
    total = 0.0
    for seat in range(players):
        chances[seat] = np.exp(chances[seat])
        total += chances[seat]
    for seat in range(players):
        chances[seat] /= total


@kernel
def judge(rules: Record, state: Record, weights: Array, seats: Array, chances: Array) -> None:
    """Fill in each seat's chance to win, for a game that waits for a roll or is over."""
    if state.to_move == OVER:
        for seat in range(state.players):
            chances[seat] = state.home[seat] == rules.tokens
        return
    for seat in range(state.players):
        describe(rules, state, seat, seats[seat])
    chances_of(seats, int64(state.players), weights, chances)
