"""Grids as people type and save them, and as lists and arrays."""

import contextlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamelab.core.files.paths import shipped
from gamelab.crisscross import Rules, read_grid, score_grid
from gamelab.crisscross.notation import checked_grid

GRID = [[1, 1, 2, 0, 0], [3, 4, 2, 0, 5], [0, 0, 0, 0, 0], [0, 6, 6, 0, 0], [0, 0, 0, 0, 0]]
CSV = "1,1,2,,\n3,4,2,,5\n,,,,\n,6,6,,\n,,,,\n"
DOTS = "112..\n342.5\n.....\n.66..\n.....\n"
SPACED = "\n".join(" ".join(row) for row in DOTS.split())
FORMS = {
    "commas": CSV,
    "semicolons and Windows line ends": CSV.replace(",", ";").replace("\n", "\r\n"),
    "tabs": CSV.replace(",", "\t"),
    "a byte-order mark": "\ufeff" + CSV,
    "a title": "My game, on Sunday\n\n" + CSV,
    "a spreadsheet's title": "Sheet 1,,,,\n,,,,\n" + CSV + ",,,,\n",
    "a spreadsheet's margin": ",,,,,,\n" + "".join(f",{row},\n" for row in CSV.split()),
    "pandas": pd.DataFrame(GRID).to_csv(),
    "pandas with NaN": pd.DataFrame(GRID).replace(0, np.nan).to_csv(index=False),
    "dots": DOTS,
    "dots under a title": "Sunday\n\n" + DOTS + "\n# a good one\n",
    "spaces between": SPACED,
    "spaces for empty cells": DOTS.replace(".", " "),
    "spaces for both": SPACED.replace(".", " "),
    "labels": "  a b c d e\n" + "\n".join(f"{i} {r}" for i, r in enumerate(SPACED.split("\n"), 1)),
    "letters": DOTS.translate(str.maketrans("123456.", "aBcDeF_")),
    "letters of one's own": DOTS.translate(str.maketrans("123456.", "XOTHIS-")),
    "bars": "".join(f"|{row.replace(',', '|')}|\n+---+\n" for row in CSV.split()),
    "numpy's repr": repr(np.array(GRID)),
    "exponents": "\n".join(" ".join(f"{cell:.18e}" for cell in row) for row in GRID),
    "rows labelled A to E": "".join(
        f"{a},{r}\n" for a, r in zip("ABCDE", CSV.split(), strict=True)
    ),
    "an index": "".join(f"{i},{r}\n" for i, r in enumerate(CSV.split(), 1)),
    "numbered lines": "".join(f"{i}. {r}\n" for i, r in enumerate(DOTS.split(), 1)),
    "a date": "01.03.2024\n" + DOTS,
    "a date in a spreadsheet": "2024-03-01,,,,\n" + CSV,
    "an editor's ellipses": DOTS.replace("...", "…"),
    "printed by numpy": str(np.array(GRID)),
    "a list over lines": str(GRID).replace("], ", "],\n"),
}


def saved(text, encoding="utf-8"):
    Path("grid.csv").write_bytes(text.encode(encoding))
    return "grid.csv"


@pytest.mark.parametrize("form", FORMS)
def test_a_grid_is_read_as_people_save_it(form):
    assert read_grid(saved(FORMS[form])).tolist() == GRID


@pytest.mark.parametrize(
    ("above", "left"),
    [(",,,,,,\n" * 2, [",,"] * 5), ("Sunday,,,,\n,,,,\n", [""] * 5), (",1,2,3,4,5\n", "12345")],
    ids=["from C3", "a blank row under a title", "labels"],
)
def test_a_half_filled_sheet_is_not_shifted(above, left):
    rows = ["3,3,5,,", "3,1,5,,", "2,1,6,,", ",,,,", ",,,,"]
    margins = [f"{label}," if label.isdigit() else label for label in left]
    text = above + "\n".join(margin + row for margin, row in zip(margins, rows, strict=True))
    expected = [[3, 3, 5, 0, 0], [3, 1, 5, 0, 0], [2, 1, 6, 0, 0], [0] * 5, [0] * 5]
    assert read_grid(saved(text)).tolist() == expected


def test_a_workbooks_grid_keeps_its_empty_last_row_behind_a_cover_sheet():
    with pd.ExcelWriter("grid.xlsx") as book:
        for name, rows in (("Cover", [["Sunday"]]), ("Grid", GRID)):
            cells = pd.DataFrame(rows).replace(0, np.nan)
            cells.to_excel(book, sheet_name=name, header=False, index=False)
    assert read_grid("grid.xlsx").tolist() == GRID


