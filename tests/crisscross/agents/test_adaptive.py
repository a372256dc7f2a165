"""The agent that "best" stands for where no weights ship."""

import numpy as np
import pytest

import gamelab
from gamelab import crisscross
from gamelab.core.model.agents import resolve_best
from gamelab.core.model.rules import packed
from gamelab.crisscross import Rules, agent
from gamelab.crisscross.agents.features import coarse_valuer, new_valuer, refined
from gamelab.crisscross.agents.learned_value import rate_moves, survey
from tests.support.games import play_randomly


@pytest.mark.parametrize(
    ("rules", "name"),
    [(Rules(), "expert"), (Rules.official(), "expert"), (Rules(penalty=-4), "adaptive")],
    ids=repr,
)
def test_best_is_the_expert_only_where_it_has_weights(rules, name):
    assert resolve_best(agent("best"), rules, 2).name == name


def test_with_shipped_weights_it_is_the_expert():
    expert, adaptive = (gamelab.simulate(Rules(), [a], 20, 1) for a in ("expert", "adaptive"))
    assert expert.games["score"].equals(adaptive.games["score"])


@pytest.mark.parametrize("size", [2, 3, 6])
def test_refined_weights_value_moves_as_the_coarse_ones_do(size):
    rules = Rules(size=size)
    coarse = np.random.default_rng(1).normal(size=new_valuer(rules).weight_count).astype(np.float32)
    game = play_randomly(crisscross.Game(rules, seed=1), size - 2)
    grid = game.view().grid.astype(np.uint8).ravel()
    values = np.zeros((2, 200))
    valuers = {0: (coarse_valuer(rules), coarse), 1: (new_valuer(rules), refined(rules, coarse))}
    for row, (valuer, weights) in valuers.items():
        survey(packed(rules), grid, valuer)
        rate_moves(packed(rules), grid, valuer, weights, 1, 2, values[row])
    assert values[0].any()
    assert values[0] == pytest.approx(values[1], abs=1e-4)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::gamelab.TuningWarning")
def test_on_a_large_grid_best_is_far_ahead_of_greedy_and_the_hurried_expert():
    run = gamelab.simulate(Rules(size=8), ["best", "greedy", "expert"], 40, seed=2026)
    scores = run.summary()["score"]
    assert scores[0] > scores[1:].max() + 20


@pytest.mark.filterwarnings("error::gamelab.TuningWarning")
def test_a_saved_run_of_best_replays_without_a_warning():
    run = gamelab.simulate(Rules(size=3, faces=4), ["best"], 3, seed=1)
    assert gamelab.load(run.save("run.parquet")).replay(2).scores[0] == run.games["score"][2]
