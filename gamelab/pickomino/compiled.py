"""The rules of Pickomino, compiled. A set of tiles or faces is one number, with a bit for each."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence

import numpy as np

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.native.kernels import (
    CHANCE,
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    field_reader,
    int64,
    kernel,
    new_record,
    state_type,
)

from .rules import (
    MAX_PLAYERS,
    MAX_TILES,
    MAX_TOTAL,
    ROLL,
    STOP,
    WORM,
    WORM_POINTS,
    Rulebook,
    Rules,
    State,
)

NOTHING = 0  # the empty set
NO_TILE = 0
NO_ONE = -1

COUNTED = "busts", "steals"
BUSTS, STEALS = range(COUNTS, COUNTS + len(COUNTED))

RULES = np.dtype(
    [
        ("dice", np.int32),
        ("flip_returned", np.bool_),
        ("tiles", np.int64),  # a set
        ("worms", np.int8, (MAX_TOTAL + 1,)),  # by a tile's number
    ],
    align=True,
)
STATE = state_type(
    [
        ("centre", np.int64),  # the set of tiles that lie face up
        ("seat", np.int64),  # whose turn it is, also while the dice roll
        ("left", np.int64),  # the dice not yet kept
        ("total", np.int64),
        ("faces", np.int64),  # the set of faces kept
        ("kept", np.int8, (WORM + 1,)),  # how many of each face
        ("rolled", np.int8, (WORM + 1,)),  # the same, for the roll that waits for a keep
        ("heights", np.int8, (MAX_PLAYERS,)),
        ("stacks", np.int8, (MAX_PLAYERS, MAX_TILES)),  # from the bottom up
        ("turns", np.int32, (MAX_PLAYERS,)),
        ("busts", np.int32, (MAX_PLAYERS,)),
        ("steals", np.int32, (MAX_PLAYERS,)),
    ]
)


def pack_rules(rules: Rules) -> Record:
    record = new_record(
        RULES, dice=rules.dice, flip_returned=rules.flip_returned, tiles=bits(rules.tiles)
    )
    record["worms"][list(rules.tiles)] = [rules.worms_on(tile) for tile in rules.tiles]
    return record


def bits(numbers: Iterable[int]) -> int:
    """A set of tiles, totals or faces as the bits of one number."""
    return sum(1 << number for number in set(numbers))


@kernel
def has(numbers: int, number: int) -> bool:
    return (numbers >> number) & 1 == 1


@kernel
def including(numbers: int, number: int) -> int:
    return numbers | (1 << number)


@kernel
def without(numbers: int, number: int) -> int:
    return numbers & ~(1 << number)


@kernel
def points(face: int) -> int:
    return min(face, WORM_POINTS)


@kernel
def highest_tile(tiles: int, at_most: int) -> int:
    for tile in range(at_most, 0, -1):
        if has(tiles, tile):
            return tile
    return NO_TILE


@kernel
def tile_at(state: Record, seat: int, depth: int) -> int:
    """The tile that lies under `depth` others in a seat's stack."""
    place = state.heights[seat] - 1 - depth
    return state.stacks[seat, place] if place >= 0 else NO_TILE


@kernel
def put_on_stack(state: Record, seat: int, tile: int) -> None:
    state.stacks[seat, state.heights[seat]] = tile
    state.heights[seat] += 1


@kernel
def remove_top(state: Record, seat: int) -> None:
    state.heights[seat] -= 1
    state.stacks[seat, state.heights[seat]] = NO_TILE


@kernel
def victim(state: Record, total: int) -> int:
    """The opponent whose top tile equals a total."""
    for seat in range(state.players):
        if seat != state.seat and tile_at(state, seat, 0) == total != NO_TILE:
            return seat
    return NO_ONE


@kernel
def tile_for(state: Record, total: int) -> int:
    """The tile that a total takes: an equal one, or else the next lower one in the centre."""
    return total if victim(state, total) != NO_ONE else highest_tile(state.centre, total)


@kernel
def may_stop(state: Record) -> bool:
    return state.kept[WORM] > 0 and tile_for(state, state.total) != NO_TILE


@kernel
def roll_rest(state: Record) -> None:
    rolls = 0
    for face in range(1, WORM + 1):
        rolls += state.kept[face] > 0
    ask_roll(state, state.seat, state.turns[state.seat], rolls, state.left, WORM)


@kernel
def begin_turn(rules: Record, state: Record, seat: int) -> None:
    """Hand the dice to a seat, unless the centre is empty."""
    state.seat = seat
    state.left = rules.dice
    state.total = 0
    state.faces = NOTHING
    for face in range(1, WORM + 1):
        state.kept[face] = 0
        state.rolled[face] = 0
    if state.centre == NOTHING:
        state.to_move = OVER
    else:
        state.turns[seat] += 1
        roll_rest(state)


@kernel
def take(rules: Record, state: Record, total: int) -> None:
    """End the turn with the tile that a total takes."""
    seat = state.seat
    tile = tile_for(state, total)
    robbed = victim(state, total)
    if robbed == NO_ONE:
        state.centre = without(state.centre, tile)
    else:
        remove_top(state, robbed)
        state.steals[seat] += 1
    put_on_stack(state, seat, tile)
    begin_turn(rules, state, (seat + 1) % state.players)


