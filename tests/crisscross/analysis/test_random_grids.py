"""Random grids and their exact means."""

import itertools

import numpy as np
import pandas as pd
import pytest

from gamelab import crisscross
from gamelab.crisscross import Rules, expected_score, random_grids, random_scores, score_grid

MEANS = [
    (5, 6, (2, 3, 8, 10), -13.518519),
    (5, 5, (2, 3, 8, 10), -6.105600),
    (4, 6, (2, 3, 8, 10), -19.305556),
    (4, 5, (2, 3, 8, 10), -14.080000),
    (6, 6, (2, 3, 8, 10), -5.644290),
    (6, 5, (2, 3, 8, 10), 4.023040),
    (5, 4, (2, 3, 8, 10), 4.125000),
    (5, 3, (2, 3, 8, 10), 19.259259),
    (5, 6, (2, 4, 8, 16), -12.675926),
    (5, 5, (2, 4, 8, 16), -4.915200),
]


@pytest.mark.parametrize(("size", "faces", "table", "mean"), MEANS)
def test_exact_and_sampled_means_are_the_reference(size, faces, table, mean):
    rules = Rules(size, faces, table)
    assert expected_score(rules) == pytest.approx(mean, abs=1e-6)
    scores = random_scores(200_000, rules, seed=1)
    assert abs(scores.mean() - mean) < 4 * scores.std() / len(scores) ** 0.5


def test_the_whole_distribution_is_that_of_all_small_grids():
    rules = Rules(size=3, faces=3, table=[2, 7])
    every = score_grid(np.reshape(list(itertools.product((1, 2, 3), repeat=9)), (-1, 3, 3)), rules)
    assert expected_score(rules) == pytest.approx(every.mean())
    drawn = crisscross.score_distribution(500_000, rules, seed=2)
    exact = np.array([np.mean(every == score) for score in drawn["score"]])
    assert (abs(drawn["share"] - exact) < 4.5 * np.sqrt(exact / 500_000)).all()


def test_a_seed_gives_the_same_grids_however_many_are_drawn():
    many = random_scores(2**20 + 300, seed=3)
    assert np.array_equal(many[:1000], score_grid(random_grids(1000, seed=3)))
    assert not np.array_equal(many[:300], many[-300:])
    assert not np.array_equal(many[:300], random_scores(300, seed=4))


def test_a_distribution_is_described_as_numpy_would_its_scores():
    scores = random_scores(5001, seed=5)
    found = crisscross.describe_scores(crisscross.score_distribution(5001, seed=5)).iloc[0]
    expected = scores.mean(), scores.std(ddof=1), np.median(scores), np.mean(scores >= 20)
    assert found[["mean", "sd", "median", "reach"]].tolist() == pytest.approx(expected)
    assert (found["min"], found["max"]) == (scores.min(), scores.max())


def test_a_drawn_seed_is_recorded():
    drawn = crisscross.score_distribution(100)
    assert drawn.equals(crisscross.score_distribution(100, seed=drawn.attrs["seed"]))


@pytest.mark.parametrize("other", [Rules(faces=5), Rules(faces=1)], ids=repr)
def test_distributions_under_two_sets_of_rules_are_not_pooled(other):
    both = pd.concat([crisscross.score_distribution(100, rules, 1) for rules in (Rules(), other)])
    with pytest.raises(ValueError, match="one set of rules"):
        crisscross.describe_scores(both)


@pytest.mark.parametrize("samples", [0, -1, 10**9, 1.5, True, "10", None, np.nan])
@pytest.mark.parametrize("function", [random_scores, random_grids, crisscross.score_distribution])
def test_a_bad_number_of_grids_is_refused(function, samples):
    with pytest.raises((ValueError, TypeError), match=r"^samples must be"):
        function(samples)
