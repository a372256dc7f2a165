"""A grid in a user's file. Its cells mean what they do in a grid that is typed."""

from __future__ import annotations

import os

from gamelab.core.files.tables import read_sheet
from gamelab.core.files.text import announce
from gamelab.core.model.rules import checked_rules
from gamelab.core.native.kernels import Array

from .notation import MAX_TEXT, grid_rows, symbols_in
from .rules import Rules


def read_grid(path: str | os.PathLike[str], rules: Rules | None = None) -> Array:
    """The grid in a text, CSV or .xlsx file, as a square array with 0 for an empty cell.

    Symbols are digits or letters, and an empty cell is blank, `.`, `-`, `_` or `0`. A, B, C… stand
    for 1, 2, 3…; other letters are numbered in order of appearance.
    """
    rules = checked_rules(rules, Rules)
    with read_sheet(path, lambda sheet: len(sheet) >= rules.size, MAX_TEXT) as content:
        rows = grid_rows(content, rules.size)
        grid = symbols_in(rows, rules.faces)
    announce(f"a grid from lines {rows[0].line} to {rows[-1].line}", path)
    return grid
