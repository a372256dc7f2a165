"""What the others' bids and calls say about them, and about their dice.

Each opponent is taken to have one of a few tempers. The hands that were shown at past calls tell
which, and each temper's way of bidding tells which hands fit the bids of this round.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.native.chance import subkey
from gamelab.core.native.kernels import Record, kernel

from ..rules.compiled import KEPT_ROUNDS, after, current, in_turn, is_wild
from ..rules.hands import FIRST_HAND, HAND_CHANCE, HANDS, SUPPORT, hand_number
from ..rules.moves import DUDO, bid_of
from ..rules.options import FACES, MAX_HAND, MAX_PLAYERS
from .kinds_of_opponent import (
    APPEAL,
    BY_SUPPORT,
    KINDS,
    REPLY,
    TEMPERS,
    expect_calls,
    expect_raises,
    set_stakes,
    total_appeal,
)

SLIP = 0.02
"""The chance of a move that is out of character."""
SLIPS = 20
"""The number of moves among which a slip is thought to choose."""
UNLIKELY = 2e-3
"""Tempers that are less likely than this are left out."""
READING = np.dtype(
    [
        ("reply", REPLY),
        ("fit", np.float64, (len(HANDS),)),
        ("fingerprint", np.uint64, (KEPT_ROUNDS,)),  # of the round that `evidence` is cached for
        ("evidence", np.float64, (KEPT_ROUNDS, MAX_PLAYERS, KINDS)),  # log-likelihoods
        ("temper", np.float64, (MAX_PLAYERS, KINDS)),  # chances; 0 for one that is left out
        ("belief", np.float64, (MAX_PLAYERS, KINDS, len(HANDS))),
        ("holding", np.float64, (MAX_PLAYERS, KINDS, FACES + 1, BY_SUPPORT)),
    ],
    align=True,
)


@kernel
def fit_hands(
    rules: Record, now: Record, kind: int, seat: int, first: int, end: int, reading: Record
) -> None:
    """Multiply `reading.fit` by the chance of a seat's bids in a round, for a range of hands."""
    reply = reading.reply
    palifico = int(now.palifico)
    unseen = now.total - now.dice[seat]
    quantity = face = 0
    speaker = bidder = now.opener
    for index in range(now.bid_count):
        new_quantity, new_face = bid_of(now.bids[index])
        if speaker == seat:
            if index:
                set_stakes(rules, now, kind, seat, bidder, reply)
                expect_calls(rules, now, kind, seat, quantity, face, reply)
            expect_raises(rules, now, kind, seat, quantity, face, reply)
            floor = reply.floor[new_face]
            wild = int(is_wild(now, new_face))
            jump = TEMPERS[kind].jump ** abs(new_quantity - floor)
            for hand in range(first, end):
                need = max(new_quantity, floor) - SUPPORT[palifico, hand, new_face]
                chance = jump / total_appeal(now, hand, reply)
                if index or not TEMPERS[kind].blind:
                    chance *= reply.rank[new_face] * APPEAL[kind, wild, unseen, MAX_HAND + need]
                if index:
                    held = SUPPORT[palifico, hand, face]
                    chance *= 1 - reply.dudo[held] - reply.calza[held]
                reading.fit[hand] *= (1 - SLIP) * chance + SLIP / SLIPS
        quantity = new_quantity
        face = new_face
        bidder = speaker
        speaker = after(now, speaker)


@kernel
def weigh_past(rules: Record, past: Record, kind: int, seat: int, reading: Record) -> float:
    """The log of the chance that a temper plays a finished round as a seat did."""
    hand = hand_number(past, seat)
    reply = reading.reply
    reading.fit[hand] = 1.0
    fit_hands(rules, past, kind, seat, hand, hand + 1, reading)
    if past.caller == seat and in_turn(past, seat):
        quantity, face = bid_of(past.bids[past.bid_count - 1])
        set_stakes(rules, past, kind, seat, past.bidder, reply)
        expect_calls(rules, past, kind, seat, quantity, face, reply)
        held = SUPPORT[int(past.palifico), hand, face]
        chance = reply.dudo[held] if past.call == DUDO else reply.calza[held]
        reading.fit[hand] *= (1 - SLIP) * chance + SLIP / 2
    return np.log(reading.fit[hand] + 1e-300)


@kernel
def fingerprint(past: Record) -> int:
    """A hash of all that happened in a round."""
    key = subkey(np.uint64(past.opener), (past.caller * 4 + past.call) * 2 + past.palifico)
    for seat in range(MAX_PLAYERS):
        hand = 0
        for face in range(1, FACES + 1):
            hand = hand * BY_SUPPORT + past.held[seat, face]
        key = subkey(key, hand)
    for index in range(past.bid_count):
        key = subkey(key, np.int64(past.bids[index]))  # type: ignore[arg-type]
    return key


@kernel
def judge_tempers(rules: Record, state: Record, reading: Record) -> None:
    """Set `reading.temper` from the finished rounds that the state holds."""
    for seat in range(state.players):
        for kind in range(KINDS):
            reading.temper[seat, kind] = np.log(TEMPERS[kind].share)
    for number in range(max(state.round - KEPT_ROUNDS + 1, 0), state.round):
        slot = number % KEPT_ROUNDS
        past = state.rounds[slot]
        key = fingerprint(past)
        for seat in range(state.players):
            for kind in range(KINDS if past.dice[seat] else 0):
                if key != reading.fingerprint[slot]:
                    reading.evidence[slot, seat, kind] = weigh_past(
                        rules, past, kind, seat, reading
                    )
                reading.temper[seat, kind] += reading.evidence[slot, seat, kind]
        reading.fingerprint[slot] = key
    for seat in range(state.players):
        best = reading.temper[seat].max()
        for kind in range(KINDS):
            odds = np.exp(reading.temper[seat, kind] - best)
            reading.temper[seat, kind] = odds if odds > UNLIKELY else 0.0


@kernel
def read_seat(rules: Record, state: Record, seat: int, listen: bool, reading: Record) -> None:
    """Set the `belief` in each temper and hand of a seat, and its `holding` of each face."""
    now = current(state)
    first, end = FIRST_HAND[now.dice[seat]], FIRST_HAND[now.dice[seat] + 1]
    total = 0.0
    for kind in range(KINDS):
        if reading.temper[seat, kind]:
            for hand in range(first, end):
                reading.fit[hand] = reading.temper[seat, kind] * HAND_CHANCE[hand]
            if listen:
                fit_hands(rules, now, kind, seat, first, end, reading)
            for hand in range(first, end):
                reading.belief[seat, kind, hand] = reading.fit[hand]
                total += reading.fit[hand]
    reading.holding[seat] = 0.0
    for kind in range(KINDS):
        for hand in range(first, end if reading.temper[seat, kind] else first):
            reading.belief[seat, kind, hand] /= total
            for face in range(1, FACES + 1):
                held = SUPPORT[int(now.palifico), hand, face]
                reading.holding[seat, kind, face, held] += reading.belief[seat, kind, hand]
