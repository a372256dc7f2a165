"""The kinds of opponent that `expert` knows, called tempers, and how each answers a bid."""

from __future__ import annotations

import numpy as np

from gamelab.core.native.kernels import Array, Record, kernel

from ..rules.compiled import NEVER, has_calza, is_wild, lowest
from ..rules.hands import SUPPORT
from ..rules.odds import AT_LEAST, DICE_AS_CHIPS, chance_exact, chance_true, worth
from ..rules.options import FACES, MAX_HAND, PACO

TEMPER = np.dtype(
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
"""The `par` of a temper that works out `par` and `prize` from the dice on the table."""
TEMPERS = np.array(
    [
        # share, care, jump, order, opening, blind, trust, par, prize, doubt, rash
        (0.15, 45.0, 0.02, 0.15, 0.00, 0, 0.0, 0.50, 0.0, 0.01, 0.0),  # cautious
        (0.15, 45.0, 0.02, 0.15, 0.25, 1, 0.0, BY_ICM, 0.0, 0.01, 0.0),  # calculating
        (0.40, 1.00, 0.50, 1.00, 0.25, 0, 0.3, 0.55, 1.2, 0.40, 0.05),  # honest
        (0.25, 0.25, 0.40, 1.00, 0.25, 0, 0.3, 0.55, 1.2, 0.50, 0.1),  # bluffing
        (0.05, 0.00, 0.92, 1.00, 0.00, 1, 0.0, 5.00, 1.0, 12.0, 0.85),  # erratic
    ],
    TEMPER,
)
KINDS = len(TEMPERS)
LURE = 6.0
"""How much trust draws a player to raise on the bidder's face. This is what makes a bluff pay."""


def _appeals() -> tuple[Array, Array]:
    """By temper, wildness, unseen dice and MAX_HAND + need: a bid's appeal, and with its jumps."""
    true = AT_LEAST[:, :, np.maximum(np.arange(-MAX_HAND, NEVER + 1), 0)]
    odds = (true + 1e-6) / (1 - true + 1e-6)
    # Beyond 20 to 1 a bid is as good as sure, to all but the most careful.
    single = np.array([(odds if c > 5 else np.minimum(odds, 20)) ** c for c in TEMPERS["care"]])
    summed = single.copy()
    for need in reversed(range(MAX_HAND + NEVER)):
        summed[..., need] += TEMPERS["jump"][:, None, None] * summed[..., need + 1]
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
    rules: Record, now: Record, kind: int, seat: int, bidder: int, reply: Record
) -> None:
    """What raising and a right calza are worth to a seat of this temper."""
    reply.par = TEMPERS[kind].par
    reply.prize = TEMPERS[kind].prize
    if reply.par == BY_ICM:
        wrong = worth(rules, now, DICE_AS_CHIPS, seat, seat, -1)
        scale = worth(rules, now, DICE_AS_CHIPS, seat, bidder, -1) - wrong
        reply.par = (worth(rules, now, DICE_AS_CHIPS, seat, seat, 0) - wrong) / scale
        reply.prize = (worth(rules, now, DICE_AS_CHIPS, seat, seat, 1) - wrong) / scale


@kernel
def expect_calls(
    rules: Record, now: Record, kind: int, seat: int, quantity: int, face: int, reply: Record
) -> None:
    """The chances that a seat calls a bid, after `set_stakes`."""
    temper = TEMPERS[kind]
    cornered = True
    for new_face in range(1, FACES + 1):
        cornered &= lowest(rules, now, seat, quantity, face, new_face) > now.total
    for held in range(now.dice[seat] + 1):
        need = quantity - held
        dudo = 1 - (1 - temper.trust) * chance_true(now, seat, face, need)
        dudo -= temper.trust * chance_true(now, seat, face, need - 1)
        calza = reply.prize * chance_exact(now, seat, face, need)
        lead = (calza - max(dudo, reply.par)) / temper.doubt
        reply.calza[held] = min(max(0.5 + lead, 0.0), 1.0) * has_calza(rules, now)
        doubts = 1.0 if cornered else min(max(0.5 + (dudo - reply.par) / temper.doubt, 0.0), 1.0)
        reply.dudo[held] = (1 - reply.calza[held]) * doubts


@kernel
def expect_raises(
    rules: Record, now: Record, kind: int, seat: int, quantity: int, face: int, reply: Record
) -> None:
    """How each face appeals to a seat that raises a bid, or that opens if `quantity` is 0."""
    temper = TEMPERS[kind]
    unseen = now.total - now.dice[seat]
    rank = 1.0
    usual = int(now.total * temper.opening * (4 / 7 if now.palifico else 1)) if not quantity else 0
    blind = quantity == 0 and temper.blind
    for step in range(FACES):
        # Pacos need the lowest quantity, then come the faces above the bid's, then the rest.
        new_face = 2 + (max(face, PACO) + step - 2) % (FACES - 1) if step else PACO
        floor = max(lowest(rules, now, seat, quantity, face, new_face), usual)
        reply.floor[new_face] = floor
        reply.rank[new_face] = rank * (1 + LURE * temper.trust * (new_face == face))
        wild = int(is_wild(now, new_face))
        for held in range(now.dice[seat] + 1):
            if floor > now.total:
                appeal = 0.0
            elif blind:
                appeal = 1 / (1 - temper.jump)
            else:
                appeal = APPEAL_WITH_JUMPS[kind, wild, unseen, MAX_HAND + floor - held]
                appeal *= reply.rank[new_face]
            reply.appeal[new_face, held] = appeal
        rank *= temper.order


@kernel
def total_appeal(now: Record, hand: int, reply: Record) -> float:
    total = 1e-300
    for face in range(1, FACES + 1):
        total += reply.appeal[face, SUPPORT[int(now.palifico), hand, face]]
    return total
