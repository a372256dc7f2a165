"""The network's self-play. The turn solver gives the exact chance of each ending of a turn."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator

import numpy as np

from gamelab.core.model.rules import packed
from gamelab.core.native.chance import stream, uniform
from gamelab.core.native.kernels import Array, Record, int64, kernel, new_record
from gamelab.core.progress import progress
from gamelab.core.solvers.training import (
    MAX_GAMES,
    STEPS_A_POSITION,
    DenseNetwork,
    Examples,
    Replay,
    TDLambda,
    TrainedAgent,
    Trainer,
)

from ..compiled import NOTHING, STATE, start
from ..rules import MAX_TOTAL, Rules
from .expert import (
    INPUTS,
    SHAPES,
    WEIGHT_COUNT,
    aim_at_winning,
    input_row,
    judge,
    new_memory,
    shipped_weights,
)
from .turn import BUST, START, end_turn, spread

# All set by hand.
TABLES = 2, 3, 2, 4, 2, 5, 2, 6, 2, 7, 2, 3, 2, 4  # the players in one game after another
MAX_TURNS = 300  # of one game; the value of its last position stands in for the rest
BATCH_SIZES = {players: 256 * TABLES.count(players) // len(TABLES) for players in TABLES}
RATES = 2e-3, 3e-5  # the first and the last
USUAL_GAMES, GAMES_A_ROUND = 2_000, 3 * len(TABLES)

DENSE = DenseNetwork(SHAPES)
TD_LAMBDA = TDLambda(DENSE.gradient, trace_decay=0.7, square_decay=0.99, weight_decay=1e-3)


@kernel
def draw_ending(chances: Array, rng: Record) -> int:
    drawn = int64(BUST)
    left = uniform(rng)
    for ending in range(len(chances)):
        if left >= 0 and chances[ending] > 0:
            drawn = ending
            left -= chances[ending]
    return drawn


@kernel
def self_play(
    rules: Record, state: Record, memory: Record, weights: Array, dice: Record
) -> tuple[Array, Array, Array]:
    """Play a game, and return the inputs, values and targets before each turn."""
    network = memory.network
    players = state.players
    inputs = np.empty((MAX_TURNS, players, INPUTS), np.float32)
    values = np.zeros((MAX_TURNS, players))
    targets = np.zeros((MAX_TURNS, players), np.float32)
    endings = np.zeros(MAX_TOTAL + 1)
    turns = 0
    start(rules, state)
    while state.centre != NOTHING and turns < MAX_TURNS:
        judge(rules, state, weights, network)
        for seat in range(players):
            values[turns, seat] = network.chances[seat]
            for i, level in enumerate(input_row(network, seat)):
                inputs[turns, seat, i] = level
        aim_at_winning(rules, state, memory, weights)
        spread(memory.turn, int64(START), memory.turn.enough, False, endings)
        for ending in range(len(endings)):
            for seat in range(players):
                targets[turns, seat] += endings[ending] * memory.prospects[ending, seat]
        end_turn(rules, state, draw_ending(endings, dice))
        turns += 1
    return inputs[:turns].copy(), values[:turns], targets[:turns]


def play_game(rules: Rules, players: int, memory: Record, weights: Array, dice: Record) -> Examples:
    state = new_record(STATE, players=players)
    return Examples(*self_play(packed(rules), state, memory, weights, dice))


def weights_from_nothing(rounds: int = 100, turns: int = 8_000, seed: int = 2015) -> Array:
    """The weights that ship, from rounds of so many turns, under both ways of `flip_returned`."""
    rng, dice, memory = np.random.default_rng(seed), stream(seed), new_memory(Rules())

    def play_round(weights: Array, number: int) -> list[Examples]:
        games: list[Examples] = []
        while sum(len(game.targets) for game in games) < turns:
            for players in TABLES:
                rules = Rules(flip_returned=uniform(dice) < 0.25)
                games.append(play_game(rules, players, memory, weights, dice))
        advance(1)
        return games

    rates = np.geomspace(*RATES, rounds)
    replay = Replay(BATCH_SIZES, rng, steps=math.ceil(turns * STEPS_A_POSITION))
    with progress(rounds, "rounds") as advance:
        return TD_LAMBDA.train(DENSE.random_weights(rng), play_round, rates, replay)


def _fine_tune(rules: Rules, games: int, seed: int, advance: Callable[[int], object]) -> Array:
    """The shipped weights, trained on for some other rules."""
    dice, memory = stream(seed), new_memory(rules)

    def play_round(weights: Array, number: int) -> Iterator[Examples]:
        for game in range(number * GAMES_A_ROUND, min((number + 1) * GAMES_A_ROUND, games)):
            yield play_game(rules, TABLES[game % len(TABLES)], memory, weights, dice)
            advance(1)

    rounds = math.ceil(games / GAMES_A_ROUND)
    # A training of a few rounds takes only small steps, and so cannot spoil what was known.
    rates = np.geomspace(*RATES, max(rounds, 10))[-rounds:]
    replay = Replay(BATCH_SIZES, np.random.default_rng(seed))
    return TD_LAMBDA.train(shipped_weights(), play_round, rates, replay)


TRAINER = Trainer(
    Rules, _fine_tune, lambda rules: USUAL_GAMES, lambda rules: WEIGHT_COUNT, "master", MAX_GAMES
)


def train(
    rules: Rules | None = None,
    games: int | None = None,
    seed: int | None = None,
    progress: bool = True,
) -> TrainedAgent:
    """A `master` for these rules, which learns them by playing itself at tables of every size.

    It goes on from the shipped network, by default for 2,000 games.

    >>> train(Rules(dice=6, tiles=range(16, 28)), games=5, seed=1)
    master(weights=<...>)
    """
    return TRAINER.train(rules, games, seed, progress)


def load_agent(path: str | os.PathLike[str]) -> TrainedAgent:
    """The agent that a trained agent's `save` wrote."""
    return TRAINER.load(path)
