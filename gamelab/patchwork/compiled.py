"""The rules as kernels, for speed, with quilts as bitboards.

Square (row, column) is bit `10 * row + column`. The tenth column is never free, so a shape that
hangs over the edge hits it and cannot wrap round. A *piece* is the 1×1 leather patch, number 0, or
a patch; a *shape* is a piece in one orientation; a shape's *anchor* is its lowest bit. A placement
is coded as `128 * shape + anchor`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.native import bits
from gamelab.core.native.kernels import (
    CHANCE,
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_shuffle,
    field_reader,
    int64,
    kernel,
    new_record,
    state_type,
)

from .rules import (
    EMPTY,
    LEATHER,
    MAX_PATCHES,
    MAX_TRACK,
    OFFERED,
    PENALTY,
    PIECES,
    QUILT_BYTES,
    SIDE,
    SQUARES,
    Advance,
    Buy,
    Leather,
    Move,
    Patch,
    Player,
    Rulebook,
    Rules,
    State,
    extent,
    orientations,
    pieces_of,
)

STRIDE = SIDE + 1
ANCHORS = 128
NOWHERE = -1
SHAPES = 8 * PIECES
MAX_PLACEMENTS = 8 * SQUARES
WHOLE_QUILT = sum(2**SIDE - 1 << STRIDE * row for row in range(SIDE))

SHAPE_FIELDS = [
    ("pieces", np.int64),
    ("area", np.int64, (PIECES,)),
    ("largest_first", np.int64, (PIECES,)),
    ("first_shape", np.int64, (PIECES + 1,)),
    ("piece", np.int64, (SHAPES,)),
    ("bits", np.int64, (SHAPES, 2)),  # with the anchor on bit 0
    ("indent", np.int64, (SHAPES,)),  # columns to the left of the anchor
    ("height", np.int64, (SHAPES,)),
    ("width", np.int64, (SHAPES,)),
    ("gaps", np.int8, (SHAPES, SQUARES)),  # from each of its bits to the next
]


def describe_shapes(rules: Record, pieces: Sequence[Patch]) -> None:
    """Fill a record's SHAPE_FIELDS."""
    rules.pieces = len(pieces)
    rules.area[: len(pieces)] = [piece.area for piece in pieces]
    rules.largest_first[:] = np.argsort(-rules.area, kind="stable")
    shape = 0
    for number, piece in enumerate(pieces):
        for cells in orientations(piece.shape):
            indent = cells[0][1]
            offsets = [STRIDE * row + column - indent for row, column in cells]
            rules.piece[shape] = number
            rules.indent[shape] = indent
            rules.height[shape], rules.width[shape] = extent(cells)
            rules.bits[shape] = bits.words_of(sum(1 << offset for offset in offsets))
            rules.gaps[shape, : len(cells) - 1] = np.diff(offsets)
            shape += 1
        rules.first_shape[number + 1] = shape


