"""Every word of a figure is on it, in the user's font, whatever its size and its names."""

import threading
import warnings
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pig
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

import gamelab
from gamelab import mensch
from gamelab.ui.plots.theme import sources

COLUMN = (3.3, 2.2)
LONG = "my_agent_that_holds_at_twenty_unless_the_opponent_is_about_to_win_version_2"
PLOTS = [gamelab.plot_summary, gamelab.plot_ratings, gamelab.plot_head_to_head]


def run_of(*names):
    return gamelab.simulate(pig.Rules(), dict.fromkeys(names, "random") | {"x": "expert"}, 60, 1, 1)


def ink_at_the_edge(path):
    pixels = np.asarray(Image.open(path).convert("L"))
    return min(edge.min() for edge in (pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1])) < 255


def legend_of(ax):
    return [text.get_text().strip() for text in ax.get_legend().get_texts()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("draw", PLOTS)
@pytest.mark.parametrize(("name", "title"), [("plain", ""), (LONG, None)])
def test_nothing_is_clipped_at_a_columns_width(draw, name, title):
    ax = draw(run_of(name))
    assert not ink_at_the_edge(gamelab.export(ax, "a.png", size=COLUMN, title=title, dpi=100))


def test_a_long_name_leaves_the_figure_its_room_and_stays_whole():
    ax = gamelab.plot_summary(run_of(LONG))
    ax.figure.savefig("a.png")
    assert not ink_at_the_edge("a.png")
    assert ax.get_position().width > 0.5
    assert ax.get_yticklabels()[0].get_text().replace("\n", "") == LONG


def test_a_small_figure_keeps_its_names_whole_while_smaller_type_will_do():
    names = [f"hold at {number}, unless behind" for number in range(20, 23)]
    markup = gamelab.export(gamelab.plot_summary(run_of(*names)), "a.svg", size=(3.3, 1.6))
    assert "…" not in markup.read_text(encoding="utf-8")


def test_a_small_figure_has_room_for_the_words_and_the_legend_on_its_axes(monkeypatch):
    ax = mensch.plot_board(mensch.occupancy(games=50, seed=1))
    ax.figure.canvas.draw()  # as a notebook has done by then
    saved = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: saved.append(figure))
    gamelab.export(ax, "a.png", size=COLUMN)
    saved[0].canvas.draw()
    ax = saved[0].axes[0]
    parts = [*(text for text in ax.texts if text.get_text()), ax.get_legend()]
    drawn = [part.get_window_extent().padded(-1) for part in parts if part]
    assert max(box.width for box in drawn) < ax.bbox.width
    assert {box.count_overlaps(drawn) for box in drawn} == {1}


def test_a_users_own_axes_are_fitted_for_the_file_alone():
    figure, ax = pyplot.subplots(figsize=COLUMN)
    gamelab.plot_summary(run_of(LONG), ax=ax)
    figure.savefig("before.png")
    assert ink_at_the_edge("before.png")
    assert not ink_at_the_edge(gamelab.export(ax, "fitted.png"))
    figure.savefig("after.png")
    assert np.array_equal(Image.open("before.png"), Image.open("after.png"))


def test_the_users_font_and_size_are_honoured():
    with mpl.rc_context({"font.family": "STIXGeneral", "font.size": 7, "axes.titlesize": 8}):
        ax = gamelab.plot_summary(run_of("plain"))
    markup = gamelab.export(ax, "a.svg", size=COLUMN).read_text(encoding="utf-8")
    assert "STIXGeneral" in markup
    assert "DejaVu" not in markup
    assert (ax.title.get_fontsize(), ax.xaxis.label.get_fontsize()) == (8, 7)
    assert [text.get_fontsize() for text in ax.texts] == pytest.approx([6.3] * 3)


def test_a_pdf_embeds_its_fonts_as_truetype():
    content = gamelab.export(gamelab.plot_summary(run_of("plain")), "a.pdf").read_bytes()
    assert b"/FontFile2" in content
    assert b"/Type3" not in content


def test_a_name_with_a_leading_underscore_is_in_the_legend():
    table = gamelab.sweep(pig.Rules(), {"_mine": "expert", "b": "random"}, {"goal": [9]}, 5, 1, 1)
    assert legend_of(gamelab.plot_sweep(table))[:2] == ["_mine", "b"]


def test_a_control_character_leaves_the_svg_whole():
    ax = gamelab.plot_summary(run_of("plain"))
    ElementTree.parse(gamelab.export(ax, "a.svg", title="bell\x07"))
    assert r"bell\x07" in gamelab.export(ax, "b.svg", title="bell\x07").read_text(encoding="utf-8")


def test_a_letter_that_the_font_lacks_comes_from_another():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ax = gamelab.plot_summary(run_of("\N{SCRIPT SMALL G}"))  # STIX has it, DejaVu Sans not
        gamelab.export(ax, "a.png")
    assert any(len(text.get_fontfamily()) > 1 for text in ax.figure.findobj(Text))


def test_a_letter_that_no_font_has_gets_a_warning():
    with pytest.warns(UserWarning, match="missing from font"):
        gamelab.export(gamelab.plot_summary(run_of("\U0010fff0")), "a.png")


def test_an_export_leaves_pyplot_its_figures_and_takes_any_parameter():
    ax = gamelab.plot_summary(run_of("plain"))
    sources(ax.figure)[0].parameters["cannot be copied"] = threading.Lock()
    other = pyplot.figure()
    gamelab.export(ax, "a.png", size=COLUMN)
    assert (pyplot.get_fignums(), pyplot.gcf()) == ([ax.figure.number, other.number], other)


def test_a_sweep_lists_its_list_settings_downwards_and_shows_their_names():
    tables = {"flat": {2: 2, 3: 3, 4: 4, 5: 5}, "steep": {2: 1, 3: 5, 4: 15, 5: 30}}
    rules, games = gamelab.crisscross.Rules(), {"games": 20, "seed": 1, "jobs": 1}
    listed = gamelab.sweep(rules, ["random"], {"table": list(tables.values())}, **games)
    named = gamelab.sweep(rules, ["random"], {"table": tables}, **games)
    assert named["table"].tolist() == ["flat", "steep"]
    assert named["score"].tolist() == listed["score"].tolist()
    ticks = gamelab.plot_sweep(listed, "score").get_yticklabels()
    assert [tick.get_text() for tick in ticks] == [
        "2: 2, 3: 3, 4: 4, 5: 5",
        "2: 1, 3: 5, 4: 15, 5: 30",
    ]
    assert gamelab.plot_sweep(named, "score").get_xticklabels()[1].get_text() == "steep"
