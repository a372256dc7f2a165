"""The rules as kernels, for speed."""

from __future__ import annotations

import numpy as np

from gamelab.core.model.rules import packed
from gamelab.core.native import bits
from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_shuffle,
    int64,
    kernel,
    new_record,
    state_type,
)

from .bitboards import (
    ANCHORS,
    MAX_PLACEMENTS,
    SHAPE_FIELDS,
    STRIDE,
    describe_shapes,
    footprint,
    free_words,
    has_seven_by_seven,
    list_shape,
    piece_of,
    squares_of,
)
from .moves import Advance, Buy, Leather, Move
from .options import MAX_TRACK, OFFERED, PENALTY, Rules, pieces_of
from .patches import EMPTY, LEATHER, MAX_PATCHES, PIECES
from .squares import SIDE

MAX_MOVES = 1 + OFFERED * MAX_PLACEMENTS
ADVANCE = ANCHORS - 1
"""The code of advancing. Every other move has the code of its placement."""
NOBODY = -1
ALL_FREE = free_words([])
COUNTED = ("patches", "income", "empty", "bonus")
PATCHES_BOUGHT, INCOME, EMPTY_SQUARES, HAS_BONUS = range(COUNTS, COUNTS + len(COUNTED))

RULES = np.dtype(
    [
        *SHAPE_FIELDS,
        *[(name, np.int64) for name in ("track", "buttons", "bonus", "smallest")],
        *[(name, np.int64, (PIECES,)) for name in ("price", "time", "income")],
        ("paydays_by", np.int64, (MAX_TRACK + 1,)),  # how many lie up to each step
        ("leather_by", np.int64, (MAX_TRACK + 1,)),
    ],
    align=True,
)
STATE = state_type(
    [
        ("free", np.int64, (2, 2)),
        *[(name, np.int32, (2,)) for name in ("buttons", "income", "turns", "bought")],
        ("position", np.int64, (2,)),
        ("leather_due", np.int32),  # 1×1 patches that the seat to move must place first
        ("bonus_seat", np.int32),
        ("first_home", np.int32),
        ("unsold", np.int32),
        ("circle", np.int8, (MAX_PATCHES,)),  # from the marker on
        ("sewn", np.int8, (2, SIDE, SIDE)),  # the piece on each square
    ]
)


def pack_rules(rules: Rules) -> Record:
    record = new_record(RULES, track=rules.track, buttons=rules.buttons, bonus=rules.bonus)
    pieces = pieces_of(rules)
    describe_shapes(record, pieces)
    for number, piece in enumerate(pieces):
        record.price[number] = piece.buttons
        record.time[number] = piece.time
        record.income[number] = piece.income
    record.smallest = 1 + np.argmin([patch.area for patch in rules.patches])
    steps = np.arange(MAX_TRACK + 1)
    record.paydays_by = np.searchsorted(rules.income_steps, steps, "right")
    record.leather_by = np.searchsorted(rules.leather_steps, steps, "right")
    return record


