"""The chances of unseen dice, and what a table of dice is worth."""

from __future__ import annotations

import itertools
import math

import numpy as np

from gamelab.core.native.kernels import Array, Record, kernel

from .compiled import NEVER, is_wild
from .options import FACES, MAX_DICE, MAX_HAND, MAX_PLAYERS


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


@kernel
def fill_places(stacks: Array, odds: Array) -> None:
    """Add each player's chance of each place by Malmuth and Harville, over sets of players.

    The best place that is left goes to one of those who are left, in proportion to their stacks.
    Once only empty stacks are left, they are all alike.
    """
    players = len(stacks)
    reach = np.zeros(1 << players)  # the chance that just these players take the best places
    reach[0] = 1.0
    for placed in range(len(reach) - 1):
        left = 0.0
        place = 0
        for player in range(players):
            if placed >> player & 1:
                place += 1
            else:
                left += stacks[player]
        for player in range(players):
            if not placed >> player & 1:
                chance = reach[placed] * (stacks[player] / left if left else 1 / (players - place))
                odds[player, place] += chance
                reach[placed | 1 << player] += chance
