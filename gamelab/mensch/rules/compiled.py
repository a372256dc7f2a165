"""The rules as kernels: the fast twin of the rulebook."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    inlined,
    int64,
    kernel,
    new_record,
    state_type,
)

from .moves import NO_MOVES, encode, move_of, nth, prepended
from .options import SWITCHES, TRIES, Rules
from .sets import ONLY, as_positions, contains, moved, moved_on_ring, overlap
from .track import (
    ARMS,
    HOME,
    LAST,
    MAX_TOKENS,
    NOWHERE,
    POSITIONS,
    SIX,
    SLOTS,
    SQUARE,
    START,
    WAITING,
    slot,
)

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
