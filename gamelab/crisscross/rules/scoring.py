"""What runs, lines and sheets score."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gamelab.core.native.kernels import Array, Record, kernel

from .options import Rules
from .sheet import COLUMNS, EMPTY, lines_of


class Line(NamedTuple):
    """A line of a sheet, with the cells of each of its runs, and how many times it counts."""

    name: str
    runs: list[range]
    points: int
    times: int


def runs_in(symbols: Iterable[int]) -> list[range]:
    """Where two or more equal symbols stand side by side in a line.

    >>> runs_in([4, 4, 0, 0, 2, 2, 2])
    [range(0, 2), range(4, 7)]
    """
    runs = []
    end = 0
    for symbol, alike in itertools.groupby(symbols):
        start = end
        end += len(list(alike))
        if symbol != EMPTY and end - start > 1:
            runs.append(range(start, end))
    return runs


def run_points(rules: Rules, length: int) -> int:
    """What a run scores. One that is longer than the table goes scores as its last entry."""
    return rules.table[min(length, max(rules.table))]


def line_points(rules: Rules, runs: list[range]) -> int:
    """What a line with these runs scores: the penalty if it has none."""
    return sum(run_points(rules, len(run)) for run in runs) if runs else rules.penalty


def times_counted(rules: Rules) -> list[int]:
    """How often each line counts: rows and columns once, the diagonal as the rules say."""
    return [1] * (2 * rules.size) + [rules.diagonal]


def lines_in(grid: Array, rules: Rules) -> list[Line]:
    """The rows, the columns and the diagonal of a checked grid."""
    size = rules.size
    names = [f"row {row + 1}" for row in range(size)]
    names += [f"column {letter}" for letter in COLUMNS[:size]] + ["diagonal"]
    lines = []
    for name, cells, times in zip(names, lines_of(size), times_counted(rules), strict=True):
        runs = runs_in(grid.flat[cell] for cell in cells)
        run_cells = [cells[run.start : run.stop] for run in runs]
        lines.append(Line(name, run_cells, line_points(rules, runs), times))
    return lines


# Kernels look a line's points up by its joins: a number with a bit for each two neighbours, which
# is set if they belong to one run.


def every_joining(size: int) -> Iterator[list[int]]:
    """A line for each way that neighbours can match or differ, in the order of their joins."""
    for differs in itertools.product((True, False), repeat=size - 1):
        yield list(itertools.accumulate(reversed(differs), initial=1))


@kernel(inline="always")
def joined(symbol: int, other: int) -> bool:
    """Whether two neighbours in a line belong to one run."""
    return (symbol == other) & (symbol != EMPTY)


@kernel(inline="always")
def joins_in(rules: Record, grid: Array, line: int) -> int:
    """The joins of a line: 0 if it has no run."""
    joins = 0
    for i in range(rules.size - 1):
        joins |= joined(grid[rules.lines[line, i]], grid[rules.lines[line, i + 1]]) << i
    return joins


@kernel
def score(rules: Record, grid: Array) -> int:
    """The points of all lines, each as often as it counts."""
    total = 0
    for line in range(rules.line_count):
        total += rules.times[line] * rules.points[joins_in(rules, grid, line)]
    return total
