"""The expert's learned value: each seat's chance of winning from a position between turns.

One small network scores the position from each seat in turn, and a softmax of the scores gives the
chances. So the same weights serve any number of players.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from gamelab.core.files.paths import shipped
from gamelab.core.native.kernels import Array, Record, inlined, kernel

from ..rules.compiled import NOTHING, standing
from ..rules.pieces import MAX_PLAYERS
from .network_inputs import INPUT, INPUTS, describe

# The weights are three matrices, one after the other. Each hidden layer is rectified.
WIDE = 96
NARROW = 32
SHAPES = (INPUTS, WIDE), (WIDE, NARROW), (NARROW, 1)
SECOND_LAYER = INPUTS * WIDE
LAST_LAYER = SECOND_LAYER + WIDE * NARROW
WEIGHT_COUNT = LAST_LAYER + NARROW

NETWORK = np.dtype(
    [
        ("inputs", INPUT, (MAX_PLAYERS,)),
        ("active", np.uint16, (INPUTS,)),
        ("wide", np.float32, (WIDE,)),
        ("narrow", np.float32, (NARROW,)),
        ("standings", np.float64, (MAX_PLAYERS,)),
        ("chances", np.float64, (MAX_PLAYERS,)),
    ],
    align=True,
)


@functools.cache
def shipped_weights() -> Array:
    """The weights that ship with gamelab."""
    return np.load(shipped("data", "pickomino", "expert.npy"))


@inlined
def layer(inputs: Array, weights: Array, outputs: Array, width: int, active: Array) -> None:
    """Weighted sums, rectified. Most inputs are zero, so the others are listed first."""
    count = 0
    for i in range(len(inputs)):
        active[count] = i
        count += inputs[i] != 0
    for j in range(width):
        outputs[j] = 0
    for k in range(count):
        level = inputs[active[k]]
        row = np.uint64(active[k] * width)
        for j in range(width):
            outputs[j] += level * weights[row + np.uint64(j)]
    for j in range(width):
        outputs[j] = max(outputs[j], np.float32(0))


@inlined
def input_row(network: Record, seat: int) -> Array:
    """A seat's inputs as the plain numbers that the first layer takes."""
    return network.inputs[seat : seat + 1].view(np.float32)


@kernel
def score(rules: Record, state: Record, seat: int, weights: Array, network: Record) -> float:
    """How well a seat stands, on the scale of a softmax."""
    row = input_row(network, seat)
    row[:] = 0
    describe(rules, state, network.standings, seat, network.inputs[seat])
    layer(row, weights, network.wide, WIDE, network.active)
    layer(network.wide, weights[SECOND_LAYER:], network.narrow, NARROW, network.active)
    output = 0.0
    for j in range(NARROW):
        output += network.narrow[j] * weights[LAST_LAYER + j]
    return min(max(output, -300.0), 300.0)  # finite under any rules


@kernel
def judge(rules: Record, state: Record, weights: Array, network: Record) -> None:
    """Fill `network.chances` for a position in which a turn begins, or the game has ended."""
    players = state.players
    chances = network.chances
    best = 0.0
    for seat in range(players):
        network.standings[seat] = standing(rules, state, seat)
        best = max(best, network.standings[seat])
    whole = 0.0
    for seat in range(players):
        if state.centre == NOTHING:
            chances[seat] = network.standings[seat] == best
        else:
            chances[seat] = math.exp(score(rules, state, seat, weights, network))
        whole += chances[seat]
    for seat in range(players):
        chances[seat] /= whole