def decode(rules: Rules, code: int) -> Move:
    """The move that a code stands for."""
    if code == ADVANCE:
        return Advance()
    record = packed(rules)
    piece = int(record.piece[code // ANCHORS])
    squares = squares_of(record, code)
    return Leather(squares[0]) if piece == LEATHER else Buy(piece, squares)


@kernel
def paydays_left(rules: Record, position: int) -> int:
    """How often income will still be paid to someone on this step."""
    return rules.paydays_by[rules.track] - rules.paydays_by[position]


@kernel
def gain_per_step(rules: Record, patch: int, position: int) -> float:
    """What a patch adds to the final score of someone on this step, per step that it takes."""
    income = rules.income[patch] * paydays_left(rules, position)
    gain = PENALTY * rules.area[patch] - rules.price[patch] + income
    return gain / min(rules.time[patch], rules.track - position)


@kernel
def empty_squares(state: Record, seat: int) -> int:
    """How many squares of a seat's quilt are not covered."""
    return bits.size(bits.load_bits(state.free[seat]))


@kernel
def score(rules: Record, state: Record, seat: int) -> int:
    """A seat's score if the game ended now."""
    bonus = rules.bonus if state.bonus_seat == seat else 0
    return state.buttons[seat] + bonus - PENALTY * empty_squares(state, seat)


@kernel
def affordable(rules: Record, state: Record, place: int) -> bool:
    """Whether the seat to move can pay for the patch so many places past the marker."""
    return place < state.unsold and rules.price[state.circle[place]] <= state.buttons[state.to_move]


@kernel
def advance_length(rules: Record, state: Record) -> int:
    """The steps that the seat to move would advance."""
    seat = state.to_move
    return min(state.position[1 - seat] + 1, rules.track) - state.position[seat]


@kernel
def sew(rules: Record, state: Record, seat: int, code: int) -> None:
    """Put a piece on a quilt, which may earn the 7×7 bonus."""
    covered = footprint(rules, code)
    free = bits.load_bits(state.free[seat]) & ~covered
    bits.store_bits(state.free[seat], free)
    if state.bonus_seat == NOBODY and has_seven_by_seven(free):
        state.bonus_seat = seat
    while covered:
        bit = bits.lowest(covered)
        state.sewn[seat, bit // STRIDE, bit % STRIDE] = piece_of(rules, code)
        covered = bits.without_lowest(covered)


@kernel
def take_from_circle(state: Record, patch: int) -> None:
    """Move the marker to a patch, and take that out."""
    while True:
        passed = state.circle[0]
        for i in range(state.unsold - 1):
            state.circle[i] = state.circle[i + 1]
        if passed == patch:
            state.unsold -= 1
            state.circle[state.unsold] = 0
            return
        state.circle[state.unsold - 1] = passed


@kernel
def spend_time(rules: Record, state: Record, seat: int, steps: int) -> None:
    """Move along the track, collecting income and any leather that is still there."""
    old, other = state.position[seat], state.position[1 - seat]
    new = min(old + steps, rules.track)
    state.position[seat] = new
    state.turns[seat] += 1
    state.buttons[seat] += state.income[seat] * (rules.paydays_by[new] - rules.paydays_by[old])
    leather = max(rules.leather_by[new] - rules.leather_by[other], 0)
    state.leather_due = min(leather, empty_squares(state, seat))
    if new == rules.track and state.first_home == NOBODY:
        state.first_home = seat


@kernel
def start(rules: Record, state: Record) -> None:
    state.bonus_seat = state.first_home = NOBODY
    for seat in range(2):
        state.buttons[seat] = rules.buttons
        state.free[seat, 0], state.free[seat, 1] = ALL_FREE
        for square in range(SIDE * SIDE):
            state.sewn[seat, square // SIDE, square % SIDE] = EMPTY
    ask_shuffle(state, 0, rules.pieces - 1)


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    """Lay the patches in a circle, with the marker just after the smallest."""
    marker = 0
    while dice[marker] != rules.smallest:
        marker += 1
    state.unsold = len(dice)
    for i in range(len(dice)):
        state.circle[i] = dice[(marker + 1 + i) % len(dice)]
    state.to_move = state.first


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    free = bits.load_bits(state.free[state.to_move])
    if state.leather_due:
        return list_shape(rules, free, rules.first_shape[LEATHER], codes, int64(0))
    codes[0] = ADVANCE
    count = int64(1)
    for place in range(OFFERED):
        if affordable(rules, state, place):
            patch = state.circle[place]
            for shape in range(rules.first_shape[patch], rules.first_shape[patch + 1]):
                count = list_shape(rules, free, shape, codes, count)
    return count


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    seat = int64(state.to_move)
    if code == ADVANCE:
        steps = advance_length(rules, state)
        state.buttons[seat] += steps
        spend_time(rules, state, seat, steps)
    elif state.leather_due:
        sew(rules, state, seat, code)
        state.leather_due -= 1
    else:
        patch = piece_of(rules, code)
        state.buttons[seat] -= rules.price[patch]
        state.income[seat] += rules.income[patch]
        state.bought[seat] += 1
        take_from_circle(state, patch)
        sew(rules, state, seat, code)
        spend_time(rules, state, seat, rules.time[patch])
    if state.leather_due:
        return
    if state.position[0] == state.position[1] == rules.track:
        state.to_move = OVER
    elif state.position[seat] > state.position[1 - seat]:
        state.to_move = 1 - seat


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    for seat in range(2):
        table[seat, SCORE] = score(rules, state, seat)
        table[seat, STANDING] = table[seat, SCORE] + 0.5 * (state.first_home == seat)
        table[seat, TURNS] = state.turns[seat]
        table[seat, PATCHES_BOUGHT] = state.bought[seat]
        table[seat, INCOME] = state.income[seat]
        table[seat, EMPTY_SQUARES] = empty_squares(state, seat)
        table[seat, HAS_BONUS] = state.bonus_seat == seat
