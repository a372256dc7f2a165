"""How the networks learn by self-play: the expert's from nothing, and the master's from that.

Both learn by TD(λ) (Sutton, 1988), as TD-Gammon did. The expert's weights move after each position.
The master takes the luck out: a position is pulled towards the mean over all six faces, not towards
the face that fell, and Adam (Kingma and Ba, 2015) takes a step after each game.

There is a network for each home rule, and each meets every other switch and every number of players
and tokens. `train` lets the master go on under a family's own rules.
"""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable

import numpy as np

from gamelab.core import progress
from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, stream
from gamelab.core.native.kernels import OVER, Array, Record, int64, kernel, new_record
from gamelab.core.solvers.training import TrainedAgent, Trainer

from ..rules.compiled import STATE, start, take_die
from ..rules.options import SWITCHES, Rules
from ..rules.track import ARMS, MAX_TOKENS, SIX
from .expert import SCRATCH, play_best, shipped_weights
from .network import (
    EXPERT_WEIGHTS,
    HIDDEN,
    MASTER_WEIGHTS,
    RATING_ROW,
    TRAITS,
    at,
    judge,
    rate,
    trait_at,
    width,
)

SEED = 2014
LAMBDA = 0.8
LONGEST = 2_000
"""Rolls after which a game of beginners is broken off."""
USUAL_SHARE = 0.6
"""The share of games played by four, under the article's rules or the official ones."""

EXPERT_GAMES, MASTER_GAMES, HOUSE_GAMES = 120_000, 10_000, 3_000
MAX_GAMES = 10_000_000
"""About a day's work, whose steps can still be listed beforehand."""
# The size of the first step and of the last.
EXPERT_RATES = 0.02, 0.0005
MASTER_RATES = 0.004, 0.0001
HOUSE_RATES = 0.001, 0.0001
"""Smaller, for a network that knows most of the game already."""
LATER_LAYER = 1 / 3
"""The step of the weights after the hidden layer, as a share of the others'."""
MOMENTUM, SMOOTHING, SMALLEST_SPREAD = 0.9, 0.999, 1e-4

LESSON = np.dtype(
    [
        *SCRATCH,
        ("wanted", np.float64, (ARMS,)),
        ("errors", np.float64, (ARMS,)),
        ("by_trait", np.float32, (2 * TRAITS,)),
        ("by_unit", np.float32, (HIDDEN,)),
        ("outcomes", STATE, (SIX,)),
        ("states", STATE, (LONGEST,)),
        ("expected", np.float64, (LONGEST, ARMS)),  # the mean chances after each state's roll
    ],
    align=True,
)


@kernel
def add_gradient(lesson: Record, seat: int, players: int, weights: Array, gradient: Array) -> None:
    """Trace the lesson's errors back through one seat's part of the network."""
    own = lesson.seats[seat]
    error = np.float32(lesson.errors[seat])
    for unit in range(HIDDEN):
        lesson.by_unit[unit] = error * weights[at(RATING_ROW, unit)] * (own.hidden[unit] > 0)
        gradient[at(RATING_ROW, unit)] += error * own.hidden[unit]
    if len(weights) == MASTER_WEIGHTS:
        add_trait_gradient(lesson, seat, players, weights, gradient)
    for index in range(own.inputs):
        row = int64(own.rows[index])
        amount = own.amounts[index]
        for unit in range(width(weights)):
            gradient[at(row, unit)] += amount * lesson.by_unit[unit]


@kernel
def add_trait_gradient(
    lesson: Record, seat: int, players: int, weights: Array, gradient: Array
) -> None:
    """The part of that which goes through the master's traits, as far as the hidden layer."""
    own = lesson.seats[seat]
    error = np.float32(lesson.errors[seat])
    lesson.by_trait[:] = 0
    for rival in range(players):
        if rival == seat:
            continue
        theirs = lesson.seats[rival].traits
        for trait in range(TRAITS):
            lesson.by_trait[trait] += error * theirs[TRAITS + trait]
            lesson.by_trait[TRAITS + trait] += lesson.errors[rival] * theirs[trait]
    for unit in range(HIDDEN):
        if own.hidden[unit] > 0:
            for trait in range(2 * TRAITS):
                gradient[trait_at(unit, trait)] += lesson.by_trait[trait] * own.hidden[unit]
                lesson.by_unit[unit] += lesson.by_trait[trait] * weights[trait_at(unit, trait)]


@functools.cache
def _variants(home: str) -> list[Rules]:
    """All rules with this home rule, four tokens being as common as all other numbers together."""
    found = []
    for tokens in (*range(1, MAX_TOKENS), *[MAX_TOKENS] * 3):
        for switched in itertools.product((False, True), repeat=len(SWITCHES)):
            switches = dict(zip(SWITCHES, switched, strict=True))
            if not (home == "stay" and switches["no_jumping"] and tokens > 1):
                found.append(Rules(home, tokens, **switches))
    return found


def any_table(home: str, rng: np.random.Generator) -> tuple[Rules, int]:
    """The rules and the number of players for a game of training."""
    if rng.random() <= USUAL_SHARE:
        return Rules.official() if home == "exact" else Rules(home), ARMS
    variants = _variants(home)
    return variants[rng.integers(len(variants))], int(rng.integers(2, ARMS + 1))


