"""TD(λ), its replay and its dense network, on games that are made up here."""

import numpy as np
import pytest

from gamelab.core.solvers.training import DenseNetwork, Examples, Replay, TDLambda, add_later_errors


def game_of(players, label, positions=50):
    shape = positions, players
    return Examples(np.full((*shape, 1), label), np.zeros(shape), np.zeros(shape))


def test_a_target_gains_each_later_error_discounted_by_its_distance():
    values, targets = np.random.default_rng(1).random((2, 5, 3))
    errors = targets - values
    wanted = [values[at] + 0.7 ** np.arange(5 - at) @ errors[at:] for at in range(5)]
    add_later_errors(values, targets, 0.7)
    assert targets == pytest.approx(np.array(wanted))


def test_replay_draws_each_size_of_table_from_the_last_eight_rounds():
    replay = Replay({2: 6, 3: 4}, np.random.default_rng(1), steps=100)
    for number in range(40):
        batches = list(replay.batches([game_of(3, number), game_of(2, number)]))
    assert [table.targets.shape for table in batches[0]] == [(6, 2), (4, 3)]
    assert {table.inputs[0, 0, 0] for batch in batches for table in batch} == set(range(32, 40))


@pytest.mark.parametrize("replayed", [False, True])
def test_a_network_learns_the_chances_that_its_games_show(replayed):
    rng, network = np.random.default_rng(1), DenseNetwork([(2, 16), (16, 1)])
    game = Examples(np.eye(2)[None], np.zeros((1, 2)), np.array([[0.8, 0.2]]))
    first = network.random_weights(rng)
    method = TDLambda(network.gradient, trace_decay=0.7, square_decay=0.99)
    replay = Replay({2: 4}, rng) if replayed else None
    weights = method.train(first, lambda *_: [game], np.geomspace(0.03, 0.001, 200), replay)
    scores = np.exp(np.maximum(weights[:32].reshape(2, 16), 0) @ weights[32:])
    assert scores / scores.sum() == pytest.approx([0.8, 0.2], abs=0.01)
    assert not np.array_equal(weights, first)
