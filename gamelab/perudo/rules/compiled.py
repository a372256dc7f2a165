"""The rules of Perudo, compiled."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.chance import below
from gamelab.core.native.kernels import (
    COUNTS,
    OVER,
    SCORE,
    STANDING,
    TURNS,
    Array,
    Record,
    ask_roll,
    kernel,
    state_type,
)

from .moves import CALZA, DUDO, FACE_ORDER, FIRST_BID, MAX_BIDS, PASS, bid_code, bid_of
from .options import ANYONE, FACES, IN_TURN, MAX_DICE, MAX_PLAYERS, OTHERS, PACO

KEPT_ROUNDS = 16
"""The state holds the round in play and the ones before it, which are public."""
NEVER = MAX_DICE + 1
"""The lowest quantity of a face that cannot be bid."""

TALLIES = ("bids", "dudos", "right_dudos", "calzas", "right_calzas")
BIDS, DUDOS, RIGHT_DUDOS, CALZAS, RIGHT_CALZAS = range(len(TALLIES))

ROUND = np.dtype(
    [
        ("total", np.int64),  # the dice in play
        ("alive", np.int64),  # the players who have dice
        ("opener", np.int64),
        ("bid_count", np.int64),
        ("bidder", np.int64),  # who made the last bid
        ("caller", np.int64),
        ("call", np.int8),
        ("found", np.int8),  # the dice that counted for the last bid
        ("palifico", np.bool_),
        ("dice", np.int8, (MAX_PLAYERS,)),
        ("held", np.int8, (MAX_PLAYERS, FACES + 1)),  # how many of each face a seat rolled
        ("bids", np.uint8, (MAX_BIDS,)),
    ],
    align=True,
)
STATE = state_type(
    [
        ("round", np.int32),  # the number of finished rounds
        ("speaker", np.int64),  # the seat to move, also while dice are rolled
        ("turns", np.int32, (MAX_PLAYERS,)),
        ("tallies", np.int32, (MAX_PLAYERS, len(TALLIES))),
        ("payout", np.int8, (MAX_PLAYERS,)),  # of a seat that is out
        ("rolled", np.int8, (MAX_PLAYERS,)),
        ("had_palifico", np.int8, (MAX_PLAYERS,)),
        ("rounds", ROUND, (KEPT_ROUNDS,)),  # a ring: round r is at r % KEPT_ROUNDS
    ]
)


@kernel
def current(state: Record) -> Record:
    """The round in play. After the game it holds only the winner's number of dice."""
    return state.rounds[state.round % KEPT_ROUNDS]


@kernel
def standing_bid(now: Record) -> tuple[int, int]:
    """The quantity and face of the round's last bid; zeros before the first."""
    return bid_of(now.bids[now.bid_count - 1]) if now.bid_count else (0, 0)


@kernel
def after(now: Record, seat: int) -> int:
    """The next seat that has dice."""
    while True:
        seat = seat + 1 if seat + 1 < MAX_PLAYERS else 0
        if now.dice[seat]:
            return seat


@kernel
def is_wild(now: Record, face: int) -> bool:
    """Whether pacos count for a bid on this face."""
    return face != PACO and not now.palifico


@kernel
def support(now: Record, seat: int, face: int) -> int:
    """The dice of a seat that count for a face."""
    return now.held[seat, face] + (now.held[seat, PACO] if is_wild(now, face) else 0)


@kernel
def may_change_face(rules: Record, now: Record, seat: int) -> bool:
    """Whether a seat may bid another face than the standing one."""
    if not now.palifico:
        return True
    return rules.palifico_change and now.dice[seat] == 1 and seat != now.opener


@kernel
def lowest(rules: Record, now: Record, seat: int, quantity: int, face: int, new_face: int) -> int:
    """The lowest quantity of `new_face` with which a seat tops a bid; 0 dice is no bid yet."""
    if quantity == 0:
        return NEVER if new_face == PACO and not now.palifico else 1
    if new_face == face:
        return quantity + 1
    if not may_change_face(rules, now, seat):
        return NEVER
    if new_face == PACO and not now.palifico:
        return (quantity + 1) // 2
    if face == PACO and not now.palifico:
        return 2 * quantity + 1
    if new_face > face:
        return quantity
    return quantity + 1 if rules.lower_face else NEVER


@kernel
def round_has_calza(rules: Record, now: Record) -> bool:
    return (now.alive > 2 or rules.duel_calza) and (rules.palifico_calza or not now.palifico)


@kernel
def has_calza(rules: Record, now: Record) -> bool:
    """Whether the next player may call calza."""
    return rules.calza in (IN_TURN, ANYONE) and round_has_calza(rules, now)


@kernel
def has_calza_out_of_turn(rules: Record, now: Record) -> bool:
    return rules.calza in (ANYONE, OTHERS) and round_has_calza(rules, now)


@kernel
def has_palifico(rules: Record, alive: int) -> bool:
    return rules.palifico and (alive > 2 or rules.duel_palifico)


@kernel
def in_turn(now: Record, seat: int) -> bool:
    """Whether a seat may bid, rather than only call calza or pass."""
    return now.bid_count == 0 or seat == after(now, now.bidder)


