import numpy as np
import pytest

import gamelab
from gamelab.core.solvers.judges import judge_for
from gamelab.perudo import Game, Rules
from gamelab.perudo.rules.hands import hand_chance, hands_of


def estimate(counts, hands):
    game = Game.from_position(counts, hands, dice="manual")
    return judge_for(game.rules, len(counts)).values(game._position)


@pytest.mark.parametrize("counts", [(3, 1), (3, 5, 0, 1)])
def test_the_value_before_a_roll_is_the_mean_over_all_hands(counts):
    others = [None if not count else "6" * count for count in counts[1:]]
    mean = sum(hand_chance(hand) * estimate(counts, [hand, *others]) for hand in hands_of(3))
    assert mean == pytest.approx(estimate(counts, [None, *others]))


def test_pacos_and_dice_alike_are_luck():
    poor, alike, pacos = (estimate([5, 5], [hand, None])[0] for hand in ("23456", "44446", "11446"))
    assert poor < estimate([5, 5], None)[0] < min(alike, pacos)


@pytest.mark.parametrize("rules", [Rules(), Rules.official(), Rules(dice=1)])
def test_every_estimate_is_a_share_of_the_win(rules):
    game = gamelab.simulate(rules, ["idm"] * 5, 1, seed=1, jobs=1).replay(0)
    values = np.array([judge_for(rules, 5).values(position) for position in game._before])
    assert values.min() >= 0
    assert values.sum(axis=1) == pytest.approx(1)
