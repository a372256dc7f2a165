"""What the expert's learned value looks at, and where each weight lies in its flat array.

A sheet's value is a sum of weights: one for each line's pattern at this stage of the game, and one
for the shape of the empty cells in each square window. A pattern has a digit in base 3 for each
cell: EMPTY, FRESH, or REPEAT if the symbol is that of the last filled cell before it. That is all
that a line's future runs depend on, and it is the same whichever symbols they are made of.
Mirroring a sheet in its falling diagonal changes nothing, so rows share their weights with columns.
"""

from __future__ import annotations

import itertools

import numpy as np

from gamelab.core.model.rules import packed
from gamelab.core.native.kernels import Array, Record, new_record

from ..rules.compiled import MAX_CELLS, MAX_LINES, MAX_PAIRS
from ..rules.options import MAX_FACES, MAX_SIZE, Rules
from ..rules.sheet import EMPTY, lines_of, pairs_of, rolls_in

FRESH, REPEAT = 1, 2
WAYS = 3
"""A cell lies in a row, in a column, and perhaps in the diagonal."""
NONE = -1
WINDOW_SIDES = (3, 4)
MAX_WINDOWS = sum((MAX_SIZE - side + 1) ** 2 for side in WINDOW_SIDES)
MAX_LINE_WEIGHTS = 2_000_000
"""On the largest grids the early stages share their weights, to stay under this."""
OPTIMISM = {"adjacent": 0.3, "free": 0.5}
"""Before training, skill is taken to make this share of the matches that chance would miss."""

_BY_WAY = (MAX_CELLS, WAYS)
VALUER = np.dtype(
    [
        # Fixed by the rules.
        ("coarse", np.int64),
        ("weight_count", np.int64),
        ("stage_size", np.int64),
        ("last_stage", np.int64),
        ("window_count", np.int64),
        ("line_start", np.int32, (MAX_LINES,)),
        ("window_start", np.int32, (MAX_WINDOWS,)),
        ("window_bit", np.int32, (MAX_CELLS, MAX_WINDOWS)),
        ("line_of", np.int32, _BY_WAY),
        ("power", np.int32, _BY_WAY),  # of the cell's digit in that line's pattern
        ("shared_way", np.int32, (MAX_PAIRS,)),  # in which a pair's cells share a line
        # What `survey` found on a sheet.
        ("empties", np.int64),
        ("open_count", np.int64),
        ("stage_ahead", np.int64),  # where the line weights for after the next move begin
        ("open", np.int32, (1, MAX_PAIRS)),
        ("partners", np.int32, (MAX_CELLS,)),  # the number of open pairs that a cell is in
        ("pattern", np.int32, (MAX_LINES,)),
        ("window", np.int32, (MAX_WINDOWS,)),
        ("before", np.int32, _BY_WAY),  # the nearest symbols along each line
        ("after", np.int32, _BY_WAY),
        ("after_power", np.int32, _BY_WAY),
        # Scratch.
        ("gain", np.float32, (MAX_CELLS, MAX_FACES + 1, WAYS + 1)),  # by way, then in all
        ("best", np.float32, (MAX_FACES + 1, MAX_FACES + 1)),
    ],
    align=True,
)
"""What values sheets: where the weights lie under some rules, and the sheet that it last read."""


