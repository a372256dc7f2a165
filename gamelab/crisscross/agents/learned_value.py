"""The learned value of a sheet, and of every sheet that is one move away.

`survey` reads a sheet once. After that a placement is valued by the few weights that it changes.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import Array, Record, kernel

from ..rules.compiled import open_pairs
from ..rules.scoring import score
from ..rules.sheet import EMPTY
from .features import FRESH, NONE, WAYS

ALL_WAYS = WAYS


@kernel(inline="always")
def stage_start(valuer: Record, empties: int) -> int:
    """Where the line weights begin for a sheet with so many empty cells."""
    return min(empties // 2, valuer.last_stage) * valuer.stage_size


@kernel
def read_lines(rules: Record, grid: Array, valuer: Record) -> None:
    """Note each line's pattern, and the nearest symbols on both sides of each cell."""
    for line in range(rules.line_count):
        way = line // rules.size
        pattern = valuer.line_start[line]
        last = 0
        for i in range(rules.size):
            cell = rules.lines[line, i]
            symbol = grid[cell]
            valuer.before[cell, way] = last
            pattern += valuer.power[cell, way] * (symbol != EMPTY) * (FRESH + (symbol == last))
            last = symbol if symbol != EMPTY else last
        valuer.pattern[line] = pattern
        last = power = 0
        for i in range(rules.size - 1, -1, -1):
            cell = rules.lines[line, i]
            symbol = grid[cell]
            valuer.after[cell, way] = last
            valuer.after_power[cell, way] = power
            power = valuer.power[cell, way] if symbol != EMPTY else power
            last = symbol if symbol != EMPTY else last


@kernel
def survey(rules: Record, grid: Array, valuer: Record) -> None:
    """Read a sheet into the valuer: its lines, its windows and its open pairs."""
    read_lines(rules, grid, valuer)
    valuer.empties = 0
    for window in range(valuer.window_count):
        valuer.window[window] = valuer.window_start[window]
    for cell in range(rules.cell_count):
        valuer.partners[cell] = 0
        if grid[cell] == EMPTY:
            valuer.empties += 1
            for window in range(valuer.window_count):
                valuer.window[window] += valuer.window_bit[cell, window]
    valuer.stage_ahead = stage_start(valuer, valuer.empties - 2)
    valuer.open_count = open_pairs(rules, grid, valuer.open[0])
    for i in range(valuer.open_count):
        valuer.partners[rules.pairs[valuer.open[0, i], 0]] += 1
        valuer.partners[rules.pairs[valuer.open[0, i], 1]] += 1


@kernel(inline="always")
def change(valuer: Record, cell: int, way: int, symbol: int, before: int) -> int:
    """What a symbol adds to a pattern: its own digit, and the change in the next symbol's."""
    after = valuer.after[cell, way]
    repeats = np.int64(symbol == after) - np.int64(before == after)
    own = valuer.power[cell, way] * (FRESH + (symbol == before))
    return own + valuer.after_power[cell, way] * repeats


@kernel
def note_gains(rules: Record, valuer: Record, weights: Array, symbol: int) -> None:
    """Note what a symbol alone would add to each line of each cell that can still be filled."""
    for cell in range(rules.cell_count):
        if valuer.partners[cell] == 0:
            continue
        total = np.float32(0)
        for way in range(WAYS):
            if valuer.line_of[cell, way] != NONE:
                now = valuer.stage_ahead + valuer.pattern[valuer.line_of[cell, way]]
                then = now + change(valuer, cell, way, symbol, valuer.before[cell, way])
                valuer.gain[cell, symbol, way] = weights[then] - weights[now]
                total += valuer.gain[cell, symbol, way]
        valuer.gain[cell, symbol, ALL_WAYS] = total


@kernel(inline="always")
def lines_value(rules: Record, valuer: Record, weights: Array, stage: int) -> np.float32:
    total = np.float32(0)
    for line in range(rules.line_count):
        total += weights[stage + valuer.pattern[line]]
    return total


@kernel(inline="always")
def sheet_value(rules: Record, valuer: Record, weights: Array) -> np.float32:
    """The value of the surveyed sheet before a roll."""
    value = lines_value(rules, valuer, weights, stage_start(valuer, valuer.empties))
    for window in range(valuer.window_count):
        value += weights[valuer.window[window]]
    return value


