"""The article's two players: `naive` goes by the 50% rule, and `idm` calls when it gains by ICM.

Both take the hidden dice as fair, and make the safest raise.
"""

from __future__ import annotations

import numpy as np

from gamelab.core.model.engine import AgentData
from gamelab.core.native.chance import below
from gamelab.core.native.kernels import Array, Choice, Record, kernel, new_record

from ..rules.compiled import current, has_calza, standing_bid, support
from ..rules.moves import CALZA, DUDO, FIRST_BID, PASS, bid_code, bid_of
from ..rules.odds import DICE_AS_CHIPS, chance_exact, chance_true, worth
from ..rules.options import FACES, Rules

RAISE = FIRST_BID
IDM_MEMORY = np.dtype([("blind_opening", np.bool_)], align=True)
OPENINGS = ("article", "safest")
ROUNDING = 1e-12
"""A call must beat the present value by more than this."""


@kernel
def naive_call(true: float) -> int:
    """The 50% rule: DUDO or RAISE, from the chance that the bid is true."""
    return DUDO if true < 0.5 else RAISE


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
    moves, values = choice.moves, choice.values
    safest = rate_by_chance(current(state), state.speaker, moves, values)
    return DUDO if moves[0] == DUDO and naive_call(1 - values[DUDO]) == DUDO else safest


@kernel
def idm_call(dudo: float, calza: float, present: float) -> int:
    """The article's rule: DUDO, CALZA or RAISE, from the values of the calls and of the table."""
    if max(dudo, calza) <= present + ROUNDING:
        return RAISE
    return CALZA if calza > dudo + ROUNDING else DUDO


@kernel
def choose_by_idm(rules: Record, state: Record, memory: Record, choice: Choice) -> int:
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
    call = idm_call(dudo, calza, worth(rules, now, DICE_AS_CHIPS, me, me, 0))
    return safest if call == RAISE else call


def prepare_idm(rules: Rules, players: int, opening: str) -> AgentData:
    return AgentData(new_record(IDM_MEMORY, blind_opening=opening == "article"))
