"""Ratings from the results of real games."""

from pathlib import Path

import numpy as np
import pandas as pd
import pig
import pytest
from pandas.testing import assert_frame_equal

import gamelab

CLUB = "game,player,place\n1,Red,1\n1,Blue,2\n2,Red,2\n2,Green,2\n2,Blue,1\n"


def saved(text):
    Path("club.csv").write_text(text, encoding="utf-8")
    return "club.csv"


def test_elo_takes_ties_and_each_tables_own_size():
    history = gamelab.elo(saved(CLUB))

    def expected(mine, theirs):
        return 1 / (1 + 10 ** ((theirs - mine) / 400))

    red = 1530 + 45 * (0.5 - expected(1530, 1470) - expected(1530, 1500))
    assert history["rating"].tolist()[:3] == pytest.approx([1530, 1470, red])
    assert history["agent"].tolist() == ["Red", "Blue", "Red", "Blue", "Green"]
    assert history["game"].tolist() == [1, 1, 2, 2, 2]


def test_head_to_head_has_the_pairs_that_met_and_halves_a_tie():
    table = gamelab.head_to_head(saved(CLUB + "3,Red,1\n3,White,2\n"))
    found = table.set_index(["agent", "opponent_agent"])[["games", "ahead"]]
    assert found.loc["Red"].to_numpy().tolist() == [[2, 0.5], [1, 0.5], [1, 1]]
    assert ("Blue", "White") not in found.index


@pytest.mark.parametrize(
    "text",
    [
        "Our club;;\n;;\nName;Game;Points\nRed;1;12,5\nBlue;1;-3\nred ;2;7\nGreen;2;7\nBlue;2;8\n",
        "game,player,rank\n1,Red,1st\n,Blue,2nd\n2,Red,=2\n,Green,=2\n,Blue,1st\n",
        "date,game,player,place\n2024-01-05,1,Red,1\n2024-01-05,1,Blue,2\n"
        "2024-01-12,1,Red,2\n2024-01-12,1,Green,2\n2024-01-12,1,Blue,1\n",
        "game,player,place,score\n10,Red,2,1\n10,Green,2,1\n10,Blue,1,0\n9,Red,1,0\n9,Blue,2,5\n",
        ",game,player,name,place\n0,1,0,Red,1.0\n1,1,1,Blue,2.0\n2,2,0,Red,2\n3,2,2,Green,2\n"
        "4,2,1,Blue,1\n",
    ],
    ids=["scores", "merged cells", "numbered each night", "newest first", "pandas"],
)
def test_results_are_read_as_clubs_keep_them(text):
    wanted = gamelab.elo(saved(CLUB))[["agent", "rating"]]
    assert_frame_equal(gamelab.elo(saved(text))[["agent", "rating"]], wanted)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLUB + "2,red,3\n", "line 7 has 'Red' a second time"),
        (CLUB + "3,Red,1\n", "line 7 has only one player of the game 3"),
        (CLUB + "2,White,\n", "line 7 has the place ''"),
        (CLUB + "2,White,0\n", "line 7 has the place '0'"),
        (CLUB + "2,,3\n", "line 7 has no player"),
        (CLUB + ",White,3\n", "line 7 has no game"),
        ("game,player,score\n1,Red,1.200\n1,Blue,900\n", "line 2 has the score '1.200'"),
        ("game,player,name,place\n1,Red,R,1\n1,Blue,B,2\n", "'player' and 'name' could each"),
        ("game,player,place\n", "no results"),
    ],
)
def test_doubtful_results_get_a_message_with_their_line(text, message):
    with pytest.raises(ValueError, match=f"club.csv.*{message}"):
        gamelab.ratings(saved(text))


def test_a_name_is_one_player_however_its_accent_was_typed():
    results = pd.DataFrame({"game": [1, 1, 2, 2], "place": [1, 2, 1, 2]})
    names = ["Ros\u00e9", "Red", "rose\u0301", "Red."]
    assert gamelab.ratings(results.assign(player=names))["games"].tolist() == [2, 2]


def test_a_dataframe_is_read_as_its_file_is_and_its_faults_have_rows():
    frame = pd.read_csv(saved(CLUB))
    assert_frame_equal(gamelab.ratings(frame.set_index("game")), gamelab.ratings("club.csv"))
    with pytest.raises(ValueError, match="row 3 has the place ''"):
        gamelab.ratings(frame.assign(place=[1, 2, np.nan, 2, 1]))


def test_a_stored_number_is_not_doubted_as_a_typed_one_is():
    frame = pd.read_csv(saved(CLUB))
    scores = frame.assign(score=[1.234, 1.2, 1.125, 1.125, 2]).drop(columns="place")
    scores.to_excel("club.xlsx", startrow=2, startcol=1)
    for source in (scores, "club.xlsx"):
        assert_frame_equal(gamelab.ratings(source), gamelab.ratings(frame))


def test_a_game_at_midnight_keeps_its_place_in_time():
    dates = pd.to_datetime(["2024-01-06 00:00"] * 2 + ["2024-01-05 19:30"] * 2)
    frame = pd.DataFrame({"date": dates, "player": ["Red", "Blue"] * 2, "place": [1, 2] * 2})
    assert gamelab.elo(frame)["game"].unique().tolist() == ["2024-01-05 19:30:00", "2024-01-06"]


def test_a_runs_rows_are_rated_as_the_run_is():
    run = gamelab.tournament(pig.Rules(), ["expert", "random", "random"], 60, 0, players=2)
    for rate, column in ((gamelab.ratings, "rating_low"), (gamelab.elo, "rating")):
        assert rate(run.games)[column].tolist() == pytest.approx(rate(run)[column].tolist())


def own_record(rng, rating, games):
    """Games at tables of three, each against two strangers of about 1500."""
    ratings = np.column_stack([np.full(games, rating), rng.normal(1500, 100, (games, 2))])
    scores = ratings * np.log(10) / 400 + rng.gumbel(size=(games, 3))
    names = [f"guest {row}" if row % 3 else "me" for row in range(3 * games)]
    return pd.DataFrame(
        {"game": np.arange(3 * games) // 3, "player": names, "score": scores.ravel()}
    )


def test_one_who_is_rated_1600_is_seldom_said_to_be_above_it_or_below():
    rng = np.random.default_rng(1)
    records = (own_record(rng, 1600, 22) for _ in range(100))
    verdicts = [gamelab.ratings(record, above=1600)["verdict"][0] for record in records]
    assert verdicts.count("too early to say") >= 92


@pytest.mark.parametrize(("rating", "verdict"), [(1800, "yes"), (1400, "no")])
def test_a_long_record_settles_whether_a_rating_is_above_1600(rating, verdict):
    me = gamelab.ratings(own_record(np.random.default_rng(2), rating, 80), above=1600).loc[0]
    assert me["verdict"] == verdict
    assert me["rating_low"] < rating < me["rating_high"]
    assert 0 < me["above"] < 1


def test_the_sample_is_plotted_and_its_experts_lead():
    club = gamelab.sample_results()
    assert set(gamelab.ratings(club).nlargest(2, "rating")["agent"]) == {"Red", "Blue"}
    assert gamelab.plot_ratings(club, above=1500).get_title() == "2 players are clearly above 1500"
    assert "clearly ahead of 4 of 5" in gamelab.plot_head_to_head(club).get_title()


def test_a_figure_of_a_large_club_says_whom_it_leaves_out():
    record = own_record(np.random.default_rng(1), 1600, 22)
    for plot in (gamelab.plot_ratings, gamelab.plot_head_to_head):
        assert "of 45" in plot(record).get_ylabel()