@kernel
def roll_or_speak(state: Record) -> None:
    """Ask for the next hand that is missing, or else let the bidding go on."""
    now = current(state)
    for seat in range(state.players):
        if now.dice[seat] and not state.rolled[seat]:
            ask_roll(state, seat, state.round, 0, now.dice[seat], FACES)
            return
    state.to_move = state.speaker


@kernel
def count_dice(now: Record) -> None:
    now.total = now.alive = 0
    for seat in range(MAX_PLAYERS):
        now.total += now.dice[seat]
        now.alive += now.dice[seat] > 0


@kernel
def start(rules: Record, state: Record) -> None:
    now = current(state)
    for seat in range(state.players):
        now.dice[seat] = rules.dice
    count_dice(now)
    now.opener = state.speaker = state.first
    roll_or_speak(state)


@kernel
def roll(rules: Record, state: Record, dice: Array) -> None:
    now = current(state)
    for face in dice:
        now.held[state.roll_seat, face] += 1
    state.rolled[state.roll_seat] = True
    roll_or_speak(state)


@kernel
def moves(rules: Record, state: Record, codes: Array) -> int:
    now = current(state)
    if not in_turn(now, state.speaker):
        codes[0] = PASS
        codes[1] = CALZA
        return 2
    count = 0
    if now.bid_count:
        codes[DUDO] = DUDO
        codes[CALZA] = CALZA
        count = 2 if has_calza(rules, now) else 1
    quantity, face = standing_bid(now)
    for new_face in FACE_ORDER:
        floor = lowest(rules, now, state.speaker, quantity, face, new_face)
        for new_quantity in range(floor, now.total + 1):
            codes[count] = bid_code(new_quantity, new_face)
            count += 1
    return count


@kernel
def offer_calza(rules: Record, state: Record, last: int) -> None:
    """Give the word to the seat after `last`; once all have passed, to the next bidder."""
    now = current(state)
    seat = after(now, last)
    asked = has_calza_out_of_turn(rules, now) and seat != now.bidder
    state.to_move = state.speaker = seat if asked else after(now, now.bidder)


@kernel
def next_round(state: Record) -> Record:
    """Turn the ring to a round with the same dice and nothing else."""
    past = current(state)
    state.round += 1
    now = current(state)
    for index in range(now.bid_count):
        now.bids[index] = 0
    now.bid_count = now.bidder = now.caller = now.call = now.found = 0
    now.palifico = False
    for seat in range(state.players):
        now.dice[seat] = past.dice[seat]
        state.rolled[seat] = False
        for face in range(1, FACES + 1):
            now.held[seat, face] = 0
    return now


@kernel
def change_dice(rules: Record, state: Record, seat: int, change: int) -> None:
    """End the round with a die won or lost by a seat, which opens the next."""
    now = next_round(state)
    now.dice[seat] = min(now.dice[seat] + change, rules.dice)
    count_dice(now)
    if now.dice[seat] == 0:
        state.payout[seat] = state.players - 1 - now.alive
    elif now.dice[seat] == 1 and change < 0 and not state.had_palifico[seat]:
        state.had_palifico[seat] = True
        now.palifico = has_palifico(rules, now.alive)
    now.opener = state.speaker = seat if now.dice[seat] else after(now, seat)
    if now.alive == 1:
        state.to_move = OVER
    else:
        roll_or_speak(state)


@kernel
def settle(rules: Record, state: Record, call: int) -> None:
    """Lift the cups after a dudo or a calza."""
    now = current(state)
    caller = state.speaker
    quantity, face = standing_bid(now)
    now.caller = caller
    now.call = call
    for seat in range(state.players):
        now.found += support(now, seat, face)
    right = now.found < quantity if call == DUDO else now.found == quantity
    state.tallies[caller, DUDOS if call == DUDO else CALZAS] += 1
    state.tallies[caller, RIGHT_DUDOS if call == DUDO else RIGHT_CALZAS] += right
    seat = now.bidder if right and call == DUDO else caller
    change_dice(rules, state, seat, 1 if right and call == CALZA else -1)


@kernel
def apply(rules: Record, state: Record, code: int) -> None:
    now = current(state)
    seat = state.speaker
    if code == PASS:
        offer_calza(rules, state, seat)
        return
    state.turns[seat] += 1
    if code < FIRST_BID:
        settle(rules, state, code)
        return
    now.bids[now.bid_count] = code
    now.bid_count += 1
    now.bidder = seat
    state.tallies[seat, BIDS] += 1
    offer_calza(rules, state, after(now, seat))


@kernel
def outcome(rules: Record, state: Record, table: Array) -> None:
    now = current(state)
    for seat in range(state.players):
        # A seat that still has dice is sure of the worst place that is left.
        score = state.players - now.alive if now.dice[seat] else state.payout[seat]
        table[seat, SCORE] = table[seat, STANDING] = score
        table[seat, TURNS] = state.turns[seat]
        for column, tally in enumerate(state.tallies[seat], COUNTS):
            table[seat, column] = tally


@kernel
def hide(rules: Record, state: Record, seat: int) -> None:
    now = current(state)
    for other in range(state.players):
        if other != seat:
            for face in range(1, FACES + 1):
                now.held[other, face] = 0


@kernel
def redraw(rules: Record, state: Record, seat: int, rng: Record) -> None:
    now = current(state)
    for other in range(state.players):
        if other != seat and state.rolled[other]:
            for _ in range(now.dice[other]):
                now.held[other, 1 + below(rng, FACES)] += 1
