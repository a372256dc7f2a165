"""The figures."""

import re

import numpy as np
import pandas as pd
import pytest
import seaborn as sns
from matplotlib import pyplot
from matplotlib.colors import to_hex

import gamelab
from gamelab import crisscross
from gamelab.crisscross import Rules

FRESH = "1.... / ..... / ..... / ..... / ....."
FIGURES = {
    "plot_advice": (lambda: crisscross.advise(FRESH, "1 1"), "Write the 1 in .* about 4"),
    "plot_grid": (lambda: FRESH.replace("1.", "11"), "scores −53: 2 for its runs and −55 for"),
    "plot_solo_scores": (
        lambda: crisscross.solo_scores(["expert"], 50, seed=1),
        "^expert averages",
    ),
}


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_states_its_finding_exports_and_refuses_other_data(name):
    plot, (data, title) = getattr(crisscross, name), FIGURES[name]
    ax = plot(data())
    assert re.search(title, ax.get_title().replace("\n", " "))
    assert len(pd.read_csv(gamelab.export(ax.figure, "figure.csv"))) > 0
    for other in (None, pd.DataFrame({"a": [1]})):
        with pytest.raises((ValueError, TypeError), match="must"):
            plot(other)


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_keeps_to_its_panel(name):
    figure, (left, right) = pyplot.subplots(1, 2, layout="constrained")
    assert getattr(crisscross, name)(FIGURES[name][0](), ax=right) is right
    figure.draw_without_rendering()
    assert not (left.has_data())
    assert not (left.get_title())
    assert not (figure.get_suptitle())
    assert all(ax.get_position().x0 > left.get_position().x1 for ax in figure.axes[1:])


def test_scores_follow_the_users_palette_and_color():
    def colours(**options):
        ax = crisscross.plot_solo_scores(crisscross.solo_scores(["greedy"], 9, 1), **options)
        return [to_hex(patch.get_facecolor()) for patch in ax.patches]

    with sns.color_palette(["#112233", "#445566"]):
        assert colours() == ["#112233", "#445566"]
        assert colours(color="red") == ["#ff0000", "#112233"]


def test_advice_is_shaded_in_its_color():
    ax = crisscross.plot_advice(crisscross.advise(FRESH, "1 1"), color="red")
    cells = ax.figure.axes[1].collections[0].get_array().reshape(-1, 4)
    red, _, blue, _ = cells[np.argmin(cells[:, 1])]
    assert red > 0.9 > 0.3 > blue


def test_advice_is_drawn_in_its_agents_unit():
    ax = crisscross.plot_advice(crisscross.advise(FRESH, "1 1", agent="greedy"))
    assert "for a score now of" in ax.get_title().replace("\n", " ")
    with pytest.raises(ValueError, match="a value for each move"):
        crisscross.plot_advice(crisscross.advise(FRESH, "1 1", agent="random"))


def test_two_sets_of_rules_are_not_pooled():
    both = Rules(), Rules(penalty=0, diagonal=0)
    scores = pd.concat([crisscross.solo_scores(["greedy"], 9, 1, rules=rules) for rules in both])
    with pytest.raises(ValueError, match="a panel for each"):
        crisscross.plot_solo_scores(scores)
    with pytest.raises(ValueError, match="advice must"):
        crisscross.plot_advice(pd.concat([crisscross.advise(FRESH, "1 1", r) for r in both]))


def test_a_grid_takes_another_score_for_a_line():
    ax = crisscross.plot_grid(FRESH.replace("1....", "11.22"), line_points=len)
    assert ax.get_title() == "This grid scores 2: 2 for its runs"
    with pytest.raises(TypeError, match="what line_points returns"):
        crisscross.plot_grid(FRESH, line_points=str)


def test_a_grid_can_outline_a_move_and_leave_out_the_scores():
    ax = crisscross.plot_grid(FRESH, outline=crisscross.Place("b1", "c1"), show_scores=False)
    assert [patch.get_xy() for patch in ax.patches] == [(0.55, -0.45), (1.55, -0.45)]
    assert [text.get_text() for text in ax.texts] == ["1"]
    with pytest.raises(ValueError, match="a cell in outline"):
        crisscross.plot_grid(FRESH, outline=["f1"])
