"""Known data, laid out as spreadsheets, pandas and NumPy do: it reads back equal, or is refused."""

import csv
import io
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gamelab import crisscross, patchwork, pickomino
from gamelab.core.files.tables import likely_delimiters

CASES = 250
TITLES = ["", "", "Sunday", "2024-03-01", "Game 2", "1 March 2024"]


def pick(rng, options):
    return options[rng.integers(len(options))]


def by_pandas(rng, table):
    index = pick(rng, [False, False, True, "from 1"])
    shifted = table.set_axis(table.index + 1) if index == "from 1" else table
    numbered = isinstance(table.columns, pd.RangeIndex)
    header = pick(rng, [True, False, [c + 1 for c in table.columns]]) if numbered else True
    return shifted.to_csv(sep=pick(rng, ",;\t"), index=bool(index), header=header)


def by_numpy(rng, table):
    text = io.StringIO()
    style = {"fmt": pick(rng, ["%d", "%.18e", "%.1f"]), "delimiter": pick(rng, " ,\t")}
    np.savetxt(text, table.fillna(0), header=pick(rng, TITLES), **style)
    return text.getvalue()


def by_a_spreadsheet(rng, table):
    above, left, below, right = rng.integers(3, size=4)
    cells = table.map(lambda cell: "" if pd.isna(cell) else str(cell).removesuffix(".0")).to_numpy()
    if not isinstance(table.columns, pd.RangeIndex):
        cells = np.vstack([[name.title() for name in table.columns], cells])
    sheet = np.pad(cells, [(above + 1, below), (left, right)], constant_values="")
    sheet[0, 0] = pick(rng, TITLES)
    return pd.DataFrame(sheet).to_csv(sep=pick(rng, ",;\t"), index=False, header=False)


def a_grid(rng):
    grid = rng.integers(1, 7, (5, 5)) * (rng.random((5, 5)) < pick(rng, [0.3, 0.7, 1]))
    grid[rng.integers(2, 7) :] = grid[:, rng.integers(2, 7) :] = 0
    if rng.random() < 0.15:
        grid[0] = range(1, 6)
    if rng.random() < 0.15:
        grid[:, 0] = range(1, 6)
    grid[0, 0] = grid[0, 0] or 1
    table = pd.DataFrame(grid).replace(0, pick(rng, [0, np.nan]))
    return grid.tolist(), pick(rng, [by_pandas, by_numpy, by_a_spreadsheet])(rng, table)


def some_rolls(rng):
    sizes = pick(rng, [[8], [4], range(1, 9)])
    count = rng.integers(3, 12)
    rolls = [tuple(sorted(rng.integers(1, 7, pick(rng, sizes)).tolist())) for _ in range(count)]
    rolls[0] = tuple(sorted(rng.integers(1, 7, max(sizes)).tolist()))
    table = pd.DataFrame([dict(enumerate(roll)) for roll in rolls]).set_axis(
        range(max(sizes)), axis=1
    )
    layout = pick(rng, ["bare", "a die to a column", "a roll to a cell"])
    if layout == "bare":
        writers = [by_pandas, by_a_spreadsheet] + [by_numpy] * (len(sizes) == 1)
        return rolls, pick(rng, writers)(rng, table)
    if layout == "a die to a column":
        table = table.rename(columns=lambda column: f"die_{column + 1}")
    else:
        between, worm = pick(rng, [" ", "", ", "]), pick(rng, "6w")
        texts = [between.join(map(str, roll)).replace("6", worm) for roll in rolls]
        table = pd.DataFrame({pick(rng, ["dice", "result", "throw"]): texts})
    others = {
        "roll": np.arange(count) % pick(rng, [3, 99]) + 1,
        "turn": np.arange(count) // 3 + 1,
        "player": "Red",
        "total": list(map(sum, rolls)),
        "note": 'late, and\n"tired"',
    }
    for name, column in others.items():
        if rng.random() < 0.4:
            table.insert(pick(rng, [0, table.shape[1]]), name, column)
    return rolls, pick(rng, [by_pandas, by_a_spreadsheet])(rng, table)


def some_patches(rng):
    patches = tuple(pick(rng, patchwork.PATCHES) for _ in range(rng.integers(1, 5)))
    table = pd.DataFrame(patches).replace({"income": {0: pick(rng, [0, np.nan])}})
    table = table.assign(note="a, b;\nc").sample(frac=1, axis=1, random_state=rng)
    return patches, pick(rng, [by_pandas, by_a_spreadsheet])(rng, table)


@pytest.mark.parametrize(
    ("make", "read", "at_least"),
    [
        (a_grid, lambda path: crisscross.read_grid(path).tolist(), 0.8),
        (some_rolls, pickomino.read_rolls, 0.85),
        (some_patches, patchwork.read_patches, 1),
    ],
    ids=["grids", "rolls", "patches"],
)
def test_what_is_written_reads_back_equal_or_is_refused(make, read, at_least):
    refusals = []
    for seed in range(CASES):
        rng = np.random.default_rng(seed)
        data, text = make(rng)
        encoding, line_end = pick(rng, ["utf-8", "utf-8-sig", "utf-16"]), pick(rng, ["\n", "\r\n"])
        Path("file.csv").write_text(text, encoding=encoding, newline=line_end)
        try:
            assert read("file.csv") == data, f"seed {seed}:\n{text}"
        except ValueError as error:
            refusals.append(str(error))
    assert [text for text in refusals if "file.csv" not in text or "line" not in text] == []
    assert len(refusals) <= (1 - at_least) * CASES


def outcome(read, path):
    try:
        return read(path)
    except ValueError as error:
        return type(error)


@pytest.mark.parametrize(
    ("make", "read"),
    [
        (a_grid, lambda path: crisscross.read_grid(path).tolist()),
        (some_rolls, pickomino.read_rolls),
        (some_patches, patchwork.read_patches),
    ],
    ids=["grids", "rolls", "patches"],
)
def test_a_workbook_is_read_as_its_csv_is(make, read):
    for seed in range(CASES // 5):
        text = make(np.random.default_rng(seed))[1]
        book = openpyxl.Workbook()
        for row in csv.reader(io.StringIO(text), delimiter=likely_delimiters(text.split("\n"))[0]):
            book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
        book.save("file.xlsx")
        with open("file.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(book.active.values)
        assert outcome(read, "file.xlsx") == outcome(read, "file.csv"), f"seed {seed}:\n{text}"
