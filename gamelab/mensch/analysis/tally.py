"""Counting, roll by roll, where tokens stand and get hit and what there is to choose."""

from __future__ import annotations

import functools
from typing import Any, NamedTuple

import numpy as np

from gamelab.core import checks, progress
from gamelab.core.model.rules import checked_rules, packed
from gamelab.core.native.chance import DICE, draw_dice, game_key, starter
from gamelab.core.native.kernels import CHANCE, Array, Record, int64, kernel
from gamelab.core.runs.intervals import Interval, mean_interval
from gamelab.core.runs.parallel import in_chunks
from gamelab.core.runs.run import runner_for
from gamelab.core.runs.simulation import MAX_GAMES
from gamelab.core.runs.spec import RunSpec, make_spec

from ..agents.strategies import BATTLE
from ..rules.compiled import STATE, apply, occupant_at, roll, roller, start
from ..rules.moves import move_of, nth
from ..rules.options import Rules
from ..rules.track import (
    ARMS,
    HOME,
    MAX_TOKENS,
    SLOTS,
    WAITING,
    slot,
)

BATCHES = 50
"""Games are tallied in so many batches, whose spread gives the intervals."""
PRESENT, STAYS, HITS = range(3)
MOVES, MOVES_OUTSIDE, ON_RING = range(3)


class Tally(NamedTuple):
    """The counts of each batch."""

    places: Array
    """By batch, PRESENT, STAYS or HITS, seat and position."""
    rolls: Array
    """By batch, MOVES, MOVES_OUTSIDE or ON_RING, and how many of those the player had."""
    games: Array


@kernel
def note_roll(rules: Record, state: Record, dice: Array, rolls: Array) -> None:
    """Take a roll, and count its player's tokens on the ring and distinct moves."""
    seat = roller(state)
    rolls[ON_RING, rules.tokens - state.waiting[seat] - state.home[seat]] += 1
    roll(rules, state, dice)
    distinct = outside = 0
    entering = False
    for index in range(state.offered):
        source = move_of(nth(state.offers, index)).source
        if source == WAITING and entering:
            continue
        entering |= source == WAITING
        distinct += 1
        outside += source < HOME
    rolls[MOVES, distinct] += 1
    rolls[MOVES_OUTSIDE, outside] += 1


@kernel(forceinline=True)
def note_tokens(state: Record, counts: Array) -> None:
    for seat in range(state.players):
        for token in range(MAX_TOKENS):
            counts[seat, slot(state.tokens[seat, token])] += 1


@kernel
def retrace(
    rules: Record, state: Record, seed: int, game: int, codes: Array, places: Array, rolls: Array
) -> None:
    """Play a game of a run again from its moves, and tally every roll."""
    key = game_key(seed, game, DICE)
    dice = np.empty(1, np.int64)
    present = places[PRESENT]
    state.first = starter(seed, game, int64(state.players))
    start(rules, state)
    note_tokens(state, places[STAYS])
    for code in codes:
        while state.to_move == CHANCE:
            draw_dice(key, state, dice)
            note_roll(rules, state, dice, rolls)
            if state.to_move == CHANCE:
                note_tokens(state, present)
        move = move_of(code)
        places[STAYS, state.to_move, move.target] += 1
        if move.hits:
            victim, token = occupant_at(state, roller(state), move.target)
            places[HITS, victim, state.tokens[victim, token]] += 1
        apply(rules, state, code)
        note_tokens(state, present)


def _tally_some(spec: RunSpec, first: int, count: int) -> Tally:
    chunk = runner_for(spec).play(first, count, record=first + count)
    if chunk.failures:
        raise chunk.failures[0].error(spec.seed)
    shapes = (BATCHES, 3, ARMS, SLOTS), (BATCHES, 3, MAX_TOKENS + 1), BATCHES
    tally = Tally(*(np.zeros(shape, np.int64) for shape in shapes))
    rules = packed(spec.rules)
    states = np.zeros(count, STATE)
    states["players"] = spec.players
    for state, (game, codes) in zip(states, chunk.logs.items(), strict=True):
        batch = game % BATCHES
        retrace(rules, state, spec.seed, game, codes, tally.places[batch], tally.rolls[batch])
        tally.games[batch] += 1
    return tally


def tally_games(
    rules: Any, agents: Any, games: int, seed: int | None
) -> tuple[Tally, dict[str, Any]]:
    """The counts of the games that `simulate(..., shuffle_seats=False)` plays, and its settings."""
    spec = make_spec(checked_rules(rules, Rules), BATTLE if agents is None else agents, seed, False)
    games = checks.whole("games", games, 1, MAX_GAMES)
    totals: list[Any] = [0] * len(Tally._fields)
    with progress(games, "games") as advance:
        for some in in_chunks(functools.partial(_tally_some, spec), 0, games, jobs=1):
            totals = [total + more for total, more in zip(totals, some, strict=True)]
            advance(int(some.games.sum()))
    settings = {"rules": repr(spec.rules), "agents": spec.labels, "games": games, "seed": spec.seed}
    return Tally(*(total[:games] for total in totals)), settings


def ratio(counts: Array, per: Array) -> Interval:
    """One count per another, with the interval that their batches give."""
    if not per.any():
        return Interval(np.nan, np.nan, np.nan)
    value, low, high = mean_interval(counts, per)
    return Interval(value, max(low, 0.0), high)
