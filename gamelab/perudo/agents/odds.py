"""Hands and their odds, and the article's two players, who go by those alone.

`naive` calls by the 50% rule, and `idm` when it gains by ICM. Both take the hidden dice as fair,
and make the safest raise.
"""

from __future__ import annotations

import itertools
import math

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import below
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..compiled import (
    CALZA,
    DUDO,
    FIRST_BID,
    NEVER,
    PASS,
    bid_code,
    bid_of,
    current,
    has_calza,
    is_wild,
    standing_bid,
    support,
)
from ..rules import FACES, MAX_DICE, MAX_HAND, MAX_PLAYERS, Rules, counting


def hands_of(size: int) -> list[tuple[int, ...]]:
    """Every hand of so many dice, each in rising order."""
    return list(itertools.combinations_with_replacement(range(1, FACES + 1), size))


def hand_chance(hand: tuple[int, ...]) -> float:
    """The chance to roll a hand, in any order."""
    alike = math.prod(math.factorial(hand.count(face)) for face in set(hand))
    return math.factorial(len(hand)) / alike / FACES ** len(hand)


HANDS = [hand for size in range(MAX_HAND + 1) for hand in hands_of(size)]
FIRST_HAND = np.cumsum([0] + [len(hands_of(size)) for size in range(MAX_HAND + 1)])
"""Hands of n dice are numbered from FIRST_HAND[n] up to FIRST_HAND[n + 1]."""
HAND_CHANCE = np.array([hand_chance(hand) for hand in HANDS])
SUPPORT = np.array(
    [
        [[counting(hand, face, not palifico) for face in range(FACES + 1)] for hand in HANDS]
        for palifico in (False, True)
    ],
    np.int8,
)
"""By palifico, hand and face: the dice that count."""


@kernel
def holds(now: Record, seat: int, hand: int) -> bool:
    same = True
    for face in range(1, FACES + 1):
        same &= SUPPORT[1, hand, face] == now.held[seat, face]
    return same


@kernel
def hand_number(now: Record, seat: int) -> int:
    """The number of a seat's hand."""
    hand = FIRST_HAND[now.dice[seat]]
    while not holds(now, seat, hand):
        hand += 1
    return hand


def binomial(unseen: int, wild: bool) -> tuple[list[float], list[float]]:
    """The chances that at least, and that exactly, 0, 1, 2, … unseen dice count for a face."""
    good = 2 if wild else 1
    ways = [
        math.comb(unseen, k) * good**k * (FACES - good) ** (unseen - k) for k in range(unseen + 1)
    ]
    tails = list(itertools.accumulate(reversed(ways)))[::-1]
    return [tail / FACES**unseen for tail in tails], [way / FACES**unseen for way in ways]


def _tables() -> Array:
    tables = np.zeros((2, 2, MAX_DICE + 1, NEVER + 1))
    for wild, unseen in itertools.product((0, 1), range(MAX_DICE + 1)):
        tables[:, wild, unseen, : unseen + 1] = binomial(unseen, bool(wild))
    return tables


AT_LEAST, EXACTLY = _tables()
"""By whether pacos are wild, the number of unseen dice and the number needed."""

DICE_AS_CHIPS = np.arange(MAX_HAND + 1.0)
"""ICM's stack for each number of dice."""


@kernel
def chance_true(now: Record, seat: int, face: int, need: int) -> float:
    """The chance that at least `need` of the dice that a seat cannot see count for a face."""
    unseen = now.total - now.dice[seat]
    return AT_LEAST[int(is_wild(now, face)), unseen, min(max(need, 0), NEVER)]


@kernel
def chance_exact(now: Record, seat: int, face: int, need: int) -> float:
    """The chance that exactly `need` of them do."""
    unseen = now.total - now.dice[seat]
    return EXACTLY[int(is_wild(now, face)), unseen, need] if 0 <= need <= unseen else 0.0


@kernel
def worth(rules: Record, now: Record, chips: Array, seat: int, changed: int, change: int) -> float:
    """How many of the round's players a seat outlasts, once one seat's dice have changed.

    This is ICM under the usual payouts, with `chips[n]` as the stack of a player with n dice.
    """
    stack = chips[min(now.dice[changed] + change, rules.dice)]
    own = stack if seat == changed else chips[now.dice[seat]]
    value = 0.0
    for other in range(MAX_PLAYERS):
        if other != seat and now.dice[other]:
            value += own / (own + (stack if other == changed else chips[now.dice[other]]))
    return value


IDM_MEMORY = np.dtype([("blind_opening", np.bool_)], align=True)
OPENINGS = ("article", "safest")
ROUNDING = 1e-12
"""A call must beat the present value by more than this."""


@kernel
def rate_by_chance(now: Record, seat: int, moves: Array, values: Array) -> int:
    """Write each move's chance of being right, and return the safest raise or else the first move.

    Of equally safe raises it takes the lowest quantity, then the lowest face.
    """
    safest = 0
    for index, code in enumerate(moves):
        quantity, face = bid_of(code) if code >= FIRST_BID else standing_bid(now)
        need = quantity - support(now, seat, face)
        true = chance_true(now, seat, face, need)
        if code >= FIRST_BID:
            values[index] = true
            tied = true == values[safest] and code < moves[safest]
            if moves[safest] < FIRST_BID or true > values[safest] or tied:
                safest = index
        elif code != PASS:
            values[index] = 1 - true if code == DUDO else chance_exact(now, seat, face, need)
    return safest


@kernel
def choose_naively(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    """The 50% rule: doubt a bid that is more likely false than true."""
    moves, values = choice.moves, choice.values
    safest = rate_by_chance(current(state), state.speaker, moves, values)
    return DUDO if moves[0] == DUDO and 1 - values[DUDO] < 0.5 else safest


@kernel
def choose_by_idm(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
    """The article's rule: make the better call if it beats the present value by ICM."""
    moves, values = choice.moves, choice.values
    now = current(state)
    me = state.speaker
    safest = rate_by_chance(now, me, moves, values)
    if now.bid_count == 0 and memory.blind_opening:
        face = FACES - below(choice.rng, FACES if now.palifico else FACES - 1)
        opening = bid_code(max(now.total // (7 if now.palifico else 4), 1), face)
        for index, code in enumerate(moves):
            if code == opening:
                return index
    if moves[0] != DUDO:
        return safest
    wrong = worth(rules, now, DICE_AS_CHIPS, me, me, -1)
    dudo = wrong + values[DUDO] * (worth(rules, now, DICE_AS_CHIPS, me, now.bidder, -1) - wrong)
    calza = wrong
    if has_calza(rules, now):
        calza += values[CALZA] * (worth(rules, now, DICE_AS_CHIPS, me, me, 1) - wrong)
    if max(dudo, calza) <= worth(rules, now, DICE_AS_CHIPS, me, me, 0) + ROUNDING:
        return safest
    return CALZA if calza > dudo + ROUNDING else DUDO


def prepare_idm(rules: Rules, players: int, opening: str) -> AgentData:
    return AgentData(new_record(IDM_MEMORY, blind_opening=opening == "article"))