def free_words(covered: Iterable[int]) -> tuple[int, int]:
    """The squares that are not covered, as a record stores them."""
    return bits.words_of(WHOLE_QUILT - sum(1 << square + square // SIDE for square in covered))


def squares_of(rules: Record, code: int) -> tuple[int, ...]:
    """The squares that a placement covers, in order."""
    shape, anchor = divmod(int(code), ANCHORS)
    covered = [anchor]
    for gap in rules.gaps[shape, : rules.area[rules.piece[shape]] - 1].tolist():
        covered.append(covered[-1] + gap)
    return tuple(bit - bit // STRIDE for bit in covered)


@kernel
def piece_of(rules: Record, code: int) -> int:
    """The piece that a placement is of."""
    return rules.piece[code // ANCHORS]


@kernel
def footprint(rules: Record, code: int) -> bits.Bits:
    """The squares that a placement covers."""
    shape = code // ANCHORS
    return bits.join(rules.bits[shape, 0], rules.bits[shape, 1]) << code % ANCHORS


@kernel
def anchors(rules: Record, free: bits.Bits, shape: int) -> bits.Bits:
    """Every square on which a shape can be anchored, all found at once."""
    fits = moved = free
    for i in range(rules.area[rules.piece[shape]] - 1):
        # No gap reaches 64, and saying so spares the shift its general case.
        moved = moved >> (rules.gaps[shape, i] & 63)
        fits &= moved
    return fits


@kernel
def reach(rules: Record, free: bits.Bits, piece: int) -> bits.Bits:
    """The squares that a piece can still cover."""
    covered = bits.join(0, 0)
    for shape in range(rules.first_shape[piece], rules.first_shape[piece + 1]):
        moved = anchors(rules, free, shape)
        if moved:
            covered |= moved
            for i in range(rules.area[piece] - 1):
                moved = moved << (rules.gaps[shape, i] & 63)
                covered |= moved
    return covered


@kernel
def list_shape(rules: Record, free: bits.Bits, shape: int, codes: Array, count: int) -> int:
    """Append a shape's placements to the `count` codes there are, and return the new count."""
    spots = anchors(rules, free, shape)
    while spots:
        codes[count] = ANCHORS * shape + bits.lowest(spots)
        count += 1
        spots = bits.without_lowest(spots)
    return count


@kernel
def has_seven_by_seven(free: bits.Bits) -> bool:
    """Whether some 7×7 area is covered."""
    spoiled = free  # the corners of the areas that hold a free square
    for _ in range(6):
        spoiled |= spoiled >> 1
        spoiled |= spoiled >> STRIDE
    corners = bits.join(0b111 | 0b111 << STRIDE | 0b111 << 2 * STRIDE, 0)
    return bool(corners & ~spoiled)


@kernel
def isolated(free: bits.Bits) -> bits.Bits:
    """The free squares that have no free neighbour."""
    return free & ~(free << 1 | free >> 1 | free << STRIDE | free >> STRIDE)


@kernel
def roughness(free: bits.Bits) -> int:
    """How awkward a free area is: its outline's length, and more for each hole and narrow pass."""
    outline = 2 * (bits.size(free & ~(free >> 1)) + bits.size(free & ~(free >> STRIDE)))
    blocks = free & free >> 1
    blocks &= blocks >> STRIDE
    blocks |= blocks << 1
    narrow = free & ~(blocks | blocks << STRIDE)  # in no free 2×2 block
    return 2 * outline + bits.size(narrow) + 3 * bits.size(isolated(free))


@kernel
def snuggest(rules: Record, free: bits.Bits, piece: int) -> int:
    """The placement that leaves the least roughness, or NOWHERE."""
    best, least = NOWHERE, 1 << 30
    for shape in range(rules.first_shape[piece], rules.first_shape[piece + 1]):
        spots = anchors(rules, free, shape)
        while spots:
            code = ANCHORS * shape + bits.lowest(spots)
            rough = roughness(free & ~footprint(rules, code))
            if rough < least:
                best, least = code, rough
            spots = bits.without_lowest(spots)
    return best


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


def pack(rulebook: Rulebook, state: State) -> Record | None:
    """A state's record; None where a house rule has led to one that the kernels cannot play."""
    rules = twin_rules(rulebook)
    mover = rulebook.to_move(state)
    circle = state.circle or ()
    if len(state.seats) != 2 or len(circle) > len(rules.patches):
        return None
    positions = [player.position for player in state.seats]
    if not all(0 <= position <= rules.track for position in positions):
        return None
    if mover is not None and mover != CHANCE and not _can_move(state, mover, rules.track):
        return None
    record = np.zeros(1, STATE)[0]
    start(packed(rules), record)
    record["players"] = 2
    record["to_move"] = OVER if mover is None else mover
    record["position"] = positions
    for seat, player in enumerate(state.seats):
        record["buttons"][seat], record["income"][seat] = player.buttons, player.income
        record["free"][seat] = free_words(player.covered())
        record["sewn"][seat] = np.reshape(player.quilt, (SIDE, SIDE))
    record["leather_due"] = state.leather_due
    record["unsold"] = len(circle)
    record["circle"][: len(circle)] = circle
    if state.bonus_seat is not None:
        record["bonus_seat"] = state.bonus_seat
    if rules.track in positions:
        record["first_home"] = state.queue[-1]
    return record


def _can_move(state: State, seat: int, track: int) -> bool:
    player, opponent = state.seats[seat], state.seats[1 - seat]
    if state.leather_due:
        return state.leather_due <= len(player.empty())
    return player.position <= opponent.position and player.position < track


_read_seats = field_reader(STATE, "*buttons", "*income", "*position", "sewn")
_read_table = field_reader(
    STATE, "to_move", "first", "leather_due", "bonus_seat", "first_home", "unsold", "circle"
)


def unpack(rules: Rules, record: Record) -> State:
    """A record as the rulebook's state."""
    raw = record.tobytes()
    buttons0, buttons1, income0, income1, step0, step1, sewn = _read_seats(raw)
    mover, first, leather_due, bonus, first_home, unsold, patches = _read_table(raw)
    seats = (
        Player(buttons0, income0, step0, QUILT_BYTES.unpack_from(sewn)),
        Player(buttons1, income1, step1, QUILT_BYTES.unpack_from(sewn, SQUARES)),
    )
    if mover == CHANCE:
        return State(seats, (first, 1 - first))
    front = first_home if mover == OVER else mover if leather_due else 1 - mover
    circle = tuple(patches[:unsold])
    return State(seats, (1 - front, front), circle, leather_due, None if bonus == NOBODY else bonus)
