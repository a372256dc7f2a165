import numpy as np
import pandas as pd
import pytest
from scipy import stats

import gamelab
from gamelab import mensch, pickomino


def test_independent_rows_get_students_interval():
    table = pd.DataFrame({"kind": ["a"] * 5 + ["b"] * 2, "x": [1, 4, 2, 8, np.nan, 3, 5]})
    found = gamelab.means(table, "x", by="kind")
    expected = stats.ttest_1samp([1, 4, 2, 8], 0).confidence_interval()
    assert gamelab.Interval.of(found.loc["a"], "x") == pytest.approx((3.75, *expected))
    assert found["samples"].tolist() == [4, 2]


def test_repeating_a_games_rows_does_not_narrow_the_interval():
    table = pd.DataFrame({"game": range(40), "a": 1, "b": 2, "hit": np.arange(40) % 4 == 0})
    once, thrice = (gamelab.means(pd.concat([table] * n), "hit", ["a", "b"]) for n in (1, 3))
    pd.testing.assert_frame_equal(once, thrice)
    assert once.loc[(1, 2), ["hit", "games"]].tolist() == [0.25, 40]


@pytest.mark.parametrize("measure", ["win", "score"])
def test_a_difference_of_two_is_a_paired_test_in_any_game(measure):
    run = gamelab.simulate(pickomino.Rules(), ["random", "worms"], games=400, seed=1)
    (row,) = gamelab.differences(run, measure).to_dict("records")
    wide = run.games.pivot(index="game", columns="agent", values=measure)
    paired = stats.ttest_rel(wide["worms"], wide["random"]).confidence_interval()
    assert (row["ahead"], row["behind"]) == ("worms", "random")
    assert (row["difference_low"], row["difference_high"]) == pytest.approx(paired, rel=1e-3)


def test_among_equals_all_rows_hold_together():
    runs = (gamelab.simulate(mensch.Rules(), ["random"] * 4, 100, seed, 1) for seed in range(100))
    assert sum((gamelab.differences(run)["difference_low"] > 0).any() for run in runs) <= 9


def test_a_tournament_has_no_differences():
    run = gamelab.tournament(pickomino.Rules(), ["random", "worms", "highest"], 40, seed=1)
    with pytest.raises(ValueError, match="all of them in every game"):
        gamelab.differences(run)