def test_utf_16_and_the_sample_are_read():
    assert read_grid(saved(CSV, "utf-16")).tolist() == GRID
    assert score_grid(read_grid(shipped("data", "crisscross", "sheet.csv"))) == 20


def test_a_grid_is_typed_on_one_line_or_as_a_list_of_rows():
    assert checked_grid(" / ".join(DOTS.split()), Rules()).tolist() == GRID
    assert checked_grid(str(GRID), Rules()).tolist() == GRID
    assert score_grid(DOTS.split()) == score_grid(pd.DataFrame(GRID)) == score_grid(GRID)


def test_large_symbols_need_something_between_them():
    assert checked_grid("12 3 / 20 .", Rules(size=2, faces=20)).tolist() == [[12, 3], [20, 0]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DOTS.replace("342.5", "3425"), "row 2 has 4 cells"),
        (DOTS.replace("342.5", "342.55"), "row 2 has 6 cells"),
        ("Title\n\n" + CSV.replace(",6,6,,", ",6,6,,,1"), r"row 4 \(line 6\) has 6 cells"),
        (DOTS.replace("66", "67"), "row 4 has '7', which is a symbol too many"),
        (FORMS["letters"].replace("FF", "FG"), "row 4 has 'g', which is a symbol too many"),
        (DOTS.replace("66", "6x"), "row 4 has 'x'; use digits throughout"),
        (CSV.replace("5", "-5"), "row 2 has '-5'"),
        (CSV.replace("5", "2.5"), "row 2 has '2.5'"),
        (DOTS + "11111", "6 rows, ending on line 6"),
        ("abcde\n" + FORMS["letters"], "6 rows"),
        ("1,2,3,4,5\n" + CSV.replace(",,,,", "1,,,,"), "6 rows"),
        (DOTS[6:], "4 rows"),
        ("", "0 rows"),
        ("1,2,3,4,5\n" + CSV, "line 1 could be the columns' labels or the first row"),
        ("".join(f"{i},3,,,,\n" for i in range(1, 6)), "could be the rows' labels or symbols"),
        (",,,,,,\n,,,3,,,\n,,1,,,,\n" + ",,,,,,\n" * 4, "could begin at several cells"),
    ],
)
def test_a_faulty_grid_gets_a_message_with_its_row(text, message):
    with pytest.raises(ValueError, match=f"grid.csv.*{message}"):
        read_grid(saved(text))


@given(
    st.lists(st.lists(st.integers(0, 6), min_size=5, max_size=5), min_size=5, max_size=5),
    st.sampled_from(["", " ", ",", ";", "\t", ", ", " | "]),
    st.sampled_from([".", "0", "-", "_", " "]),
    st.sampled_from(["123456", "ABCDEF"]),
)
def test_any_grid_survives_being_written(grid, between, blank, symbols):
    text = "\n".join(between.join((blank + symbols)[cell] for cell in row) for row in grid)
    assert checked_grid(text, Rules()).tolist() == grid


@given(st.text('012 7abZ.,;|/\t\n"[]-#²', max_size=40) | st.text(max_size=20), st.integers(2, 3))
def test_any_text_gives_a_grid_or_a_message(text, size):
    with contextlib.suppress(ValueError):
        grid = checked_grid(text, Rules(size=size))
        assert grid.shape == (size, size)
        assert set(grid.flat) <= set(range(7))


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ([*GRID[:3], [1, 2], GRID[4]], "row 4 has 2 cells"),
        (np.full((5, 5), 7), "row 1 has 7"),
        (np.full((5, 5), 257), "row 1 has 257"),
        (np.full((5, 5), -1), "row 1 has -1"),
        (np.full((5, 5), np.nan), "row 1 has nan"),
        (np.full((5, 5), np.inf), "row 1 has inf"),
        (np.full((5, 5), 1.5), "row 1 has 1.5"),
        (np.ones((5, 5), bool), "whole numbers"),
        ([[True] * 5] * 5, "whole numbers"),
        ([[10**30] * 5] * 5, "a cell of grid"),
        (np.ones((4, 4), int), "5 × 5"),
        ([], "5 × 5"),
        (None, "text, a list of rows or an array"),
        (b"11111", "text, a list of rows or an array"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_array_that_is_no_grid_is_refused(grid, message):
    with pytest.raises((ValueError, TypeError), match=message):
        score_grid(grid)
