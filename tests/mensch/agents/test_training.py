"""The networks' gradient and their training."""

import numpy as np
import pytest

import gamelab
from gamelab import mensch
from gamelab.core.model.game import whole_state
from gamelab.core.model.rules import packed
from gamelab.core.solvers.training import Examples
from gamelab.core.solvers.weights import Weights
from gamelab.mensch import Game, Rules
from gamelab.mensch.agents import network, training
from gamelab.mensch.agents.network import shipped_weights


def test_the_gradient_is_the_slope_of_the_cross_entropy():
    state = whole_state(Game.from_position([[3, 18, 41], [1, 30], [7]], dice="manual"))
    weights = shipped_weights("master", "bounce").copy()
    position = Examples(np.zeros((1, 3), network.SEAT), np.zeros((1, 3)), np.eye(3)[:1])

    def loss(weights):
        network.judge(packed(Rules()), state, weights, position.inputs[0], position.values[0])
        return -np.log(position.values[0, 0])

    loss(weights)
    gradient = training.gradient_of(weights, [position])
    layers = np.split(
        np.arange(len(weights)), [network.EXPERT_WEIGHTS - 64, network.EXPERT_WEIGHTS]
    )
    for layer in layers:
        for index in layer[np.argsort(-abs(gradient[layer]))[:3]]:
            step = np.float32(0.001) * (np.arange(len(weights)) == index)
            slope = (loss(weights + step) - loss(weights - step)) / 0.002
            assert slope == pytest.approx(gradient[index], rel=0.05, abs=0.001)


def test_training_leaves_the_shipped_weights_alone_and_warns_under_other_rules():
    rules = Rules(tokens=2, must_hit=True)
    before = shipped_weights("master", "bounce").copy()
    trained = mensch.train(rules, games=5, seed=1, progress=False)
    assert np.array_equal(before, shipped_weights("master", "bounce"))
    assert not np.array_equal(before, trained.parameters["weights"].numbers)
    with pytest.warns(gamelab.TuningWarning, match="was trained for tokens=2, must_hit=True"):
        Game.from_position([[3, 18], [1]], die=3).hint(trained)


def random_start(home, games):
    weights = np.random.default_rng(1).normal(0, 0.05, network.MASTER_WEIGHTS).astype(np.float32)
    table = Rules.official(), 2
    return training.train_weights(weights, lambda _: table, np.full(games, 0.003), 1, lambda _: 0)


@pytest.mark.slow
@pytest.mark.parametrize(("learner", "games"), [(training.expert_for, 600), (random_start, 200)])
def test_a_little_training_from_nothing_beats_random_play(learner, games):
    rules = Rules.official()
    weights = [Weights(rules, learner("exact", count), count, 1) for count in (1, games)]
    agents = [mensch.agent("expert", weights=learned) for learned in weights]
    table = gamelab.matchups(rules, agents, "random", 1000, 1, 1)
    assert table["win_low"][1] > max(table["win_high"][0], 0.25)


def test_a_training_too_long_to_plan_is_refused():
    with pytest.raises(ValueError, match=r"games.*10,000,000"):
        mensch.train(games=10**9)
