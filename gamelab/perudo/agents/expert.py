"""`expert`: it reads the table, then plays out the replies to each of its moves.

Each opponent is taken to have one of a few styles. The hands that were shown at past calls tell
which, and each style's way of bidding tells which hands fit the bids of this round. Tables are
valued by ICM, on stacks that were fitted to games played out.
"""

from __future__ import annotations

import functools

import numpy as np
import pandas as pd

from gamelab.core.files.shipped import shipped_table
from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import subkey, uniform
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..compiled import (
    CALZA,
    DUDO,
    FIRST_BID,
    KEPT_ROUNDS,
    NEVER,
    PASS,
    after,
    bid_of,
    current,
    has_calza,
    in_turn,
    is_wild,
    lowest,
    standing_bid,
    support,
)
from ..rules import FACES, MAX_BIDS, MAX_DICE, MAX_HAND, MAX_PLAYERS, PACO, Rules
from .odds import (
    AT_LEAST,
    DICE_AS_CHIPS,
    FIRST_HAND,
    HAND_CHANCE,
    HANDS,
    SUPPORT,
    chance_exact,
    chance_true,
    hand_number,
    worth,
)

# The styles' traits, and the other constants of this model, were set by hand.
TRAIT = np.dtype(
    [
        ("share", np.float64),  # of all players, before anything is known
        ("care", np.float64),  # a raise appeals as its odds of being true, to this power
        ("jump", np.float64),  # the appeal that is left for each die above the lowest quantity
        ("order", np.float64),  # the same for each face further on, which breaks ties
        ("opening", np.float64),  # the usual opening, as a share of the dice in play
        ("blind", np.float64),  # 1 if it opens without looking at its dice
        ("trust", np.float64),  # how far it credits the bidder with one more die
        ("par", np.float64),  # what raising is worth, if a right dudo is 1 and a wrong call 0
        ("prize", np.float64),  # what a right calza is worth on that scale
        ("doubt", np.float64),  # the range of worth over which it wavers between the moves
        ("rash", np.float64),  # the share of its raises that are so high that they cost it a die
    ],
    align=True,
)
BY_ICM = -1.0
"""The `par` of a style that works out `par` and `prize` from the dice on the table."""
TRAITS = np.array(
    [
        # share, care, jump, order, opening, blind, trust, par, prize, doubt, rash
        (0.15, 45.0, 0.02, 0.15, 0.00, 0, 0.0, 0.50, 0.0, 0.01, 0.0),  # cautious
        (0.15, 45.0, 0.02, 0.15, 0.25, 1, 0.0, BY_ICM, 0.0, 0.01, 0.0),  # calculating
        (0.40, 1.00, 0.50, 1.00, 0.25, 0, 0.3, 0.55, 1.2, 0.40, 0.05),  # honest
        (0.25, 0.25, 0.40, 1.00, 0.25, 0, 0.3, 0.55, 1.2, 0.50, 0.1),  # bluffing
        (0.05, 0.00, 0.92, 1.00, 0.00, 1, 0.0, 5.00, 1.0, 12.0, 0.85),  # erratic
    ],
    TRAIT,
)
STYLES = len(TRAITS)
LURE = 6.0
"""How much trust draws a player to raise on the bidder's face. This is what makes a bluff pay."""


def _appeals() -> tuple[Array, Array]:
    """By style, wildness, unseen dice and MAX_HAND + need: a bid's appeal, and with its jumps."""
    true = AT_LEAST[:, :, np.maximum(np.arange(-MAX_HAND, NEVER + 1), 0)]
    odds = (true + 1e-6) / (1 - true + 1e-6)
    # Beyond 20 to 1 a bid is as good as sure, to all but the most careful.
    single = np.array([(odds if c > 5 else np.minimum(odds, 20)) ** c for c in TRAITS["care"]])
    summed = single.copy()
    for need in reversed(range(MAX_HAND + NEVER)):
        summed[..., need] += TRAITS["jump"][:, None, None] * summed[..., need + 1]
    return single, summed


