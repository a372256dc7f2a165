"""The expert: it reads the table, then plays out the replies to each of its moves."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.chance import uniform
from gamelab.core.native.kernels import Array, Choice, Record, kernel

from ..rules.compiled import (
    NEVER,
    after,
    current,
    has_calza,
    in_turn,
    lowest,
    standing_bid,
    support,
)
from ..rules.hands import FIRST_HAND, SUPPORT
from ..rules.moves import CALZA, DUDO, FIRST_BID, MAX_BIDS, PASS, bid_of
from ..rules.odds import worth
from ..rules.options import FACES, MAX_DICE, MAX_HAND, MAX_PLAYERS
from .kinds_of_opponent import (
    BY_SUPPORT,
    KINDS,
    TEMPERS,
    expect_calls,
    expect_raises,
    set_stakes,
    total_appeal,
)
from .reading_bids import READING, judge_tempers, read_seat

RARE = 0.02
"""Replies that are less likely than this are not looked into."""
RISK = 0.4
"""The chance to lose the round once the bidding has come all the way back to me."""
BIDDERS_RISK = 0.3
"""What passing is worth: this share of the way to the bidder's losing a die."""

BY_BID = (MAX_DICE + 1, FACES + 1)
MEMORY = np.dtype(
    [
        ("mix", np.float64),
        ("chips", np.float64, (MAX_PLAYERS + 1, MAX_HAND + 1)),  # by players and dice
        ("reading", READING),
        # My value as things stand, and once a seat has lost or won a die.
        ("present", np.float64),
        ("lost", np.float64, (MAX_PLAYERS,)),
        ("won", np.float64, (MAX_PLAYERS,)),
        # By face and number: the chance that the others hold at least so many, and that those
        # beyond the next player do.
        ("others", np.float64, (FACES + 1, NEVER + 2)),
        ("beyond", np.float64, (FACES + 1, NEVER + 2)),
        # By the next player's temper, my bid and its dice that count: the chance that it raises,
        # and my value from its calls and its rash raises.
        ("raises", np.float64, (KINDS, *BY_BID, BY_SUPPORT)),
        ("called", np.float64, (KINDS, *BY_BID, BY_SUPPORT)),
        # In a duel: the chance of each face raised to, temper, and holding of each face.
        ("answers", np.float64, (FACES + 1, KINDS, FACES + 1, BY_SUPPORT)),
        # For `advise`: the chance that a move is right, and that the next player calls a bid.
        ("chance", np.float64, (FIRST_BID + MAX_BIDS,)),
        ("calls", np.float64, BY_BID),
    ],
    align=True,
)


@kernel
def add_holding(reading: Record, seat: int, face: int, tails: Array) -> None:
    """Add a seat's dice of a face to the chances of at least 0, 1, 2, … dice."""
    for count in range(NEVER, 0, -1):
        tail = 0.0
        for held in range(BY_SUPPORT):
            before = tails[face, max(count - held, 0)]
            for kind in range(KINDS if before else 0):
                tail += reading.holding[seat, kind, face, held] * before
        tails[face, count] = tail


@kernel
def read_table(rules: Record, state: Record, listen: bool, memory: Record) -> None:
    """Work out what the others hold. Unless it may `listen` to the bids, all dice are fair."""
    now = current(state)
    me = state.speaker
    reading = memory.reading
    judge_tempers(rules, state, reading)
    for face in range(1, FACES + 1):
        for count in range(NEVER + 1):
            memory.others[face, count] = count == 0
    for step in range(MAX_PLAYERS - 1, 0, -1):
        seat = (me + step) % MAX_PLAYERS
        if now.dice[seat]:
            read_seat(rules, state, seat, listen, reading)
            for face in range(1, FACES + 1):
                for count in range(NEVER + 1):
                    memory.beyond[face, count] = memory.others[face, count]
                add_holding(reading, seat, face, memory.others)


@kernel
def odds_of(tails: Array, face: int, need: int) -> tuple[float, float]:
    """The chances of at least, and of exactly, so many dice of a face."""
    if need < 0:
        return 1.0, 0.0
    return tails[face, need], tails[face, need] - tails[face, need + 1]


