"""Scores of grids, advice, and what is measured over many games."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gamelab
from gamelab import crisscross
from gamelab.crisscross import (
    Game,
    Rules,
    advise,
    expected_score,
    random_grids,
    random_scores,
    score_grid,
)
from gamelab.crisscross.rules import lines_in
from tests.support.games import play_randomly


def obvious_score(grid, rules):
    def line_score(line):
        runs = [len(list(run)) for symbol, run in itertools.groupby(line) if symbol]
        points = [rules.table[min(run, max(rules.table))] for run in runs if run > 1]
        return sum(points) if points else rules.penalty

    rising = [grid[-1 - i][i] for i in range(len(grid))]
    straight = sum(map(line_score, [*grid, *zip(*grid, strict=True)]))
    return straight + rules.diagonal * line_score(rising)


@given(
    st.builds(
        Rules,
        size=st.integers(2, 10),
        faces=st.integers(1, 4),
        table=st.lists(st.integers(-1000, 1000), min_size=1, max_size=9),
        penalty=st.integers(-1000, 1000),
        diagonal=st.integers(0, 10),
    ),
    st.integers(0, 100),
)
def test_scores_agree_with_an_obvious_count(rules, seed):
    grids = np.random.default_rng(seed).integers(0, rules.faces + 1, (5, rules.size, rules.size))
    expected = [obvious_score(grid.tolist(), rules) for grid in grids]
    assert score_grid(grids, rules).tolist() == expected
    assert sum(line.points * line.times for line in lines_in(grids[0], rules)) == expected[0]


def test_empty_cells_form_no_run_and_the_diagonal_doubles_its_penalty():
    assert score_grid(np.zeros((5, 5), int)) == -60


def test_only_the_rising_diagonal_counts():
    falling = np.eye(5, dtype=int)
    assert (score_grid(falling), score_grid(falling[::-1])) == (-60, -50 + 2 * 10)


def test_any_array_of_grids_keeps_its_shape():
    grids = random_grids(600, seed=1)
    assert np.array_equal(score_grid(grids.reshape(2, 300, 5, 5)).ravel(), score_grid(grids))
    assert np.array_equal(score_grid(grids[::-7].astype(float)), score_grid(grids)[::-7])
    assert score_grid(grids[:0]).shape == (0,)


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


SHEET = "335.. / 315.. / 216.. / ..... / ....."
MIDGAME = "335.. / 315.. / 21... / 2.... / 6...."


def rolls_of(game):
    return [step.dice for step in game.history if step.seat is None]


def test_advice_ranks_every_placement():
    advice = advise(SHEET, "5 1")
    game = Game.from_position(SHEET, "5 1")
    assert sorted(advice["move"]) == sorted(game.legal_moves())
    assert advice["value"].is_monotonic_decreasing
    assert np.allclose(advice["value"] + advice["cost"], advice["value"][0])
    assert not advice.attrs["exact"]


def test_a_game_gets_the_advice_for_its_sheet_and_roll():
    game = play_randomly(Game(players=2, seed=1), 3)
    advice = advise(game)
    assert advice.equals(advise(game.view().grid, game.view().roll))
    assert list(advice) == ["move", "value", "cost"]
    with pytest.raises(ValueError, match="its own roll"):
        advise(game, "1 2")
    with pytest.raises(ValueError, match="the game is over"):
        advise(play_randomly(game))


def test_advice_is_that_of_the_agent_that_is_asked():
    sheet = "11123 / 44423 / 55523 / 666.. / 12..."
    greedy = advise(sheet, "6 3", agent="greedy")
    assert (greedy.attrs["exact"], greedy.attrs["unit"]) == (False, "score now")
    assert greedy["value"][0] == score_grid("11123 / 44423 / 55523 / 66663 / 12...")
    hasty = crisscross.agent("expert", nodes=0)
    assert not advise(sheet.replace("12...", "121.."), "6 3", agent=hasty).attrs["exact"]
    trained = crisscross.train(games=10, seed=1)
    assert advise(sheet, "6 3", agent=trained).attrs["exact"]
    assert not advise(SHEET, "5 1", agent=trained).equals(advise(SHEET, "5 1"))


def test_after_careless_moves_advice_still_expects_about_what_the_expert_scores():
    errors = []
    for seed in range(10):
        game = play_randomly(Game(seed=seed), 2, seed)
        expected = advise(game.view().grid, game.view().roll)["value"][0]
        scores = gamelab.simulate(Rules(), ["expert"], 400, seed, start=game).games["score"]
        errors.append(expected - scores.mean())
    assert np.abs(errors).mean() < 2


def test_exact_advice_needs_no_weights_and_no_real_game():
    advice = advise("11. / 22. / 34.", "1 2", Rules(size=3, table=[2, 30]))
    assert str(advice["move"][0]) == "c1 c2"


def test_exact_advice_prints_moves_as_people_type_them():
    assert "c1 c2" in repr(advise("11. / 22. / 34.", "1 2", Rules(size=3, table=[2, 30])))


def test_advice_for_a_game_under_other_rules_says_which_it_takes():
    for game in (gamelab.Game(crisscross.Rulebook(), players=1), gamelab.mensch.Game()):
        with pytest.raises(TypeError, match=r"rules must be crisscross\.Rules"):
            advise(game)


def test_advice_is_refused_for_a_miscounted_or_full_sheet():
    with pytest.raises(ValueError, match="10 symbols"):
        advise(MIDGAME, "5 1")
    with pytest.raises(ValueError, match="no room"):
        advise(np.ones((5, 5), int), "5 1")


def test_a_rematch_has_the_same_start_and_rolls_and_goes_on_with_the_seeds():
    careless = gamelab.simulate(Rules(), ["random"], 4, seed=1).replay(3)
    skilled = gamelab.simulate(Rules(), ["expert"], 4, seed=1).replay(3)
    assert len(rolls_of(careless)) < len(rolls_of(skilled))
    assert np.array_equal(crisscross.rematch(careless).view().grid, skilled.view().grid)


def test_a_rematch_takes_entered_rolls_and_any_seat():
    game = Game(players=2, seed=1, dice="manual")
    for dice in (1, 2, "6 5"):
        game.roll(dice)
    play_randomly(game, 2).roll("4 4")
    again = crisscross.rematch(game, "greedy", seat=1)
    assert rolls_of(again)[:2] == [(6, 5), (4, 4)]
    assert again.view().grid[0, 0] == 2


def test_gaps_agree_with_plain_scores_and_vanish_for_exact_play():
    rules = Rules(size=3, faces=3)
    exact = crisscross.agent("expert", weights=crisscross.train(rules, 1, 1), nodes=10**7)
    gaps = crisscross.optimality_gaps({"greedy": "greedy", "exact": exact}, rules, 200, seed=1)
    greedy = gamelab.simulate(rules, ["greedy"], 50_000, seed=2).games["score"].mean()
    assert gaps["gap_low"][0] - 0.2 < gaps.attrs["optimum"] - greedy < gaps["gap_high"][0] + 0.2
    assert (gaps["gap"][1], gaps["perfect_moves"][1]) == (0, 1)


def test_a_large_grid_is_not_solved():
    with pytest.raises(ValueError, match="size 2 or 3"):
        crisscross.optimality_gaps(["random"], Rules(size=4))


NONSENSE = [-1, True, np.nan, 10**30, "?", b"x", [], {}, object(), pd.DataFrame({"a": [1]})]
ARGUMENTS = {
    "advise": {"grid": "1.. / ... / ...", "roll": "1 2", "rules": Rules(size=3), "agent": "best"},
    "describe_scores": {"distribution": None},
    "expected_score": {"rules": None},
    "optimality_gaps": {"agents": ["random"], "rules": Rules(size=2), "games": 2, "seed": 1},
    "rematch": {"game": None},
    "solo_scores": {"agents": ["random"], "games": 2, "rules": None, "seed": 1},
    "train": {"rules": None, "games": 1, "seed": 1},
}


@pytest.mark.parametrize("function", ARGUMENTS)
def test_nonsense_is_refused_by_the_arguments_name(function):
    for name in ARGUMENTS[function]:
        for value in NONSENSE:
            with pytest.raises((ValueError, TypeError), match=name.removesuffix("s")):
                getattr(crisscross, function)(**ARGUMENTS[function] | {name: value})