APPEAL, APPEAL_WITH_JUMPS = _appeals()

BY_SUPPORT = MAX_HAND + 1
REPLY = np.dtype(
    [
        ("par", np.float64),
        ("prize", np.float64),
        ("dudo", np.float64, (BY_SUPPORT,)),  # chances, by its dice that count for the bid
        ("calza", np.float64, (BY_SUPPORT,)),
        ("floor", np.int64, (FACES + 1,)),  # its usual quantity for each face
        ("rank", np.float64, (FACES + 1,)),
        ("appeal", np.float64, (FACES + 1, BY_SUPPORT)),  # of a face, by its dice that count
    ],
    align=True,
)


@kernel
def set_stakes(
    rules: Record, now: Record, style: int, seat: int, bidder: int, reply: Record
) -> None:
    """What raising and a right calza are worth to a seat of this style."""
    reply.par = TRAITS[style].par
    reply.prize = TRAITS[style].prize
    if reply.par == BY_ICM:
        wrong = worth(rules, now, DICE_AS_CHIPS, seat, seat, -1)
        scale = worth(rules, now, DICE_AS_CHIPS, seat, bidder, -1) - wrong
        reply.par = (worth(rules, now, DICE_AS_CHIPS, seat, seat, 0) - wrong) / scale
        reply.prize = (worth(rules, now, DICE_AS_CHIPS, seat, seat, 1) - wrong) / scale


@kernel
def expect_calls(
    rules: Record, now: Record, style: int, seat: int, quantity: int, face: int, reply: Record
) -> None:
    """The chances that a seat calls a bid, after `set_stakes`."""
    traits = TRAITS[style]
    cornered = True
    for new_face in range(1, FACES + 1):
        cornered &= lowest(rules, now, seat, quantity, face, new_face) > now.total
    for held in range(now.dice[seat] + 1):
        need = quantity - held
        dudo = 1 - (1 - traits.trust) * chance_true(now, seat, face, need)
        dudo -= traits.trust * chance_true(now, seat, face, need - 1)
        calza = reply.prize * chance_exact(now, seat, face, need)
        lead = (calza - max(dudo, reply.par)) / traits.doubt
        reply.calza[held] = min(max(0.5 + lead, 0.0), 1.0) * has_calza(rules, now)
        doubts = 1.0 if cornered else min(max(0.5 + (dudo - reply.par) / traits.doubt, 0.0), 1.0)
        reply.dudo[held] = (1 - reply.calza[held]) * doubts


@kernel
def expect_raises(
    rules: Record, now: Record, style: int, seat: int, quantity: int, face: int, reply: Record
) -> None:
    """How each face appeals to a seat that raises a bid, or that opens if `quantity` is 0."""
    traits = TRAITS[style]
    unseen = now.total - now.dice[seat]
    rank = 1.0
    usual = int(now.total * traits.opening * (4 / 7 if now.palifico else 1)) if not quantity else 0
    blind = quantity == 0 and traits.blind
    for step in range(FACES):
        # Pacos need the lowest quantity, then come the faces above the bid's, then the rest.
        new_face = 2 + (max(face, PACO) + step - 2) % (FACES - 1) if step else PACO
        floor = max(lowest(rules, now, seat, quantity, face, new_face), usual)
        reply.floor[new_face] = floor
        reply.rank[new_face] = rank * (1 + LURE * traits.trust * (new_face == face))
        wild = int(is_wild(now, new_face))
        for held in range(now.dice[seat] + 1):
            if floor > now.total:
                appeal = 0.0
            elif blind:
                appeal = 1 / (1 - traits.jump)
            else:
                appeal = APPEAL_WITH_JUMPS[style, wild, unseen, MAX_HAND + floor - held]
                appeal *= reply.rank[new_face]
            reply.appeal[new_face, held] = appeal
        rank *= traits.order


