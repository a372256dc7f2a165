"""The expert and the master: a network's chances, averaged over as many rolls as `nodes` allow."""

from __future__ import annotations

import functools

import numpy as np

from gamelab.core.files.paths import shipped
from gamelab.core.model.engine import AgentData
from gamelab.core.native.kernels import OVER, Array, Choice, Record, kernel, new_record
from gamelab.core.solvers.weights import Weights

from ..rules.compiled import STATE, apply, roller, take_die
from ..rules.moves import move_of, nth
from ..rules.options import HOME_RULES, Rules
from ..rules.track import ARMS, NOWHERE, SIX
from .network import SEAT, judge

MAX_NODES = 10_000

SCRATCH = [
    ("seats", SEAT, (ARMS,)),
    ("trial", STATE),
    ("trial_chances", np.float64, (ARMS,)),
    ("chances", np.float64, (ARMS,)),
]
"""What `play_best` works in."""
NODE = np.dtype([("state", STATE), ("move", np.int64), ("chance", np.float64)], align=True)
"""A position that waits for a roll, the move that led there, and the agent's chance in it."""
MEMORY = np.dtype([("nodes", np.int64), *SCRATCH, ("tree", NODE, (MAX_NODES,))], align=True)


@functools.cache
def shipped_weights(network: str, home: str) -> Array:
    """The weights of the "expert" or the "master" for a home rule."""
    return np.load(shipped("data", "mensch", f"{network}.npy"))[HOME_RULES.index(home)]


def prepare(
    network: str, rules: Rules, players: int, nodes: int, weights: Weights | None = None
) -> AgentData:
    memory = new_record(MEMORY, nodes=nodes)
    if weights is None:
        return AgentData(memory, shipped_weights(network, rules.home))
    return AgentData(memory, weights.numbers, weights.caveat(rules))


@kernel
def play_best(rules: Record, state: Record, weights: Array, scratch: Record) -> None:
    """Play the network's best move, if a move is due. Leaves the chances after it in `scratch`."""
    if state.to_move < 0 or not state.offered:  # a house rule may give a move that these lack
        judge(rules, state, weights, scratch.seats, scratch.chances)
        return
    best = nth(state.offers, 0)
    highest = -1.0
    tried = NOWHERE  # entering one waiting token is as good as entering another
    for index in range(state.offered):
        code = nth(state.offers, index)
        if move_of(code).source == tried:
            continue
        tried = move_of(code).source
        scratch.trial = state
        apply(rules, scratch.trial, code)
        judge(rules, scratch.trial, weights, scratch.seats, scratch.trial_chances)
        if scratch.trial_chances[state.to_move] > highest:
            best = code
            highest = scratch.trial_chances[state.to_move]
            scratch.chances = scratch.trial_chances
    apply(rules, state, best)


@kernel
def choose_by_chances(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    """Grow the tree a roll at a time, every seat answering each die with its best move."""
    moves, values = choice.moves, choice.values
    seat = roller(state)
    tree = memory.tree
    for index in range(len(moves)):
        node = tree[index]
        node.state = state
        node.move = index
        apply(rules, node.state, moves[index])
        judge(rules, node.state, choice.weights, memory.seats, memory.chances)
        node.chance = memory.chances[seat]
        values[index] = node.chance
    first, end = 0, len(moves)  # the nodes of the deepest level
    likelihood = 1.0
    while first < end and end + SIX * (end - first) <= memory.nodes:
        likelihood /= SIX
        grown = end
        for parent in tree[first:end]:
            if parent.state.to_move == OVER:
                continue
            for die in range(1, SIX + 1):
                node = tree[grown]
                node.state = parent.state
                node.move = parent.move
                take_die(rules, node.state, die)
                play_best(rules, node.state, choice.weights, memory)
                node.chance = memory.chances[seat]
                values[node.move] += likelihood * (node.chance - parent.chance)
                grown += 1
        first, end = end, grown
    return int(np.argmax(values))
