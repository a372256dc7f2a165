"""What the network is told of a seat: its tokens, what threatens them, its turn and the rules."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import Record, int64, kernel

from ..rules.sets import count_behind
from ..rules.track import ARM, ARMS, HOME, MAX_TOKENS, POSITIONS, RING, SIX, START, WAITING

SWITCHES = 5
"""All but `start_on_board`, which makes no difference once the game has begun."""

# The first row of each kind of input. The kinds of threat have a row for each ring position.
STANDS = 0
HIT_FIRST = STANDS + len(POSITIONS)  # within a die of opponents who roll before this seat does
HIT_LATER = HIT_FIRST + RING  # within a die of the other opponents
FOLLOWED = HIT_LATER + RING  # within two dice
ORDER = FOLLOWED + RING  # by the number of players, and how many of them roll first
TOKENS = ORDER + (ARMS - 1) * ARMS
SWITCHED = TOKENS + MAX_TOKENS
INPUT_ROWS = SWITCHED + SWITCHES

MAX_INPUTS = 4 * MAX_TOKENS + 2 + SWITCHES
THREAT = 0.5
"""The input for one threatening token."""
INPUT_FIELDS = [
    ("amounts", np.float32, (MAX_INPUTS,)),
    ("rows", np.uint32, (MAX_INPUTS,)),
    ("inputs", np.int64),
]
"""Those of a seat's inputs that are not zero."""


@kernel(forceinline=True)
def feed(fed: Record, row: int, amount: float) -> None:
    """Add an input, unless it is zero."""
    fed.rows[fed.inputs] = row
    fed.amounts[fed.inputs] = amount
    fed.inputs += amount != 0


@kernel(forceinline=True)
def feed_threats(fed: Record, position: int, first: int, later: int, following: int) -> None:
    feed(fed, HIT_FIRST + position, THREAT * first)
    feed(fed, HIT_LATER + position, THREAT * later)
    feed(fed, FOLLOWED + position, THREAT * following)


@kernel(forceinline=True)
def feed_table(fed: Record, rules: Record, players: int, rolling_first: int) -> None:
    feed(fed, ORDER + (players - 2) * ARMS + rolling_first, 1.0)
    feed(fed, TOKENS + rules.tokens - 1, 1.0 * (rules.tokens < MAX_TOKENS))
    switches = (
        rules.must_enter, rules.clear_start, rules.three_tries, rules.no_jumping, rules.must_hit,
    )  # fmt: skip
    for index, on in enumerate(switches):
        feed(fed, SWITCHED + index, 1.0 * on)


@kernel(forceinline=True)
def turns_until(state: Record, seat: int) -> int:
    """How many seats roll before this one."""
    ahead = seat - state.roll_seat
    return ahead + state.players * (ahead < 0)


@kernel(forceinline=True)
def threats(state: Record, seat: int, position: int) -> tuple[int, int, int]:
    """The tokens that can hit a ring position before its seat rolls, after, and with two dice."""
    first = later = following = 0
    for other in range(state.players):
        if other == seat:
            continue
        there = position + ARM * (int64(state.arms[seat]) - int64(state.arms[other]))
        there += RING * (there < 0) - RING * (there >= RING)
        waits = state.waiting[other] > 0
        near = count_behind(state.held[other], there, 1)
        near += waits & (there == START)
        following += count_behind(state.held[other], there, 2)
        following += waits & (there > START) & (there <= SIX)
        sooner = turns_until(state, other) < turns_until(state, seat)
        first += near * sooner
        later += near * (not sooner)
    return first, later, following


@kernel
def describe(rules: Record, state: Record, seat: int, fed: Record) -> None:
    """Fill in a seat's inputs."""
    fed.inputs = 0
    for token in range(rules.tokens):
        position = int64(state.tokens[seat, token])
        feed(fed, STANDS + position - WAITING, 1.0)
        if START <= position < HOME:
            feed_threats(fed, position, *threats(state, seat, position))
    feed_table(fed, rules, int64(state.players), turns_until(state, seat))
