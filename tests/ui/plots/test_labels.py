"""The labels of a table's rows reach every format as they are, and plain row numbers none."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot

import gamelab
from gamelab.ui.plots import text

HITS = pd.Series([0, 0, 0, 1, 1, 2])
WINS = pd.DataFrame({"win": [0.4, 0.1]})
LABELLED = {
    "tiles": (pd.DataFrame({"win": {21: 0.4, 30: 0.1}}), ["21", "30"]),
    "counts": (pd.Series([6, 6, 3]).value_counts(), ["6", "3"]),
    "counts from 0": (HITS.value_counts(), ["0", "1", "2"]),
    "a dict from 0": (pd.Series({0: 0.5, 1: 0.5}), ["0", "1"]),
    "a range from 1": (WINS.set_axis(range(1, 3)), ["1", "2"]),
    "years": (WINS.set_axis([2024, 2025]), ["2024", "2025"]),
    "long seeds": (WINS.set_axis([2**62, 2**62 + 1]), [str(2**62), str(2**62 + 1)]),
    "close rates": (WINS.set_axis([0.12341, 0.12342]), ["0.12341", "0.12342"]),
    "days": (WINS.set_axis(pd.date_range("2024-05-01", periods=2)), ["2024-05-01", "2024-05-02"]),
    "named as a column": (WINS.set_axis(pd.Index([7, 8], name="win")), ["7", "8"]),
    "named key": (WINS.set_axis(pd.Index(["a", "b"], name="key")), ["a", "b"]),
    "two levels": (WINS.set_axis(pd.MultiIndex.from_tuples([(3, "a"), (4, "a")])), ["3", "4"]),
    "two rows of heads": (HITS.to_frame("n").groupby(HITS + 5).agg(["min", "max"]), list("567")),
}


def html_rows(markup):
    rows = BeautifulSoup(markup, "html.parser").find_all("tr")
    return [[cell.get_text() for cell in row.find_all(["th", "td"])] for row in rows]


def rows_in(shown, kind):
    """The cells of an exported table, with its head."""
    written = gamelab.export(shown, f"table.{kind}", overwrite=True).read_text("utf-8-sig")
    if kind == "html":
        return html_rows(written)
    ending, between = {"csv": ("", ","), "md": (" |", " | "), "tex": (r" \\", " & ")}[kind]
    lines = [line for line in written.splitlines() if line.endswith(ending) and "---" not in line]
    return [line.removeprefix("| ").removesuffix(ending).split(between) for line in lines]


@pytest.mark.parametrize("kind", ["csv", "md", "tex", "html"])
@pytest.mark.parametrize("name", LABELLED)
def test_an_export_begins_each_row_with_its_label(name, kind):
    table, labels = LABELLED[name]
    assert [row[0] for row in rows_in(table, kind)[1:]] == labels


@pytest.mark.parametrize("name", LABELLED)
def test_an_explorer_shows_the_labels_and_a_figure_keeps_them(name):
    table, labels = LABELLED[name]
    shown = gamelab.explore(lambda: table).frame_at().below
    assert [row[0] for row in html_rows(shown)[1:]] == labels
    ax = gamelab.caption(pyplot.gca(), "A title", table)
    assert [row[0] for row in rows_in(ax, "csv")[1:]] == labels


@pytest.mark.parametrize("kind", ["md", "tex", "html"])
def test_row_numbers_and_an_index_that_a_column_repeats_are_left_out(kind):
    assert rows_in(WINS, kind) == rows_in(WINS.set_index("win", drop=False), kind)
    assert rows_in(WINS, kind)[0] == ["win"]


def test_unnamed_levels_have_no_head_and_leave_an_interval_beside_its_figure():
    table = LABELLED["two levels"][0].assign(win_low=0.05, win_high=0.5)
    assert rows_in(table, "html")[:2] == [["", "", "win"], ["3", "a", "40.0% [5.0%, 50.0%]"]]


def test_a_cross_table_says_what_its_rows_and_its_columns_are():
    table = pd.crosstab(HITS.rename("hits"), (HITS + 4).rename("die"))
    assert rows_in(table, "html")[0] == [r"hits \ die", "4", "5", "6"]


def test_several_plots_add_no_row_numbers():
    figure, both = pyplot.subplots(2)
    for ax in both:
        gamelab.caption(ax, "A title", WINS)
    assert rows_in(figure, "md")[0] == ["plot", "win"]


def test_show_leaves_the_labels_out_only_when_asked(monkeypatch):
    shown = []
    monkeypatch.setattr(text, "display", lambda it: shown.append(html_rows(it.data)[1]))
    gamelab.show(LABELLED["tiles"][0])
    gamelab.show(LABELLED["tiles"][0], index=False)
    assert shown == [["21", "0.400"], ["0.400"]]