@kernel
def total_appeal(now: Record, hand: int, reply: Record) -> float:
    total = 1e-300
    for face in range(1, FACES + 1):
        total += reply.appeal[face, SUPPORT[int(now.palifico), hand, face]]
    return total


SLIP = 0.02
"""The chance of a move that is out of character."""
SLIPS = 20
"""The number of moves among which a slip is thought to choose."""
UNLIKELY = 2e-3
"""Styles that are less likely than this are left out."""
READING = np.dtype(
    [
        ("reply", REPLY),
        ("fit", np.float64, (len(HANDS),)),
        ("fingerprint", np.uint64, (KEPT_ROUNDS,)),  # of the round that `evidence` is cached for
        ("evidence", np.float64, (KEPT_ROUNDS, MAX_PLAYERS, STYLES)),  # log-likelihoods
        ("style", np.float64, (MAX_PLAYERS, STYLES)),  # chances; 0 for one that is left out
        ("belief", np.float64, (MAX_PLAYERS, STYLES, len(HANDS))),
        ("holding", np.float64, (MAX_PLAYERS, STYLES, FACES + 1, BY_SUPPORT)),
    ],
    align=True,
)


@kernel
def fit_to_bids(
    rules: Record, now: Record, style: int, seat: int, first: int, end: int, reading: Record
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
                set_stakes(rules, now, style, seat, bidder, reply)
                expect_calls(rules, now, style, seat, quantity, face, reply)
            expect_raises(rules, now, style, seat, quantity, face, reply)
            floor = reply.floor[new_face]
            wild = int(is_wild(now, new_face))
            jump = TRAITS[style].jump ** abs(new_quantity - floor)
            for hand in range(first, end):
                need = max(new_quantity, floor) - SUPPORT[palifico, hand, new_face]
                chance = jump / total_appeal(now, hand, reply)
                if index or not TRAITS[style].blind:
                    chance *= reply.rank[new_face] * APPEAL[style, wild, unseen, MAX_HAND + need]
                if index:
                    held = SUPPORT[palifico, hand, face]
                    chance *= 1 - reply.dudo[held] - reply.calza[held]
                reading.fit[hand] *= (1 - SLIP) * chance + SLIP / SLIPS
        quantity = new_quantity
        face = new_face
        bidder = speaker
        speaker = after(now, speaker)


@kernel
def log_likelihood(rules: Record, past: Record, style: int, seat: int, reading: Record) -> float:
    """The log of the chance that a style plays a finished round as a seat did."""
    hand = hand_number(past, seat)
    reply = reading.reply
    reading.fit[hand] = 1.0
    fit_to_bids(rules, past, style, seat, hand, hand + 1, reading)
    if past.caller == seat and in_turn(past, seat):
        quantity, face = bid_of(past.bids[past.bid_count - 1])
        set_stakes(rules, past, style, seat, past.bidder, reply)
        expect_calls(rules, past, style, seat, quantity, face, reply)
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
def infer_styles(rules: Record, state: Record, reading: Record) -> None:
    """Set `reading.style` from the finished rounds that the state holds."""
    for seat in range(state.players):
        for style in range(STYLES):
            reading.style[seat, style] = np.log(TRAITS[style].share)
    for number in range(max(state.round - KEPT_ROUNDS + 1, 0), state.round):
        slot = number % KEPT_ROUNDS
        past = state.rounds[slot]
        key = fingerprint(past)
        for seat in range(state.players):
            for style in range(STYLES if past.dice[seat] else 0):
                if key != reading.fingerprint[slot]:
                    reading.evidence[slot, seat, style] = log_likelihood(
                        rules, past, style, seat, reading
                    )
                reading.style[seat, style] += reading.evidence[slot, seat, style]
        reading.fingerprint[slot] = key
    for seat in range(state.players):
        best = reading.style[seat].max()
        for style in range(STYLES):
            odds = np.exp(reading.style[seat, style] - best)
            reading.style[seat, style] = odds if odds > UNLIKELY else 0.0


@kernel
def read_seat(rules: Record, state: Record, seat: int, listen: bool, reading: Record) -> None:
    """Set the `belief` in each style and hand of a seat, and its `holding` of each face."""
    now = current(state)
    first, end = FIRST_HAND[now.dice[seat]], FIRST_HAND[now.dice[seat] + 1]
    total = 0.0
    for style in range(STYLES):
        if reading.style[seat, style]:
            for hand in range(first, end):
                reading.fit[hand] = reading.style[seat, style] * HAND_CHANCE[hand]
            if listen:
                fit_to_bids(rules, now, style, seat, first, end, reading)
            for hand in range(first, end):
                reading.belief[seat, style, hand] = reading.fit[hand]
                total += reading.fit[hand]
    reading.holding[seat] = 0.0
    for style in range(STYLES):
        for hand in range(first, end if reading.style[seat, style] else first):
            reading.belief[seat, style, hand] /= total
            for face in range(1, FACES + 1):
                held = SUPPORT[int(now.palifico), hand, face]
                reading.holding[seat, style, face, held] += reading.belief[seat, style, hand]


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
        # By the next player's style, my bid and its dice that count: the chance that it raises,
        # and my value from its calls and its rash raises.
        ("raises", np.float64, (STYLES, *BY_BID, BY_SUPPORT)),
        ("called", np.float64, (STYLES, *BY_BID, BY_SUPPORT)),
        # In a duel: the chance of each face raised to, style, and holding of each face.
        ("answers", np.float64, (FACES + 1, STYLES, FACES + 1, BY_SUPPORT)),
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
            for style in range(STYLES if before else 0):
                tail += reading.holding[seat, style, face, held] * before
        tails[face, count] = tail


@kernel
def read_table(rules: Record, state: Record, listen: bool, memory: Record) -> None:
    """Work out what the others hold. Unless it may `listen` to the bids, all dice are fair."""
    now = current(state)
    me = state.speaker
    reading = memory.reading
    infer_styles(rules, state, reading)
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
def foresee_bid(now: Record, me: int, style: int, quantity: int, face: int, memory: Record) -> None:
    """Fill `raises` and `called` for one style and bid, after `expect_calls`."""
    rival = after(now, me)
    reply = memory.reading.reply
    for held in range(now.dice[rival] + 1):
        true, exact = odds_of(memory.beyond, face, quantity - support(now, me, face) - held)
        dudo = true * memory.lost[rival] + (1 - true) * memory.lost[me]
        calza = exact * memory.won[rival] + (1 - exact) * memory.lost[rival]
        raises = 1 - reply.dudo[held] - reply.calza[held]
        rash = raises * TRAITS[style].rash
        memory.raises[style, quantity, face, held] = raises - rash
        memory.called[style, quantity, face, held] = (
            reply.dudo[held] * dudo + reply.calza[held] * calza + rash * memory.lost[rival]
        )
        memory.calls[quantity, face] += memory.reading.holding[rival, style, face, held] * (
            1 - raises
        )


@kernel
def foresee_calls(rules: Record, now: Record, me: int, memory: Record) -> None:
    """Work out how the next player takes every bid that I could make."""
    rival = after(now, me)
    reply = memory.reading.reply
    memory.calls[:] = 0.0
    for style in range(STYLES):
        if memory.reading.style[rival, style]:
            set_stakes(rules, now, style, rival, me, reply)
            for face in range(1, FACES + 1):
                for quantity in range(1, now.total + 1):
                    expect_calls(rules, now, style, rival, quantity, face, reply)
                    foresee_bid(now, me, style, quantity, face, memory)


@kernel
def face_calls(
    now: Record, me: int, quantity: int, face: int, holding: Array, memory: Record
) -> tuple[float, float]:
    """My value from the next player's calls of a bid, and the chance that it raises instead."""
    rival = after(now, me)
    value = 0.0
    raises = 0.0
    for style in range(STYLES):
        for held in range(now.dice[rival] + 1 if memory.reading.style[rival, style] else 0):
            value += holding[style, face, held] * memory.called[style, quantity, face, held]
            raises += holding[style, face, held] * memory.raises[style, quantity, face, held]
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
    for style in range(STYLES):
        if not reading.style[rival, style]:
            continue
        expect_raises(rules, now, style, rival, quantity, face, reply)
        for hand in range(FIRST_HAND[now.dice[rival]], FIRST_HAND[now.dice[rival] + 1]):
            raises = memory.raises[style, quantity, face, SUPPORT[palifico, hand, face]]
            if raises <= 0:
                continue
            share = reading.belief[rival, style, hand] * raises / total_appeal(now, hand, reply)
            for answer in range(1, FACES + 1):
                chance = share * reply.appeal[answer, SUPPORT[palifico, hand, answer]]
                for other in range(1, FACES + 1 if chance > 1e-7 else 0):
                    memory.answers[answer, style, other, SUPPORT[palifico, hand, other]] += chance


@kernel
def best_retort(
    rules: Record, now: Record, me: int, quantity: int, face: int, memory: Record
) -> tuple[float, float]:
    """The chance that the rival in a duel answers with this bid, and that times my best value."""
    holding = memory.answers[face]
    need = quantity - support(now, me, face)
    chance = true = exact = 0.0
    for style in range(STYLES):
        for held in range(BY_SUPPORT):
            chance += holding[style, face, held]
            true += holding[style, face, held] * (held >= need)
            exact += holding[style, face, held] * (held == need)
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
        for style in range(STYLES):
            if reading.style[seat, style]:
                set_stakes(rules, now, style, seat, bidder, reading.reply)
                expect_calls(
                    rules, now, style, seat, quantity + (step + 1) // 2, face, reading.reply
                )
                for held in range(now.dice[seat] + 1):
                    calls += reading.holding[seat, style, face, held] * reading.reply.dudo[held]
        value += going * calls * (memory.lost[seat] + memory.lost[bidder]) / 2
        going = going * (1 - calls)
        bidder = seat
    return value + going * (RISK * memory.lost[me] + (1 - RISK) * memory.lost[bidder])


@kernel
def value_bid(rules: Record, now: Record, me: int, code: int, memory: Record) -> float:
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
def value_call(now: Record, me: int, call: int, memory: Record) -> float:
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
def value_moves(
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
            values[index] = value_call(now, me, code, memory)
        else:
            values[index] = value_bid(rules, now, me, code, memory)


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
    value_moves(rules, state, choice.moves, choice.values, True, memory)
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


TABLES = ("icm", "played")
FILES = {"chips": "chips.csv", "hands": "hands.csv", "exploitability": "exploitability.csv"}


def shipped(name: str) -> pd.DataFrame:
    """A stored experiment. "chips" is `fit_chips` among experts, by which `expert` values tables.

    "hands" says how much safer a round is for each `paco`, and for each die that is `alike`.
    "exploitability" has the `table` of `exploit` for each built-in agent.

    >>> shipped("chips").query("players == 2 and dice == 1")["chips"].item()
    1.0
    """
    return shipped_table("perudo", name, FILES)


@functools.cache
def chips_for(tables: str) -> Array:
    """ICM's stack, by the number of players who are left and by a player's dice."""
    chips = np.tile(DICE_AS_CHIPS, (MAX_PLAYERS + 1, 1))
    if tables == "played":
        fitted = shipped("chips")
        chips[fitted["players"], fitted["dice"]] = fitted["chips"]
    return chips


def caveat_for(tables: str, rules: Rules) -> str | None:
    """What to say when the fitted stacks are used for other rules than they were fitted under."""
    if tables == "played" and rules != Rules():
        return "was tuned for the default rules; with tables='icm' it suits any"
    return None


def prepare_expert(rules: Rules, players: int, mix: float, tables: str) -> AgentData:
    memory = new_record(MEMORY, mix=mix, chips=chips_for(tables))
    return AgentData(memory, caveat=caveat_for(tables, rules))