@kernel
def foresee_bid(now: Record, me: int, kind: int, quantity: int, face: int, memory: Record) -> None:
    """Fill `raises` and `called` for one temper and bid, after `expect_calls`."""
    rival = after(now, me)
    reply = memory.reading.reply
    for held in range(now.dice[rival] + 1):
        true, exact = odds_of(memory.beyond, face, quantity - support(now, me, face) - held)
        dudo = true * memory.lost[rival] + (1 - true) * memory.lost[me]
        calza = exact * memory.won[rival] + (1 - exact) * memory.lost[rival]
        raises = 1 - reply.dudo[held] - reply.calza[held]
        rash = raises * TEMPERS[kind].rash
        memory.raises[kind, quantity, face, held] = raises - rash
        memory.called[kind, quantity, face, held] = (
            reply.dudo[held] * dudo + reply.calza[held] * calza + rash * memory.lost[rival]
        )
        memory.calls[quantity, face] += memory.reading.holding[rival, kind, face, held] * (
            1 - raises
        )


@kernel
def foresee_calls(rules: Record, now: Record, me: int, memory: Record) -> None:
    """Work out how the next player takes every bid that I could make."""
    rival = after(now, me)
    reply = memory.reading.reply
    memory.calls[:] = 0.0
    for kind in range(KINDS):
        if memory.reading.temper[rival, kind]:
            set_stakes(rules, now, kind, rival, me, reply)
            for face in range(1, FACES + 1):
                for quantity in range(1, now.total + 1):
                    expect_calls(rules, now, kind, rival, quantity, face, reply)
                    foresee_bid(now, me, kind, quantity, face, memory)


@kernel
def face_calls(
    now: Record, me: int, quantity: int, face: int, holding: Array, memory: Record
) -> tuple[float, float]:
    """My value from the next player's calls of a bid, and the chance that it raises instead."""
    rival = after(now, me)
    value = 0.0
    raises = 0.0
    for kind in range(KINDS):
        for held in range(now.dice[rival] + 1 if memory.reading.temper[rival, kind] else 0):
            value += holding[kind, face, held] * memory.called[kind, quantity, face, held]
            raises += holding[kind, face, held] * memory.raises[kind, quantity, face, held]
    return value, raises


@kernel
def foresee_answers(
    rules: Record, now: Record, me: int, quantity: int, face: int, memory: Record
) -> None:
    """Fill `answers`: what the rival in a duel holds if it raises my bid to each face."""
    rival = after(now, me)
    reading = memory.reading
    palifico = int(now.palifico)
    reply = reading.reply
    memory.answers[:] = 0.0
    for kind in range(KINDS):
        if not reading.temper[rival, kind]:
            continue
        expect_raises(rules, now, kind, rival, quantity, face, reply)
        for hand in range(FIRST_HAND[now.dice[rival]], FIRST_HAND[now.dice[rival] + 1]):
            raises = memory.raises[kind, quantity, face, SUPPORT[palifico, hand, face]]
            if raises <= 0:
                continue
            share = reading.belief[rival, kind, hand] * raises / total_appeal(now, hand, reply)
            for answer in range(1, FACES + 1):
                chance = share * reply.appeal[answer, SUPPORT[palifico, hand, answer]]
                for other in range(1, FACES + 1 if chance > 1e-7 else 0):
                    memory.answers[answer, kind, other, SUPPORT[palifico, hand, other]] += chance


@kernel
def best_retort(
    rules: Record, now: Record, me: int, quantity: int, face: int, memory: Record
) -> tuple[float, float]:
    """The chance that the rival in a duel answers with this bid, and that times my best value."""
    holding = memory.answers[face]
    need = quantity - support(now, me, face)
    chance = true = exact = 0.0
    for kind in range(KINDS):
        for held in range(BY_SUPPORT):
            chance += holding[kind, face, held]
            true += holding[kind, face, held] * (held >= need)
            exact += holding[kind, face, held] * (held == need)
    best = (chance - true) * memory.lost[after(now, me)] + true * memory.lost[me]
    if has_calza(rules, now):
        best = max(best, exact * memory.won[me] + (chance - exact) * memory.lost[me])
    for new_face in range(1, FACES + 1):
        floor = lowest(rules, now, me, quantity, face, new_face)
        for new_quantity in range(floor, min(floor + 1, now.total) + 1):
            value, raises = face_calls(now, me, new_quantity, new_face, holding, memory)
            best = max(best, value + raises * memory.present)
    return chance, best


