"""Figures."""

import re

import pandas as pd
import pytest

from gamelab import patchwork
from gamelab.ui.plots.theme import sources

QUICK = patchwork.agent("expert", nodes=50)
PLOTS = {
    "advice": (lambda: patchwork.advise([21], QUICK), "best to buy patch 21, and .* to advance"),
    "patches": (lambda: None, "166 squares"),
    "packing": (
        lambda: patchwork.pack([10, 18]),
        "With all \\+ regret, 2 of 2 pieces cover 9 of 81",
    ),
    "candidates": (lambda: patchwork.candidates([10], "bottom-left"), "1 candidate for patch 10"),
    "policies": (lambda: [10, 18], "12 policies"),
    "experiment": (lambda: patchwork.experiment(9, 1, ["all"]), "all \\+ regret does best"),
    "tradeoff": (lambda: patchwork.shipped(), "all \\+ expert reaches 80"),
    "plies": (lambda: patchwork.plies(games=2, seed=1), "A game lasts"),
    "ladder": (lambda: patchwork.ladder(["random", QUICK], games=5, seed=1), "expert.* does best"),
    "first_player_edge": (lambda: patchwork.first_player_edge(games=9, seed=1), "begins wins"),
    "patch_worth": (lambda: patchwork.patch_worth(1, 1, nodes=9), "most worth buying"),
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_states_its_finding_and_refuses_another_table(name):
    plot, (given, finding) = getattr(patchwork, f"plot_{name}"), PLOTS[name]
    assert re.search(finding, sources(plot(given()).figure)[0].title)
    with pytest.raises((TypeError, ValueError)):
        plot(pd.DataFrame({"area": [1]}))


@pytest.mark.parametrize(
    ("table", "title"),
    [
        ({}, "The only move is to advance"),
        ({"positions": [20, 19], "leather_due": 1}, "about as good to sew the leather on"),
    ],
)
def test_advice_without_a_patch_to_buy_is_drawn_too(table, title):
    ax = patchwork.plot_advice(patchwork.advise([], QUICK, **table))
    assert title in sources(ax.figure)[0].title
