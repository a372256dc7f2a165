"""What the learner sees of a state, and the network that it learns."""

import dataclasses
import random

import numpy as np
import pytest

from gamelab.core.solvers import network
from gamelab.core.solvers.inputs import fitted_inputs


@dataclasses.dataclass(frozen=True)
class Hand:
    cards: frozenset
    dice: tuple
    phase: str | None


def names_on(inputs, state):
    pairs = np.frombuffer(inputs([("state", state)]), np.float32).reshape(-1, 2)
    return {list(inputs.rows)[int(row)] for row, strength in pairs if strength}


def test_sets_dice_words_and_dataclasses_all_become_inputs():
    hands = [Hand(frozenset("AK"), (2, 2, 5), "bid"), Hand(frozenset("Q"), (1,), None)]
    inputs, _ = fitted_inputs([[("state", hand)] for hand in hands])
    seen = names_on(inputs, hands[0])
    assert {"state.0#'K'=1.0", "state.1#2.0=2.0", "state.1.2=5.0", "state.2='bid'"} <= seen
    assert not seen & names_on(inputs, hands[1]) - {"state.1.0"}


def test_a_mask_is_read_bit_by_bit_and_a_board_letter_by_letter():
    rng, states = random.Random(1), []
    for _ in range(30):
        mask = 2**13 - 1
        for bit in rng.sample(range(13), 13):
            states.append((mask := mask ^ 1 << bit, "".join(rng.choices("XO.", k=9))))
    inputs, _ = fitted_inputs([[("state", state)] for state in states])
    seen = names_on(inputs, (0b1001, "X.......O"))
    assert {name for name in seen if "&" in name} == {"state.0&0", "state.0&3"}
    assert {"state.1.0=X", "state.1.8=O"} <= seen


@pytest.mark.parametrize("softmax", [True, False])
def test_the_gradient_is_the_slope_of_the_loss(softmax):
    rng = np.random.default_rng(1)
    weights = rng.normal(0, 0.2, network.weight_count(5, 2)).astype(np.float32)
    inputs, targets = np.float32([[0.1, -0.2, 0, 1, 3, 0.5, 0, 0]]), np.array([[0.3, 0.7]])

    def loss(weights):
        values = np.empty((1, 2))
        network.forward(network.layers_in(weights, 2), inputs, softmax, values)
        return -(targets * np.log(values)).sum() if softmax else ((values - targets) ** 2).sum() / 2

    slope = np.zeros_like(weights)
    layers = network.layers_in(weights, 2)
    network.backward(layers, inputs, softmax, targets, network.layers_in(slope, 2))
    rise = loss(weights + 1e-4 * slope) - loss(weights - 1e-4 * slope)
    assert rise / 2e-4 == pytest.approx(slope @ slope, rel=0.03)


@pytest.mark.parametrize("members", [{}, {"__slots__": ("hand", "seat")}])
def test_a_state_of_ones_own_class_is_read_by_its_attributes(members):
    def state(seat):
        made = kind()
        made.hand, made.seat = [3, 4], seat
        return made

    kind = type("Own", (), members)
    inputs, _ = fitted_inputs([[("state", state(seat))] for seat in (0, 1)])
    assert names_on(inputs, state(0)) == names_on(inputs, state(0)) != names_on(inputs, state(1))
    assert any(name.endswith("#3.0=1.0") for name in inputs.rows)
