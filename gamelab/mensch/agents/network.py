"""The expert and the master, who play by each seat's chance to win as a small network has it.

One network rates each seat in turn, from what `describe` says of it, and a softmax turns the
ratings into chances. The weights are one flat array: a row of HIDDEN numbers for each input, and a
row for the rating. That is the expert's. The master's goes on with the weights of two sets of
TRAITS, for a bilinear term: a seat's rating gains its first set times each rival's second.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.files.paths import shipped
from gamelab.core.model.engine import AgentData, Estimator
from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.native.kernels import OVER, Array, Choice, Record, int64, kernel, new_record
from gamelab.core.solvers.weights import Weights

from ..compiled import NOWHERE, STATE, apply, count_behind, move_of, nth, roller, take_die
from ..rules import (
    ARM,
    ARMS,
    HOME,
    HOME_RULES,
    LAST,
    MAX_TOKENS,
    POSITIONS,
    RING,
    SIX,
    START,
    WAITING,
    Move,
    Rules,
    View,
)

# What the network is told of a seat: its tokens, what threatens them, its turn and the rules

SWITCH_INPUTS = 5
"""All but `start_on_board`, which makes no difference once the game has begun."""

# The first row of each kind of input. The kinds of threat have a row for each ring position.
STANDS = 0
HIT_FIRST = STANDS + len(POSITIONS)  # within a die of opponents who roll before this seat does
HIT_LATER = HIT_FIRST + RING  # within a die of the other opponents
FOLLOWED = HIT_LATER + RING  # within two dice
ORDER = FOLLOWED + RING  # by the number of players, and how many of them roll first
TOKENS = ORDER + (ARMS - 1) * ARMS
SWITCHED = TOKENS + MAX_TOKENS
INPUT_ROWS = SWITCHED + SWITCH_INPUTS

MAX_INPUTS = 4 * MAX_TOKENS + 2 + SWITCH_INPUTS
THREAT = 0.5
"""The input for one threatening token, set by hand."""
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


# The forward pass

HIDDEN = 64
TRAITS = 8
RATING_ROW = INPUT_ROWS
EXPERT_WEIGHTS = (RATING_ROW + 1) * HIDDEN
MASTER_WEIGHTS = EXPERT_WEIGHTS + HIDDEN * 2 * TRAITS
USUAL_RIVALS = 3

SEAT = np.dtype(
    [
        ("hidden", np.float32, (HIDDEN,)),
        ("traits", np.float32, (2 * TRAITS,)),  # the two factors of the bilinear term
        *INPUT_FIELDS,
    ],
    align=True,
)
"""What the network holds for one seat."""


@kernel(forceinline=True)
def at(row: int, unit: int) -> int:
    """Where a weight is. Unsigned, so that loops over units need no test for a negative index."""
    return np.uint64(row * HIDDEN + unit)  # type: ignore[return-value]


@kernel(forceinline=True)
def trait_at(unit: int, trait: int) -> int:
    """Where the weight of a hidden unit in a trait is."""
    return np.uint64(EXPERT_WEIGHTS + unit * 2 * TRAITS + trait)  # type: ignore[return-value]


@kernel(forceinline=True)
def width(weights: Array) -> int:
    """HIDDEN, as a number that the compiler does not know: it vectorises only such loops."""
    return HIDDEN * (len(weights) // EXPERT_WEIGHTS)


@kernel
def rate(seat: Record, weights: Array) -> float:
    """A seat's rating by itself, from its inputs."""
    seat.hidden[:] = 0
    for index in range(seat.inputs):
        row = int64(seat.rows[index])
        amount = seat.amounts[index]
        for unit in range(width(weights)):
            seat.hidden[unit] += amount * weights[at(row, unit)]
    rating: Any = np.float32(0)
    for unit in range(HIDDEN):
        seat.hidden[unit] = max(seat.hidden[unit], np.float32(0))
        rating += seat.hidden[unit] * weights[at(RATING_ROW, unit)]
    return rating


@kernel(forceinline=True)
def find_traits(seat: Record, weights: Array) -> None:
    """Fill in the traits of a seat that has been rated. Four at a time keep the processor busy."""
    for trait in range(0, 2 * TRAITS, 4):
        a = b = c = d = np.float32(0)
        for unit in range(HIDDEN):
            a += seat.hidden[unit] * weights[trait_at(unit, trait)]
            b += seat.hidden[unit] * weights[trait_at(unit, trait + 1)]
            c += seat.hidden[unit] * weights[trait_at(unit, trait + 2)]
            d += seat.hidden[unit] * weights[trait_at(unit, trait + 3)]
        seat.traits[trait : trait + 4] = a, b, c, d


@kernel(forceinline=True)
def rivalry(seat: Record, rival: Record) -> float:
    """What one rival's standing adds to a seat's rating."""
    total = 0.0
    for trait in range(TRAITS):
        total += seat.traits[trait] * rival.traits[TRAITS + trait]
    return total


