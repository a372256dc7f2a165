"""How unusual a roll is, and the tests for loaded dice."""

import collections
import itertools

import numpy as np
import pytest
from scipy import stats

from gamelab.pickomino import check_dice, roll_probability
from gamelab.pickomino.analysis.fairness import roll_rarity

ROLLS = [(1, 2, 2, 4, 6), (3, 6, 6), (5,)]


def test_a_rolls_chance_and_rarity_agree_with_counting_every_roll():
    seen = collections.Counter(tuple(sorted(r)) for r in itertools.product(range(1, 7), repeat=4))
    for roll, times in seen.items():
        assert roll_probability(roll) == pytest.approx(times / 6**4)
        assert roll_rarity(roll) == pytest.approx(
            sum(n for n in seen.values() if n <= times) / 6**4
        )


def test_a_small_samples_p_value_agrees_with_counting_every_roll():
    every = np.array(list(itertools.product(range(6), repeat=6)))
    squares = sum((every == face).sum(axis=1) ** 2 for face in range(6))
    worms = (every == 5).sum(axis=1)
    expected = [(squares >= 16 + 1 + 1).mean(), (worms >= 4).mean()]
    assert check_dice("w w w w 1 2")["p_value"].tolist() == pytest.approx(expected)


def test_a_large_samples_p_values_agree_with_scipy():
    counts = [90, 100, 95, 105, 85, 135]
    check = check_dice(np.repeat(np.arange(1, 7), counts))
    worms = stats.binomtest(135, sum(counts), 1 / 6, "greater")
    assert check["p_value"].tolist() == pytest.approx(
        [stats.chisquare(counts).pvalue, worms.pvalue]
    )
    assert check["suspicious"].all()


@pytest.mark.parametrize("dice", [30, 600])
def test_fair_dice_fail_no_more_often_than_the_level(dice):
    samples = np.random.default_rng(1).integers(1, 7, (400, dice)).astype(str)
    failed = [check_dice(" ".join(faces), level=0.2)["suspicious"].any() for faces in samples]
    assert 0.08 < np.mean(failed) < 0.24


@pytest.mark.parametrize(
    "rolls", ["1 2 2 4 w\n3 w w\n5", "1224W, 3ww; 5", ["1224w", [3, 6, 6], 5], ROLLS]
)
def test_rolls_are_taken_as_people_type_them(rolls):
    assert check_dice(rolls).attrs["counts"] == (1, 2, 1, 1, 1, 3)


@pytest.mark.parametrize(
    "rolls", ["", [], "1 2 7", None, [True], [1.5], {1, 2}, itertools.repeat(1)]
)
def test_bad_rolls_are_refused_by_name(rolls):
    with pytest.raises((ValueError, TypeError), match="rolls"):
        check_dice(rolls)
