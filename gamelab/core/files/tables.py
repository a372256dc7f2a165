"""A user's table, from a CSV or text file, an .xlsx or a DataFrame.

A column is picked by its name and its content, and never guessed.
"""

from __future__ import annotations

import contextlib
import csv
import datetime
import decimal
import itertools
import math
import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np
import pandas as pd

from .. import checks
from .paths import existing_file
from .text import MAX_BYTES, announce, as_typed, lines_of, located, read_text

MAX_ROWS = 1_000_000
MAX_CELLS = 5_000_000
MAX_TITLES = 1000
DELIMITERS = "\t;,|"
EXCEL_HINT = re.compile(r'[" ]*sep=(.)[" ]*', re.IGNORECASE)
BORDER = re.compile(r"(?=.*(--|==))[-=+|:\s]*")
NUMBER = re.compile(r"[-+]?[0-9]{1,18}(?:[.,][0-9]{1,30})?(?:[eE][-+]?[0-9]{1,2})?")
THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")

Cell: TypeAlias = str | float | datetime.date
"""Trimmed text, which is empty for a blank; or a number or date that was stored as one."""
Sheet: TypeAlias = pd.DataFrame | list[str]
"""The cells of a worksheet, or the lines of a text."""
HeaderTest: TypeAlias = Callable[[list[str]], bool]
"""Whether the names in a row are those of the header."""


class Row(NamedTuple):
    """A row's cells as text, and the line on which it begins, as an editor numbers it."""

    line: int
    cells: list[str]


class HeadedTable(NamedTuple):
    """The rows under a header. Where none was found there are no `names`, and all rows are body."""

    line: int
    """The header's, or 0 where it is on none."""
    names: list[str]
    """One for each column. Those to the right of the header's last are empty."""
    body: pd.DataFrame
    """Cells, in columns numbered from 0. The index is each one's "line", or a DataFrame's "row"."""
    titles: list[Row]
    """The rows above the header."""
    header: list[str]
    """The `names` as they were written."""

    def where(self, line: int) -> str:
        """A row of the body, as a message names it."""
        return f"{self.body.index.name} {line}"

    def cells(self, column: int) -> list[str]:
        """A column from top to bottom, as text."""
        return list(map(str, self.body[column].tolist()))

    def cut(self, columns: Sequence[int]) -> list[Row]:
        """The rows with only these columns, as text."""
        return rows_of(self.body[list(columns)])

    def spill(self, column: int) -> list[int]:
        """A column and the unnamed ones on its right, into which a list of values may run."""
        others = range(column + 1, len(self.names))
        return [column, *itertools.takewhile(lambda other: not self.names[other], others)]

    def named(self, names: Collection[str]) -> list[int]:
        """The columns that have one of these names."""
        return [column for column, name in enumerate(self.names) if name in names]

    def pick(
        self, role: str, names: Collection[str], fits: Callable[[pd.Series], bool] | None = None
    ) -> int | None:
        """The column that has one of the `names`, or of several the one whose content `fits`."""
        columns = self.named(names)
        if fits and len(columns) > 1:
            columns = [column for column in columns if fits(self.body[column])] or columns
        if len(columns) > 1:
            self.refuse(columns, role)
        return columns[0] if columns else None

    def refuse(self, columns: Sequence[int], role: str, advice: str = "rename one") -> NoReturn:
        """Say that more than one column could be meant."""
        where = f"line {self.line}: " if self.line else ""
        names = list(dict.fromkeys(self.names[column] for column in columns))
        if len(names) == 1:
            raise ValueError(f"{where}the column {names[0]} is there twice")
        listed = " and ".join(map(checks.brief, names[:6]))
        raise ValueError(f"{where}the columns {listed} could each be the {role}; {advice}")

    def check_whole(self, spill: Collection[int] = ()) -> None:
        """Refuse data above the header, and cells beyond its end other than those in `spill`."""
        count = sum(map(bool, self.names))
        for line, cells in self.titles:
            numbers = sum(number_in(cell, small=True) is not None for cell in cells)
            if sum(map(bool, cells)) >= max(count - 1, 2) and 2 * numbers >= max(count, 3):
                raise ValueError(
                    f"line {line} looks like data, but the header is on line {self.line}"
                )
        end = max(column for column, name in enumerate(self.names) if name) + 1
        beyond = [column for column in range(end, len(self.names)) if column not in spill]
        if len(too_long := _filled(self.body[beyond])):
            raise ValueError(f"line {too_long.index[0]}: more cells than the header's {end}")


