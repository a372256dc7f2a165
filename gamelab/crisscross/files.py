"""Grids that someone wrote down: a text file, a spreadsheet or typed text."""

from __future__ import annotations

import os
import re
import string
from collections.abc import Sequence

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.files.tables import (
    Row,
    likely_delimiters,
    read_sheet,
    rows_of,
    split_rows,
    whole_in,
)
from gamelab.core.files.text import DATE, announce, lines_of, located
from gamelab.core.model.notation import short_text
from gamelab.core.model.rules import checked_rules
from gamelab.core.native.kernels import Array
from gamelab.core.wording import counted

from .rules.options import MAX_FACES, Rules
from .rules.sheet import EMPTY

MAX_TEXT = 1_000_000
BLANKS = frozenset(["", "0", ".", "-", "_", "?", "·", "–", "—", "nan", "na"])
LETTERS = {letter: face for face, letter in enumerate(string.ascii_lowercase[:MAX_FACES], start=1)}
REMARK = re.compile(r'[ "]*(# |```)')
LINE_NUMBER = re.compile(r"\s*(?:row )?([0-9]{1,2})(?:[):]\s*|\.\s+)")


def read_grid(path: str | os.PathLike[str], rules: Rules | None = None) -> Array:
    """The grid in a text, CSV or .xlsx file, as a square array with 0 for an empty cell.

    Symbols are digits or letters, and an empty cell is blank, `.`, `-`, `_` or `0`. A, B, C… stand
    for 1, 2, 3…; other letters are numbered in order of appearance.
    """
    rules = checked_rules(rules, Rules)
    with read_sheet(path, lambda sheet: len(sheet) >= rules.size, MAX_TEXT) as content:
        rows = _grid_rows(content, rules.size)
        grid = _symbols(rows, rules.faces)
    announce(f"a grid from lines {rows[0].line} to {rows[-1].line}", path)
    return grid


def from_text(text: str, rules: Rules, name: str) -> Array:
    """The grid in some text. In text of one line, the rows are parted by `/`."""
    lines = lines_of("\n".join(short_text(name, text, MAX_TEXT).splitlines()))
    if len(lines) == 1:
        lines = [row.strip() for row in re.split(r"/|\],? ?\[", text)]
    return from_lines(lines, rules, name)


def from_lines(lines: Sequence[str], rules: Rules, name: str) -> Array:
    """The grid in some lines of text."""
    with located(name):
        return _symbols(_grid_rows(lines, rules.size), rules.faces)


def _grid_rows(content: pd.DataFrame | Sequence[str], size: int) -> list[Row]:
    """The grid's own cells, without the titles, labels and margins that surround them."""
    if isinstance(content, pd.DataFrame):
        rows = [Row(line, list(map(str.lower, cells))) for line, cells in rows_of(content)]
        lines = [" ".join(cells) for _, cells in rows]
        rows = [row for row in rows if not REMARK.match(lines[row.line - 1])]
    else:
        rows, lines = _split(content, size), list(content)
    rows = _trimmed(rows, lines, size)
    for number, row in enumerate(rows[: size + 1], start=1):
        if len(row.cells) != size:
            raise ValueError(
                f"{_where(number, row)} has {len(row.cells)} cells, but the rules' size is {size}; "
                "write an empty cell as a dot"
            )
    if len(rows) != size:
        last = f", ending on line {rows[-1].line}" if rows else ""
        raise ValueError(f"found {counted(len(rows), 'row')}{last}, but the rules' size is {size}")
    return rows


def _where(number: int, row: Row) -> str:
    return f"row {number}" + (f" (line {row.line})" if row.line != number else "")


def _split(lines: Sequence[str], size: int) -> list[Row]:
    """Each line that holds anything, as cells. A title may be punctuated as it likes."""
    lines = ["" if REMARK.match(line) else line.lower() for line in lines]
    delimiter = likely_delimiters(lines)[0]
    if sum(delimiter in line.strip(" ") for line in lines) >= size:
        lines = [re.sub(r"\],?|\[|^array\(|(?<=\])\)$", "", line) for line in lines]
        return [row for row in split_rows(lines, delimiter) if row.cells not in ([], [""])]
    typed = [_typed(line, size) for line in _unnumbered(lines, size)]
    return [Row(number, cells) for number, cells in enumerate(typed, start=1) if cells]