@kernel
def chances_of(seats: Array, players: int, weights: Array, chances: Array) -> None:
    """Fill in each seat's chance to win, from its inputs."""
    for seat in range(players):
        chances[seat] = rate(seats[seat], weights)
    if len(weights) == MASTER_WEIGHTS:
        for seat in range(players):
            find_traits(seats[seat], weights)
        share = min(1, USUAL_RIVALS / (players - 1))  # it never met a larger table
        for seat in range(players):
            for rival in range(players):
                if rival != seat:
                    chances[seat] += share * rivalry(seats[seat], seats[rival])
    total = 0.0
    for seat in range(players):
        chances[seat] = np.exp(chances[seat])
        total += chances[seat]
    for seat in range(players):
        chances[seat] /= total


@kernel
def judge(rules: Record, state: Record, weights: Array, seats: Array, chances: Array) -> None:
    """Fill in each seat's chance to win, for a game that waits for a roll or is over."""
    if state.to_move == OVER:
        for seat in range(state.players):
            chances[seat] = state.home[seat] == rules.tokens
        return
    for seat in range(state.players):
        describe(rules, state, seat, seats[seat])
    chances_of(seats, int64(state.players), weights, chances)


# Choosing a move, by the chances averaged over as many rolls as `nodes` allow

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


# The estimate for post-mortems, and for taking the luck out

ESTIMATE_MEMORY = np.dtype([*SCRATCH, ("position", STATE)], align=True)


def prepare_estimate(rules: Rules, players: int) -> AgentData:
    return AgentData(new_record(ESTIMATE_MEMORY), shipped_weights("master", rules.home))


@kernel
def estimate(rules: Record, state: Record, values: Array, memory: Record, weights: Array) -> None:
    """The master's chances. A die that has fallen is first answered with its best move."""
    memory.position = state
    play_best(rules, memory.position, weights, memory)
    for seat in range(state.players):
        values[seat] = memory.chances[seat]


ESTIMATOR = Estimator(estimate, prepare_estimate, "a neural network that learned from self-play")


# Under a rulebook whose board or moves the compiled game does not have


@kernel
def threats_on_any_ring(
    tokens: Array, starts: Array, ring: int, turn: int, seat: int, position: int
) -> tuple[int, int, int]:
    """What `threats` counts, from each seat's positions and start."""
    players = len(tokens)
    first = later = following = 0
    for other in range(players):
        if other == seat:
            continue
        there = (starts[seat] + position - starts[other]) % ring
        waits = WAITING in tokens[other]
        near = int64(waits and there == START)
        far = int64(waits and START < there <= SIX)
        for theirs in tokens[other]:
            near += theirs >= START and 0 < there - theirs <= SIX
            far += theirs >= START and SIX < there - theirs <= 2 * SIX
        following += far
        if (other - turn) % players < (seat - turn) % players:
            first += near
        else:
            later += near
    return first, later, following


@kernel
def judge_any_board(
    rules: Record, tokens: Array, starts: Array, ring: int, turn: int, weights: Array
) -> Array:
    """The network's chances, with each position taken for the like one on the usual board."""
    players = len(tokens)
    known = min(players, ARMS)
    seats = np.zeros(players, SEAT)
    for seat in range(players):
        fed = seats[seat]
        for position in np.maximum(tokens[seat, : rules.tokens], WAITING):
            like = min(position - ring + HOME, LAST)
            if position < ring:
                like = round(position * (RING - 1) / (ring - 1)) if position > START else position
            feed(fed, STANDS + like - WAITING, 1.0)
            if START <= position < ring:
                feed_threats(
                    fed, like, *threats_on_any_ring(tokens, starts, ring, turn, seat, position)
                )
        feed_table(fed, rules, known, (seat - turn) % players * known // players)
    chances = np.zeros(players)
    chances_of(seats, players, weights, chances)
    return chances


def choose_on_any_board(
    network: str,
    view: View,
    moves: Sequence[Move],
    values: Array,
    rng: np.random.Generator,
    nodes: int,
    weights: Weights | None = None,
) -> int:
    """The move after which the network likes its chances best. It does not look further ahead."""
    rules = view.rules
    twin = twin_rules(rules)
    if twin is None:
        raise ValueError(f"{network} knows only the values that mensch.Rules takes, not {rules}")
    numbers = shipped_weights(network, rules.home) if weights is None else weights.numbers
    starts = np.array(view.starts, np.int64)
    for index, move in enumerate(moves):
        after = rules.play(view.state, move)
        if rules.to_move(after) is None:
            values[index] = np.argmax(rules.standings(after)) == view.seat
        else:
            tokens = np.array(after.tokens, np.int64)
            chances = judge_any_board(packed(twin), tokens, starts, rules.ring, after.turn, numbers)
            values[index] = chances[view.seat]
    return int(np.argmax(values))