@contextlib.contextmanager
def read_table(
    source: pd.DataFrame | str | os.PathLike[str], is_header: HeaderTest, needed: str = ""
) -> Iterator[HeadedTable]:
    """The table in a file or a DataFrame. Whatever is refused meanwhile gets the file's name.

    `needed` lists the columns of a table that must have a header, and no data around it.
    """
    if isinstance(source, pd.DataFrame):
        _check_size(len(source))
        names = list(map(column_name, source.columns))
        if not is_header(names):
            found = checks.brief(names)
            raise ValueError(f"the table must have the columns {needed}, but has {found}")
        header = [str(_cell(name)) for name in source.columns]
        yield HeadedTable(0, names, _filled(_tidied(source)).rename_axis("row"), [], header)
        return
    with read_sheet(source, lambda sheet: bool(_find_table(sheet, is_header).names)) as content:
        table = _find_table(content, is_header)
        if needed and not table.names:
            raise ValueError(f"there is no header line with the columns {needed}")
        if needed:
            table.check_whole()
        yield table


@contextlib.contextmanager
def read_sheet(
    path: str | os.PathLike[str], fits: Callable[[Sheet], bool], most_bytes: int = MAX_BYTES
) -> Iterator[Sheet]:
    """A text, or the first sheet of an .xlsx that `fits`. What is refused gets the file's name."""
    path = existing_file(path, most_bytes)
    lines = None if zipfile.is_zipfile(path) else lines_of(read_text(path))
    with located(path.name):
        yield _worksheet(path, fits) if lines is None else lines


def _find_table(content: Sheet, is_header: HeaderTest) -> HeadedTable:
    """The table under the first header that shows, in a text with any of its delimiters.

    A title may look like a header, as "Rolls" does, so of two in a row the second counts.
    """
    tried = []
    for sheet in [_filled(content)] if isinstance(content, pd.DataFrame) else _splits(content):
        tried.append(sheet)
        rows = rows_of(sheet.head(MAX_TITLES))
        headers = [is_header(list(map(column_name, row.cells))) for row in rows]
        if any(headers):
            top = headers.index(True)
            while headers[top + 1 : top + 2] == [True]:
                top += 1
            line, header = rows[top]
            spelled = "\0".join(header).casefold()
            repeats = [n for n, cells in rows_of(sheet) if "\0".join(cells).casefold() == spelled]
            body = sheet.iloc[top:].drop(index=repeats, errors="ignore")
            return HeadedTable(line, list(map(column_name, header)), body, rows[:top], header)
    return HeadedTable(0, [], tried[0], [], [])


def rows_of(sheet: pd.DataFrame) -> list[Row]:
    """Cells as text, row by row, for what people write as text: names, dice and symbols."""
    rows = zip(sheet.index, sheet.to_numpy().tolist(), strict=True)
    return [Row(line, list(map(str, cells))) for line, cells in rows]


def _filled(sheet: pd.DataFrame) -> pd.DataFrame:
    return sheet[(sheet.to_numpy() != "").any(axis=1)]


def _check_size(rows: int, columns: int = 0) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(f"there are more than the limit of {MAX_CELLS:,} cells")
    if rows > MAX_ROWS:
        raise ValueError(f"the table has more than the limit of {MAX_ROWS:,} rows")


# Workbooks and DataFrames


def _worksheet(path: Path, fits: Callable[[Sheet], bool]) -> Sheet:
    """The first visible sheet that fits, or else the first. A choice is announced."""
    try:
        with path.open("rb") as file, pd.ExcelFile(file, engine="openpyxl") as workbook:
            names = [s.title for s in workbook.book.worksheets if s.sheet_state == "visible"]
            sheets = ((name, _sheet_named(workbook, name)) for name in names)
            first = next(sheets)
            tried = itertools.chain([first], sheets)
            name, sheet = next((found for found in tried if fits(found[1])), first)
    except Exception as error:  # openpyxl lets through what zipfile and its XML parser raise
        raise ValueError(f"it cannot be read as an .xlsx workbook: {error}") from None
    if len(names) > 1:
        announce(f"only the sheet {checks.brief(name)}", path)
    return sheet


def _sheet_named(workbook: pd.ExcelFile, name: str) -> Sheet:
    """A sheet, as far as cells were filled or drawn. A single column holds lines of text."""
    height, width = workbook.book[name].max_row or 1, workbook.book[name].max_column or 1
    _check_size(height, width)
    sheet = pd.read_excel(workbook, name, header=None, dtype=object, na_filter=False)
    sheet = sheet.mask(sheet.isna(), "#ERROR")  # where a formula failed
    height, width = max(height, len(sheet)), max(width, sheet.shape[1])
    sheet = _tidied(sheet.reindex(index=range(height), columns=range(width)))
    return list(map(str, sheet[0])) if width == 1 else sheet


