"""Learning the weights by playing alone: TD(0) on the sheet as it stands after each move."""

from __future__ import annotations

import dataclasses
import functools
import os
from collections.abc import Callable, Iterator

import numpy as np

from gamelab.core import checks
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, stream, uniform
from gamelab.core.native.kernels import Array, Record, kernel
from gamelab.core.runs.parallel import in_chunks
from gamelab.core.solvers.training import TrainedAgent, Trainer

from ..rules.compiled import MAX_CELLS, MAX_PAIRS
from ..rules.options import Rules
from ..rules.sheet import EMPTY
from .features import coarse_valuer, first_weights, new_valuer, refined
from .learned_value import rate_moves, sheet_value, stage_start, survey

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
def practise(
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
def practise_many(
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
        practise(rules, grid, valuer, weights, values, rng, step)


def usual_games(rules: Rules) -> int:
    """As many games as take about as long as a million do under the usual rules."""
    record = packed(rules)
    work = record.cell_count * record.pair_count * (new_valuer(rules).window_count + 12)
    return int(USUAL_GAMES * min(1, USUAL_WORK / work))


def _improve(
    rules: Rules,
    valuer: Record,
    weights: Array,
    rng: Record,
    games: int,
    steps: tuple[float, float],
) -> Iterator[int]:
    """Practise `games` games, yielding each batch's size. They build on each other: one core."""

    def work(first: int, count: int) -> int:
        practise_many(packed(rules), valuer, weights, rng, first, count, games, steps)
        return count

    return in_chunks(work, 0, games, jobs=1)


def learn(
    rules: Rules, games: int, seed: int, advance: Callable[[int], object], head_start: bool = False
) -> Array:
    """The weights after `games` games. A head start first plays some with a coarse valuer."""
    rng = stream(seed)
    weights = first_weights(rules)
    if head_start:
        extra = min(HEAD_START_GAMES, usual_games(rules) // 2)
        for _ in _improve(rules, coarse_valuer(rules), weights, rng, extra, COARSE_STEPS):
            advance(0)  # these games do not count, but the bar should show
        weights = refined(rules, weights)
    steps = FINE_STEPS if head_start else STEPS
    for count in _improve(rules, new_valuer(rules), weights, rng, games, steps):
        advance(count)
    return weights


TRAINER = Trainer(Rules, learn, usual_games, lambda rules: new_valuer(rules).weight_count)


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
    method = functools.partial(learn, head_start=checks.flag("head_start", head_start))
    return dataclasses.replace(TRAINER, learn=method).train(rules, games, seed, progress)


def load_agent(path: str | os.PathLike[str]) -> TrainedAgent:
    """The agent that a trained agent's `save` wrote."""
    return TRAINER.load(path)
