"""The rules of Perudo, compiled; and a state to and from their record."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import struct
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.model.rules import rulebook_of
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
    field_reader,
    kernel,
    new_record,
    state_type,
)

from .rules import (
    CALLS,
    CALZA_RULES,
    FACE_ORDER,
    FACES,
    MAX_BIDS,
    MAX_DICE,
    MAX_HAND,
    MAX_PLAYERS,
    PACO,
    REMEMBERED,
    Bid,
    Call,
    Move,
    Round,
    Rulebook,
    Rules,
    State,
)

DUDO, CALZA, PASS, FIRST_BID = range(4)
MOVES: tuple[Move, ...] = (
    *map(Call, CALLS),
    *(Bid(quantity, face) for quantity in range(1, MAX_DICE + 1) for face in range(1, FACES + 1)),
)
"""Every move, by its code."""
CODES = {move: code for code, move in enumerate(MOVES)}

KEPT_ROUNDS = REMEMBERED + 1
"""The state holds the round in play and the ones before it, which are public."""
NEVER = MAX_DICE + 1
"""The lowest quantity of a face that cannot be bid."""

TALLIES = ("bids", "dudos", "right_dudos", "calzas", "right_calzas")
BIDS, DUDOS, RIGHT_DUDOS, CALZAS, RIGHT_CALZAS = range(len(TALLIES))

OFF, IN_TURN, ANYONE, OTHERS = range(len(CALZA_RULES))
RULES = np.dtype(
    [
        ("dice", np.int32),
        ("calza", np.int32),
        ("lower_face", np.bool_),
        ("palifico", np.bool_),
        ("duel_calza", np.bool_),
        ("duel_palifico", np.bool_),
        ("palifico_calza", np.bool_),
        ("palifico_change", np.bool_),
    ],
    align=True,
)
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
def bid_code(quantity: int, face: int) -> int:
    return FIRST_BID + (quantity - 1) * FACES + face - 1


@kernel
def bid_of(code: int) -> tuple[int, int]:
    """The quantity and face of a bid."""
    return (code - FIRST_BID) // FACES + 1, (code - FIRST_BID) % FACES + 1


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


def pack_rules(rules: Rules) -> Record:
    fields = dataclasses.asdict(rules) | {"calza": CALZA_RULES.index(rules.calza)}
    return new_record(RULES, **fields)


def current_round(record: Record) -> Record:
    """The round in play, which Python can write to."""
    return record["rounds"][record["round"] % KEPT_ROUNDS]


# A Python agent pays for `unpack` at every move, so it reads bytes and keeps what they stood for.
_read_state = field_reader(
    STATE, "players", "round", "speaker", "payout", "rolled", "had_palifico", "rounds"
)
_read_round = field_reader(
    ROUND, "opener", "bid_count", "caller", "call", "found", "palifico", "dice", "held", "bids"
)
_read_cups = struct.Struct(f"{FACES + 1}s" * MAX_PLAYERS).unpack


@functools.cache
def _hand(held: bytes) -> tuple[int, ...]:
    return tuple(face for face, count in enumerate(held) for _ in range(count))


@functools.lru_cache(maxsize=256)
def _hands(held: bytes, rolled: bytes) -> tuple[tuple[int, ...] | None, ...]:
    """Each seat's dice from its number of each face; None where it has not rolled."""
    cups = zip(_read_cups(held), rolled, strict=False)
    return tuple([_hand(cup) if is_rolled else None for cup, is_rolled in cups])


@functools.lru_cache(maxsize=4096)
def _bidders(dice: bytes, opener: int) -> tuple[int, ...]:
    """Those who have dice bid in turn, from the opener."""
    return tuple(seat for seat in (*range(opener, MAX_PLAYERS), *range(opener)) if dice[seat])


def _bids(dice: bytes, opener: int, codes: bytes) -> tuple[tuple[int, Any], ...]:
    """A round's bids, each with its seat."""
    return tuple(zip(itertools.cycle(_bidders(dice, opener)), map(MOVES.__getitem__, codes)))


@functools.lru_cache(maxsize=4096)
def _standing(dice: bytes, had_palifico: bytes, payout: bytes) -> tuple[tuple[Any, ...], ...]:
    """A state's `dice`, `had_palifico` and `out`."""
    out = sorted((seat for seat, count in enumerate(dice) if not count), key=payout.__getitem__)
    return tuple(dice), tuple(map(bool, had_palifico)), tuple(out)


