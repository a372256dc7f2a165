"""The networks' self-play and gradient. The expert's learns from nothing, the master's from that.

There is a network for each home rule, and each meets every other switch and every number of players
and tokens. `train` lets the master go on under a family's own rules.
"""

from __future__ import annotations

import functools
import itertools
import os
from collections.abc import Callable

import numpy as np

from gamelab.core.model.rules import packed
from gamelab.core.native.chance import below, stream
from gamelab.core.native.kernels import OVER, Array, Record, int64, kernel, new_record
from gamelab.core.progress import progress
from gamelab.core.solvers.training import MAX_GAMES, Examples, TDLambda, TrainedAgent, Trainer

from ..compiled import STATE, start, take_die
from ..rules import ARMS, MAX_TOKENS, SIX, SWITCHES, Rules
from .network import (
    EXPERT_WEIGHTS,
    HIDDEN,
    MASTER_WEIGHTS,
    RATING_ROW,
    SCRATCH,
    SEAT,
    TRAITS,
    at,
    judge,
    play_best,
    shipped_weights,
    trait_at,
    width,
)

# All set by hand.
SEED = 2014
MAX_POSITIONS = 2_000
"""After these a game of beginners is broken off."""
USUAL_SHARE = 0.6
"""The share of games played by four, under the article's rules or the official ones."""
EXPERT_GAMES, MASTER_GAMES, HOUSE_GAMES = 20_000, 10_000, 3_000
RATES, HOUSE_RATES = (0.004, 0.0001), (0.001, 0.0001)
"""The first learning rate and the last; smaller for a network that knows most of the game."""
LATER_LAYER = 1 / 3
"""The rate of the weights after the hidden layer, as a share of the others'."""

MEMORY = np.dtype([*SCRATCH, ("state", STATE), ("outcomes", STATE, (SIX,))], align=True)


@kernel
def self_play(
    rules: Record, memory: Record, weights: Array, dice: Record
) -> tuple[Array, Array, Array]:
    """Play a game, trying every face, and return the inputs, values and targets of each roll."""
    players = int64(memory.state.players)
    inputs = np.empty((MAX_POSITIONS, players), SEAT)
    values = np.zeros((MAX_POSITIONS, players))
    targets = np.zeros((MAX_POSITIONS, players))
    rolls = 0
    start(rules, memory.state)
    while memory.state.to_move != OVER and rolls + 1 < MAX_POSITIONS:
        judge(rules, memory.state, weights, inputs[rolls], values[rolls])
        for face in range(SIX):
            memory.outcomes[face] = memory.state
            take_die(rules, memory.outcomes[face], face + 1)
            play_best(rules, memory.outcomes[face], weights, memory)
            for seat in range(players):
                targets[rolls, seat] += memory.chances[seat] / SIX
        memory.state = memory.outcomes[below(dice, int64(SIX))]
        rolls += 1
    return inputs[:rolls], values[:rolls], targets[:rolls]


def gradient_of(weights: Array, batch: list[Examples]) -> Array:
    """That of the cross-entropy, for games whose inputs still hold these weights' forward pass."""
    gradient = np.zeros_like(weights)
    for game in batch:
        add_gradient(game.inputs, game.values - game.targets, weights, gradient)
    return gradient


@kernel
def add_gradient(inputs: Array, errors: Array, weights: Array, gradient: Array) -> None:
    """Backpropagate a game's errors, which are by roll and seat."""
    by_unit = np.empty(HIDDEN, np.float32)
    for roll in range(len(inputs) - 1, -1, -1):
        for seat, own in enumerate(inputs[roll]):
            error = np.float32(errors[roll, seat])
            for unit in range(HIDDEN):
                by_unit[unit] = error * weights[at(RATING_ROW, unit)] * (own.hidden[unit] > 0)
                gradient[at(RATING_ROW, unit)] += error * own.hidden[unit]
            if len(weights) == MASTER_WEIGHTS:
                add_trait_gradient(inputs[roll], errors[roll], seat, weights, gradient, by_unit)
            for index in range(own.inputs):
                row = int64(own.rows[index])
                amount = own.amounts[index]
                for unit in range(width(weights)):
                    gradient[at(row, unit)] += amount * by_unit[unit]


