"""Each seat's chance of winning at any moment."""

import numpy as np
import pytest

import gamelab
from gamelab.core.model.game import whole_state
from gamelab.core.model.rules import packed
from gamelab.pickomino import Game, Rules
from gamelab.pickomino.agents.expert import ESTIMATOR

TABLES = [
    (Rules(), 2),
    (Rules(dice=6, tiles=range(14, 24), flip_returned=True), 7),
    (Rules(dice=5, tiles=[12, 14, 17, 20]), 2),
]


def estimator_for(rules, players):
    data = ESTIMATOR.prepare(rules, players)

    def estimate(state):
        values = np.zeros(players)
        ESTIMATOR.estimate(packed(rules), state, values, data.memory, data.weights)
        return values

    return estimate


def positions(rules, players, steps):
    game = Game(rules, players, seed=3, dice="manual")
    while not game.over and len(game.history) < steps:
        yield game
        if game.to_move == gamelab.CHANCE:
            game.roll()
        else:
            game.play(game.hint("highest")["move"][0])


@pytest.mark.parametrize(("rules", "players"), TABLES)
def test_the_chances_before_a_roll_are_the_mean_of_those_after_it(rules, players):
    estimate = estimator_for(rules, players)
    for game in positions(rules, players, 60):
        before = estimate(whole_state(game))
        assert before.min() >= 0
        assert before.sum() == pytest.approx(1)
        if game.to_move != gamelab.CHANCE:
            continue
        dice = rules.dice - len(game.view().kept)
        mean = np.zeros(players)
        for roll, ways in gamelab.Dice(dice).items():
            state = whole_state(game)
            game.engine.kernels.roll(packed(rules), state, np.array(roll))
            mean += ways / 6**dice * estimate(state)
        assert mean == pytest.approx(before, abs=1e-5 if len(rules.tiles) <= 5 else 1e-9)


def test_after_a_keep_the_mover_has_the_chance_that_expert_gives_its_move():
    estimate = estimator_for(Rules(), 3)
    for game in positions(Rules(), 3, 80):
        if game.legal_moves() and game.view().kept:
            own = estimate(whole_state(game))[game.to_move]
            assert own == pytest.approx(game.hint("expert")["value"][0])
