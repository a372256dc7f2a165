"""Playing a turn as the solver says, which all agents but `random` and `highest` do."""

from __future__ import annotations

from gamelab.core.native.kernels import Array, Record, int64, kernel

from ..rules.compiled import NO_TILE, NOTHING, bust, including, points, take, tile_for
from ..rules.pieces import MAX_TOTAL, STOP
from .turn_solver import BUST, SETTLED, TOLERANCE, VALUED, better, solve


@kernel
def copy_table(state: Record, copy: Record) -> bool:
    """Copy whose turn it is and where the tiles lie. Returns whether that changed anything."""
    changed = (copy.players, copy.seat, copy.centre) != (state.players, state.seat, state.centre)
    copy.players = state.players
    copy.seat = state.seat
    copy.centre = state.centre
    for seat in range(state.players):
        changed |= copy.heights[seat] != state.heights[seat]
        copy.heights[seat] = state.heights[seat]
        for place in range(state.heights[seat]):
            changed |= copy.stacks[seat, place] != state.stacks[seat, place]
            copy.stacks[seat, place] = state.stacks[seat, place]
    return changed


@kernel
def totals_that_take(state: Record) -> int:
    """The set of totals that take a tile."""
    totals = NOTHING
    for total in range(1, MAX_TOTAL + 1):
        if tile_for(state, total) != NO_TILE:
            totals = including(totals, total)
    return totals


@kernel
def end_turn(rules: Record, state: Record, ending: int) -> None:
    """End the turn with a total that takes a tile, or with a BUST."""
    if ending == BUST:
        bust(rules, state)
    else:
        take(rules, state, ending)


@kernel
def node_now(turn: Record, state: Record) -> int:
    return int64(turn.node_at[state.faces, state.left, state.total])


@kernel
def node_after(turn: Record, state: Record, face: int) -> int:
    """The node to which keeping a face of the roll leads."""
    count = state.rolled[face]
    faces = including(state.faces, face)
    total = state.total + count * points(face)
    return int64(turn.node_at[faces, state.left - count, total])


@kernel
def play_exactly(turn: Record, state: Record, moves: Array, values: Array) -> int:
    """The best move for the turn's pay-offs."""
    if moves[0] == STOP:
        node = node_now(turn, state)
        solve(turn, node, int64(VALUED))
        values[0] = turn.pay[state.total]
        values[1] = turn.rolling[node]
        return 0 if turn.stops[node] else 1
    best = 0
    for i in range(len(moves)):
        node = node_after(turn, state, moves[i])
        values[i] = solve(turn, node, int64(VALUED))
        if i > 0 and abs(values[i] - values[best]) <= TOLERANCE:
            other = node_after(turn, state, moves[best])
            solve(turn, node, int64(SETTLED))
            solve(turn, other, int64(SETTLED))
            best = i if better(turn, node, other) else best
        elif values[i] > values[best]:
            best = i
    return best
