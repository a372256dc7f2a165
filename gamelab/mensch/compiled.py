"""The rules as kernels: the fast twin of the rulebook."""

from __future__ import annotations

import struct

import numpy as np

from gamelab.core.model.rules import packed, twin_rules
from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    field_reader,
    inlined,
    int64,
    kernel,
    new_record,
    state_type,
)

from .rules import (
    ARM,
    ARMS,
    HOME,
    LAST,
    MAX_TOKENS,
    POSITIONS,
    RING,
    SIX,
    START,
    SWITCHES,
    TRIES,
    WAITING,
    Move,
    Rulebook,
    Rules,
    State,
    seated_arms,
)

# Tables by position

NOWHERE = WAITING - 1
"""In place of a position: for a token that is not in the game, or cannot move."""
SLOTS = 64
"""The length of a table by position. NOWHERE and WAITING are its last two entries."""
OFF_RING = RING
"""In place of a square, for a token that waits or is home."""
SQUARE = np.full((ARMS, SLOTS), OFF_RING, np.uint8)
"""The square of each position, for the player on each arm of the cross."""
SQUARE[:, :RING] = (ARM * np.arange(ARMS)[:, None] + np.arange(RING)) % RING


@inlined
def slot(position: int) -> int:
    """A position's index in a table. It is never negative, which spares compiled code a test."""
    return position & (SLOTS - 1)


# Sets of positions or squares, as bit masks

ONLY = np.array([1 << p if p <= LAST else 0 for p in range(SLOTS)], np.int64)
"""The set of one position. That of WAITING or NOWHERE is empty."""
_ONLY_SQUARE = np.where(SQUARE == OFF_RING, 0, ONLY[SQUARE])
WHOLE_RING = (1 << RING) - 1
_SIZES = np.array([bits.bit_count() for bits in range(1 << SIX)], np.int64)


@inlined
def overlap(some: int, others: int) -> bool:
    """Whether two sets have a member in common."""
    return some & others != 0


@inlined
def contains(positions: int, position: int) -> bool:
    """Whether a position is in a set."""
    return positions >> slot(position) & 1 == 1


@inlined
def without(some: int, others: int) -> int:
    """The members of one set that are not in another."""
    return some & ~others


@inlined
def moved(positions: int, source: int, target: int) -> int:
    """A set of positions after the token on one of them has moved."""
    return positions ^ ONLY[slot(source)] ^ ONLY[slot(target)]


@inlined
def moved_on_ring(squares: int, arm: int, source: int, target: int) -> int:
    """A set of ring squares after a token has moved, whose positions count from `arm`."""
    return squares ^ _ONLY_SQUARE[arm, slot(source)] ^ _ONLY_SQUARE[arm, slot(target)]


@inlined
def as_squares(positions: int, arm: int) -> int:
    """A set of ring positions that count from an arm, as squares."""
    return (positions << ARM * arm | positions >> RING - ARM * arm) & WHOLE_RING


@inlined
def as_positions(squares: int, arm: int) -> int:
    """A set of ring squares, as the player on an arm counts them."""
    return as_squares(squares, ARMS - arm)


@inlined
def one_die_ahead(positions: int) -> int:
    """The ring positions that lie one to six steps ahead of any in a set."""
    by_one_or_two = positions << 1 | positions << 2
    return (by_one_or_two | by_one_or_two << 2 | by_one_or_two << 4) & WHOLE_RING


@inlined
def one_die_behind(positions: int) -> int:
    """The positions that lie one to six steps behind any in a set."""
    by_one_or_two = positions >> 1 | positions >> 2
    return by_one_or_two | by_one_or_two >> 2 | by_one_or_two >> 4


@inlined
def count_behind(positions: int, position: int, dice: int) -> int:
    """How many of a set lie 1 to 6 steps behind a position, or with two `dice` 7 to 12."""
    window = positions << dice * SIX >> position
    return _SIZES[window & (1 << SIX) - 1]


# Moves, and lists of them, as numbers

# A code holds a move's fields side by side. These are the bits at which they begin.
_HITS, _TOKEN, _SOURCE = 6, 7, 9
_CODE_BITS = 16
NO_MOVES = 0
"""The empty list. A list of up to four codes is one number, which stays in a register."""


