"""Where patches fit, on bitboards.

Square (row, column) is bit `10 * row + column`. The tenth column is never free, so a shape that
hangs over the edge hits it and cannot wrap round. A *piece* is the 1×1 leather patch, number 0, or
a patch; a *shape* is a piece in one orientation; a shape's *anchor* is its lowest bit. A placement
is coded as `128 * shape + anchor`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from gamelab.core.native import bits
from gamelab.core.native.kernels import Array, Record, kernel

from .patches import PIECES, Patch, extent, orientations
from .squares import SIDE, SQUARES

STRIDE = SIDE + 1
ANCHORS = 128
NOWHERE = -1
SHAPES = 8 * PIECES
MAX_PLACEMENTS = 8 * SQUARES
WHOLE_QUILT = sum(2**SIDE - 1 << STRIDE * row for row in range(SIDE))

SHAPE_FIELDS = [
    ("pieces", np.int64),
    ("area", np.int64, (PIECES,)),
    ("largest_first", np.int64, (PIECES,)),
    ("first_shape", np.int64, (PIECES + 1,)),
    ("piece", np.int64, (SHAPES,)),
    ("bits", np.int64, (SHAPES, 2)),  # with the anchor on bit 0
    ("indent", np.int64, (SHAPES,)),  # columns to the left of the anchor
    ("height", np.int64, (SHAPES,)),
    ("width", np.int64, (SHAPES,)),
    ("gaps", np.int8, (SHAPES, SQUARES)),  # from each of its bits to the next
]


def describe_shapes(rules: Record, pieces: Sequence[Patch]) -> None:
    """Fill a record's SHAPE_FIELDS."""
    rules.pieces = len(pieces)
    rules.area[: len(pieces)] = [piece.area for piece in pieces]
    rules.largest_first[:] = np.argsort(-rules.area, kind="stable")
    shape = 0
    for number, piece in enumerate(pieces):
        for cells in orientations(piece.shape):
            indent = cells[0][1]
            offsets = [STRIDE * row + column - indent for row, column in cells]
            rules.piece[shape] = number
            rules.indent[shape] = indent
            rules.height[shape], rules.width[shape] = extent(cells)
            rules.bits[shape] = bits.words_of(sum(1 << offset for offset in offsets))
            rules.gaps[shape, : len(cells) - 1] = np.diff(offsets)
            shape += 1
        rules.first_shape[number + 1] = shape


def free_words(covered: Iterable[int]) -> tuple[int, int]:
    """The squares that are not covered, as a record stores them."""
    return bits.words_of(WHOLE_QUILT - sum(1 << square + square // SIDE for square in covered))


def squares_of(rules: Record, code: int) -> tuple[int, ...]:
    """The squares that a placement covers, in order."""
    shape, anchor = divmod(int(code), ANCHORS)
    covered = [anchor]
    for gap in rules.gaps[shape, : rules.area[rules.piece[shape]] - 1].tolist():
        covered.append(covered[-1] + gap)
    return tuple(bit - bit // STRIDE for bit in covered)


@kernel
def piece_of(rules: Record, code: int) -> int:
    """The piece that a placement is of."""
    return rules.piece[code // ANCHORS]


@kernel
def footprint(rules: Record, code: int) -> bits.Bits:
    """The squares that a placement covers."""
    shape = code // ANCHORS
    return bits.join(rules.bits[shape, 0], rules.bits[shape, 1]) << code % ANCHORS


@kernel
def anchors(rules: Record, free: bits.Bits, shape: int) -> bits.Bits:
    """Every square on which a shape can be anchored, all found at once."""
    fits = moved = free
    for i in range(rules.area[rules.piece[shape]] - 1):
        # No gap reaches 64, and saying so spares the shift its general case.
        moved = moved >> (rules.gaps[shape, i] & 63)
        fits &= moved
    return fits


@kernel
def reach(rules: Record, free: bits.Bits, piece: int) -> bits.Bits:
    """The squares that a piece can still cover."""
    covered = bits.join(0, 0)
    for shape in range(rules.first_shape[piece], rules.first_shape[piece + 1]):
        moved = anchors(rules, free, shape)
        if moved:
            covered |= moved
            for i in range(rules.area[piece] - 1):
                moved = moved << (rules.gaps[shape, i] & 63)
                covered |= moved
    return covered


@kernel
def list_shape(rules: Record, free: bits.Bits, shape: int, codes: Array, count: int) -> int:
    """Append a shape's placements to the `count` codes there are, and return the new count."""
    spots = anchors(rules, free, shape)
    while spots:
        codes[count] = ANCHORS * shape + bits.lowest(spots)
        count += 1
        spots = bits.without_lowest(spots)
    return count


@kernel
def has_seven_by_seven(free: bits.Bits) -> bool:
    """Whether some 7×7 area is covered."""
    spoiled = free  # the corners of the areas that hold a free square
    for _ in range(6):
        spoiled |= spoiled >> 1
        spoiled |= spoiled >> STRIDE
    corners = bits.join(0b111 | 0b111 << STRIDE | 0b111 << 2 * STRIDE, 0)
    return bool(corners & ~spoiled)


@kernel
def isolated(free: bits.Bits) -> bits.Bits:
    """The free squares that have no free neighbour."""
    return free & ~(free << 1 | free >> 1 | free << STRIDE | free >> STRIDE)


@kernel
def roughness(free: bits.Bits) -> int:
    """How awkward a free area is: its outline's length, and more for each hole and narrow pass."""
    outline = 2 * (bits.size(free & ~(free >> 1)) + bits.size(free & ~(free >> STRIDE)))
    blocks = free & free >> 1
    blocks &= blocks >> STRIDE
    blocks |= blocks << 1
    narrow = free & ~(blocks | blocks << STRIDE)  # in no free 2×2 block
    return 2 * outline + bits.size(narrow) + 3 * bits.size(isolated(free))


@kernel
def snuggest(rules: Record, free: bits.Bits, piece: int) -> int:
    """The placement that leaves the least roughness, or NOWHERE."""
    best, least = NOWHERE, 1 << 30
    for shape in range(rules.first_shape[piece], rules.first_shape[piece + 1]):
        spots = anchors(rules, free, shape)
        while spots:
            code = ANCHORS * shape + bits.lowest(spots)
            rough = roughness(free & ~footprint(rules, code))
            if rough < least:
                best, least = code, rough
            spots = bits.without_lowest(spots)
    return best
