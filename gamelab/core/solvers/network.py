"""A small network over a few of many inputs. Its sums have one order, whatever the cores."""

from __future__ import annotations

import numpy as np

from ..native.kernels import Array, kernel

FIRST, SECOND = 128, 32
"""The units of its two rectified layers."""


def weight_count(rows: int, players: int) -> int:
    """The size of a network with so many inputs. Theirs are the last weights."""
    return SECOND * players + FIRST * SECOND + rows * FIRST


def layers_in(weights: Array, players: int) -> tuple[Array, Array, Array]:
    """Its three matrices from the inputs on, in the memory of the `weights`."""
    last, middle, first = np.split(weights, [SECOND * players, weight_count(0, players)])
    return first.reshape(-1, FIRST), middle.reshape(FIRST, SECOND), last.reshape(SECOND, players)


@kernel(inline="always")
def add_scaled(total: Array, factor: float, row: Array) -> None:
    for i in range(len(total)):
        total[i] += factor * row[i]


@kernel
def run(
    layers: tuple[Array, ...], inputs: Array, softmax: bool, lower: Array, upper: Array, out: Array
) -> None:
    """Fill in the units and each seat's value for one position.

    `inputs` has a start for each seat's output, and then pairs of a row and its strength.
    """
    first, middle, last = layers
    players = len(out)
    lower[:] = 0
    upper[:] = 0
    for at in range(players, len(inputs), 2):
        if inputs[at + 1]:
            add_scaled(lower, inputs[at + 1], first[int(inputs[at])])
    for unit in range(FIRST):
        if lower[unit] > 0:
            add_scaled(upper, lower[unit], middle[unit])
    top, total = -np.inf, 0.0
    for seat in range(players):
        out[seat] = inputs[seat]
        for unit in range(SECOND):
            out[seat] += max(upper[unit], 0) * last[unit, seat]
        top = max(top, out[seat])
    if softmax:
        for seat in range(players):
            out[seat] = np.exp(out[seat] - top)
            total += out[seat]
        for seat in range(players):
            out[seat] /= total


@kernel
def forward(layers: tuple[Array, ...], inputs: Array, softmax: bool, values: Array) -> None:
    """Fill a row of `values` for each row of `inputs`."""
    lower, upper = np.empty(FIRST, np.float32), np.empty(SECOND, np.float32)
    for row in range(len(inputs)):
        run(layers, inputs[row], softmax, lower, upper, values[row])


@kernel
def backward(
    layers: tuple[Array, ...],
    inputs: Array,
    softmax: bool,
    targets: Array,
    slopes: tuple[Array, ...],
) -> None:
    """Add up the gradient of the mean cross-entropy, or without `softmax` of the squared error."""
    _, middle, last = layers
    players = targets.shape[1]
    lower, upper = np.empty(FIRST, np.float32), np.empty(SECOND, np.float32)
    lower_error, upper_error = np.empty(FIRST, np.float32), np.empty(SECOND, np.float32)
    out = np.empty(players)
    for row in range(len(inputs)):
        run(layers, inputs[row], softmax, lower, upper, out)
        for unit in range(SECOND):
            upper_error[unit] = 0
            for seat in range(players if upper[unit] > 0 else 0):
                error = (out[seat] - targets[row, seat]) / len(inputs)
                slopes[2][unit, seat] += error * upper[unit]
                upper_error[unit] += error * last[unit, seat]
        for unit in range(FIRST):
            total = np.float32(0)
            if lower[unit] > 0:
                add_scaled(slopes[1][unit], lower[unit], upper_error)
                for above in range(SECOND):
                    total += upper_error[above] * middle[unit, above]
            lower_error[unit] = total
        for at in range(players, inputs.shape[1], 2):
            if inputs[row, at + 1]:
                add_scaled(slopes[0][int(inputs[row, at])], inputs[row, at + 1], lower_error)
