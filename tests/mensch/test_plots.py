"""The plots."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from matplotlib import cycler, pyplot, rc_context
from matplotlib.colors import same_color

import gamelab
from gamelab import mensch
from gamelab.mensch import Rules
from gamelab.mensch.board import CROSS, Wheel

PLOTS = [name for name in mensch.__all__ if name.startswith("plot_")]


def title(ax):
    return " ".join(ax.get_title().split())


@pytest.mark.parametrize(("layout", "ring", "spacing"), [(CROSS, 40, 10), (Wheel(48), 48, 8)])
def test_the_ring_is_a_closed_path_and_no_two_squares_overlap(layout, ring, spacing):
    squares = [layout.place(0, position) for position in range(ring)]
    for start in range(0, ring, spacing):
        path = [layout.place(start, position) for position in range(ring + 4)]
        for here, there in [*itertools.pairwise(path), (path[ring - 1], path[0])]:
            assert math.dist(here, there) == pytest.approx(1, abs=0.01)
        assert path[0] == pytest.approx(squares[start])
        squares += path[ring:] + [layout.place(start, -1, token) for token in range(4)]
    assert min(itertools.starmap(math.dist, itertools.combinations(squares, 2))) > 0.87


@pytest.fixture(scope="module")
def places():
    return mensch.occupancy(games=2000, seed=1, by_colour=True)


def discs(ax):
    return ax.collections[-1]


def test_the_heatmap_names_what_stands_out(places):
    assert "the last square before blue's home" in title(mensch.plot_board(places, colour="blue"))
    assert "on 3 of the 4 start squares" in title(mensch.plot_board(places, "risk", "blue"))
    with pytest.raises(ValueError, match="by_colour=True"):
        mensch.plot_board(mensch.occupancy(games=1), colour="red")


@pytest.mark.parametrize("measure", ["occupancy", "hits", "risk"])
@pytest.mark.parametrize("games", [1, 10])
def test_a_few_games_show_no_peak(measure, games):
    table = mensch.occupancy(games=games, seed=1, by_colour=True)
    assert "too little play" in title(mensch.plot_board(table, measure))


def test_a_few_hits_in_many_games_show_no_peak():
    table = mensch.occupancy(games=100, seed=1)
    hits = np.where(table["square"] == 9, 0.06, 0.01)
    few = table.assign(hits=hits, hits_high=hits)
    assert "too little play" in title(mensch.plot_board(few, "hits"))


def test_squares_that_differ_by_chance_show_no_peak():
    table = mensch.occupancy(games=100, seed=1)
    for seed in range(5):
        hits = np.random.default_rng(seed).normal(1, 0.05, len(table))
        alike = table.assign(hits=hits, hits_high=hits + 0.1)
        assert "no square is clearly" in title(mensch.plot_board(alike, "hits"))


def test_a_column_of_ones_own_is_drawn_on_its_squares():
    own = pd.DataFrame({"my_count": [5, 700]}, pd.Index([12, 3], name="square"))
    ax = mensch.plot_board(own, "my_count")
    written = {text.get_text(): text.get_position() for text in ax.texts}
    assert (written["5"], written["700"]) == (CROSS.place(0, 12), CROSS.place(0, 3))
    assert title(ax) == "My count, square by square"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"square": [40], "own": [1]}, "from 0 to 39"),
        ({"square": [1], "own": ["many"], "other": [1]}, "measure"),
        ({"square": [1], "own": [np.nan]}, "no own on the ring"),
        ({"square": [1, 1], "own": [1, 2], "colour": ["blue", "red"]}, "colour must name one"),
    ],
)
def test_a_column_that_does_not_fit_the_board_is_refused(table, message):
    with pytest.raises(ValueError, match=message):
        mensch.plot_board(pd.DataFrame(table), "own")


def test_several_sets_of_rules_are_not_pooled():
    both = Rules(), Rules.official()
    with pytest.raises(ValueError, match="one set of rules at a time"):
        mensch.plot_board(pd.concat([mensch.occupancy(rules, games=5) for rules in both]))
    with pytest.raises(ValueError, match="the table that advise returns"):
        mensch.plot_advice(pd.concat([mensch.advise("3 18 / 1", 3, rules=rules) for rules in both]))


def test_the_plots_are_panels_of_a_grid_in_the_users_colours(places):
    advice = mensch.advise("3 18 / 1", die=3)
    figure, axes = pyplot.subplots(2, 2, figsize=(10, 9))
    with rc_context({"image.cmap": "magma", "axes.prop_cycle": cycler(color=["teal"])}):
        assert discs(mensch.plot_board(places, ax=axes[0, 0])).cmap.name == "magma"
        shades = discs(mensch.plot_board(places, ax=axes[0, 1], color="purple")).cmap
        assert same_color(shades(1.0), "purple")
        for ax, given, expected in zip(axes[1], [None, "purple"], ["teal", "purple"], strict=True):
            mensch.plot_advice(advice, ax, color=given)
            assert same_color(figure.axes[-1].patches[0].get_facecolor(), expected)
    assert all(map(title, axes.flat))
    assert not figure.get_suptitle()


def test_the_boards_export_records_the_seed(places):
    saved = pd.read_csv(gamelab.export(mensch.plot_board(places), "board.csv"))
    assert saved["parameter_seed"].tolist() == [1] * len(places)


def test_a_move_that_was_not_weighed_shows_no_value():
    ax = mensch.plot_advice(mensch.advise("3 18 / 1", die=3, agent="random"))
    words = [text.get_text() for text in ax.figure.axes[-1].texts]
    assert len(words) == 2
    assert not any(":" in line for line in words)


@pytest.mark.parametrize("name", PLOTS)
@pytest.mark.parametrize("wrong", [None, pd.DataFrame({"a": [1]})], ids=["none", "other table"])
def test_a_plot_refuses_what_its_analysis_did_not_make(name, wrong):
    with pytest.raises((ValueError, TypeError), match="table"):
        getattr(mensch, name)(wrong)
