"""Drawing and scoring many grids at once.

A block has a row per cell and a column per grid, so that the processor handles many grids in one
instruction.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.native.chance import DICE, game_key, scale, subkey
from gamelab.core.native.kernels import Array, Record, kernel

from .compiled import MAX_CELLS
from .scoring import joined

WIDTH = 256


@kernel
def draw_block(rules: Record, seed: int, first: int, block: Array) -> None:
    """Fill a block with the grids of a seed, from number `first`. A hash gives two symbols."""
    faces = rules.faces
    for cell in range(0, rules.cell_count, 2):
        key = game_key(seed, cell, DICE)
        upper, lower = block[cell], block[cell + 1]
        for i in range(WIDTH):
            bits = subkey(key, first + i)
            upper[i] = 1 + scale(bits, faces)
            lower[i] = 1 + scale(bits << np.uint64(32), faces)


@kernel
def score_block(rules: Record, block: Array, joins: Array, scores: Array) -> None:
    """Add the score of each of a block's first grids to `scores`."""
    for line in range(rules.line_count):
        for i in range(WIDTH):
            joins[i] = 0
        for step in range(rules.size - 1):
            here, there = block[rules.lines[line, step]], block[rules.lines[line, step + 1]]
            bit = np.uint16(1 << step)
            for i in range(WIDTH):
                joins[i] |= bit * joined(here[i], there[i])
        times = rules.times[line]
        for i in range(len(scores)):
            scores[i] += times * rules.points[joins[i]]


@kernel
def draw_grids(rules: Record, seed: int, first: int, grids: Array) -> None:
    """Fill the rows of `grids` with those of a seed, from number `first`."""
    block = np.empty((MAX_CELLS, WIDTH), np.uint8)
    for start in range(0, len(grids), WIDTH):
        draw_block(rules, seed, first + start, block)
        for i in range(min(WIDTH, len(grids) - start)):
            for cell in range(rules.cell_count):
                grids[start + i, cell] = block[cell, i]


@kernel
def score_drawn(rules: Record, seed: int, first: int, scores: Array) -> None:
    """Add to `scores` those of a seed's grids, from number `first`."""
    block = np.empty((MAX_CELLS, WIDTH), np.uint8)
    joins = np.empty(WIDTH, np.uint16)
    for start in range(0, len(scores), WIDTH):
        draw_block(rules, seed, first + start, block)
        score_block(rules, block, joins, scores[start : start + WIDTH])


@kernel
def score_given(rules: Record, grids: Array, scores: Array) -> None:
    """Add to `scores` those of the rows of `grids`."""
    block = np.zeros((MAX_CELLS, WIDTH), np.uint8)
    joins = np.empty(WIDTH, np.uint16)
    for start in range(0, len(grids), WIDTH):
        for i in range(min(WIDTH, len(grids) - start)):
            for cell in range(rules.cell_count):
                block[cell, i] = grids[start + i, cell]
        score_block(rules, block, joins, scores[start : start + WIDTH])
