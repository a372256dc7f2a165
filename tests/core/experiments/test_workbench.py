import numpy as np
import pig
import pytest
from pandas.testing import assert_frame_equal

import gamelab
from gamelab.core.experiments.tournaments import schedule
from tests.support.games import any_move, every_bundled_game, package, play_randomly

RULES = pig.Rules()
FIELD = ["expert", pig.agent("expert", enough=8), "random", "random"]


@pytest.fixture(scope="module")
def contest():
    return gamelab.tournament(RULES, FIELD, 3000, seed=1, players=3, record=2)


@pytest.mark.parametrize(("entrants", "players"), [(2, 2), (5, 3), (6, 4), (7, 5), (8, 6)])
def test_a_schedule_balances_seats_and_meetings(entrants, players):
    rows = schedule(entrants, players)
    seats = [np.bincount(rows[:, seat], minlength=entrants) for seat in range(players)]
    assert len(np.unique(seats)) == 1
    present = (rows[:, :, None] == np.arange(entrants)).sum(axis=1)
    assert present.max() == 1
    assert len(np.unique((present.T @ present)[~np.eye(entrants, dtype=bool)])) == 1


def test_a_tournament_seats_everyone_equally_and_numbers_repeated_names(contest):
    assert contest.games.groupby(["player", "seat"]).size().nunique() == 1
    assert contest.agents == ("expert", "expert(enough=8)", "random", "random (2)")


def test_a_tournament_is_saved_and_replayed_like_any_run(contest):
    loaded = gamelab.load(contest.save("contest.parquet"))
    assert_frame_equal(loaded.games, contest.games)
    for game in (1, 29):
        rows = contest.games[contest.games["game"] == game].sort_values("seat")
        assert loaded.replay(game).scores == tuple(rows["score"])


def test_ratings_put_the_ladder_in_order_whatever_the_order_of_the_games(contest):
    table = gamelab.ratings(contest, 200)
    assert table["rating_low"][0] > table["rating_high"][1] > table["rating_high"][2]
    assert table["rating"].mean() == pytest.approx(1500)
    backwards = gamelab.load(contest.save("contest.parquet"))
    backwards.games["game"] = len(contest) - backwards.games["game"]
    assert_frame_equal(gamelab.ratings(backwards, 200), table)


def test_a_duels_rating_gap_is_its_odds_on_the_400_point_scale():
    run = gamelab.simulate(RULES, FIELD[:2], 2000, seed=2)
    wins, rating = run.games["win"][::2].sum(), gamelab.ratings(run, 100)["rating"]
    assert rating[0] - rating[1] == pytest.approx(400 * np.log10(wins / (2000 - wins)), abs=1)


def test_a_clean_sweep_has_a_finite_rating_and_an_interval():
    run = gamelab.simulate(RULES, ["expert", lambda view, moves, rng: moves[0]], 20, seed=1)
    best = gamelab.ratings(run).iloc[0]
    assert 1500 < best["rating_low"] < best["rating"] < best["rating_high"] < 4000


def test_elo_follows_the_articles_formula(contest):
    history, now = gamelab.elo(contest), dict.fromkeys(range(4), 1500.0)
    for game in range(30):
        rows = contest.games[contest.games["game"] == game]
        place = dict(zip(rows["player"], rows["place"], strict=True))

        def surprise(me, other, place=place, now=now):
            result = 0.5 + 0.5 * np.sign(place[other] - place[me])
            return result - 1 / (1 + 10 ** ((now[other] - now[me]) / 400))

        now |= {me: now[me] + 45 * sum(surprise(me, o) for o in place if o != me) for me in place}
        assert history["rating"][history["game"] == game].tolist() == pytest.approx(
            [now[player] for player in place]
        )


def test_head_to_head_shares_of_a_pair_add_up_to_one(contest):
    grid = gamelab.head_to_head(contest).pivot(index="player", columns="opponent", values="ahead")
    assert np.allclose((grid + grid.T).fillna(1), 1)
    assert grid.loc[0, 2] > 0.8


