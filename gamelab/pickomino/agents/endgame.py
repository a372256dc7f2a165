"""Duels with few tiles left, solved by value iteration to about five decimals.

A position is the table as a turn begins, and its value the mover's chance of winning. Tiles are
stolen and returned, so positions come round again. Each turn is therefore solved for the present
values of the positions that it can lead to, again and again, until none of them moves.

A solution covers every way in which one set of tiles can lie, and depends on nothing but that set.

That takes turns by the thousand. So they are valued in batches, on the turn solver's graph, with a
lane for each turn: the processor takes several lanes in one instruction. This finds no moves and no
odds, and keeps about seven digits.
"""

from __future__ import annotations

import math

import numpy as np

from gamelab.core.native.kernels import Array, Record, int64, kernel

from ..compiled import NO_TILE, NOTHING, STATE, has, including, standing, tile_for
from ..rules import MAX_DICE, MAX_TOTAL, WORM
from .turn import BUST, MAX_NODES, START, copy_table, end_turn

SOLVED_TILES = 5  # in the centre and on the stacks together
MAX_POSITIONS = 1_921  # the ways in which so many tiles, or some of them, can lie
ENDINGS = MAX_TOTAL + 1  # a bust, and each total

# The first two places stand for a finished game, as the seat that would be next has it.
LOST, WON, FIRST_PLACE = range(3)
PLACES = 4 * MAX_POSITIONS  # room for the solutions of a set of tiles and of all its parts

STEADY = 1e-6  # a turn is solved again once a pay-off has moved by more
MAX_SWEEPS = 2_000

LANES = 64
MOST_ROLLS = math.comb(MAX_DICE + WORM, WORM)  # at one node
NEVER = -1  # the pay of a total that takes no tile: less than any chance

BATCH = np.dtype(
    [
        ("pay", np.float32, (ENDINGS, LANES)),
        ("value", np.float32, (MAX_NODES, LANES)),
        # Scratch space.
        ("best", np.float32, (MOST_ROLLS, LANES)),
        ("keep", np.float32, (LANES,)),
        ("rolling", np.float64, (LANES,)),  # a sum of many small terms
    ],
    align=True,
)
SOLUTIONS = np.dtype(
    [
        ("positions", np.int64),  # how many are solved, from FIRST_PLACE on
        ("tiles", np.int64, (PLACES,)),  # the set of tiles whose solution a place is part of
        ("keys", np.int64, (PLACES,)),
        ("values", np.float64, (PLACES,)),
        ("after", STATE),  # scratch space
    ],
    align=True,
)
POSITION = np.dtype(
    [
        ("table", STATE),
        ("place", np.int64),
        ("leads_to", np.int64, (ENDINGS,)),  # the place after each ending
        ("takes", np.uint8, (ENDINGS,)),  # whether a total takes a tile
        ("solved_for", np.float64, (ENDINGS,)),  # the value of those places at its last solving
    ],
    align=True,
)


@kernel
def tiles_in_play(state: Record) -> int:
    """The set of the tiles that are not turned over."""
    tiles = state.centre
    for seat in range(state.players):
        for height in range(state.heights[seat]):
            tiles = including(tiles, int64(state.stacks[seat, height]))
    return tiles


@kernel
def is_solvable(state: Record) -> bool:
    """Whether a game is a duel with at most SOLVED_TILES in play."""
    tiles = tiles_in_play(state)
    count = 0
    for tile in range(ENDINGS):
        count += has(tiles, tile)
    return state.players == 2 and count <= SOLVED_TILES


@kernel
def key_of(state: Record) -> int:
    """The centre, the mover's stack and the other's as the digits of a number, with 0 between."""
    key = 0
    for tile in range(ENDINGS):
        if has(state.centre, tile):
            key = key * ENDINGS + tile
    for seat in (state.seat, 1 - state.seat):
        key *= ENDINGS
        for height in range(state.heights[seat]):
            key = key * ENDINGS + state.stacks[seat, height]
    return key


@kernel
def place_of(rules: Record, state: Record, solutions: Record, first: int, end: int) -> int:
    """A table's place: LOST, WON, one from `first` on, or `end` if it has none before that."""
    if state.centre == NOTHING:
        ahead = standing(rules, state, state.seat) > standing(rules, state, 1 - state.seat)
        return WON if ahead else LOST
    key = key_of(state)
    for place in range(first, end):
        if solutions.keys[place] == key:
            return place
    return end


@kernel
def explore(rules: Record, tiles: int, solutions: Record, positions: Array) -> int:
    """List all that can follow from these tiles in the centre. Returns how many positions."""
    first = FIRST_PLACE + solutions.positions
    after = solutions.after
    positions[0].table.players = 2
    positions[0].table.centre = tiles
    solutions.keys[first] = key_of(positions[0].table)
    found = 1
    explored = 0
    while explored < found:
        position = positions[explored]
        position.place = first + explored
        for ending in range(ENDINGS):
            alike = tile_for(position.table, ending)  # the first ending that takes the same tile
            position.takes[ending] = alike != NO_TILE
            if alike != ending:
                position.leads_to[ending] = position.leads_to[alike]
                continue
            copy_table(position.table, after)
            end_turn(rules, after, ending)
            place = place_of(rules, after, solutions, first, first + found)
            position.leads_to[ending] = place
            if place == first + found:
                solutions.keys[place] = key_of(after)
                copy_table(after, positions[found].table)
                found += 1
        explored += 1
    return found