@kernel(inline="always")
def shape_value(valuer: Record, weights: Array, a: int, b: int) -> np.float32:
    """The value of the empty cells' shape once two of them are filled."""
    total = np.float32(0)
    for w in range(valuer.window_count):
        total += weights[valuer.window[w] - valuer.window_bit[a, w] - valuer.window_bit[b, w]]
    return total


@kernel(inline="always")
def pair_gain(
    valuer: Record, weights: Array, a: int, b: int, way: int, x: int, y: int
) -> np.float32:
    """What x in cell a and y in the later cell b add to the lines; they share that of `way`."""
    gain = valuer.gain[a, x, ALL_WAYS] + valuer.gain[b, y, ALL_WAYS]
    if way != NONE:
        now = valuer.stage_ahead + valuer.pattern[valuer.line_of[a, way]]
        same_gap = valuer.after_power[a, way] == valuer.after_power[b, way]
        then = now + change(valuer, a, way, x, valuer.before[a, way])
        then += change(valuer, b, way, y, x if same_gap else valuer.before[b, way])
        gain += weights[then] - weights[now] - valuer.gain[a, x, way] - valuer.gain[b, y, way]
    return gain


@kernel(inline="always")
def ends_sheet(valuer: Record, a: int, b: int) -> bool:
    """Whether every open pair holds one of these two cells."""
    return valuer.partners[a] + valuer.partners[b] - 1 == valuer.open_count


@kernel
def score_with(rules: Record, grid: Array, a: int, b: int, x: int, y: int) -> np.float32:
    """The score with x in cell a and y in cell b."""
    grid[a], grid[b] = x, y
    total = score(rules, grid)
    grid[a] = grid[b] = EMPTY
    return np.float32(total)


@kernel
def rate_moves(
    rules: Record, grid: Array, valuer: Record, weights: Array, x: int, y: int, values: Array
) -> int:
    """Value each move of a roll on the surveyed sheet, in the rules' order. Returns their number.

    A move that ends the sheet is worth its true score.
    """
    note_gains(rules, valuer, weights, x)
    note_gains(rules, valuer, weights, y)
    lines = lines_value(rules, valuer, weights, valuer.stage_ahead)
    count = 0
    for i in range(valuer.open_count):
        pair = valuer.open[0, i]
        a, b = rules.pairs[pair, 0], rules.pairs[pair, 1]
        way = valuer.shared_way[pair]
        common = lines + shape_value(valuer, weights, a, b)
        for turned in range(1 if x == y else 2):
            first, second = (y, x) if turned else (x, y)
            if ends_sheet(valuer, a, b):
                values[count] = score_with(rules, grid, a, b, first, second)
            else:
                values[count] = common + pair_gain(valuer, weights, a, b, way, first, second)
            count += 1
    return count


@kernel
def look_ahead(rules: Record, grid: Array, valuer: Record, weights: Array) -> float:
    """The mean, over all rolls, of the value of the best move on a sheet."""
    survey(rules, grid, valuer)
    if valuer.open_count == 0:
        return float(score(rules, grid))
    end = rules.faces + 1
    for x in range(1, end):
        note_gains(rules, valuer, weights, x)
        valuer.best[x, :end] = -np.inf
    lines = lines_value(rules, valuer, weights, valuer.stage_ahead)
    for i in range(valuer.open_count):
        pair = valuer.open[0, i]
        a, b = rules.pairs[pair, 0], rules.pairs[pair, 1]
        way = valuer.shared_way[pair]
        common = lines + shape_value(valuer, weights, a, b)
        last = ends_sheet(valuer, a, b)
        for x in range(1, end):
            for y in range(1, end):
                if last:
                    value = score_with(rules, grid, a, b, x, y)
                else:
                    value = common + pair_gain(valuer, weights, a, b, way, x, y)
                valuer.best[x, y] = max(valuer.best[x, y], value)
    total = 0.0
    for x in range(1, end):
        for y in range(1, end):
            total += max(valuer.best[x, y], valuer.best[y, x])
    return total / rules.faces**2
