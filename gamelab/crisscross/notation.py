"""Moves, rolls and grids as people type them."""

from __future__ import annotations

import numbers
import re
import string
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.files.tables import Row, likely_delimiters, rows_of, split_rows, whole_in
from gamelab.core.files.text import DATE, lines_of, located
from gamelab.core.model.language import BEGINS, ROUND, TURN, Event, Language
from gamelab.core.model.notation import parse_dice, short_text
from gamelab.core.native.kernels import Array
from gamelab.core.wording import counted

from .rules import EMPTY, MAX_FACES, Place, Rules, View, cell_name

GridLike: TypeAlias = str | Sequence[Any] | Array | pd.DataFrame
"""Text, a list of rows, or an array."""

MAX_TEXT = 1_000_000
BLANKS = frozenset(["", "0", ".", "-", "_", "?", "·", "–", "—", "nan", "na"])
LETTERS = {letter: face for face, letter in enumerate(string.ascii_lowercase[:MAX_FACES], start=1)}
REMARK = re.compile(r'[ "]*(# |```)')
LINE_NUMBER = re.compile(r"\s*(?:row )?([0-9]{1,2})(?:[):]\s*|\.\s+)")
CELL = re.compile(r"[a-z][0-9]+")

LANGUAGE = Language(
    same={
        "": "cell cells into both symbol",
        "put": "puts place places placed write writes wrote enter enters entered play plays played",
        "roll": "start starts started begin begins began",
    },
    verbs="put roll score win",
    phrases={BEGINS: "roll"},
    facts=lambda view: (Event(words, n=max(view.round, 1)) for words in (ROUND, TURN)),
)


def either_way(view: View, move: Place) -> Place:
    """A double is the same move both ways round: this is the way that the rules list."""
    names = [cell_name(cell, view.rules.size) for cell in range(view.rules.size**2)]
    if len(set(view.roll)) == 1 and all(isinstance(n, str) and n in names for n in move):
        return Place(*sorted(move, key=names.index))
    return move


def parse(view: View, text: str) -> Place:
    """Two cells, however they are parted: "b1 c1", "B1-C1", "b1c1"; or "4 in b1 and 1 in c1"."""
    said = LANGUAGE.plain(short_text("a move", text)).removeprefix("put ")
    cells, rest = CELL.findall(said), re.findall(r"[^\s+&/=>@–→-]+", CELL.sub(" ", said))
    symbols = [int(word[0]) for each in rest if (word := re.match("[0-9]{1,2}(?=s?$)", each))]
    if len(cells) != 2 or len(symbols) < len(rest) or len(symbols) > 2:
        raise LANGUAGE.no_move(text, "a cell for each die, such as 'b1 c1'")
    symbols *= 2 if len(symbols) == 1 else 1
    if symbols and sorted(symbols) != sorted(view.roll):
        rolled, written = (" and ".join(map(str, dice)) for dice in (view.roll, symbols))
        raise ValueError(f"the roll is {rolled}, not {written}")
    turned = bool(symbols) and symbols[0] != view.roll[0]
    return either_way(view, Place(*(cells[::-1] if turned else cells)))


def explain(view: View, move: object) -> str | None:
    """Why a placement is not legal."""
    if not isinstance(move, Place):
        return None
    size = view.rules.size
    symbols = {cell_name(cell, size): s for cell, s in enumerate(view.state.sheets[view.to_move])}
    for name in move:
        if not isinstance(name, str) or name not in symbols:
            return f"{checks.brief(name)} is no cell: they run from a1 to {list(symbols)[-1]}"
        if symbols[name] != EMPTY:
            return f"{name} is not empty"
    if move.first == move.second:
        return f"the two dice cannot both go in {move.first}"
    if view.rules.placement == "adjacent" and np.abs(np.diff(move.cells, axis=0)).sum() != 1:
        return f"{move.first} and {move.second} must share a side"
    return f"a double is listed only one way round: play {either_way(view, move)}"


