"""Playing each turn for the chance of winning the game, as `expert` and `master` do."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record
from gamelab.core.solvers.weights import Weights

from ..rules.compiled import STATE, tile_for
from ..rules.options import Rules
from ..rules.pieces import MAX_PLAYERS, MAX_TOTAL, WORM_POINTS
from .endgame import SOLUTIONS, SOLVED_TILES, is_solvable, movers_chance
from .network import NETWORK, judge, shipped_weights
from .turn_play import copy_table, end_turn, play_exactly, totals_that_take
from .turn_solver import TURN, forget, new_turn

UNTRAINED = (
    "was trained with eight dice and the usual 16 tiles; pickomino.train(rules) gives an agent "
    "that knows these rules"
)

MEMORY = np.dtype(
    [
        ("turn", TURN),
        ("seen", STATE),  # the table that the turn's pay-offs are for
        ("after", STATE),
        ("network", NETWORK),
        ("solves_endgames", np.bool_),
        ("solutions", SOLUTIONS),
        ("prospects", np.float64, (MAX_TOTAL + 1, MAX_PLAYERS)),  # chances after each ending
    ],
    align=True,
)


@kernel
def appraise(rules: Record, state: Record, later: Record, memory: Record, weights: Array) -> None:
    """Fill `memory.network.chances` for the table of `state`, or for one that its turn leaves."""
    if memory.solves_endgames and is_solvable(state):
        chance = movers_chance(rules, state, later, memory.solutions, memory.turn)
        memory.network.chances[later.seat] = chance
        memory.network.chances[1 - later.seat] = 1 - chance
    else:
        judge(rules, later, weights, memory.network)


@kernel
def aim_at_winning(rules: Record, state: Record, memory: Record, weights: Array) -> None:
    """Pay the chance of winning the game from the position that the turn leaves."""
    turn = memory.turn
    for ending in range(rules.dice * WORM_POINTS + 1):
        alike = tile_for(state, ending)  # the first ending that takes the same tile
        if alike == ending:
            copy_table(state, memory.after)
            end_turn(rules, memory.after, ending)
            appraise(rules, state, memory.after, memory, weights)
            for seat in range(state.players):
                memory.prospects[ending, seat] = memory.network.chances[seat]
        else:
            for seat in range(state.players):
                memory.prospects[ending, seat] = memory.prospects[alike, seat]
        turn.pay[ending] = memory.prospects[ending, state.seat]
    turn.enough = totals_that_take(state)
    forget(turn)


@kernel
def play_to_win(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    if copy_table(state, memory.seen):
        aim_at_winning(rules, state, memory, choice.weights)
    return play_exactly(memory.turn, state, choice.moves, choice.values)


def new_memory(rules: Rules, solves_endgames: bool = False) -> Record:
    """The memory of an agent that plays to win."""
    return new_record(MEMORY, turn=new_turn(rules.dice), solves_endgames=solves_endgames)


def always_solved(rules: Rules, players: int) -> bool:
    """Whether the whole game is small enough to be an endgame."""
    return players == 2 and len(rules.tiles) <= SOLVED_TILES


def prepare_expert(
    rules: Rules, players: int, weights: Weights | None, solves_endgames: bool = False
) -> AgentData:
    """The memory and the weights of `expert`, or with `solves_endgames` of `master`."""
    memory = new_memory(rules, solves_endgames)
    numbers = shipped_weights() if weights is None else weights.numbers
    if solves_endgames and always_solved(rules, players):
        return AgentData(memory, numbers)
    if weights is not None:
        return AgentData(memory, numbers, weights.caveat(rules))
    usual = rules.replace(flip_returned=False) == Rules()  # it learned both ways of flipping
    return AgentData(memory, numbers, None if usual else UNTRAINED)
