import numpy as np
import pytest

import gamelab
from gamelab import crisscross, mensch, patchwork
from gamelab.core.runs.intervals import adjusted_share, without_luck
from tests.support.games import any_move, package
from tests.support.rulebooks import Pig, Reroll, hold_at

WITH_DICE = ["crisscross", "mensch", "perudo", "pickomino"]


def variance_saved(row, measure="win"):
    raw = row[f"{measure}_high"] - row[f"{measure}_low"]
    return (raw / (row["adjusted_high"] - row["adjusted_low"])) ** 2


@pytest.mark.parametrize("name", WITH_DICE)
def test_the_games_are_the_same_and_their_luck_is_the_post_mortems(name):
    arguments = package(name).Rules(), ["expert", any_move], 3, 1, 1
    plain, lucky = (gamelab.simulate(*arguments, record=3, luck=luck) for luck in (False, True))
    assert lucky.games.drop(columns="luck").equals(plain.games)
    assert lucky.replay(2).history == plain.replay(2).history
    rows = lucky.games[lucky.games["game"] == 2].sort_values("seat")
    analysed = gamelab.analyse(lucky.replay(2), "random").players["luck"]
    assert rows["luck"].tolist() == pytest.approx(analysed.tolist())


@pytest.mark.parametrize("name", WITH_DICE)
def test_luck_averages_zero_even_for_players_that_the_estimate_does_not_expect(name):
    run = gamelab.simulate(package(name).Rules(), ["expert", "random"], 300, 1, 1, luck=True)
    luck = run.games["luck"][::2]
    assert abs(luck.mean()) < 3.3 * luck.sem()


class Guessed(Pig):
    """Too large to solve with three players, and with a poor estimate."""

    def estimate(self, state):
        points = np.array(state[0]) + 10 + state[2] * (np.arange(3) == state[1])
        return points / points.sum()


def test_a_rulebooks_own_estimate_is_used():
    run = gamelab.simulate(Guessed(goal=20), [hold_at(10)] * 3, 600, 1, 1, luck=True)
    assert abs(run.games["luck"][::3].mean()) < 3.3 * run.games["luck"][::3].sem()
    assert variance_saved(run.summary().iloc[0]) > 1.5


def test_between_optimal_agents_the_adjusted_result_is_the_exact_value():
    solution = gamelab.solve(Pig(goal=30))
    run = gamelab.simulate(Pig(goal=30), [solution.agent] * 2, 100, seed=1, luck=True)
    by_seat = run.summary(by="seat")[["adjusted", "adjusted_low", "adjusted_high"]]
    assert by_seat.iloc[0].tolist() == pytest.approx([solution.value] * 3, abs=1e-9)
    alone = gamelab.simulate(Reroll(), ["best"], 50, seed=1, luck=True)
    assert alone.summary()["adjusted"][0] == pytest.approx(14 / 3)


def test_among_mensch_experts_at_most_an_eighth_of_the_variance_is_left():
    run = gamelab.simulate(mensch.Rules(), ["expert"] * 4, 500, seed=1, luck=True)
    assert variance_saved(run.summary()).mean() >= 8


def test_a_lone_players_score_is_adjusted():
    row = gamelab.simulate(crisscross.Rules(), ["expert"], 300, seed=1, luck=True).summary().iloc[0]
    assert variance_saved(row, "score") > 3


def test_against_weak_players_it_is_no_noisier_than_the_raw_figure():
    run = gamelab.simulate(mensch.Rules(), ["ad-eager", "random"], 600, seed=1, luck=True)
    assert variance_saved(run.summary()).min() > 0.95


@pytest.mark.parametrize(
    ("truth", "count"), [(0.5, 30), (0.5, 50), (0.3, 70), (0.9, 200), (0.97, 200)]
)
def test_the_intervals_cover_the_truth_95_times_in_100(truth, count):
    rng, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        wins = (rng.random(count) < truth).astype(float)
        luck = 2 * (wins - truth) + rng.normal(0, 0.3, count)
        adjusted = without_luck(wins, luck, np.arange(count), np.zeros(count, int))
        covered += adjusted_share(adjusted, wins, None).holds(truth)
    assert 930 <= covered <= 970


def test_a_games_weight_does_not_depend_on_that_game():
    rng = np.random.default_rng(1)
    luck, games, seats = rng.normal(size=100), np.arange(100), np.zeros(100, int)
    results = luck + rng.normal(size=100)
    changed = results + 100 * (games == 7)
    taken = [(each - without_luck(each, luck, games, seats))[7] for each in (results, changed)]
    assert taken[0] == pytest.approx(taken[1])
    assert taken[0] != 0


def test_groups_that_the_dice_made_are_not_adjusted():
    run = gamelab.simulate(Pig(goal=20), ["best"] * 2, 50, seed=1, luck=True)
    assert "adjusted" not in run.summary(by="place")


def test_without_dice_nothing_is_adjusted_and_it_says_so():
    with pytest.warns(UserWarning, match="no luck was taken out"):
        table = gamelab.simulate(patchwork.Rules(), ["random"] * 2, 60, 1, luck=True).summary()
    assert table["adjusted"].tolist() == table["win"].tolist()
    assert table["adjusted_low"].tolist() == table["win_low"].tolist()


def test_a_comparison_narrows_and_holds_the_exact_difference():
    rules, agent = Pig(goal=30), hold_at(10)
    exact = gamelab.solve(rules).evaluate(agent)["cost"].mean()
    options = {"opponents": ["best"], "seed": 1, "games": 300}
    raw, lucky = (gamelab.compare(rules, "best", agent, **options, luck=x) for x in (False, True))
    assert lucky.low < exact < lucky.high
    assert lucky.high - lucky.low < (raw.high - raw.low) / 2
    with pytest.raises(ValueError, match="adjusts only the measure 'win'"):
        gamelab.compare(rules, "best", agent, measure="turns", luck=True)


def test_luck_is_saved_and_a_checkpoint_keeps_to_it():
    arguments = mensch.Rules(tokens=1), ["random"] * 2
    gamelab.simulate(*arguments, 5, 1, luck=True, checkpoint="run.parquet")
    resumed = gamelab.simulate(*arguments, 30, 1, luck=True, checkpoint="run.parquet")
    assert resumed.games.equals(gamelab.simulate(*arguments, 30, 1, jobs=2, luck=True).games)
    assert gamelab.load("run.parquet").summary().equals(resumed.summary())
    with pytest.raises(ValueError, match="was begun with luck=True"):
        gamelab.simulate(*arguments, 40, 1, checkpoint="run.parquet")


def test_a_game_between_perfect_players_is_all_luck_and_less_so_between_random_ones():
    runs = {
        name: gamelab.simulate(Pig(goal=20), [name] * 2, 300, 1, shuffle_seats=False, luck=True)
        for name in ("random", "best")
    }
    own = {name: run.games.query("player == 0") for name, run in runs.items()}
    explained = {name: rows["win"].corr(rows["luck"]) ** 2 for name, rows in own.items()}
    assert explained["best"] == pytest.approx(1)
    assert explained["random"] < 0.75