def test_a_comparison_plays_both_agents_on_the_same_dice():
    result = gamelab.compare(RULES, pig.agent("expert", enough=19), "expert", 500, seed=1)
    first, second = (run.replay(3).history[0] for run in result.runs)
    assert first == second
    assert result.variance_saved > 0.7
    assert result.difference == pytest.approx(np.mean(result.pairs["a"] - result.pairs["b"]))
    assert not result.settled
    assert f"About {result.more_games:,} more pairs" in repr(result)


def test_the_games_that_a_comparison_asks_for_usually_settle_it():
    agents = RULES, pig.agent("expert", enough=16), "expert"
    truth = gamelab.compare(*agents, 100_000, seed=1000)
    assert (truth.settled, truth.more_games) == (True, 0)
    trials = (gamelab.compare(*agents, 60, seed, jobs=1) for seed in range(500))
    like = next(
        t for t in trials if abs(t.difference / truth.difference - 1) < 0.15 and t.more_games
    )
    again = [gamelab.compare(*agents, 60 + like.more_games, s, jobs=1).settled for s in range(40)]
    assert 0.55 < np.mean(again) < 1


def test_agents_that_never_differ_leave_room_for_doubt():
    result = gamelab.compare(RULES, "expert", "expert", 20, seed=1)
    assert (result.difference, result.more_games, result.settled) == (0, None, False)
    assert result.low < -0.1 < 0.1 < result.high


def test_a_sweep_has_a_row_per_setting_and_player_and_flags_mistuned_agents():
    table = gamelab.sweep(
        RULES, ["expert", "random"], {"goal": [50, 100], "enough": [5, 20]}, 50, 1
    )
    assert list(table)[:4] == ["goal", "enough", "player", "agent"]
    assert table["mistuned"].tolist() == [True, False] * 2 + [False] * 4
    plain = gamelab.simulate(RULES, ["expert", "random"], 50, 1).summary()
    assert table["score"].tail(2).tolist() == plain["score"].tolist()


def test_a_sweep_sets_the_parameters_of_a_users_function():
    def mine(view, moves, rng, goal=0):
        return moves[view.at_stake >= goal]

    table = gamelab.sweep(RULES, [mine, "expert"], {"agent.goal": [2, 20]}, 60, seed=1)
    assert table["win"][0] < 0.15 < 0.3 < table["win"][2]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({}, "at least one"),
        ({"gaol": [1]}, "did you mean 'goal'"),
        ({"goal": [100, 0]}, "goal must be"),
        ({"goal": range(1, 100), "enough": range(2, 100)}, "the limit is"),
    ],
)
def test_a_bad_grid_is_refused_before_any_game(grid, message):
    with pytest.raises(ValueError, match=message):
        gamelab.sweep(RULES, ["expert", "random"], grid, games=10**7)


def test_the_search_agent_beats_random_play():
    run = gamelab.simulate(pig.Rules(goal=20), [gamelab.Search(16), "random"], 120, seed=1, jobs=1)
    assert run.summary()["win_low"][0] > 0.5


def test_the_search_agent_takes_a_sure_win_with_a_built_in_as_its_policy():
    game = pig.Game.from_position([96, 99], dice="manual")
    game.roll(4)
    search = gamelab.Search(80, pig.agent("expert"))
    assert str(search(game.view(), game.legal_moves(), np.random.default_rng(1))) == "hold"


SWEPT = {"crisscross": "faces", "mensch": "tokens", "patchwork": "buttons", "perudo": "dice"}


@every_bundled_game
def test_the_workbench_serves_every_game(name):
    rules = package(name).Rules()
    contest = gamelab.tournament(rules, [any_move, "random", "random"], 12, 1, jobs=1, players=2)
    assert gamelab.ratings(gamelab.load(contest.save("run")), 100)["games"].tolist() == [8, 8, 8]
    assert len(gamelab.compare(rules, any_move, "random", 4, seed=1, jobs=1).pairs) == 4
    grid = {SWEPT[name]: [3, 4]} if name in SWEPT else {"flip_returned": [False, True]}
    assert gamelab.sweep(rules, ["random"] * 2, grid, 4, seed=1)["games"].tolist() == [4] * 4


@every_bundled_game
def test_the_search_agent_plays_every_game(name):
    game = play_randomly(package(name).Game(players=2, seed=1), 5)
    before, moves = game.history, game.legal_moves()
    assert gamelab.Search(8)(game.view(), moves, np.random.default_rng(1)) in moves
    assert game.history == before
