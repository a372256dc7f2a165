"""`expert` and `master`, which play each turn for a learned chance of winning the game.

One small network scores a position between turns from each seat, and a softmax of the scores gives
the chances. So the same weights serve any number of players.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from gamelab.core.files.paths import shipped
from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.native.kernels import (
    CHANCE,
    Array,
    Choice,
    Record,
    inlined,
    int64,
    kernel,
    new_record,
)
from gamelab.core.solvers.weights import Weights

from ..compiled import NO_TILE, NOTHING, STATE, has, standing, tile_at, tile_for
from ..rules import MAX_PLAYERS, MAX_TOTAL, WORM, WORM_POINTS, Rules
from .endgame import SOLUTIONS, SOLVED_TILES, is_solvable, movers_chance
from .turn import (
    BUST,
    MAX_NODES,
    SETTLED,
    START,
    TURN,
    better,
    copy_table,
    end_turn,
    forget,
    new_turn,
    node_after,
    node_now,
    play_exactly,
    solve,
    totals_that_take,
)

SLOTS = 16  # one for each of the usual tiles; others count as the nearest of these
FIRST_SLOT = 21
DEPTH = 4  # of the tiles in a stack whose worms are seen one by one
CLOSE = 6  # leads of up to so many worms have inputs of their own
FEW = 4  # and so have centres of up to so many tiles

# In the order of the first layer's weights. The rival is the best placed of the other seats.
INPUT = np.dtype(
    [
        # By a tile's slot.
        ("centre", np.float32, SLOTS),
        ("on_offer", np.float32, SLOTS),  # the worms that this total takes from the centre
        ("own_top", np.float32, SLOTS),
        ("own_second", np.float32, SLOTS),
        ("rival_top", np.float32, SLOTS),
        ("rival_second", np.float32, SLOTS),
        ("other_tops", np.float32, SLOTS),
        # From the top of a stack down.
        ("own_worms", np.float32, DEPTH),
        ("rival_worms", np.float32, DEPTH),
        # At most one of each is set.
        ("close_lead", np.float32, 2 * CLOSE + 2),
        ("few_left", np.float32, FEW),
        ("own_wait", np.float32, MAX_PLAYERS),  # the turns that come first
        ("rival_wait", np.float32, MAX_PLAYERS),
        ("players", np.float32, MAX_PLAYERS),
        # Single numbers, scaled to about 1.
        ("lead", np.float32),
        ("late_lead", np.float32),  # a lead counts for more as the centre empties
        ("own_score", np.float32),
        ("own_height", np.float32),
        ("rival_height", np.float32),
        ("tiles_left", np.float32),
        ("worms_left", np.float32),
        ("flip_returned", np.float32),
        ("bias", np.float32),
    ],
    align=True,
)
INPUTS = INPUT.itemsize // np.dtype(np.float32).itemsize


@kernel
def slot(rules: Record, tile: int) -> int:
    """A tile's input. A die more or less moves what is in reach by three points, set by hand."""
    return min(max(tile - FIRST_SLOT - 3 * (rules.dice - 8), 0), SLOTS - 1)


@kernel
def mark(rules: Record, slots: Array, tile: int) -> None:
    if tile != NO_TILE:
        slots[slot(rules, tile)] = 1


@kernel
def describe_centre(rules: Record, state: Record, inputs: Record) -> int:
    """Fill in the inputs about the centre, and return the number of its tiles."""
    count = 0
    offer = 0
    for tile in range(1, len(rules.worms)):
        if has(state.centre, tile):
            count += 1
            offer = rules.worms[tile]
            inputs.centre[slot(rules, tile)] = 1
            inputs.worms_left += offer / 20
        inputs.on_offer[slot(rules, tile)] = math.sqrt(offer) / 2
    inputs.tiles_left = count / 8
    if count <= FEW:
        inputs.few_left[count - 1] = 1
    return count


@kernel
def describe_stacks(rules: Record, state: Record, seat: int, rival: int, inputs: Record) -> None:
    top = int64(0)
    second = int64(1)
    mark(rules, inputs.own_top, tile_at(state, seat, top))
    mark(rules, inputs.own_second, tile_at(state, seat, second))
    mark(rules, inputs.rival_top, tile_at(state, rival, top))
    mark(rules, inputs.rival_second, tile_at(state, rival, second))
    for other in range(state.players):
        if other != seat and other != rival:
            mark(rules, inputs.other_tops, tile_at(state, other, top))
    for depth in range(DEPTH):
        inputs.own_worms[depth] = rules.worms[tile_at(state, seat, depth)] / 2
        inputs.rival_worms[depth] = rules.worms[tile_at(state, rival, depth)] / 2
    inputs.own_height = state.heights[seat] / 4
    inputs.rival_height = state.heights[rival] / 4


@kernel
def describe_lead(own: float, rivals: float, tiles_left: int, inputs: Record) -> None:
    """From two seats' standings. The tie-break counts as half a worm."""
    worms, tie_break = divmod(own, 1)
    rival_worms, rival_tie_break = divmod(rivals, 1)
    lead = worms - rival_worms + np.sign(tie_break - rival_tie_break) / 2
    if abs(lead) < CLOSE + 1:
        inputs.close_lead[math.floor(lead) + CLOSE + 1] = 1
    inputs.lead = lead / 6
    inputs.late_lead = lead / 2 / math.sqrt(tiles_left)
    inputs.own_score = worms / 10


