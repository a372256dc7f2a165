"""The kinds of chart that several games draw."""

import pandas as pd
import pytest

import gamelab
from gamelab.ui.plots import charts, theme


@pytest.fixture
def ax():
    return theme.detached_axes(theme.SIZE)


def words(ax):
    return [text.get_text() for text in ax.texts]


def test_only_the_certain_is_100_percent_beside_an_interval_and_in_a_title():
    table = pd.DataFrame({"order": [1, 2], "win": [0.9997, 0.0003], "win_low": 0, "win_high": 1})
    ax = gamelab.plot_starting_edge(table)
    assert words(ax)[:2] == ["99.97%", "0.03%"]
    assert "99.97%" in ax.get_title()


def test_a_heatmap_calls_only_the_impossible_0_percent_and_leaves_a_gap_empty(ax):
    charts.heatmap(ax, pd.DataFrame({"a": [0, 0.002], "b": [None, 1]}, ["c", "d"]), "", ".0%")
    assert words(ax) == ["0%", "0.2%", "100%"]
    assert ax.yaxis_inverted()


def test_a_policy_with_one_value_on_a_side_has_cells_to_see():
    table = pd.DataFrame({"mine": [1, 3], "theirs": 2, "move": ["roll", "hold"]})
    corners = gamelab.plot_policy(table, "mine", "theirs").collections[0].get_coordinates()
    assert corners[[0, -1], [0, -1]].tolist() == [[0, 1.5], [4, 2.5]]