@inlined
def encode(token: int, source: int, target: int, hits: bool) -> int:
    """The code of a move."""
    return target | hits << _HITS | token << _TOKEN | (source - WAITING) << _SOURCE


@inlined
def move_of(code: int) -> Move:
    """The move that a code stands for."""
    return Move(
        token=code >> _TOKEN & 0b11,
        source=(code >> _SOURCE) + WAITING,
        target=code & 0b111111,
        hits=code >> _HITS & 1 == 1,
    )


@inlined
def prepended(code: int, codes: int) -> int:
    """A list of codes with one more at its front."""
    return codes << _CODE_BITS | code


@inlined
def nth(codes: int, index: int) -> int:
    """One of a list of codes."""
    return codes >> _CODE_BITS * index & 0xFFFF


def decode(rules: Rules, code: int) -> Move:
    """`move_of` for Python, with nothing to compile."""
    return move_of.py_func(code)  # type: ignore[attr-defined]


# The game

NO_ONE = -1
COUNTED = ("rolls", "hits", "sent_back")
ROLLS, HITS, SENT_BACK = range(COUNTS, COUNTS + len(COUNTED))
NO_DUTY, DUTY_TO_HIT, DUTY_AT_START = range(3)

RULES = np.dtype(
    [
        ("tokens", np.int64),
        *((name, np.bool_) for name in SWITCHES),
        # Every `route`, by die and position: where it ends, and where no own token may stand.
        ("landing", np.int64, (SIX + 1, SLOTS)),
        ("must_be_free", np.int64, (SIX + 1, SLOTS)),
    ],
    align=True,
)
STATE = state_type(
    [
        ("arms", np.uint8, (ARMS,)),
        ("die", np.uint32),
        ("misses", np.int32),  # the tries used up in this turn
        ("offered", np.uint32),
        ("offers", np.int64),  # the list of the moves that the die allows
        ("tokens", np.int8, (ARMS, MAX_TOKENS)),
        # `put` keeps the next four in step with `tokens`.
        ("held", np.int64, (ARMS,)),  # each seat's set of positions
        ("waiting", np.int8, (ARMS,)),
        ("home", np.int8, (ARMS,)),
        ("taken", np.int64),  # the set of ring squares on which a token stands
        ("turns", np.int32, (ARMS,)),
        *((name, np.int32, (ARMS,)) for name in COUNTED),
    ]
)


def route(rules: Rules, position: int, die: int) -> list[int]:
    """The positions that a token steps on with a die; none if it may not move by that die."""
    if position == WAITING:
        return [START] if die == SIX else []
    if rules.home == "stay" and position >= HOME:
        return []
    if rules.home == "exact" and position + die > LAST:
        return []
    return [LAST - abs(LAST - position - step) for step in range(1, die + 1)]


def pack_rules(rules: Rules) -> Record:
    switches = {name: getattr(rules, name) for name in SWITCHES}
    record = new_record(RULES, tokens=rules.tokens, landing=NOWHERE, **switches)
    for die in range(1, SIX + 1):
        for position in POSITIONS:
            if steps := route(rules, position, die):
                free = {steps[-1]}
                if rules.no_jumping:
                    free |= {step for step in steps if step >= HOME and step != position}
                record.landing[die, position] = steps[-1]
                record.must_be_free[die, position] = sum(ONLY[step] for step in free)
    return record


@inlined
def roller(state: Record) -> int:
    """The seat whose turn it is. The compiler sees that it is not negative, and spares a test."""
    return int64(np.uint32(state.roll_seat))


@kernel(forceinline=True)
def put(state: Record, seat: int, token: int, source: int, target: int) -> None:
    """Move a token to a position that is free."""
    state.tokens[seat, token] = target
    state.held[seat] = moved(state.held[seat], source, target)
    state.taken = moved_on_ring(state.taken, state.arms[seat], source, target)
    state.waiting[seat] += (target == WAITING) - (source == WAITING)
    state.home[seat] += (target >= HOME) - (source >= HOME)


