"""Each seat's chance of winning at any moment, for post-mortems and for taking the luck out.

Between turns it is what the network makes of the table. Within a turn it is the mean of that over
the turn's endings, so the chance before a roll is exactly the mean of those after it.

Unless the whole game is one, endgames are left to the network: that mean would need one solved for
every bust that could begin it.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native.kernels import CHANCE, Array, Record, int64, kernel, new_record

from ..rules.compiled import NOTHING
from ..rules.options import Rules
from ..rules.pieces import MAX_PLAYERS, WORM
from .expert import MEMORY as PLAYER
from .expert import aim_at_winning, always_solved, appraise, new_memory
from .network import shipped_weights
from .turn_play import copy_table, node_after, node_now
from .turn_solver import BUST, MAX_NODES, SETTLED, START, better, solve

MEMORY = np.dtype(
    [
        ("player", PLAYER),
        ("at_start", np.float64, (MAX_PLAYERS,)),  # the chances before the turn's first roll
        ("played", np.float64, (MAX_NODES, MAX_PLAYERS)),  # at each node, under the best play
        ("rolling", np.float64, (MAX_NODES, MAX_PLAYERS)),  # at each node, if the dice are rolled
    ],
    align=True,
)


@kernel
def study_turn(rules: Record, state: Record, memory: Record, weights: Array) -> None:
    """Work out the chances at every node of the turn on this table."""
    player = memory.player
    turn = player.turn
    appraise(rules, state, state, player, weights)
    memory.at_start = player.network.chances
    aim_at_winning(rules, state, player, weights)
    solve(turn, int64(START), int64(SETTLED))
    for node in range(turn.nodes - 1, -1, -1):
        for seat in range(state.players):
            rolling = turn.chance[turn.first_roll[node]] * player.prospects[BUST, seat]
            for edge in range(turn.first_edge[node], turn.first_edge[node + 1]):
                rolling += turn.share[edge] * memory.played[turn.child[edge], seat]
            stopping = player.prospects[turn.total[node], seat]
            memory.rolling[node, seat] = rolling
            memory.played[node, seat] = stopping if turn.stops[node] else rolling


@kernel
def node_ahead(turn: Record, state: Record) -> int:
    """The node after the best keep, or the present one where no keep is due."""
    now = node_now(turn, state)
    best = now
    for face in range(1, WORM + 1):
        if state.rolled[face] > 0 and state.kept[face] == 0:
            node = node_after(turn, state, face)
            if best == now or better(turn, node, best):
                best = node
    return best


@kernel
def recentre(memory: Record, players: int, values: Array) -> None:
    """Shift the chances after a first roll, so that their mean is those before it.

    Solving a turn sees one turn further than the network does, so the two differ a little. Where
    the shift would take some roll's chance below zero, all rolls count for that much less.
    """
    turn = memory.player.turn
    mean = memory.rolling[START]
    scale = 1.0
    for seat in range(players):
        for edge in range(turn.first_edge[START], turn.first_edge[START + 1]):
            drop = mean[seat] - memory.played[turn.child[edge], seat]
            if scale * drop > memory.at_start[seat]:
                scale = memory.at_start[seat] / drop
    for seat in range(players):
        values[seat] = max(memory.at_start[seat] + scale * (values[seat] - mean[seat]), 0.0)


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    if copy_table(state, memory.player.seen):
        study_turn(rules, state, memory, weights)
    node = node_ahead(memory.player.turn, state)
    for seat in range(state.players):
        if state.to_move != CHANCE:
            values[seat] = memory.played[node, seat]
        elif state.faces == NOTHING:
            values[seat] = memory.at_start[seat]
        else:
            values[seat] = memory.rolling[node, seat]
    if state.to_move != CHANCE and state.faces == NOTHING:
        recentre(memory, int64(state.players), values)


def prepare(rules: Rules, players: int) -> AgentData:
    """The estimator's memory and weights."""
    player = new_memory(rules, solves_endgames=always_solved(rules, players))
    return AgentData(new_record(MEMORY, player=player), shipped_weights())


ESTIMATOR = Estimator(
    estimate,
    prepare,
    source="a network that learned by playing itself, with each turn solved exactly",
    averages_rolls=True,
)
