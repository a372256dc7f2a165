"""Figures."""

import re

import pandas as pd
import pytest
import seaborn as sns
from matplotlib import pyplot
from matplotlib.colors import to_hex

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
    "placements": (lambda: patchwork.candidates([10], "bl-lb-every"), "1 placement"),
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_states_its_finding_and_refuses_another_table(name):
    plot, (given, finding) = getattr(patchwork, f"plot_{name}"), PLOTS[name]
    assert re.search(finding, sources(plot(given()).figure)[0].title)
    with pytest.raises((TypeError, ValueError)):
        plot(pd.DataFrame({"area": [1]}))


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_is_one_panel_of_a_grid(name):
    figure, (other, ax) = pyplot.subplots(1, 2)
    assert getattr(patchwork, f"plot_{name}")(PLOTS[name][0](), ax=ax) is ax
    assert figure.axes == [other, ax]
    assert ax.get_title()
    assert not other.get_title() + figure.get_suptitle()
    assert not other.collections


def fills(ax):
    return {to_hex(colour) for colour in ax.collections[0].get_facecolor()}


def test_placements_and_advice_follow_the_palette_and_color():
    advice, table = patchwork.advise([21, 1], QUICK), patchwork.candidates([10])
    for plot, given in [(patchwork.plot_advice, advice), (patchwork.plot_placements, table)]:
        with sns.color_palette(["#112233", "#445566"]):
            assert fills(plot(given)) == {"#112233", "#445566"}
        assert fills(plot(given, color=["red", "blue"])) == {"#ff0000", "#0000ff"}


def test_two_sets_of_rules_are_not_pooled():
    both = [patchwork.advise([21], "greedy", rules=patchwork.Rules(bonus=n)) for n in (0, 7)]
    with pytest.raises(ValueError, match="advise"):
        patchwork.plot_advice(pd.concat(both))
    with pytest.raises(ValueError, match="each set of rules on its own"):
        patchwork.plot_patches(pd.concat([pd.Series({1: 2.0}), pd.Series({1: 3.0})]))


def test_patches_are_ranked_by_the_values_given():
    ax = patchwork.plot_patches(pd.Series({3: 1.0, 7: 2.5}, name="my_worth"))
    (source,) = sources(ax.figure)
    assert source.title == "Patch 7 has the highest my worth, 2.5"
    assert source.data["patch"].tolist() == [7, 3]


def test_of_many_placements_the_first_and_the_last_are_drawn_and_all_are_exported():
    ax = patchwork.plot_placements(patchwork.candidates([10]).assign(label=range(64)))
    assert [int(text.get_text()) for text in ax.texts] == [*range(11), 63]
    exported = sources(ax.figure)[0].data["squares"]
    assert (len(exported), exported[0]) == (64, "a1 b1 a2 b2")


def test_a_placement_on_a_covered_square_is_refused():
    with pytest.raises(ValueError, match="a1, which quilt covers"):
        patchwork.plot_placements(patchwork.candidates([10]), quilt="a1")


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