@kernel
def expert_game(rules: Record, weights: Array, lesson: Record, rng: Record, pace: float) -> None:
    """Play on from the lesson's first state, then pull each state's chances towards later ones."""
    states = lesson.states
    last = 0
    while last + 1 < LONGEST and states[last].to_move != OVER:
        states[last + 1] = states[last]
        last += 1
        take_die(rules, states[last], 1 + below(rng, int64(SIX)))
        play_best(rules, states[last], weights, lesson)
    players = int64(states[0].players)
    judge(rules, states[last], weights, lesson.seats, lesson.wanted)
    for roll in range(last - 1, -1, -1):
        judge(rules, states[roll], weights, lesson.seats, lesson.chances)
        for seat in range(players):
            lesson.errors[seat] = pace * (lesson.wanted[seat] - lesson.chances[seat])
            rate(lesson.seats[seat], weights)  # again, since the seat before moved the weights
            add_gradient(lesson, seat, players, weights, weights)
            lesson.wanted[seat] = LAMBDA * lesson.wanted[seat] + (1 - LAMBDA) * lesson.chances[seat]


def expert_for(home: str, games: int = EXPERT_GAMES) -> Array:
    """The expert's weights for a home rule."""
    rng = np.random.default_rng(SEED)
    dice = stream(SEED)
    weights = rng.normal(0, 0.15, EXPERT_WEIGHTS).astype(np.float32)
    lesson = new_record(LESSON)
    with progress(games, f"games with home={home!r}") as advance:
        for pace in np.geomspace(*EXPERT_RATES, games).tolist():
            rules, players = any_table(home, rng)
            lesson.states[0] = new_record(STATE, players=players)
            start(packed(rules), lesson.states[0])
            expert_game(packed(rules), weights, lesson, dice, pace)
            advance(1)
    return weights


@kernel
def master_game(
    rules: Record, weights: Array, lesson: Record, rng: Record, gradient: Array
) -> None:
    """Play on from the lesson's first state, trying every face, and add up the game's gradient."""
    rolls = 0
    while rolls + 1 < LONGEST and lesson.states[rolls].to_move != OVER:
        lesson.expected[rolls] = 0
        for face in range(SIX):
            lesson.outcomes[face] = lesson.states[rolls]
            take_die(rules, lesson.outcomes[face], face + 1)
            play_best(rules, lesson.outcomes[face], weights, lesson)
            for seat in range(ARMS):
                lesson.expected[rolls, seat] += lesson.chances[seat] / SIX
        rolls += 1
        lesson.states[rolls] = lesson.outcomes[below(rng, int64(SIX))]
    players = int64(lesson.states[0].players)
    lesson.errors[:] = 0
    for roll in range(rolls - 1, -1, -1):
        judge(rules, lesson.states[roll], weights, lesson.seats, lesson.chances)
        for seat in range(players):
            surprise = lesson.expected[roll, seat] - lesson.chances[seat]
            lesson.errors[seat] = surprise + LAMBDA * lesson.errors[seat]
        for seat in range(players):
            add_gradient(lesson, seat, players, weights, gradient)


def practise(
    weights: Array,
    table: Callable[[np.random.Generator], tuple[Rules, int]],
    rates: Array,
    seed: int,
    advance: Callable[[int], object],
) -> Array:
    """The master's weights after a game for each of `rates`, at a table that `table` draws."""
    weights = weights.copy()
    rng = np.random.default_rng(seed)
    dice = stream(seed)
    lesson = new_record(LESSON)
    share = np.where(np.arange(len(weights)) < RATING_ROW * HIDDEN, 1, LATER_LAYER)
    mean = np.zeros(len(weights))
    square = np.zeros(len(weights))
    for game, pace in enumerate(rates, start=1):
        rules, players = table(rng)
        lesson.states[0] = new_record(STATE, players=players)
        start(packed(rules), lesson.states[0])
        gradient = np.zeros_like(weights)
        master_game(packed(rules), weights, lesson, dice, gradient)
        mean += (1 - MOMENTUM) * (gradient - mean)
        square += (1 - SMOOTHING) * (gradient**2 - square)
        unbiased = np.sqrt(1 - SMOOTHING**game) / (1 - MOMENTUM**game)
        weights += pace * unbiased * share * mean / (np.sqrt(square) + SMALLEST_SPREAD)
        advance(1)
    return weights


def master_for(home: str, games: int = MASTER_GAMES) -> Array:
    """The master's weights for a home rule. They begin as the expert's, with traits that add 0."""
    traits = np.zeros((HIDDEN, 2 * TRAITS), np.float32)
    traits[:, :TRAITS] = np.random.default_rng(SEED).normal(0, 0.03, (HIDDEN, TRAITS))
    weights = np.append(shipped_weights("expert", home), traits)
    rates = np.geomspace(*MASTER_RATES, games)
    with progress(games, f"games with home={home!r}") as advance:
        return practise(weights, functools.partial(any_table, home), rates, SEED, advance)


def _learn(rules: Rules, games: int, seed: int, advance: Callable[[int], object]) -> Array:
    def table(rng: np.random.Generator) -> tuple[Rules, int]:
        return rules, int(rng.choice([2, 3, ARMS, ARMS]))

    rates = np.geomspace(*HOUSE_RATES, games)
    return practise(shipped_weights("master", rules.home), table, rates, seed, advance)


TRAINER = Trainer(
    Rules, _learn, lambda rules: HOUSE_GAMES, lambda rules: MASTER_WEIGHTS, max_games=MAX_GAMES
)


def train(
    rules: Rules | None = None,
    games: int | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> TrainedAgent:
    """An expert for just these rules: the master, after `games` more games (3,000) under them.

    >>> train(Rules(tokens=2, must_hit=True), games=10, seed=1)
    expert(weights=<...>)
    """
    return TRAINER.train(rules, games, seed, progress)


def load_agent(path: str | os.PathLike[str]) -> TrainedAgent:
    """The agent that a trained agent's `save` wrote."""
    return TRAINER.load(path)