@kernel
def is_stale(position: Record, values: Array) -> bool:
    """Whether the value of a position that it leads to has moved since it was last solved."""
    moved = 0.0
    for ending in range(ENDINGS):
        moved = max(moved, abs(values[position.leads_to[ending]] - position.solved_for[ending]))
    return moved > STEADY


@kernel
def roll_on(turn: Record, node: int, batch: Record) -> None:
    """Fill `batch.rolling` with the value of rolling at a node."""
    edges = turn.first_edge[node]
    rolls = turn.first_roll[node]
    for lane in range(LANES):
        batch.rolling[lane] = turn.chance[rolls] * batch.pay[BUST, lane]
        batch.best[0, lane] = NEVER
    for roll in range(np.uint64(1), np.uint64(turn.roll_count[node])):
        chance = turn.chance[rolls + roll]
        parent = turn.parent[rolls + roll]
        child = turn.child[edges + turn.keep[rolls + roll]]
        # The compiler takes no lanes together in a loop that both reads and writes `best`.
        for lane in range(LANES):
            batch.keep[lane] = max(batch.best[parent, lane], batch.value[child, lane])
        for lane in range(LANES):
            batch.best[roll, lane] = batch.keep[lane]
            batch.rolling[lane] += chance * batch.keep[lane]


@kernel
def value_turns(turn: Record, batch: Record) -> None:
    """Fill in each lane's `value` at every node, for its `pay`."""
    for node in range(turn.nodes - 1, -1, -1):
        roll_on(turn, node, batch)
        has_worm = has(int64(turn.faces[node]), WORM)
        has_dice = turn.left[node] > 0
        for lane in range(LANES):
            stopping = batch.pay[turn.total[node], lane] if has_worm else np.float32(NEVER)
            rolls = stopping == NEVER or (has_dice and batch.rolling[lane] > stopping)
            batch.value[node, lane] = batch.rolling[lane] if rolls else stopping


@kernel
def revalue(positions: Array, chosen: Array, values: Array, turn: Record, batch: Record) -> None:
    """Solve the turns of up to LANES chosen positions for the present values."""
    for lane in range(len(chosen)):
        position = positions[chosen[lane]]
        for ending in range(ENDINGS):
            position.solved_for[ending] = values[position.leads_to[ending]]
            possible = position.takes[ending] or ending == BUST
            batch.pay[ending, lane] = 1 - position.solved_for[ending] if possible else NEVER
    value_turns(turn, batch)
    for lane in range(len(chosen)):
        position = positions[chosen[lane]]
        value = min(np.float64(batch.value[START, lane]), 1.0)
        if position.leads_to[BUST] == position.place:
            # A bust hands the other seat this very position, so its value would swing to and fro.
            value = (value + values[position.place]) / 2
        values[position.place] = value


@kernel
def solve_tiles(rules: Record, tiles: int, solutions: Record, turn: Record) -> None:
    """Add the solution for a set of tiles. Only the graph of `turn` is used."""
    positions = np.zeros(MAX_POSITIONS, POSITION)
    batches = np.zeros(1, BATCH)
    stale = np.zeros(LANES, np.int64)
    count = explore(rules, tiles, solutions, positions)
    values = solutions.values
    values[LOST] = 0
    values[WON] = 1
    for i in range(count):
        solutions.tiles[positions[i].place] = tiles
        values[positions[i].place] = 0.5
        positions[i].solved_for[BUST] = np.inf
    for _ in range(MAX_SWEEPS):
        waiting = 0
        steady = True
        for i in range(count - 1, -1, -1):  # those nearest to the end of the game first
            if is_stale(positions[i], values):
                stale[waiting] = i
                waiting += 1
                steady = False
            if waiting == LANES or (waiting > 0 and i == 0):
                revalue(positions, stale[:waiting], values, turn, batches[0])
                waiting = 0
        if steady:
            break
    solutions.positions += count


@kernel
def solution_for(rules: Record, state: Record, solutions: Record, turn: Record) -> int:
    """The first place of the solution for a solvable table's tiles, which is found if need be."""
    tiles = tiles_in_play(state)
    for place in range(FIRST_PLACE, FIRST_PLACE + solutions.positions):
        if solutions.tiles[place] == tiles:
            return place
    if FIRST_PLACE + solutions.positions + MAX_POSITIONS > PLACES:
        solutions.positions = 0
    first = FIRST_PLACE + solutions.positions
    solve_tiles(rules, tiles, solutions, turn)
    return first


@kernel
def movers_chance(
    rules: Record, state: Record, later: Record, solutions: Record, turn: Record
) -> float:
    """The chance of the seat to move on a `later` table, by the solution for `state`."""
    first = solution_for(rules, state, solutions, turn)
    end = FIRST_PLACE + solutions.positions
    return solutions.values[place_of(rules, later, solutions, first, end)]