@kernel
def describe(rules: Record, state: Record, standings: Array, seat: int, inputs: Record) -> None:
    """Fill in a seat's inputs, which are all zero so far."""
    players = state.players
    rival = (seat + 1) % players
    for later in range(2, players):
        if standings[(seat + later) % players] > standings[rival]:
            rival = (seat + later) % players

    tiles_left = describe_centre(rules, state, inputs)
    describe_stacks(rules, state, seat, rival, inputs)
    describe_lead(standings[seat], standings[rival], tiles_left, inputs)
    inputs.own_wait[(seat - state.seat) % players] = 1
    inputs.rival_wait[(rival - state.seat) % players] = 1
    inputs.players[players - 1] = 1
    inputs.flip_returned = rules.flip_returned
    inputs.bias = 1


# The network


# The weights are three matrices, one after the other. Each hidden layer is rectified.
WIDE = 96
NARROW = 32
SHAPES = (INPUTS, WIDE), (WIDE, NARROW), (NARROW, 1)
SECOND_LAYER = INPUTS * WIDE
LAST_LAYER = SECOND_LAYER + WIDE * NARROW
WEIGHT_COUNT = LAST_LAYER + NARROW

NETWORK = np.dtype(
    [
        ("inputs", INPUT, (MAX_PLAYERS,)),
        ("active", np.uint16, (INPUTS,)),
        ("wide", np.float32, (WIDE,)),
        ("narrow", np.float32, (NARROW,)),
        ("standings", np.float64, (MAX_PLAYERS,)),
        ("chances", np.float64, (MAX_PLAYERS,)),
    ],
    align=True,
)


@functools.cache
def shipped_weights() -> Array:
    """The weights that ship with gamelab."""
    return np.load(shipped("data", "pickomino", "expert.npy"))


@inlined
def layer(inputs: Array, weights: Array, outputs: Array, width: int, active: Array) -> None:
    """Weighted sums, rectified. Most inputs are zero, so the others are listed first."""
    count = 0
    for i in range(len(inputs)):
        active[count] = i
        count += inputs[i] != 0
    for j in range(width):
        outputs[j] = 0
    for k in range(count):
        level = inputs[active[k]]
        row = np.uint64(active[k] * width)
        for j in range(width):
            outputs[j] += level * weights[row + np.uint64(j)]
    for j in range(width):
        outputs[j] = max(outputs[j], np.float32(0))


@inlined
def input_row(network: Record, seat: int) -> Array:
    """A seat's inputs as the plain numbers that the first layer takes."""
    return network.inputs[seat : seat + 1].view(np.float32)


@kernel
def score(rules: Record, state: Record, seat: int, weights: Array, network: Record) -> float:
    """How well a seat stands, on the scale of a softmax."""
    row = input_row(network, seat)
    row[:] = 0
    describe(rules, state, network.standings, seat, network.inputs[seat])
    layer(row, weights, network.wide, WIDE, network.active)
    layer(network.wide, weights[SECOND_LAYER:], network.narrow, NARROW, network.active)
    output = 0.0
    for j in range(NARROW):
        output += network.narrow[j] * weights[LAST_LAYER + j]
    return min(max(output, -300.0), 300.0)  # finite under any rules


@kernel
def judge(rules: Record, state: Record, weights: Array, network: Record) -> None:
    """Fill `network.chances` for a position in which a turn begins, or the game has ended."""
    players = state.players
    chances = network.chances
    best = 0.0
    for seat in range(players):
        network.standings[seat] = standing(rules, state, seat)
        best = max(best, network.standings[seat])
    whole = 0.0
    for seat in range(players):
        if state.centre == NOTHING:
            chances[seat] = network.standings[seat] == best
        else:
            chances[seat] = math.exp(score(rules, state, seat, weights, network))
        whole += chances[seat]
    for seat in range(players):
        chances[seat] /= whole


# Playing each turn for the chance of winning the game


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


# Each seat's chance of winning at any moment, for post-mortems and for taking the luck out


ESTIMATES = np.dtype(
    [
        ("player", MEMORY),
        ("at_start", np.float64, (MAX_PLAYERS,)),  # the chances before the turn's first roll
        ("played", np.float64, (MAX_NODES, MAX_PLAYERS)),  # at each node, under the best play
        ("rolling", np.float64, (MAX_NODES, MAX_PLAYERS)),  # at each node, if the dice are rolled
    ],
    align=True,
)


@kernel
def estimate_nodes(rules: Record, state: Record, memory: Record, weights: Array) -> None:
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
    """Between turns, what the network makes of the table; within one, the mean over its endings.

    So the chance before a roll is exactly the mean of those after it. Unless the whole game is one,
    endgames are left to the network: that mean would need one solved for every bust that could
    begin it.
    """
    if copy_table(state, memory.player.seen):
        estimate_nodes(rules, state, memory, weights)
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


def prepare_estimator(rules: Rules, players: int) -> AgentData:
    """The estimator's memory and weights."""
    player = new_memory(rules, solves_endgames=always_solved(rules, players))
    return AgentData(new_record(ESTIMATES, player=player), shipped_weights())


ESTIMATOR = Estimator(
    estimate,
    prepare_estimator,
    source="a network that learned by playing itself, with each turn solved exactly",
    averages_rolls=True,
)
