"""The learned value of a sheet, and its training: TD(0) on the sheet as it stands after each move.

A sheet's value is a sum of weights: one for each line's pattern at this stage of the game, and one
for the shape of the empty cells in each square window. A pattern has a digit in base 3 for each
cell: EMPTY, FRESH, or REPEAT if the symbol is that of the last filled cell before it. That is all
that a line's future runs depend on, and it is the same whichever symbols they are made of.
Mirroring a sheet in its falling diagonal changes nothing, so rows share their weights with columns.
"""

from __future__ import annotations

import dataclasses
import functools
import itertools
import os
from collections.abc import Callable, Iterator

import numpy as np

from gamelab.core import checks
from gamelab.core.files.paths import shipped
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import below, stream, uniform
from gamelab.core.native.kernels import Array, Record, kernel, new_record
from gamelab.core.runs.parallel import in_chunks
from gamelab.core.solvers.training import TrainedAgent, Trainer
from gamelab.core.solvers.weights import Weights

from ..compiled import MAX_CELLS, MAX_LINES, MAX_PAIRS, open_pairs, score
from ..rules import EMPTY, MAX_FACES, MAX_SIZE, USUAL, Rules, lines_of, pairs_of, rolls_in

FRESH, REPEAT = 1, 2
WAYS = 3
"""A cell lies in a row, in a column, and perhaps in the diagonal."""
ALL_WAYS = WAYS
NONE = -1
WINDOW_SIDES = (3, 4)
MAX_WINDOWS = sum((MAX_SIZE - side + 1) ** 2 for side in WINDOW_SIDES)
MAX_LINE_WEIGHTS = 2_000_000
"""On the largest grids the early stages share their weights, to stay under this."""
OPTIMISM = {"adjacent": 0.3, "free": 0.5}
"""The share of the matches missed by chance that skill makes, before training. Set by hand."""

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


# The value of a sheet, and of every sheet that is one move away. `survey` reads a sheet once. After
# that a placement is valued by the few weights that it changes.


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


# Training, whose constants were set by hand. It runs at play time under rules that have no shipped
# weights, so saved runs rely on its arithmetic and on the order of its random draws.

STEPS = (0.7, 0.01)
"""The share of an error that is corrected, at the start and at the end of training."""
COARSE_STEPS = (0.7, 0.05)
"""The same in a head start."""
FINE_STEPS = (0.2, 0.01)
"""The same after a head start."""
WINDOW_STEP = 0.5
"""How fast a window's weight moves, beside a line's."""
EXPLORING = 0.1
"""The share of moves made at random, so that sheets such as people make get a value too."""
USUAL_GAMES = 1_000_000
USUAL_WORK = 25_000
"""The work of a game, as `usual_games` counts it, above which it plays fewer."""
HEAD_START_GAMES = 25_000


@kernel(inline="always")
def add_to_weights(rules: Record, valuer: Record, weights: Array, nudge: float) -> None:
    """Add to each weight that the surveyed sheet's value is the sum of."""
    stage = stage_start(valuer, valuer.empties)
    for line in range(rules.line_count):
        weights[stage + valuer.pattern[line]] += nudge
    for window in range(valuer.window_count):
        weights[valuer.window[window]] += WINDOW_STEP * nudge


@kernel
def correct(rules: Record, valuer: Record, weights: Array, target: float, step: float) -> None:
    """Move the value of the surveyed sheet towards a target."""
    value = sheet_value(rules, valuer, weights)
    wanted = step * (target - value)
    nudge = wanted / (rules.line_count + WINDOW_STEP * valuer.window_count)
    add_to_weights(rules, valuer, weights, nudge)
    if valuer.coarse:  # a weight that counts many times overshoots, so take the excess back
        moved = sheet_value(rules, valuer, weights) - value
        if abs(moved) > abs(wanted):
            add_to_weights(rules, valuer, weights, nudge * (wanted / moved - 1))


@kernel
def train_on_game(
    rules: Record,
    grid: Array,
    valuer: Record,
    weights: Array,
    values: Array,
    rng: Record,
    step: float,
) -> None:
    """Play one game, and learn from each move."""
    grid[:] = EMPTY
    grid[0] = 1  # all start symbols are alike
    survey(rules, grid, valuer)
    while valuer.open_count > 0:
        x, y = 1 + below(rng, rules.faces), 1 + below(rng, rules.faces)
        count = rate_moves(rules, grid, valuer, weights, x, y, values)
        move = int(np.argmax(values[:count]))
        correct(rules, valuer, weights, values[move], step)
        if uniform(rng) < EXPLORING:
            move = below(rng, count)
        index, turned = divmod(move, 1 if x == y else 2)
        pair = valuer.open[0, index]
        grid[rules.pairs[pair, turned]], grid[rules.pairs[pair, 1 - turned]] = x, y
        survey(rules, grid, valuer)


