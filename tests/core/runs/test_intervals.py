import numpy as np
import pig
import pytest
from scipy import stats

import gamelab
from gamelab.core.experiments.comparison import difference_interval
from gamelab.core.runs.intervals import mean_interval, share_interval, wilson


@pytest.mark.parametrize(("wins", "games"), [(35, 65), (0, 10), (10, 10), (1, 4)])
def test_shares_get_wilsons_interval(wins, games):
    expected = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert wilson(wins, games)[1:] == pytest.approx(tuple(expected))
    assert share_interval(np.arange(games) < wins)[1:] == pytest.approx(tuple(expected))


def test_means_get_students_interval():
    values = np.random.default_rng(1).normal(size=12)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_interval(values)[1:] == pytest.approx(tuple(expected))


def covered(table, name, truth):
    return (table[f"{name}_low"] <= truth) & (truth <= table[f"{name}_high"])


@pytest.mark.slow
def test_among_identical_agents_95_percent_intervals_cover_the_truth_95_percent_of_the_time():
    rules, agents = pig.Rules(), ["random"] * 3
    large = gamelab.simulate(rules, agents, 200_000, seed=10**6).games
    score, late = large["score"].mean(), large["win"][~large["started"]].mean()
    found = {name: [] for name in ("win", "score", "pooled", "rating", "difference")}
    for seed in range(300):
        run = gamelab.simulate(rules, agents, 150, seed, jobs=1)
        found["win"] += list(covered(run.summary(), "win", 1 / 3))
        found["score"] += list(covered(run.summary(), "score", score))
        found["pooled"].append(covered(run.summary("started"), "win", late)[0])
        if seed < 120:
            found["rating"] += list(covered(gamelab.ratings(run, 100), "rating", 1500))
        wins = run.games["win"].to_numpy().reshape(-1, 3)
        found["difference"].append(difference_interval(wins[:, 0] - wins[:, 1], "win").holds(0))
    for name, hits in found.items():
        assert 0.91 < np.mean(hits) < 0.985, name


def test_a_summary_groups_by_any_columns_across_slices(monkeypatch):
    monkeypatch.setattr("gamelab.core.runs.summary.SLICE", 7)
    run = gamelab.simulate(pig.Rules(), ["random", "expert", "random"], 40, seed=1)
    expected = run.games.groupby(["agent", "started"], observed=True)[["win", "score"]].mean()
    found = run.summary(["agent", "started"]).set_index(["agent", "started"])
    assert found.index.tolist() == expected.index.tolist()
    assert np.allclose(found[["win", "score"]], expected)
    assert run.summary("agent")["games"].tolist() == [40, 40]
