"""A reader's own figures beside ours: their look, their titles and their data."""

import matplotlib as mpl
import pandas as pd
import pytest
import seaborn as sns
from matplotlib import pyplot
from matplotlib.colors import to_hex

import gamelab
from gamelab.ui.plots import text
from tests.support.rulebooks import Pig

WINS = pd.DataFrame({"seat": [0, 1], "win": [0.6, 0.4], "win_low": 0.3, "win_high": 0.7})


def dots(ax):
    return {to_hex(colour) for colour in ax.collections[1].get_facecolors()}


def test_a_plot_follows_the_users_palette_or_colour():
    assert dots(gamelab.plot_intervals(WINS, "win")) == {"#0072b2"}
    with sns.color_palette(["teal", "red"]):
        assert dots(gamelab.plot_intervals(WINS, "win")) == {to_hex("teal")}
        assert dots(gamelab.plot_intervals(WINS, "win", color="gold")) == {to_hex("gold")}
    assert to_hex("C0") == "#1f77b4"  # matplotlib's own, since a plot changes no global style


def test_the_theme_reaches_seaborn():
    with mpl.rc_context():
        gamelab.set_theme()
        assert to_hex(sns.lineplot(WINS, x="seat", y="win").lines[0].get_color()) == "#0072b2"


@pytest.mark.parametrize(
    "draw",
    [
        lambda: sns.barplot(WINS, x="seat", y="win"),
        lambda: pyplot.subplots(1, 2)[0],
        lambda: sns.relplot(WINS, x="win_low", y="win", col="seat"),
    ],
)
def test_a_captioned_figure_exports_its_picture_and_its_data(draw):
    plot = gamelab.caption(draw(), "Going first helps", WINS)
    with mpl.rc_context({"svg.fonttype": "none"}):
        assert "Going first helps" in gamelab.export(plot, "a.svg").read_text(encoding="utf-8")
        assert "Going" not in gamelab.export(plot, "b.svg", title="").read_text(encoding="utf-8")
    assert pd.read_csv(gamelab.export(plot, "a.csv"))["win"].tolist() == [0.6, 0.4]


def test_a_captioned_grid_keeps_its_legend_beside_its_panels():
    grid = gamelab.caption(sns.relplot(WINS, x="win_low", y="win", hue="seat"), "Seats", WINS)
    grid.figure.canvas.draw()
    assert not grid.legend.get_window_extent().overlaps(grid.ax.bbox)


@pytest.mark.parametrize(
    ("plain", "package", "rows"),
    [
        ([1, 2], (1.0, 2.0), 0),
        (1, 1.001, 1),
        ({"a": 1, "b": 2}, {"b": 2, "c": 1}, 2),
        ([1], [1, 2], 1),
    ],
)
def test_a_cross_check_shows_what_differs_and_goes_on(monkeypatch, plain, package, rows):
    shown = []
    monkeypatch.setattr(text, "display", lambda it: shown.append(it.data))
    gamelab.cross_check(plain, package)
    assert (text.DISAGREE in shown[0]) == (rows > 0)
    assert shown[-1].count("<tr>") == rows + (rows > 0)


def test_each_row_can_have_a_colour():
    assert dots(gamelab.plot_intervals(WINS, "win", color=["red", "blue"])) == {
        "#ff0000",
        "#0000ff",
    }


@pytest.mark.parametrize(
    ("draw", "study"),
    [
        (gamelab.plot_matchups, lambda r: gamelab.matchups(r, "best", "random", 9, 1)),
        (gamelab.plot_sweep, lambda r: gamelab.sweep(r, ["random"] * 2, {"goal": [7]}, 9, 1)),
        (
            gamelab.plot_starting_edge,
            lambda r: gamelab.starting_edge(gamelab.simulate(r, ["random"] * 2, 9, 1)),
        ),
    ],
)
def test_several_sets_of_rules_are_not_pooled(draw, study):
    tables = [study(Pig(goal=goal)) for goal in (5, 6)]
    draw(tables[0])
    with pytest.raises(ValueError, match="several sets of rules"):
        draw(pd.concat(tables))