def new_valuer(rules: Rules) -> Record:
    """A valuer laid out for these rules."""
    size = rules.size
    valuer = new_record(VALUER)
    valuer.line_of[:] = NONE
    for line, cells in enumerate(lines_of(size)):
        valuer.line_of[cells, line // size] = line
        valuer.power[cells, line // size] = 3 ** np.arange(size)
    first, second = valuer.line_of[np.transpose(pairs_of(size, rules.placement))]
    shared = (first == second) & (first != NONE)
    valuer.shared_way[: len(shared)] = np.where(shared.any(axis=1), shared.argmax(axis=1), NONE)
    valuer.line_start[: 2 * size + 1] = 3**size * np.array([*range(size), *range(size), size])
    valuer.stage_size = (size + 1) * 3**size
    valuer.last_stage = min(rolls_in(size), MAX_LINE_WEIGHTS // valuer.stage_size - 1)
    valuer.weight_count = (valuer.last_stage + 1) * valuer.stage_size
    for side in sorted({min(side, size) for side in WINDOW_SIDES}):
        _add_windows(valuer, size, side)
    return valuer


def _add_windows(valuer: Record, size: int, side: int) -> None:
    """A table of weights for each square of this side, shared with its mirror image."""
    cells = np.arange(size**2).reshape(size, size)
    for top, left in itertools.combinations_with_replacement(range(size - side + 1), 2):
        for grid in [cells] if top == left else [cells, cells.T]:
            inside = grid[top : top + side, left : left + side].ravel()
            valuer.window_bit[inside, valuer.window_count] = 2 ** np.arange(side**2)
            valuer.window_start[valuer.window_count] = valuer.weight_count
            valuer.window_count += 1
        valuer.weight_count += 2 ** (side**2)


def coarse_valuer(rules: Rules) -> Record:
    """A valuer with few weights, which a short training can fill even on the largest grid.

    All rows and columns share one table at all stages. It has only the small windows, and those
    share a table if they touch the same edges.
    """
    valuer = new_valuer(rules)
    valuer.coarse = True
    valuer.last_stage = 0
    valuer.line_start[: 2 * rules.size] = 0
    side = min(WINDOW_SIDES[0], rules.size)
    valuer.window_count = (rules.size - side + 1) ** 2
    starts: dict[tuple[bool, ...], int] = {}
    for window in range(valuer.window_count):
        cells = np.flatnonzero(valuer.window_bit[:, window])
        top, left = sorted(divmod(cells[0], rules.size))
        edges = top == 0, left == 0, top + side == rules.size, left + side == rules.size
        valuer.window_start[window] = starts.setdefault(edges, valuer.window_start[window])
    return valuer


def refined(rules: Rules, coarse: Array) -> Array:
    """Weights for the full valuer that value every sheet as those for the coarse one do."""
    valuer, shared = new_valuer(rules), coarse_valuer(rules)
    patterns = 3**rules.size
    weights = np.zeros(valuer.weight_count, np.float32)
    stages = weights[: (valuer.last_stage + 1) * valuer.stage_size].reshape(-1, valuer.stage_size)
    for line in range(2 * rules.size + 1):
        own, theirs = valuer.line_start[line], shared.line_start[line]
        stages[:, own : own + patterns] = coarse[theirs : theirs + patterns]
    for window in range(shared.window_count):
        shapes = valuer.window_bit[:, window].sum() + 1
        own, theirs = valuer.window_start[window], shared.window_start[window]
        weights[own : own + shapes] = coarse[theirs : theirs + shapes]
    return weights


def first_weights(rules: Rules) -> Array:
    """Where training begins: a line's mean score if each empty cell has a good chance to match.

    That already plays well, and its hope makes the learner try what it has not yet seen.
    """
    size = rules.size
    valuer = new_valuer(rules)
    match = 1 - (1 - OPTIMISM[rules.placement]) * (1 - 1 / rules.faces)
    links = np.array([[1, 0], [0, 1], [1 - match, match]])  # broken, joined, or still open
    means = packed(rules).points[: 2 ** (size - 1)].reshape((2,) * (size - 1))
    for _ in range(size - 1):
        means = np.tensordot(links, means, (1, -1))
    digits = np.arange(3**size)[:, None] // 3 ** np.arange(size) % 3
    still_open = (digits[:, :-1] == EMPTY) | (digits[:, 1:] == EMPTY)
    patterns = np.where(still_open, 2, digits[:, 1:] == REPEAT) @ 3 ** np.arange(size - 1)
    stage = np.outer([1] * size + [rules.diagonal], means.ravel()[patterns]).ravel()
    lines = np.tile(stage, valuer.last_stage + 1).astype(np.float32)
    return np.pad(lines, (0, valuer.weight_count - len(lines)))
