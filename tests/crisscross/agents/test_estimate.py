"""The estimate of a position, on which post-mortems rest."""

import numpy as np
import pytest

import gamelab
from gamelab.core.model.game import whole_state
from gamelab.core.model.rules import packed
from gamelab.crisscross import Game, Rules, advise
from tests.support.games import play_randomly

ONE_PAIR = "12345 / 23451 / 34512 / 45123 / 512.."


def estimates(*games):
    estimator, rules = Game.engine.kernels.estimator, games[0].rules
    data = estimator.prepare(rules, games[0].players)
    values = np.zeros((len(games), games[0].players))
    for game, row in zip(games, values, strict=True):
        state = whole_state(game)
        estimator.estimate(packed(rules), state, row, data.memory, data.weights)
        assert state == whole_state(game)
    return values


def test_a_lone_player_starts_with_about_the_experts_mean():
    mean = gamelab.simulate(Rules(), ["expert"], 2000, seed=1).games["score"].mean()
    assert estimates(Game(dice="manual"))[0, 0] == pytest.approx(mean, abs=1.5)


def test_the_last_two_rolls_of_a_lone_player_are_exact():
    game = gamelab.simulate(Rules(), ["expert"], 1, seed=1).replay(0)
    game.undo(), game.undo()
    assert estimates(game)[0, 0] == pytest.approx(advise(game)["value"][0], abs=1e-4)


def test_before_the_last_roll_the_shares_are_those_of_all_rolls():
    sheets = [ONE_PAIR, "12345 / 23451 / 34512 / 45123 / ..512"]
    wins = np.zeros(2)
    for roll in np.ndindex(6, 6):
        game = Game.from_position(sheets, np.add(roll, 1))
        while not game.over:
            game.play(game.hint("greedy")["move"][0])
        wins[list(game.winners)] += 1 / 36 / len(game.winners)
    assert 0 < wins[0] < 1
    assert estimates(Game.from_position(sheets, dice="manual"))[0] == pytest.approx(wins)


def test_the_order_of_the_dice_does_not_matter():
    sheets = play_randomly(Game(players=2, seed=1), 8).view().grids
    one, other = estimates(*(Game.from_position(sheets, roll) for roll in ("2 5", "5 2")))
    assert one.tolist() == other.tolist()


@pytest.mark.parametrize(
    "rules", [Rules.official(), Rules(2, 1), Rules(4, 20, [-1000], 1000, 10, "free")], ids=repr
)
def test_shares_sum_to_one_in_every_position(rules):
    game, positions = Game(rules, 3, seed=1, dice="manual"), []
    while not game.over:
        positions.append(game.copy())
        game.roll() if game.to_move == gamelab.CHANCE else play_randomly(game, 1)
    shares = estimates(*positions)
    assert shares.min() >= 0
    assert shares.sum(axis=1) == pytest.approx(1)