@functools.lru_cache(maxsize=64)
def _past_rounds(frozen: bytes, players: int) -> tuple[Round, ...]:
    """Finished rounds from their bytes, which stay the same for all the moves of a round."""
    starts = range(0, len(frozen), ROUND.itemsize)
    return tuple([_past_round(frozen[at : at + ROUND.itemsize], players) for at in starts])


@functools.lru_cache(maxsize=256)
def _past_round(frozen: bytes, players: int) -> Round:
    opener, said, caller, call, found, palifico, dice, held, codes = _read_round(frozen)
    hands = tuple(map(_hand, _read_cups(held)[:players]))
    return Round(
        hands, _bids(dice, opener, codes[:said]), bool(palifico), caller, CALLS[call], found
    )


def unpack(rules: Rules, record: Record) -> State:
    """The state in a record. A hand that `hide` has erased is empty."""
    players, finished, speaker, payout, rolled, had, ring = _read_state(record.tobytes())
    at = finished % KEPT_ROUNDS * ROUND.itemsize
    opener, said, _, _, _, palifico, dice, held, codes = _read_round(ring, at)
    older = ring[at + ROUND.itemsize :] if finished >= KEPT_ROUNDS else b""
    counts, had_palifico, out = _standing(dice[:players], had[:players], payout)
    hands = _hands(held, rolled[:players])
    bids = _bids(dice, opener, codes[:said])
    past = _past_rounds(older + ring[:at], players)
    return State(counts, hands, had_palifico, bool(palifico), speaker, bids, out, finished, past)


def _pack_round(
    dice: Sequence[int],
    hands: Sequence[tuple[int, ...] | None],
    bids: Sequence[tuple[int, Bid]],
    palifico: bool,
) -> Record | None:
    """A round's record; None if a house rule has gone beyond the room in it."""
    if not (
        len(dice) <= MAX_PLAYERS
        and max(dice) <= MAX_HAND
        and len(bids) <= MAX_BIDS
        and all(1 <= die <= FACES for hand in hands for die in hand or ())
        and all(1 <= bid.quantity <= sum(dice) and 1 <= bid.face <= FACES for _, bid in bids)
    ):
        return None
    record = new_record(ROUND, total=sum(dice), alive=np.count_nonzero(dice), palifico=palifico)
    record["dice"][: len(dice)] = dice
    for seat, hand in enumerate(hands):
        for die in hand or ():
            record["held"][seat, die] += 1
    if bids:
        record["bids"][: len(bids)] = [CODES[bid] for _, bid in bids]
        record["bid_count"] = len(bids)
        record["opener"] = bids[0][0]
        record["bidder"] = bids[-1][0]
    return record


@functools.lru_cache(maxsize=256)
def _pack_finished(past: Round) -> Record | None:
    record = _pack_round(list(map(len, past.hands)), past.hands, past.bids, past.palifico)
    if record is None or past.call not in CALLS:
        return None
    record["caller"] = past.caller
    record["call"] = CALLS.index(past.call)
    record["found"] = past.found
    return record


def pack(rulebook: Rulebook, state: State) -> Record | None:
    """The record of a state; None if the compiled game has no room for it."""
    finished = [_pack_finished(past) for past in state.past_rounds]
    now = _pack_round(state.dice, state.hands, state.bids, state.palifico)
    if now is None or any(past is None for past in finished):
        return None
    players = len(state.dice)
    to_move = rulebook.to_move(state)
    record = new_record(STATE, players=players, round=state.round, speaker=state.speaker)
    record["to_move"] = OVER if to_move is None else to_move
    record["roll_seat"] = rulebook.roller(state) or 0
    record["roll_count"] = state.dice[record["roll_seat"]]
    record["roll_faces"] = FACES
    record["payout"][:players] = rulebook.scores(state)
    record["rolled"][:players] = [hand is not None for hand in state.hands]
    record["had_palifico"][:players] = state.had_palifico
    if not state.bids:
        now["opener"] = state.speaker
    for number, each in enumerate([*finished, now], state.round - len(finished)):
        record["rounds"][number % KEPT_ROUNDS] = each
    return record


def position_record(rules: Rules, state: State) -> Record:
    """The record of a game that begins in a state of the usual rules. Its bids count as turns."""
    record: Record = pack(rulebook_of(rules), state)
    record["first"] = current_round(record)["opener"]
    for seat, _ in state.bids:
        record["turns"][seat] += 1
        record["tallies"][seat, BIDS] += 1
    return record
