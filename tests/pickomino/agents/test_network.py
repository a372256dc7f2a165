"""The expert's network and its training."""

import numpy as np
import pytest

from gamelab.core.model.adapters import view_record
from gamelab.core.model.rules import packed
from gamelab.core.solvers.training import Examples
from gamelab.pickomino import Game, Rules
from gamelab.pickomino.agents import expert as network
from gamelab.pickomino.agents import training
from gamelab.pickomino.agents.expert import new_memory
from gamelab.pickomino.agents.training import DENSE


def chances(weights, *table):
    memory, game = new_memory(Rules()), Game.from_position(*table, dice="manual")
    network.judge(packed(Rules()), view_record(game.view(0)), weights, memory["network"])
    return memory["network"]["chances"][: game.players]


def test_expert_knows_that_a_low_tile_shields_a_high_one():
    weights = network.shipped_weights()
    assert chances(weights, None, [[33, 21], [34]])[0] > chances(weights, None, [[21, 33], [34]])[0]


def test_the_gradient_is_the_slope_of_the_compiled_networks_loss():
    rng, table = np.random.default_rng(1), ([21, 24, 30], [[25, 22], [36], []])
    weights, target = DENSE.random_weights(rng), np.array([[0.2, 0.7, 0.1]], np.float32)
    memory, state = (
        new_memory(Rules()),
        view_record(Game.from_position(*table, dice="manual").view(0)),
    )
    network.judge(packed(Rules()), state, weights, memory["network"])
    inputs = memory["network"]["inputs"][:3].view(np.float32).reshape(1, 3, -1)
    gradient = DENSE.gradient(weights, [Examples(inputs, chances(weights, *table)[None], target)])
    up, down = (
        -target[0] @ np.log(chances(weights + step * gradient, *table)) for step in (1e-4, -1e-4)
    )
    assert (up - down) / 2e-4 == pytest.approx(gradient @ gradient, rel=0.02)


@pytest.mark.slow
def test_a_little_training_comes_near_the_shipped_weights():
    tables = [([21, 22, 23], [[30, 31], [25]]), ([22, 26, 27], [[24], [33, 25], [29, 21]])]
    tables += [(None, [[], []]), ([23, 24], [[21], [34, 35]])]

    def error(weights):
        shipped = network.shipped_weights()
        return max(abs(chances(weights, *t) - chances(shipped, *t)).max() for t in tables)

    untrained = DENSE.random_weights(np.random.default_rng(1))
    assert error(training.weights_from_nothing(5, 1000, seed=1)) < error(untrained) / 2


def test_a_training_too_long_to_plan_is_refused():
    with pytest.raises(ValueError, match=r"games.*10,000,000"):
        training.train(games=10**9)