@kernel(forceinline=True)
def occupant_at(state: Record, seat: int, position: int) -> tuple[int, int]:
    """The seat and the token that stand on a seat's ring position, or NO_ONE for both."""
    square = SQUARE[state.arms[seat], slot(position)]
    occupant = NO_ONE
    its_token = NO_ONE
    for other in range(ARMS):
        for token in range(MAX_TOKENS):
            if SQUARE[state.arms[other], slot(state.tokens[other, token])] == square:
                occupant = other
                its_token = token
    return occupant, its_token


@kernel(forceinline=True)
def can_move(rules: Record, own: int, position: int, die: int) -> bool:
    """A token needs somewhere to land, and none of its `own` colour there or in its way."""
    can_land = rules.landing[die, slot(position)] != NOWHERE
    is_free = not overlap(own, rules.must_be_free[die, slot(position)])
    return can_land & is_free


@kernel(forceinline=True)
def offer_moves(rules: Record, state: Record, seat: int) -> None:
    """Each token that can move is one move. It hits if it lands on a square that is taken."""
    taken = as_positions(state.taken, state.arms[seat])
    offers = NO_MOVES
    offered = 0
    for token in range(MAX_TOKENS - 1, -1, -1):
        source = int64(state.tokens[seat, token])
        target = rules.landing[state.die, slot(source)]
        code = encode(token, source, target, contains(taken, target))
        allowed = can_move(rules, state.held[seat], source, state.die)
        offers = prepended(code, offers) if allowed else offers
        offered += allowed
    state.offers = offers
    state.offered = offered


@kernel(forceinline=True)
def duty_of(rules: Record, state: Record, code: int) -> int:
    """How strongly the rules demand a move. Entering and clearing the start come before hitting."""
    move = move_of(code)
    if rules.must_enter and move.source == WAITING:
        return DUTY_AT_START
    if rules.clear_start and move.source == START and state.waiting[roller(state)] > 0:
        return DUTY_AT_START
    return DUTY_TO_HIT if rules.must_hit and move.hits else NO_DUTY


@kernel
def keep_duties(rules: Record, state: Record) -> None:
    """Of the moves on offer, keep those that the rules demand most."""
    offers = state.offers
    highest = NO_DUTY - 1
    for index in range(state.offered - 1, -1, -1):
        code = nth(offers, index)
        duty = duty_of(rules, state, code)
        if duty > highest:
            highest = duty
            state.offers = NO_MOVES
            state.offered = 0
        if duty == highest:
            state.offers = prepended(code, state.offers)
            state.offered += 1


@kernel
def is_stuck(rules: Record, state: Record, seat: int) -> bool:
    """Whether no die would move any of a seat's tokens, other than one that waits."""
    for token in range(rules.tokens):
        position = int64(state.tokens[seat, token])
        for die in range(1, SIX + 1):
            if position != WAITING and can_move(rules, state.held[seat], position, die):
                return False
    return True


@kernel(forceinline=True)
def next_roll(state: Record, again: bool) -> None:
    """The same seat rolls again, or else the next one's turn begins."""
    seat = roller(state)
    number = state.roll_number + 1
    if not again:
        seat = seat + 1 if seat + 1 < state.players else 0
        state.turns[seat] += 1
        state.misses = 0
        number = 0
    ask_roll(state, seat, state.turns[seat], number, 1, SIX)


@kernel
def set_up(rules: Record, state: Record) -> None:
    """Every token waits, and the first seat rolls."""
    for seat in range(ARMS):
        if seat < state.players:
            state.arms[seat] = seat * ARMS // state.players
            state.waiting[seat] = rules.tokens
        for token in range(MAX_TOKENS):
            state.tokens[seat, token] = WAITING if token < state.waiting[seat] else NOWHERE
    state.turns[state.first] = 1
    ask_roll(state, state.first, 1, 0, 1, SIX)


@kernel
def start(rules: Record, state: Record) -> None:
    set_up(rules, state)
    if rules.start_on_board:
        for seat in range(state.players):
            put(state, seat, 0, WAITING, START)