@kernel
def bust(rules: Record, state: Record) -> None:
    """End the turn by returning the top tile, if any, and turning over the centre's highest."""
    seat = state.seat
    returned = tile_at(state, seat, 0)
    if returned != NO_TILE:
        remove_top(state, seat)
        state.centre = including(state.centre, returned)
        highest = highest_tile(state.centre, int64(MAX_TOTAL))
        if highest != returned or rules.flip_returned:
            state.centre = without(state.centre, highest)
    state.busts[seat] += 1
    begin_turn(rules, state, (seat + 1) % state.players)


@kernel
def set_aside(state: Record, face: int, count: int) -> None:
    state.kept[face] = count
    state.faces = including(state.faces, face)
    state.left -= count
    state.total += count * points(face)


@kernel
def go_on(rules: Record, state: Record) -> None:
    """After a keep the player has a choice only with both a tile to take and dice to roll."""
    if state.left == 0:
        if may_stop(state):
            take(rules, state, state.total)
        else:
            bust(rules, state)
    elif may_stop(state):
        state.to_move = state.seat
    else:
        roll_rest(state)


@kernel
def start(rules: Record, state: Record) -> None:
    state.centre = rules.tiles
    begin_turn(rules, state, int64(state.first))


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    new_faces = 0
    for face in dice:
        state.rolled[face] += 1
        new_faces += state.kept[face] == 0
    if new_faces > 0:
        state.to_move = state.seat
    else:
        bust(rules, state)


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    count = 0
    for face in range(1, WORM + 1):
        if state.rolled[face] > 0 and state.kept[face] == 0:
            codes[count] = face
            count += 1
    if count > 0:
        return count
    codes[0] = STOP
    codes[1] = ROLL
    return 2


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    if code == STOP:
        take(rules, state, state.total)
    elif code == ROLL:
        roll_rest(state)
    else:
        set_aside(state, code, int64(state.rolled[code]))
        for face in range(1, WORM + 1):
            state.rolled[face] = 0
        go_on(rules, state)


@kernel
def standing(rules: Record, state: Record, seat: int) -> float:
    """A seat's worms, plus a fraction that stands for its highest tile, which breaks a tie."""
    worms = 0
    highest = NO_TILE
    for place in range(state.heights[seat]):
        worms += rules.worms[state.stacks[seat, place]]
        highest = max(highest, state.stacks[seat, place])
    return worms + highest / (MAX_TOTAL + 1)


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    for seat in range(state.players):
        table[seat, STANDING] = standing(rules, state, seat)
        table[seat, SCORE] = int(table[seat, STANDING])
        table[seat, TURNS] = state.turns[seat]
        table[seat, BUSTS] = state.busts[seat]
        table[seat, STEALS] = state.steals[seat]


# A State to and from a record


def arrange(
    rules: Rules,
    centre: Sequence[int],
    stacks: Sequence[Sequence[int]],
    seat: int,
    kept: Sequence[int],
    rolled: Sequence[int] | None = None,
) -> Record:
    """The record of a valid position, before the rules go on from its dice."""
    state = new_record(STATE, players=len(stacks), first=seat, centre=bits(centre))
    for owner, stack in enumerate(stacks):
        state["heights"][owner] = len(stack)
        state["stacks"][owner, : len(stack)] = stack
    begin_turn(packed(rules), state, seat)
    for face in set(kept):
        set_aside(state, face, kept.count(face))
    for face in rolled or ():
        state["rolled"][face] += 1
    return state


def pack(rulebook: Rulebook, state: State) -> Record | None:
    """A rulebook's state as a record; None with more seats, dice or tiles than that can hold."""
    rules = twin_rules(rulebook)
    if rules is None or len(state.stacks) > MAX_PLAYERS:
        return None
    tiles = [*state.centre, *(tile for stack in state.stacks for tile in stack)]
    known = len(tiles) == len(set(tiles) & set(rules.tiles))
    dice = [*state.kept, *state.roll]
    fits = len(dice) <= rules.dice and set(dice) <= set(range(1, WORM + 1))
    if not (known and fits):
        return None
    record = arrange(rules, state.centre, state.stacks, state.roller, state.kept, state.roll)
    if state.centre and state.dice_due:
        roll_rest(record)
    elif state.centre:
        record["to_move"] = state.roller
    return record


_read = field_reader(STATE, "to_move", "players", "centre", "seat", "kept", "rolled", "stacks")


@functools.lru_cache(maxsize=4096)
def _dice(counts: bytes) -> tuple[int, ...]:
    return tuple(face for face, count in enumerate(counts) for _ in range(count))


@functools.lru_cache(maxsize=256)  # all the moves of a turn share one table
def _table(
    centre: int, stacks: bytes, players: int
) -> tuple[tuple[int, ...], tuple[tuple[int, ...], ...]]:
    face_up = [tile for tile in range(centre.bit_length()) if centre >> tile & 1]
    rows = [stacks[seat * MAX_TILES : (seat + 1) * MAX_TILES] for seat in range(players)]
    return tuple(face_up), tuple(tuple(row.rstrip(b"\0")) for row in rows)


def unpack(rules: Rules, record: Record) -> State:
    """A record as the rulebook's state."""
    to_move, players, centre, seat, kept, rolled, stacks = _read(record.tobytes())
    centre, stacks = _table(centre, stacks, players)
    return State(centre, stacks, seat, _dice(kept), _dice(rolled), to_move in (CHANCE, OVER))
