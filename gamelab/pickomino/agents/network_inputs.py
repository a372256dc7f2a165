"""What the expert's network sees of a table, from one seat."""

from __future__ import annotations

import math

import numpy as np

from gamelab.core.native.kernels import Array, Record, int64, kernel

from ..rules.compiled import NO_TILE, has, tile_at
from ..rules.pieces import MAX_PLAYERS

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
    """A tile's input. A die more or less moves what can be reached by about three points."""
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