@kernel
def train_on_games(
    rules: Record,
    valuer: Record,
    weights: Array,
    rng: Record,
    first: int,
    count: int,
    games: int,
    steps: tuple[float, float],
) -> None:
    """Play `count` of the training's `games`, from number `first`."""
    grid = np.empty(MAX_CELLS, np.uint8)
    values = np.empty(2 * MAX_PAIRS)
    first_step, last_step = steps
    for game in range(first, first + count):
        step = first_step * (last_step / first_step) ** (game / games)
        train_on_game(rules, grid, valuer, weights, values, rng, step)


def usual_games(rules: Rules) -> int:
    """As many games as take about as long as a million do under the usual rules."""
    record = packed(rules)
    work = record.cell_count * record.pair_count * (new_valuer(rules).window_count + 12)
    return int(USUAL_GAMES * min(1, USUAL_WORK / work))


def _train_in_chunks(
    rules: Rules,
    valuer: Record,
    weights: Array,
    rng: Record,
    games: int,
    steps: tuple[float, float],
) -> Iterator[int]:
    """Play `games` games, yielding each batch's size. They build on each other: one core."""

    def work(first: int, count: int) -> int:
        train_on_games(packed(rules), valuer, weights, rng, first, count, games, steps)
        return count

    return in_chunks(work, 0, games, jobs=1)


def train_weights(
    rules: Rules, games: int, seed: int, advance: Callable[[int], object], head_start: bool = False
) -> Array:
    """The weights after `games` games. A head start first plays some with a coarse valuer."""
    rng = stream(seed)
    weights = first_weights(rules)
    if head_start:
        extra = min(HEAD_START_GAMES, usual_games(rules) // 2)
        for _ in _train_in_chunks(rules, coarse_valuer(rules), weights, rng, extra, COARSE_STEPS):
            advance(0)  # these games do not count, but the bar should show
        weights = refined(rules, weights)
    steps = FINE_STEPS if head_start else STEPS
    for count in _train_in_chunks(rules, new_valuer(rules), weights, rng, games, steps):
        advance(count)
    return weights


TRAINER = Trainer(Rules, train_weights, usual_games, lambda rules: new_valuer(rules).weight_count)


def train(
    rules: Rules | None = None,
    games: int | None = None,
    seed: int | None = None,
    progress: bool = True,
    head_start: bool = False,
) -> TrainedAgent:
    """An expert for these rules, which learns them by playing alone.

    By default it plays a million games, or fewer under rules that make games longer. With
    `head_start` it first learns what holds all over the grid, which large grids need.

    >>> train(Rules(size=3), games=1000, seed=1)
    expert(weights=<...>)
    """
    method = functools.partial(train_weights, head_start=checks.flag("head_start", head_start))
    return dataclasses.replace(TRAINER, learn=method).train(rules, games, seed, progress)


def load_agent(path: str | os.PathLike[str]) -> TrainedAgent:
    """The agent that a trained agent's `save` wrote."""
    return TRAINER.load(path)


# The weights that the expert plays by: its user's, those that ship, or some trained in a hurry

SHIPPED = {
    USUAL: "advanced.weights",
    Rules(penalty=0, diagonal=0): "basic.weights",
    Rules(table={2: 2, 3: 4, 4: 8, 5: 16}): "richer.weights",
}
"""The rules that `data/crisscross` has weights for, and the names of their files."""
HURRY = 20
"""Under rules with no weights the expert trains on this many times fewer games than `train`."""


def for_a_sheet(rules: Rules) -> Rules:
    """The rules without the one that makes no difference to a single sheet."""
    return rules.replace(distinct_starts=False)


def are_shipped(rules: Rules) -> bool:
    """Whether weights ship for these rules."""
    return for_a_sheet(rules) in SHIPPED


@functools.lru_cache(maxsize=24)
def usual_weights(rules: Rules, head_start: bool = False) -> Weights:
    """The weights that ship, or else the same ones every time, trained in a hurry.

    That takes about a second, or a few with a head start.
    """
    if rules in SHIPPED:
        return load_agent(shipped("data", "crisscross", SHIPPED[rules])).parameters["weights"]
    games = max(1, usual_games(rules) // HURRY)
    trained = train(rules, games, seed=0, progress=head_start, head_start=head_start)
    return trained.parameters["weights"]


def best_weights(rules: Rules) -> Weights:
    """The weights of `adaptive`, and so of "best"."""
    return usual_weights(for_a_sheet(rules), head_start=True)


def weights_for(rules: Rules, given: Weights | None) -> tuple[Weights, str | None]:
    """The weights that the expert plays by, and what it has to say about them."""
    if given is None:
        weights = usual_weights(for_a_sheet(rules))
        hurried = (
            f"has no weights for these rules, and trained on only {weights.games:,} games; "
            '"best" is stronger, and crisscross.train(rules, head_start=True) stronger still'
        )
        return weights, None if are_shipped(rules) else hurried
    own = checked_rules(given.rules, Rules)
    if own.size != rules.size:
        raise ValueError(
            f"weights trained for size={own.size} cannot play on a grid of {rules.size}"
        )
    return given, given.caveat(rules.replace(distinct_starts=own.distinct_starts))
