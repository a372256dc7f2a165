"""The rules of Pig."""

import dataclasses
from typing import NamedTuple

import numpy as np

from gamelab.core.model.rules import BaseRules, rule
from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    kernel,
    new_record,
    state_type,
)

MAX_PLAYERS = 4
ROLL, HOLD = 0, 1

RULES = np.dtype([("goal", np.int32)], align=True)
STATE = state_type(
    [
        ("seat", np.int32),  # whose turn it is, also while the die rolls
        ("rolls", np.int32),
        ("at_stake", np.int32),
        ("banked", np.int32, (MAX_PLAYERS,)),
        ("turns", np.int32, (MAX_PLAYERS,)),
        ("busts", np.int32, (MAX_PLAYERS,)),
    ]
)


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The first to bank `goal` points wins."""

    goal: int = rule(100, "goal", range(1, 1001))


def pack_rules(rules: Rules) -> Record:
    return new_record(RULES, goal=rules.goal)


class State(NamedTuple):
    """What a view reads."""

    banked: tuple[int, ...]
    at_stake: int


def unpack(rules: Rules, state: Record) -> State:
    return State(tuple(state["banked"][: state["players"]].tolist()), int(state["at_stake"]))


class Move(NamedTuple):
    """Either "roll" or "hold"."""

    action: str

    def __str__(self) -> str:
        return self.action


@kernel
def roll_again(state: Record) -> None:
    ask_roll(state, state.seat, state.turns[state.seat], state.rolls, 1, 6)
    state.rolls += 1


@kernel
def begin_turn(state: Record, seat: int) -> None:
    state.seat, state.rolls, state.at_stake = seat, 0, 0
    state.turns[seat] += 1
    roll_again(state)


@kernel
def start(rules: Record, state: Record) -> None:
    begin_turn(state, state.first)


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    if dice[0] == 1:
        state.busts[state.seat] += 1
        begin_turn(state, (state.seat + 1) % state.players)
    else:
        state.at_stake += dice[0]
        state.to_move = state.seat


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    codes[0], codes[1] = ROLL, HOLD
    return 2


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    if code == ROLL:
        roll_again(state)
        return
    state.banked[state.seat] += state.at_stake
    if state.banked[state.seat] >= rules.goal:
        state.to_move = OVER
    else:
        begin_turn(state, (state.seat + 1) % state.players)


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    for seat in range(state.players):
        table[seat, SCORE] = table[seat, STANDING] = state.banked[seat]
        table[seat, TURNS] = state.turns[seat]
        table[seat, COUNTS] = state.busts[seat]