@kernel
def duel_on(rules: Record, now: Record, me: int, quantity: int, face: int, memory: Record) -> float:
    """My value in a duel, given that the rival raises my bid."""
    foresee_answers(rules, now, me, quantity, face, memory)
    total = value = 0.0
    for answer in range(1, FACES + 1):
        floor = lowest(rules, now, after(now, me), quantity, face, answer)
        if floor <= now.total:
            chance, best = best_retort(rules, now, me, floor, answer, memory)
            total = total + chance
            value = value + best
    return value / total if total else memory.present


@kernel
def table_on(
    rules: Record, now: Record, me: int, quantity: int, face: int, memory: Record
) -> float:
    """My value at a larger table, given that the next player raises: it may come back to me.

    The bidding is taken to climb by a die for every two players.
    """
    reading = memory.reading
    bidder = after(now, me)
    value = 0.0
    going = 1.0
    for step in range(1, now.alive - 1):
        seat = after(now, bidder)
        calls = 0.0
        for kind in range(KINDS):
            if reading.temper[seat, kind]:
                set_stakes(rules, now, kind, seat, bidder, reading.reply)
                expect_calls(
                    rules, now, kind, seat, quantity + (step + 1) // 2, face, reading.reply
                )
                for held in range(now.dice[seat] + 1):
                    calls += reading.holding[seat, kind, face, held] * reading.reply.dudo[held]
        value += going * calls * (memory.lost[seat] + memory.lost[bidder]) / 2
        going = going * (1 - calls)
        bidder = seat
    return value + going * (RISK * memory.lost[me] + (1 - RISK) * memory.lost[bidder])


@kernel
def weigh_bid(rules: Record, now: Record, me: int, code: int, memory: Record) -> float:
    quantity, face = bid_of(code)
    holding = memory.reading.holding[after(now, me)]
    value, raises = face_calls(now, me, quantity, face, holding, memory)
    memory.chance[code] = odds_of(memory.others, face, quantity - support(now, me, face))[0]
    if raises < RARE:
        return value + raises * memory.present
    if now.alive == 2:
        return value + raises * duel_on(rules, now, me, quantity, face, memory)
    return value + raises * table_on(rules, now, me, quantity, face, memory)


@kernel
def weigh_call(now: Record, me: int, call: int, memory: Record) -> float:
    quantity, face = standing_bid(now)
    true, exact = odds_of(memory.others, face, quantity - support(now, me, face))
    if call == DUDO:
        chance = 1 - true
        reward = memory.lost[now.bidder]
    elif call == CALZA:
        chance = exact
        reward = memory.won[me]
    else:
        return memory.present + BIDDERS_RISK * (memory.lost[now.bidder] - memory.present)
    memory.chance[call] = chance
    return chance * reward + (1 - chance) * memory.lost[me]


@kernel
def weigh_moves(
    rules: Record, state: Record, moves: Array, values: Array, listen: bool, memory: Record
) -> None:
    """Value each move, by the stakes in `present`, `lost` and `won`."""
    now = current(state)
    me = state.speaker
    read_table(rules, state, listen, memory)
    if in_turn(now, me):
        foresee_calls(rules, now, me, memory)
    for index, code in enumerate(moves):
        if code <= PASS:
            values[index] = weigh_call(now, me, code, memory)
        else:
            values[index] = weigh_bid(rules, now, me, code, memory)


@kernel
def choose_expertly(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    now = current(state)
    me = state.speaker
    chips = memory.chips[now.alive]
    outlasted = state.players - now.alive
    memory.present = outlasted + worth(rules, now, chips, me, me, 0)
    for seat in range(state.players):
        if now.dice[seat]:
            memory.lost[seat] = outlasted + worth(rules, now, chips, me, seat, -1)
            memory.won[seat] = outlasted + worth(rules, now, chips, me, seat, 1)
    weigh_moves(rules, state, choice.moves, choice.values, True, memory)
    # A little noise mixes moves that are nearly as good, which makes its hand harder to read.
    noise = memory.mix * (memory.present - memory.lost[me])
    chosen = 0
    best = -np.inf
    for index, value in enumerate(choice.values):
        value += noise * uniform(choice.rng)
        if value > best:
            chosen = index
            best = value
    return chosen