@kernel(forceinline=True)
def take_die(rules: Record, state: Record, die: int) -> None:
    """A player who can move must. One who cannot rolls again after a six, or with tries left."""
    seat = roller(state)
    state.die = die
    state.rolls[seat] += 1
    offer_moves(rules, state, seat)
    if state.offered:
        state.to_move = seat
        if rules.must_enter or rules.clear_start or rules.must_hit:
            keep_duties(rules, state)
    elif rules.three_tries and die != SIX and is_stuck(rules, state, seat):
        state.misses += 1
        next_roll(state, state.misses < TRIES)
    else:
        next_roll(state, die == SIX)


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    take_die(rules, state, dice[0])


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    for index in range(MAX_TOKENS):
        codes[index] = nth(state.offers, index)
    return int64(state.offered)


@kernel
def hit(state: Record, seat: int, position: int) -> None:
    """The token that stands on a seat's ring position goes back to wait."""
    victim, token = occupant_at(state, seat, position)
    put(state, victim, token, int64(state.tokens[victim, token]), WAITING)
    state.hits[seat] += 1
    state.sent_back[victim] += 1


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    """The first to have all tokens home wins. A six gives another roll."""
    seat = roller(state)
    move = move_of(code)
    if move.hits:
        hit(state, seat, move.target)
    put(state, seat, move.token, move.source, move.target)
    if state.home[seat] == rules.tokens:
        state.to_move = OVER
    else:
        next_roll(state, state.die == SIX)


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    """The score is the number of tokens home. The steps that all tokens have made break ties."""
    for seat in range(state.players):
        steps = 0
        for token in range(rules.tokens):
            steps += state.tokens[seat, token] - WAITING
        table[seat, SCORE] = state.home[seat]
        table[seat, STANDING] = state.home[seat] * MAX_TOKENS * len(POSITIONS) + steps
        table[seat, TURNS] = state.turns[seat]
        table[seat, ROLLS] = state.rolls[seat]
        table[seat, HITS] = state.hits[seat]
        table[seat, SENT_BACK] = state.sent_back[seat]


# A State to and from a record

_read = field_reader(STATE, "to_move", "players", "roll_seat", "die", "misses", "tokens")
_TOKENS = [struct.Struct(f"{count}b") for count in range(MAX_TOKENS + 1)]


@kernel
def arrange(rules: Record, state: Record, tokens: Array, misses: int, die: int) -> None:
    """Set up a position. A `die` that is not 0 is due to be played, with a move or without."""
    set_up(rules, state)
    for seat in range(state.players):
        for token in range(rules.tokens):
            put(state, seat, token, int64(WAITING), tokens[seat, token])
    if die:
        take_die(rules, state, die)
        state.roll_seat = state.to_move = state.first
    state.misses = misses


def _fits(rules: Rulebook, state: State) -> bool:
    """Whether the compiled game has this board, and these tokens each on a square of its own."""
    players = len(state.tokens)
    starts = rules.starts(players)
    if rules.ring != RING or starts != [ARM * arm for arm in seated_arms(players)]:
        return False
    places = [
        (starts[seat] + position) % RING if position < HOME else (seat, position)
        for seat, own in enumerate(state.tokens)
        for position in own
        if position >= START
    ]
    on_the_board = all(WAITING <= position <= LAST for own in state.tokens for position in own)
    return on_the_board and len(set(places)) == len(places)


def pack(rules: Rulebook, state: State) -> Record | None:
    """The record of a state, or None if a house rule has led where the kernels cannot go."""
    compiled = twin_rules(rules)
    players = len(state.tokens)
    if compiled is None or not 2 <= players <= ARMS or not 0 <= (state.die or 0) <= SIX:
        return None
    if any(len(own) != rules.tokens for own in state.tokens) or not _fits(rules, state):
        return None
    record = new_record(STATE, players=players, first=state.turn)
    arrange(
        packed(compiled), record, np.array(state.tokens, np.int64), state.misses, state.die or 0
    )
    if rules.has_won(state):
        record.to_move = OVER
    return record


def unpack(rules: Rules, record: Record) -> State:
    """The state in a record."""
    to_move, players, turn, die, misses, rows = _read(record.tobytes())
    read = _TOKENS[rules.tokens].unpack_from
    tokens = tuple([read(rows, at) for at in range(0, players * MAX_TOKENS, MAX_TOKENS)])
    return State(tokens, turn, die if to_move >= 0 else None, misses)