@kernel
def add_trait_gradient(
    seats: Array, errors: Array, seat: int, weights: Array, gradient: Array, by_unit: Array
) -> None:
    """The part of that which goes through one seat's traits, as far as the hidden layer."""
    own = seats[seat]
    by_trait = np.zeros(2 * TRAITS, np.float32)
    for rival in range(len(seats)):
        if rival == seat:
            continue
        theirs = seats[rival].traits
        for trait in range(TRAITS):
            by_trait[trait] += np.float32(errors[seat]) * theirs[TRAITS + trait]
            by_trait[TRAITS + trait] += errors[rival] * theirs[trait]
    for unit in range(HIDDEN):
        if own.hidden[unit] > 0:
            level, total = own.hidden[unit], by_unit[unit]  # locals, which stay in registers
            for trait in range(2 * TRAITS):
                gradient[trait_at(unit, trait)] += by_trait[trait] * level
                total += by_trait[trait] * weights[trait_at(unit, trait)]
            by_unit[unit] = total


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


def train_weights(
    weights: Array,
    table: Callable[[np.random.Generator], tuple[Rules, int]],
    rates: Array,
    seed: int,
    advance: Callable[[int], object],
) -> Array:
    """The weights after a game and a step for each of `rates`, at a table that `table` draws."""
    rng, dice = np.random.default_rng(seed), stream(seed)

    def play_round(weights: Array, number: int) -> list[Examples]:
        rules, players = table(rng)
        memory = new_record(MEMORY, state=new_record(STATE, players=players))
        advance(1)
        return [Examples(*self_play(packed(rules), memory, weights, dice))]

    scale = np.where(np.arange(len(weights)) < RATING_ROW * HIDDEN, 1, LATER_LAYER)
    td_lambda = TDLambda(
        gradient_of, trace_decay=0.8, square_decay=0.999, rate_scale=scale, precision=np.float64
    )
    return td_lambda.train(weights, play_round, rates)


def _at_any_table(weights: Array, home: str, games: int) -> Array:
    rates = np.geomspace(*RATES, games)
    with progress(games, f"games with home={home!r}") as advance:
        return train_weights(weights, functools.partial(any_table, home), rates, SEED, advance)


def expert_for(home: str, games: int = EXPERT_GAMES) -> Array:
    """The expert's weights for a home rule."""
    weights = np.random.default_rng(SEED).normal(0, 0.05, EXPERT_WEIGHTS).astype(np.float32)
    return _at_any_table(weights, home, games)


def master_for(home: str, games: int = MASTER_GAMES) -> Array:
    """The master's weights for a home rule. They begin as the expert's, with traits that add 0."""
    traits = np.zeros((HIDDEN, 2 * TRAITS), np.float32)
    traits[:, :TRAITS] = np.random.default_rng(SEED).normal(0, 0.03, (HIDDEN, TRAITS))
    return _at_any_table(np.append(shipped_weights("expert", home), traits), home, games)


def _fine_tune(rules: Rules, games: int, seed: int, advance: Callable[[int], object]) -> Array:
    def table(rng: np.random.Generator) -> tuple[Rules, int]:
        return rules, int(rng.choice([2, 3, ARMS, ARMS]))

    rates = np.geomspace(*HOUSE_RATES, games)
    return train_weights(shipped_weights("master", rules.home), table, rates, seed, advance)


TRAINER = Trainer(
    Rules, _fine_tune, lambda rules: HOUSE_GAMES, lambda rules: MASTER_WEIGHTS, "expert", MAX_GAMES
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
