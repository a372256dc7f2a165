import json
import re
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pig
import pytest
from matplotlib import pyplot
from PIL import Image

import gamelab
from gamelab.ui.plots.text import table_html

NAMES = {"=1+1": "expert", "<b>": "random", r"$\oops$": "random", "_x": "random"}


@pytest.fixture(scope="module")
def run():
    return gamelab.simulate(pig.Rules(), NAMES, 200, seed=77)


@pytest.fixture
def ax(run):
    return gamelab.plot_summary(run)


def test_a_picture_has_its_size_and_records_its_seed(ax):
    picture = Image.open(gamelab.export(ax, "figure.PNG", size=(4, 3), dpi=50))
    assert picture.size == (200, 150)
    assert json.loads(picture.text["Description"])["seed"] == 77
    assert b"seed" in gamelab.export(ax, "figure.svg").read_bytes()
    assert b"seed" in gamelab.export(ax, "figure.pdf").read_bytes()


def test_the_csv_holds_the_data_and_the_seed_and_no_formula(ax, run):
    table = pd.read_csv(gamelab.export(ax, "figure.csv"))
    assert table["win"].tolist() == pytest.approx(run.summary()["win"].tolist())
    assert table["agent"].tolist() == ["'=1+1", "<b>", r"$\oops$", "_x"]
    assert set(table["parameter_seed"]) == {77}


def test_two_plots_with_one_title_both_give_their_data(run):
    figure, both = pyplot.subplots(2)
    for ax in both:
        gamelab.plot_summary(run, ax=ax)
    table = pd.read_csv(gamelab.export(figure, "figure.csv"))
    assert table["plot"].value_counts().tolist() == [len(NAMES)] * 2


def test_a_title_and_size_are_for_the_file_alone(ax):
    before = ax.get_title(), tuple(ax.figure.get_size_inches())
    markup = gamelab.export(ax, "figure.svg", title="Figure 1", size=(3, 3)).read_bytes()
    assert b"Figure 1" in markup
    assert b"wins" in markup
    assert b"of the games" not in markup
    assert (ax.get_title(), tuple(ax.figure.get_size_inches())) == before


@pytest.mark.parametrize("draw", [gamelab.plot_summary, gamelab.plot_head_to_head])
def test_greyscale_leaves_no_colour_in_any_format(run, draw):
    def colourful(**options):
        path = gamelab.export(ax, "figure.png", dpi=40, overwrite=True, **options)
        return np.ptp(np.asarray(Image.open(path).convert("RGB")), axis=2).max() > 1

    ax = draw(run)
    assert [colourful(greyscale=True), colourful()] == [False, True]
    markup = gamelab.export(ax, "figure.svg", greyscale=True).read_text(encoding="utf-8")
    colours = re.findall(r"(?:fill|stroke): #(..)(..)(..)", markup)
    assert {len(set(channels)) for channels in colours} == {1}
    assert gamelab.export(ax, "figure.pdf", greyscale=True).read_bytes().startswith(b"%PDF")


def test_greyscale_reaches_every_kind_of_artist_and_fills_nothing_that_was_hollow():
    def exported(**options):
        path = gamelab.export(figure, "a.png", dpi=60, overwrite=True, **options)
        return np.asarray(Image.open(path).convert("RGB"))

    values = np.random.default_rng(1).random((4, 4, 3))
    figure, axes = pyplot.subplots(2, 3, layout="constrained")
    image, contours, filled, dots, bars, words = axes.flat
    image.imshow(values)
    contours.contour(values[..., 0])
    figure.colorbar(filled.contourf(values[..., 0], levels=[0.3, 0.5, 0.7], extend="both"))
    dots.scatter([1, 2], [1, 2], s=900, facecolors="none", edgecolors="red", label="hollow")
    dots.legend()
    bars.bar([1, 2], [1, 2], yerr=0.2, fill=False, hatch="/", edgecolor="green", ecolor="red")
    words.annotate("a", (0, 0), (0.5, 0.5), arrowprops={"color": "red"}, bbox={"fc": "blue"})
    grey, coloured = exported(greyscale=True), exported()
    assert np.ptp(grey, axis=2).max() <= 1
    assert grey[coloured.min(axis=2) == 255].min() > 250


def test_an_export_overwrites_nothing_unasked(ax):
    Path("figure.png").write_bytes(b"mine")
    with pytest.raises(FileExistsError):
        gamelab.export(ax, "figure.png")
    assert Path("figure.png").read_bytes() == b"mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [({"path": "a.jpg"}, "'png', 'svg'"), ({"size": (99, 99)}, "pixels"), ({"dpi": 0}, "dpi must")],
)
def test_a_bad_export_is_refused(ax, options, message):
    with pytest.raises(ValueError, match=message):
        gamelab.export(ax, **{"path": "a.png"} | options)
    assert not list(Path().iterdir())


def test_every_workbench_plot_draws_any_name_on_given_axes_and_changes_no_style(run):
    rules = pig.Rules()
    plots = [
        (gamelab.plot_summary, run),
        (gamelab.plot_ratings, run),
        (gamelab.plot_head_to_head, run),
        (gamelab.plot_comparison, gamelab.compare(rules, "expert", "random", 50, 1)),
        (gamelab.plot_sweep, gamelab.sweep(rules, NAMES, {"goal": [50, 100]}, 20, 1)),
        (gamelab.plot_sweep, gamelab.sweep(rules, NAMES, {"goal": [50], "enough": [5, 9]}, 20, 1)),
    ]
    for draw, result in plots:
        _, ax = pyplot.subplots()
        style = dict(mpl.rcParams)
        assert draw(result, ax=ax) is ax
        assert dict(mpl.rcParams) == style
        assert ax.get_title()
        assert ax.get_xlabel()
        ax.figure.canvas.draw()


def test_a_failed_plot_leaves_no_figure():
    with pytest.raises(TypeError, match="run must be a Run"):
        gamelab.plot_summary(None)
    assert pyplot.get_fignums() == []


def test_a_table_keeps_names_as_text(run):
    markup = table_html(run.summary(), {"win": ".1%"})
    assert "&lt;b&gt;" in markup
    assert "<b>" not in markup
    assert f"{run.summary()['win'][0]:.1%}" in markup