def _tidied(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame's values as cells, with its lines numbered from 1 and its columns from 0."""
    values = frame.astype(object).where(frame.notna(), "").to_numpy().tolist()
    lines = pd.RangeIndex(1, len(frame) + 1, name="line")
    cells = [list(map(_cell, row)) for row in values]
    return pd.DataFrame(cells, lines, range(frame.shape[1]), dtype=object)


def _cell(value: object) -> Cell:
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return int(value) if int(value).bit_length() < 64 else str(value)
    if isinstance(value, float | np.floating | decimal.Decimal) and math.isfinite(value):
        return int(value) if float(value).is_integer() else float(value)
    if isinstance(value, datetime.datetime):
        return value.date() if value.time() == datetime.time() else value
    return as_typed(str(value)).strip()


# Text


def _splits(lines: Sequence[str]) -> Iterator[pd.DataFrame]:
    """The rows that hold anything, once for each delimiter that the text may have."""
    _check_size(sum(bool(line.strip(DELIMITERS)) for line in lines))
    for delimiter in likely_delimiters(lines):
        rows = {line: cells for line, cells in split_rows(lines, delimiter) if any(cells)}
        width = max(map(len, rows.values()), default=1)
        _check_size(len(rows), width)
        padded = [cells + [""] * (width - len(cells)) for cells in rows.values()]
        yield pd.DataFrame(padded, pd.Index(list(rows), name="line"), range(width), dtype=object)


def likely_delimiters(lines: Sequence[str]) -> list[str]:
    """The delimiters that the text has, the one that most lines hold outside quotes first."""
    if lines and (hint := EXCEL_HINT.fullmatch(lines[0])):
        return [hint[1]]
    bare = re.sub(r'"[^"]*"', "", "\n".join(lines[:10_000])).split("\n")
    holding = {mark: sum(mark in line for line in bare) for mark in DELIMITERS}
    return sorted(filter(holding.get, holding), key=lambda mark: -holding[mark]) or [","]


def split_rows(lines: Sequence[str], delimiter: str) -> list[Row]:
    """Every row as cells, blank ones too. A quoted cell may go on over several lines."""
    if lines and EXCEL_HINT.fullmatch(lines[0]):
        lines = ["", *lines[1:]]
    if delimiter == "|":
        lines = _unframed(lines)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows = []
    begins = 1
    try:
        for cells in reader:
            if reader.line_num > begins:
                _check_quotes(lines[begins - 1 : reader.line_num], cells, delimiter)
            rows.append(Row(begins, [cell.strip() for cell in cells]))
            begins = reader.line_num + 1
    except csv.Error:
        raise ValueError(
            f"line {begins} has a quotation mark that is not closed, or too long a cell"
        ) from None
    return rows


def _unframed(lines: Sequence[str]) -> list[str]:
    """A table in Markdown, or drawn with bars, without its borders."""
    framed = all(line.strip().startswith("|") for line in lines if "|" in line)
    inner = [re.sub(r"^\s*\||\|\s*$", "", line) if framed else line for line in lines]
    return [
        "" if BORDER.fullmatch(whole) else line for whole, line in zip(lines, inner, strict=True)
    ]


def _check_quotes(lines: Sequence[str], cells: list[str], delimiter: str) -> None:
    """Refuse a row over several lines that is really a stray quotation mark swallowing rows."""
    ended = (f"{line.rstrip(' ')}\n" for line in lines)
    list(csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True))
    if any("\n" in cell and cell.rstrip(" ").endswith(delimiter) for cell in cells):
        raise csv.Error


# What a cell holds


def number_in(cell: Cell, small: bool = False) -> float | None:
    """A cell's number, or None. 1.000 may be a thousand, so counts only where all are `small`.

    >>> number_in("4,0"), number_in("4.000e+00"), number_in("1.000"), number_in("1.000", True)
    (4.0, 4.0, None, 1.0)
    """
    if not isinstance(cell, str):
        return None if isinstance(cell, datetime.date) else float(cell)
    if not NUMBER.fullmatch(cell) or (not small and THOUSANDS.fullmatch(cell)):
        return None
    return float(cell.replace(",", "."))


def whole_in(cell: Cell, small: bool = False) -> int | None:
    """A cell's whole number, or None."""
    number = number_in(cell, small)
    return int(number) if number is not None and number.is_integer() else None


def column_name(cell: object) -> str:
    """A column's name, however it was spelled.

    >>> column_name("# Die_1:")
    'die 1'
    """
    return " ".join(re.sub(r"^#\s|[_\-]|:$", " ", str(cell).strip().casefold()).split())
