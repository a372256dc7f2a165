"""Policies: each proposes some of a piece's placements as candidates."""

from __future__ import annotations

from gamelab.core.native import bits
from gamelab.core.native.kernels import Record, boolean, int64, kernel

from ...rules.bitboards import ANCHORS, NOWHERE, STRIDE, footprint, list_shape
from ...rules.squares import SIDE
from .heuristics import branch
from .packer import ALL, BL_LB, BOTTOM_LEFT, PARETO

ANY_COLUMN = -1


@kernel
def corner(rules: Record, code: int) -> tuple[int, int]:
    """A placement's lowest row and leftmost column."""
    anchor = code % ANCHORS
    return anchor // STRIDE, anchor % STRIDE - rules.indent[code // ANCHORS]


@kernel
def in_use(free: bits.Bits) -> tuple[int, int]:
    """The rows and the columns up to the last that holds a covered square."""
    rows = columns = 0
    for row in range(SIDE):
        covered = ~bits.low_word(free >> STRIDE * row) & (2**SIDE - 1)
        if covered:
            rows = row + 1
        while covered >> columns:
            columns += 1
    return rows, columns


@kernel
def add(packer: Record, code: int) -> None:
    """Make a placement a candidate, unless it has just been made one."""
    if code != NOWHERE and (packer.count == 0 or packer.codes[packer.count - 1] != code):
        packer.codes[packer.count] = code
        packer.count += 1


@kernel
def nearest(rules: Record, packer: Record, left_first: bool, only_column: int) -> int:
    """The pool's lowest placement, and of those the leftmost; or the other way round."""
    best, least = NOWHERE, SIDE * SIDE
    for i in range(packer.pooled):
        code = packer.pool[i]
        row, column = corner(rules, code)
        distance = SIDE * column + row if left_first else SIDE * row + column
        if distance <= least and only_column in (ANY_COLUMN, column):
            if distance < least or footprint(rules, code) < footprint(rules, best):
                best = code
            least = distance
    return best


@kernel
def pick_from_pool(rules: Record, packer: Record) -> None:
    if packer.method == ALL:
        for i in range(packer.pooled):
            add(packer, packer.pool[i])
    elif packer.method in (BOTTOM_LEFT, BL_LB):
        for way in range(2 if packer.method == BL_LB else 1):
            add(packer, nearest(rules, packer, way == 1, int64(ANY_COLUMN)))
    elif packer.method == PARETO:
        for column in range(in_use(bits.load_bits(packer.free))[1] + 1):
            add(packer, nearest(rules, packer, boolean(False), column))
    else:
        add(packer, branch(rules, packer))


@kernel
def propose(rules: Record, packer: Record, piece: int) -> None:
    """Fill the packer's candidates for a piece; there are none only if it does not fit."""
    free = bits.load_bits(packer.free)
    last = rules.first_shape[piece + 1] - 1
    packer.count = packer.pooled = 0
    for shape in range(rules.first_shape[piece], last + 1):
        packer.pooled = list_shape(rules, free, shape, packer.pool, packer.pooled)
        if packer.pooled and (packer.every or shape == last):
            pick_from_pool(rules, packer)
            packer.pooled = 0