def checked_roll(roll: object, rules: Rules) -> tuple[int, ...]:
    """Two dice, as people type them."""
    dice = parse_dice(roll, rules.faces, LETTERS, "roll")
    if len(dice) != 2:
        raise ValueError(f"roll must be two dice, but {checks.brief(roll)} has {len(dice)}")
    return dice


def checked_grids(value: GridLike, rules: Rules, name: str = "grid") -> Array:
    """One grid or any array of grids, as whole numbers. Text is read as a file's is."""
    size = rules.size
    if isinstance(value, str):
        return _grid_in_text(value, rules, name)
    if isinstance(value, list | tuple) and value and all(isinstance(v, str) for v in value):
        several = any(mark in value[0].strip() for mark in "/\n")
        if several:
            return np.array([_grid_in_text(text, rules, name) for text in value])
        return _grid_in_lines(value, rules, name)
    if not isinstance(value, list | tuple) and not getattr(value, "shape", ()):
        raise TypeError(
            f"{name} must be text, a list of rows or an array, not {checks.brief(value)}"
        )
    grids = _numbers(value, size, name)
    if grids.shape[-2:] != (size, size):
        raise ValueError(f"{name} must be {size} × {size}, as the rules say, not {grids.shape}")
    broken = grids.dtype.kind == "f" and (grids != np.floor(grids)).any()
    if broken or grids.min(initial=0) < 0 or grids.max(initial=0) > rules.faces:
        spot = tuple(np.argwhere(~np.isin(grids, range(rules.faces + 1)))[0])
        raise ValueError(
            f"{name}, row {spot[-2] + 1} has {checks.brief(grids[spot])}; "
            f"a cell must be a symbol from 1 to {rules.faces}, or 0 if it is empty"
        )
    return grids.astype(np.uint8, copy=False)


def _numbers(value: GridLike, size: int, name: str) -> Array:
    """Nested lists or an array, as an array of real numbers."""
    grids = np.array(value, object) if isinstance(value, list | tuple) else np.asarray(value)
    if grids.dtype.kind in "iuf":
        return grids
    for position, cell in enumerate(grids.flat):
        if isinstance(cell, list | tuple | np.ndarray) and np.ndim(cell) and len(cell) != size:
            raise ValueError(
                f"{name}, row {position % size + 1} has {len(cell)} cells, but the rules' size is "
                f"{size}"
            )
    for cell in grids.flat:
        if not isinstance(cell, numbers.Real) or isinstance(cell, bool):
            raise TypeError(f"{name} must hold whole numbers, not {checks.brief(cell)}")
        checks.number(f"a cell of {name}", cell)
    whole = all(isinstance(cell, numbers.Integral) for cell in grids.flat)
    return grids.astype(np.int64 if whole else float)


def checked_grid(value: GridLike, rules: Rules) -> Array:
    """Exactly one grid."""
    grid = checked_grids(value, rules)
    if grid.ndim != 2:
        raise ValueError(f"grid must be one grid, not an array of shape {grid.shape}")
    return grid.astype(np.uint8)


# A grid as text, which may be pasted from anywhere with its titles, labels and margins


def _grid_in_text(text: str, rules: Rules, name: str) -> Array:
    """The grid in some text. In text of one line, the rows are parted by `/`."""
    lines = lines_of("\n".join(short_text(name, text, MAX_TEXT).splitlines()))
    if len(lines) == 1:
        lines = [row.strip() for row in re.split(r"/|\],? ?\[", text)]
    return _grid_in_lines(lines, rules, name)


def _grid_in_lines(lines: Sequence[str], rules: Rules, name: str) -> Array:
    """The grid in some lines of text."""
    with located(name):
        return symbols_in(grid_rows(lines, rules.size), rules.faces)


def grid_rows(content: pd.DataFrame | Sequence[str], size: int) -> list[Row]:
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


def symbols_in(rows: list[Row], faces: int) -> Array:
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
