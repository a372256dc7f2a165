import base64
import gc
import warnings
import weakref
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import gamelab
from gamelab.core.model.notation import read_numbers
from gamelab.ui.plots import theme
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import explore
from gamelab.ui.widgets.frames import described
from tests.support.explorers import drive


def line(ax, slope, word):
    if not word.isalpha():
        raise ValueError(f"{word} is no word")
    ax.plot([0, slope])
    theme.finish(ax, word, pd.DataFrame({"y": [0, slope]}))


def inputs_of(explorer):
    return [described(name, control, {}) for name, control in explorer.controls.items()]


@pytest.fixture
def explorer():
    word = controls.text("word", "up", examples=["down"])
    return explore(line, slope=controls.slider("slope", 1, 0, 9), word=word)


def test_a_redraw_replaces_the_picture_and_leaks_no_figure(explorer):
    picture, figure = explorer._image.value, weakref.ref(explorer.figure)
    explorer.controls["slope"].slider.value = 5
    gc.collect()
    assert explorer._image.value != picture
    assert (figure(), pyplot.get_fignums()) == (None, [])


def test_a_bad_entry_takes_the_figure_away_and_nothing_stale_is_exported(explorer):
    explorer.set(word="<i>", slope=3)
    explorer._export.click()
    assert "&lt;i&gt; is no word" in explorer._message.value
    assert not explorer._image.value
    with pytest.raises(ValueError, match="shows no figure: <i> is no word"):
        gamelab.export(explorer, "stale.png")
    assert not list(Path().rglob("*.png"))
    explorer.set(word="fine")
    assert (explorer.error, explorer._message.value) == (None, "")
    assert explorer._image.value


@pytest.mark.parametrize("typed", ["−3", "999", "2.5", "", "1 2", "5%"])
def test_a_typed_number_is_never_changed_to_fit(explorer, typed):
    explorer.controls["slope"].box.value = typed
    assert "slope must be a whole number from 0 to 9" in str(explorer.error)
    assert not explorer._image.value
    explorer.controls["slope"].slider.value = 4
    assert (explorer.error, explorer.controls["slope"].box.value) == (None, "4")


def test_set_changes_no_value_to_fit(explorer):
    explorer.set(slope=999)
    assert "not 999" in str(explorer.error)
    ready = explore(lambda a, b: a, a=widgets.IntSlider(max=9), b=["x", "y"])
    for wrong in ({"a": 10}, {"b": "z"}, {"c": 1}):
        with pytest.raises(ValueError, match="must be"):
            ready.set(**wrong)


@pytest.mark.parametrize(("count", "bold"), [(6.0, 1), ("6", np.True_), (np.int64(6), True)])
def test_set_takes_a_value_in_any_form_that_equals_it(count, bold):
    made = explore(lambda count, bold: repr((count, bold)), count=(0, 9), bold=False)
    made.set(count=count, bold=bold)
    assert "(6, True)" in made._below.value


def test_a_step_of_a_fractional_slider_is_drawn_once_and_without_noise():
    drawn = []
    made = explore(lambda share: drawn.append(share), share=(0.0, 1.0))
    made.controls["share"].slider.value = 0.1 + 0.2
    assert (drawn, made.controls["share"].box.value) == ([0.5, 0.3], "0.3")


def test_export_writes_what_is_on_screen_under_a_new_name_and_offers_it(explorer):
    explorer._format.value = "csv"
    explorer._export.click()
    explorer.set(slope=7)
    explorer._export.click()
    first, second = (pd.read_csv(f"exports/{name}.csv") for name in ("line", "line-2"))
    assert first["y"].tolist() == [0, 1]
    assert second.iloc[1][["y", "parameter_slope", "parameter_word"]].tolist() == [7, 7, "up"]
    content = base64.b64encode(Path("exports/line-2.csv").read_bytes()).decode()
    assert content in explorer._link.value


def test_controls_are_abbreviated_as_for_interact():
    def draw(goal, share, style, bold, word, held, size=12):
        return f"{goal} {share} {style} {bold} {word} {held} {size}"

    made = explore(
        draw, goal=(10, 50), share=(0.0, 1.0, 0.25), style={"Bold": "b", "Timid": "t"}, bold=True,
        word="<b>", held=widgets.fixed(7), size=range(10, 15),
    )  # fmt: skip
    assert "30 0.5 b True &lt;b&gt; 7 12" in made._below.value
    inputs = inputs_of(made)
    assert [each.kind for each in inputs] == ["slider", "slider", "menu", "switch", "text", "menu"]
    assert [value for _, value in inputs[1].choices] == [0, 0.25, 0.5, 0.75, 1]
    assert inputs[2].choices == [("Bold", "b"), ("Timid", "t")]


@pytest.mark.parametrize("given", [{"goals": (1, 2)}, {}, {"goal": None}, {"goal": (5, 1)}])
def test_a_control_that_does_not_fit_the_function_is_named(given):
    with pytest.raises((TypeError, ValueError), match="goal"):
        explore(lambda goal: goal, **given)


def test_a_function_may_draw_with_pyplot_and_leaves_other_figures_alone():
    def draw(slope):
        pyplot.plot([0, slope])
        pyplot.show()
        print("slope", slope)

    other = pyplot.figure()
    made = explore(draw, slope=(1, 5))
    made.set(slope=4)
    assert made.figure.axes[0].lines[0].get_ydata().tolist() == [0, 4]
    assert "slope 4" in made._below.value
    assert (pyplot.get_fignums(), other.axes) == ([other.number], [])
    pyplot.close(other)


def test_a_table_alone_is_shown_in_its_stated_format_and_exported():
    def odds(payouts):
        table = pd.DataFrame({"prize": read_numbers("payouts", payouts), "bust": [1e-5, 0]})
        gamelab.show(table, {"bust": ".0%"})

    made = explore(odds, payouts="1,000 500")
    assert "&lt;0.1%" in made._below.value
    assert ">0%" in made._below.value
    assert "1,000 · 500" in made._read.value
    assert pd.read_csv(gamelab.export(made, "odds.csv"))["prize"].tolist() == [1000, 500]


def test_a_frame_is_rendered_without_changing_the_screen(explorer):
    picture = bytes(explorer._image.value)
    frame = explorer.frame_at(word="down")
    assert picture == explorer._image.value != frame.picture
    assert inputs_of(explorer)[1].choices == [("up", "up"), ("down", "down")]
    explorer.set(word="down")
    assert explorer._image.value == frame.picture


def test_driving_an_explorer_finds_a_dead_control(explorer):
    drive(explorer, {"word": ["down"]})
    with pytest.raises(AssertionError, match="changes nothing"):
        drive(explore(lambda ax, slope: line(ax, 1, "up"), slope=(0, 9)))


def test_export_leaves_a_warning_about_the_figure_on_screen():
    def doubtful(ax, slope):
        if slope > 1:
            warnings.warn("tuned for other rules", gamelab.TuningWarning, stacklevel=1)
        line(ax, slope, "up")

    made = explore(doubtful, slope=(0, 2))
    made.set(slope=2)
    made._export.click()
    assert "Saved as" in made._link.value
    assert "tuned for other rules" in made._message.value


def test_a_box_for_numbers_hands_them_on_and_says_how_it_read_them():
    explorer = gamelab.explore(
        lambda prizes: repr(prizes), prizes=gamelab.controls.numbers("p", "5")
    )
    explorer.set(prizes="$1,000 500")
    assert "(1000.0, 500.0)" in explorer._below.value
    assert "Read as" in explorer._read.value
    explorer.set(prizes="lots")
    assert isinstance(explorer.error, ValueError)
