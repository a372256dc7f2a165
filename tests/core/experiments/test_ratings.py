"""Ratings are as sure as the games allow, and no surer."""

import functools

import numpy as np
import pandas as pd
import pytest

import gamelab


def table_of(players, places):
    games = np.repeat(np.arange(len(players)), players.shape[1])
    return pd.DataFrame({"game": games, "player": players.ravel(), "place": places.ravel()})


def season(rng, truth, games, seats):
    """Random tables, at which each one finishes ahead of another as their true ratings say."""
    players = rng.random((games, len(truth))).argsort()[:, :seats]
    form = truth[players] * np.log(10) / 400 + rng.gumbel(size=players.shape)
    return table_of(players, (-form).argsort().argsort() + 1)


def covered(table, truth):
    truth = truth[table["agent"].astype(int)]
    truth = 1500 + truth - truth.mean()
    return (table["rating_low"] <= truth) & (truth <= table["rating_high"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "games", "seats", "scatter", "clubs", "noted"),
    [
        (5, 30, 3, 200, 200, 3),
        (20, 100, 4, 200, 50, 4),
        (20, 100, 4, 100, 50, 4),
        (20, 100, 4, 400, 50, 4),
        (20, 100, 4, 200, 50, 1),
        (100, 100, 4, 200, 20, 4),
        (100, 500, 2, 200, 25, 2),
    ],
)
def test_intervals_cover_93_to_97_in_100(players, games, seats, scatter, clubs, noted):
    rng, hits = np.random.default_rng(1), []
    for truth in rng.normal(0, scatter, (clubs, players)):
        results = season(rng, truth, games, seats)
        results["place"] = results["place"].clip(upper=noted + 1)
        hits += list(covered(gamelab.ratings(results), truth))
    assert 0.93 <= np.mean(hits) <= 0.97


@pytest.mark.parametrize("games", [10, 40])
def test_so_they_do_for_two_players(games):
    @functools.cache
    def interval(wins):
        places = np.where(np.arange(games)[:, None] < wins, [1, 2], [2, 1])
        table = gamelab.ratings(table_of(np.tile([0, 1], (games, 1)), places))
        return table["rating_low"][0], table["rating_high"][0]

    rng = np.random.default_rng(1)
    gaps = rng.normal(0, 200 * np.sqrt(2), 20_000)
    low, high = np.transpose(
        [interval(n) for n in rng.binomial(games, 1 / (1 + 10 ** (-gaps / 400)))]
    )
    assert 0.93 <= np.mean((low <= 1500 + gaps / 2) & (1500 + gaps / 2 <= high)) <= 0.97


def test_a_guests_one_drawn_game_hardly_moves_anyone():
    rng = np.random.default_rng(1)
    results = season(rng, rng.normal(0, 200, 20), 100, 4)
    guest = pd.DataFrame({"game": 100, "player": [0, 20], "place": 1})
    before, after = (
        gamelab.ratings(table).set_index("agent")["rating"].drop(["0", "20"], errors="ignore")
        for table in (results, pd.concat([results, guest]))
    )
    assert (after - before).abs().max() < 10


def test_one_who_comes_first_or_last_is_less_sure_than_the_places_alone_would_make_them():
    rng = np.random.default_rng(1)
    form = rng.normal(size=(2000, 4)) * [100, 1, 1, 1]
    places = (-form).argsort().argsort() + 1
    table = gamelab.ratings(table_of(np.tile(range(4), (2000, 1)), places))
    error = (table["rating_high"] - table["rating_low"])[0] / 2 / 1.96
    # The share of opponents beaten is 0 or 1, and a rating is 3/4 of the lead over the others.
    assert error == pytest.approx(0.75 * 4 * 400 / np.log(10) * 0.5 / np.sqrt(2000), rel=0.05)


@pytest.mark.parametrize("games", [10, 100, 10_000])
def test_a_clean_sweep_is_bounded_below_about_where_the_exact_posterior_has_it(games):
    table = gamelab.ratings(table_of(np.tile([0, 1], (games, 1)), np.tile([1, 2], (games, 1))))
    lead = np.linspace(-1000, 20_000, 21_001)
    prior = (1 + (lead / 200) ** 2) ** -1.5
    mass = np.cumsum(prior * (1 + 10 ** (-2 * lead / 400)) ** -games)
    exact = lead[np.searchsorted(mass, 0.025 * mass[-1])]
    assert table["rating_low"][0] == pytest.approx(1500 + exact, abs=40)


def test_groups_that_never_met_get_no_verdict():
    results = table_of(np.tile([[0, 1], [2, 3]], (30, 1)), np.tile([1, 2], (60, 1)))
    assert gamelab.ratings(results[results["player"] < 2], above=1500)["verdict"][0] == "yes"
    with pytest.warns(UserWarning, match="2 groups that never met"):
        table, ax = gamelab.ratings(results, above=1500), gamelab.plot_ratings(results, above=1500)
    assert table["group"].tolist() == [1, 1, 2, 2]
    assert set(table["verdict"]) == {"too early to say"}
    assert table["above"].isna().all()
    assert ax.get_title().startswith("2 groups never met")