def _unnumbered(lines: list[str], size: int) -> list[str]:
    """Lines without the "1." or "1)" that the grid's rows begin with."""
    marks = {i: found for i, line in enumerate(lines) if (found := LINE_NUMBER.match(line))}
    if [int(mark[1]) for mark in marks.values()] != list(range(1, size + 1)):
        return lines
    if any(len(lines[i]) - mark.end() < size for i, mark in marks.items()):
        return lines  # "1. 2" is a row with empty cells
    return [line[marks[i].end() :] if i in marks else line for i, line in enumerate(lines)]


def _typed(line: str, size: int) -> list[str]:
    """The cells of a line with spaces between them, or with a character for each."""
    words = re.sub(r"[\[\],]", " ", line).split()
    if len(words) == size:
        return words
    if len(line) == size and "[" not in line:
        return [character.strip() for character in line]
    if len(line) == 2 * size - 1 and not line[1::2].strip():
        return [character.strip() for character in line[::2]]
    if len(words) == 2 and len(words[0]) <= 2 and len(words[1]) == size:
        return [words[0], *words[1]]  # a label, and then the row
    return list(words[0]) if len(words) == 1 else words


def _labels(size: int) -> list[list[str]]:
    """What people and pandas call rows or columns."""
    numbers = list(map(str, range(size + 1)))
    return [numbers[:-1], numbers[1:], numbers[:0:-1], list(string.ascii_lowercase[:size])]


def _first_labelled(cells: list[str], size: int) -> int | None:
    """Where the columns' labels begin, if these cells are those."""
    end = max((column + 1 for column, cell in enumerate(cells) if cell), default=0)
    first = max(end - size, 0)
    labelled = cells[first:end] in _labels(size) and all(len(cell) != 1 for cell in cells[:first])
    return first if labelled else None


def _trimmed(rows: list[Row], lines: Sequence[str], size: int) -> list[Row]:
    """The rows and columns of the grid. Rows that cannot be one are left for the caller to name."""
    headings = _headings(rows, lines, size)
    left = _first_labelled(rows[headings - 1].cells, size) if headings else None
    rows = rows[headings:]
    if len({len(row.cells) for row in rows}) != 1:
        return rows
    filled = [row for row in rows if any(row.cells)]
    if len(filled) == size:  # a spreadsheet's empty rows go, if the grid is whole without them all
        rows = filled
    if (labels := _row_labels(rows, size, left)) is not None:
        return _window([Row(line, cells[labels + 1 :]) for line, cells in rows], size, left=0)
    return _window(rows, size, left)


def _headings(rows: list[Row], lines: Sequence[str], size: int) -> int:
    """How many rows at the top end with the last title, or with the columns' labels."""
    lettered = any(cell in LETTERS for _, cells in rows[-size + 1 :] for cell in cells[1:])
    count = 0
    for index, (line, cells) in enumerate(rows[: max(len(rows) - size, 0)]):
        if _first_labelled(cells, size) is not None:
            return (
                index + 1 if _is_header(rows[index], rows[index + 1 :], lettered, size) else count
            )
        words = [cell for cell in cells if cell]
        worded = [w[0].isalpha() and w not in BLANKS for w in words]
        like_a_row = len(cells) == len(rows[-1].cells) and all(len(word) == 1 for word in words)
        titled = any(worded[:1]) and 2 * sum(worded) >= len(words) and not (lettered and like_a_row)
        if titled or (DATE.search(lines[line - 1]) and not like_a_row):
            count = index + 1
        elif words:
            break
    return count


