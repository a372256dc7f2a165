"""The chances that post-mortems rest on."""

import numpy as np
import pytest

import gamelab
from gamelab import patchwork
from gamelab.core.model.game import position_before
from gamelab.core.solvers.judges import judge_for
from gamelab.patchwork import Game, Rules


def chances(game):
    return judge_for(game.rules, 2).values(game._position)


def test_before_the_shuffle_the_chances_are_even():
    assert chances(Game(dice="manual")).tolist() == [0.5, 0.5]


def test_the_same_lead_is_safer_late_than_early():
    early, late = (
        chances(
            Game.from_position([], buttons=[8, 5], positions=[s, s], rules=Rules(leather_steps=[]))
        )
        for s in (0, 50)
    )
    assert 0.5 < early[0] < late[0] < 1


def test_the_chances_add_up_under_extreme_rules():
    rules = Rules([(0, 1, 99, "#")] * 64, track=200, income_steps=range(1, 201))
    game = Game(rules, seed=1)
    for _ in range(20):
        assert chances(game).sum() == pytest.approx(1)
        game.play(game.legal_moves()[-1])


def test_whoever_it_favours_halfway_mostly_wins():
    agent = patchwork.agent("watchful", nodes=100)
    run = gamelab.simulate(Rules(), [agent, agent], 40, seed=8002, jobs=1, record=40)
    games = [run.replay(number) for number in range(40)]
    right = [chances(position_before(game, 25)).argmax() in game.winners for game in games]
    assert np.mean(right) > 0.65
