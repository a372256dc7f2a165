"""The luck of a compiled game's rolls: the value after each, less its mean over all rolls.

A judge record holds the addresses of a game's estimator and of the kernels and buffers that it
needs. `methods.judges.CompiledJudge` fills it, and keeps alive whatever it points to.
"""

from __future__ import annotations

import numpy as np
from numba import carray

from .chance import draw_dice
from .kernels import (
    CHANCE,
    HEADER,
    MAX_DICE,
    MAX_PLAYERS,
    OVER,
    SCORE,
    SHUFFLE,
    STANDING,
    Array,
    Record,
    kernel,
)
from .loop import ADDRESS, NUMBER, begin
from .pointers import call, pointer

MAX_ROLLS = 2500
"""A roll that can fall in more ways than this, order aside, is given no luck."""

JUDGE = np.dtype(
    [
        ("estimate", ADDRESS),
        ("memory", ADDRESS),
        ("weights", ADDRESS),
        ("weight_count", NUMBER),
        ("averages_rolls", NUMBER),
        ("roll", ADDRESS),
        ("outcome", ADDRESS),
        ("rules", ADDRESS),
        ("players", NUMBER),
        ("trial", ADDRESS),  # a state to try rolls in
        ("state_size", NUMBER),
        ("ending", ADDRESS),  # a table for `outcome`
        ("columns", NUMBER),
        ("dice", NUMBER, (MAX_DICE,)),
        ("tried", np.float64, (MAX_PLAYERS,)),
        ("expected", np.float64, (MAX_PLAYERS,)),
    ],
    align=True,
)


@kernel
def value_state(judge: Record, state: int, values: Array) -> None:
    """Each seat's estimated result in the state at an address; at the end, its real one."""
    rules = pointer(judge.rules)
    if carray(pointer(state), 1, HEADER)[0].to_move != OVER:
        weights = carray(pointer(judge.weights), judge.weight_count, np.float32)
        call(judge.estimate, (rules, pointer(state), values, pointer(judge.memory), weights))
        return
    ending = carray(pointer(judge.ending), (judge.players, judge.columns), np.float64)
    ending[:] = 0
    call(judge.outcome, (rules, pointer(state), ending))
    winners = ending[:, STANDING] == ending[:, STANDING].max()
    for seat in range(judge.players):
        values[seat] = ending[seat, SCORE] if judge.players == 1 else winners[seat] / winners.sum()


@kernel
def count_rolls(count: int, faces: int) -> float:
    """The ways that dice can fall, order aside."""
    ways = 1.0
    for die in range(1, count + 1):
        ways *= (faces - 1 + die) / die
    return ways


@kernel
def chance_of(dice: Array, faces: int) -> float:
    """The chance of a sorted roll, in any order."""
    chance = 1.0
    equal = 0
    for die in range(len(dice)):
        equal = equal + 1 if die and dice[die] == dice[die - 1] else 1
        chance *= (die + 1) / (equal * faces)
    return chance


@kernel
def next_roll(dice: Array, faces: int) -> bool:
    """Step to the next sorted roll, if there is one."""
    for die in range(len(dice) - 1, -1, -1):
        if dice[die] < faces:
            dice[die:] = dice[die] + 1
            return True
    return False


@kernel
def expect_roll(judge: Record, state: int, expected: Array) -> bool:
    """The mean of the values after every roll that is due, if they can all be tried."""
    header = carray(pointer(state), 1, HEADER)[0]
    faces = header.roll_faces
    if faces == SHUFFLE:
        return False
    if judge.averages_rolls:
        value_state(judge, state, expected)
        return True
    if count_rolls(header.roll_count, faces) > MAX_ROLLS:
        return False
    before = carray(pointer(state), judge.state_size, np.uint8)
    trial = carray(pointer(judge.trial), judge.state_size, np.uint8)
    dice = judge.dice[: header.roll_count]
    tried = judge.tried[: judge.players]
    dice[:] = 1
    expected[:] = 0
    more = True
    while more:
        for byte in range(judge.state_size):
            trial[byte] = before[byte]
        call(judge.roll, (pointer(judge.rules), pointer(judge.trial), dice))
        value_state(judge, judge.trial, tried)
        chance = chance_of(dice, faces)
        for seat in range(judge.players):
            expected[seat] += chance * tried[seat]
        more = next_roll(dice, faces)
    return True


@kernel
def add_up_luck(table: Record, judge: Record, game: int, log: Array, luck: Array) -> None:
    """Go through a game of the loop's again, by its log, and add each roll's luck to `luck`."""
    rules, state = pointer(table.rules), pointer(table.state)
    header = carray(state, 1, HEADER)[0]
    expected = judge.expected[: judge.players]
    after = judge.tried[: judge.players]
    steps = table.steps
    begin(table, game)
    played = 0
    for _ in range(steps):
        if header.to_move != CHANCE:
            call(table.apply, (rules, state, log[played]))
            played += 1
            continue
        measured = expect_roll(judge, table.state, expected)
        dice = table.dice[: header.roll_count]
        draw_dice(table.dice_key, header, dice)
        call(table.roll, (rules, state, dice))
        if measured:
            value_state(judge, table.state, after)
            for seat in range(judge.players):
                luck[seat] += after[seat] - expected[seat]