def _is_header(row: Row, below: list[Row], lettered: bool, size: int) -> bool:
    """Whether a row that counts up holds labels. It is refused if it may be the grid's first."""
    first = next(cell for cell in row.cells if cell in {"0", "1", "a", str(size)})
    zero_is_empty = any("0" in cells for _, cells in below) and not any(below[-1].cells)
    no_symbol = (first == "a") != lettered or (first == "0" and not zero_is_empty)
    if no_symbol or _row_labels(below, size, _first_labelled(row.cells, size)) is not None:
        return True
    if sum(any(cells) for _, cells in below) >= size:
        return False  # there is a row too many, whichever it is
    raise ValueError(
        f"line {row.line} could be the columns' labels or the first row: delete it, or the empty "
        "rows below the grid"
    )


def _row_labels(rows: list[Row], size: int, left: int | None) -> int | None:
    """The column that holds the rows' labels, if one does. The columns' labels begin at `left`."""
    filled = [cells for _, cells in rows if any(cells)]
    if len(filled) != size or len({len(cells) for cells in filled}) != 1:
        return None
    columns = [list(column) for column in zip(*filled, strict=True)]
    first = next(index for index, column in enumerate(columns) if any(column))
    labels = [re.sub(r"^row ?|[.):]$", "", cell) for cell in columns[first]]
    if labels not in _labels(size) or len(columns) - first <= size:
        return None
    others = [cell for column in columns[first + 1 :] for cell in column if cell not in BLANKS]
    no_symbols = labels != columns[first] or labels[0].isalpha() != any(map(str.isalpha, others))
    if no_symbols or any(columns[first + size]) or left == first + 1:
        return first
    raise ValueError(
        f"line {rows[0].line}: the first column could be the rows' labels or symbols; delete it, "
        "or write the empty cells as dots"
    )


def _window(rows: list[Row], size: int, left: int | None) -> list[Row]:
    """The grid in a larger area. If margins and empty cells run together, its corner must show."""
    width = len(rows[0].cells)
    spots = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell]
    used = [[r for r, _ in spots] or [0], [c for _, c in spots] or [0]]
    tops, lefts = (
        range(max(max(places) - size + 1, 0), min(min(places), length - size) + 1)
        for places, length in zip(used, (len(rows), width), strict=True)
    )
    lefts = range(left, left + 1) if left is not None and left in lefts else lefts
    if not tops or not lefts:
        return rows[min(used[0]) : max(used[0]) + 1] if len(rows) > size else rows
    top, left = tops[-1], lefts[-1]
    if spots and len(tops) * len(lefts) > 1 and not rows[top].cells[left]:
        raise ValueError(
            f"line {rows[top].line}: the grid could begin at several cells; write its empty cells "
            "as dots, or delete the empty rows and columns around it"
        )
    return [Row(line, cells[left : left + size]) for line, cells in rows[top : top + size]]


def _symbols(rows: list[Row], faces: int) -> Array:
    """Cells as numbers. Digits and letters are not mixed, since A might or might not be 1."""
    marks = [cell for _, cells in rows for cell in cells if cell not in BLANKS]
    lettered = sum(map(str.isalpha, marks)) > len(marks) / 2
    if not lettered:
        known = {m: n for m in marks if (n := whole_in(m, small=True)) is not None and n >= 0}
    elif all(LETTERS.get(mark, MAX_FACES + 1) <= faces for mark in marks):
        known = LETTERS
    else:
        letters = dict.fromkeys(mark for mark in marks if mark.isalpha() and len(mark) == 1)
        known = {letter: face for face, letter in enumerate(letters, start=1)}
    known = known | dict.fromkeys(BLANKS, EMPTY)
    for number, row in enumerate(rows, start=1):
        for cell in row.cells:
            where = f"{_where(number, row)} has {checks.brief(cell)}"
            if cell not in known:
                raise ValueError(f"{where}; use digits throughout, or single letters throughout")
            if known[cell] > faces:
                raise ValueError(f"{where}, which is a symbol too many for dice of {faces} faces")
    return np.array([[known[cell] for cell in cells] for _, cells in rows])
