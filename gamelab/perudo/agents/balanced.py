"""`balanced`: near equilibrium in a duel, and a mix of the expert's good moves elsewhere."""

from __future__ import annotations

import functools
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.model.adapters import view_record
from gamelab.core.model.rules import packed
from gamelab.core.native.kernels import Array, Record, kernel, new_record, thaw

from ..rules.compiled import current
from ..rules.hands import FIRST_HAND, SUPPORT
from ..rules.moves import DUDO, FIRST_BID, bid_of, encode
from ..rules.options import MAX_PLAYERS, Rules
from ..rules.positions import current_round
from .duel.bid_trees import path_of
from .duel.book import duel_for
from .duel.cfr_kernels import Bidding
from .duel.rounds import Decision, Stage, believable, bidding, decision_in, shape_of, stakes_of
from .estimate import after_change, before_the_roll, outlook_for
from .expert import MEMORY, weigh_moves

LOOSENESS = 0.04
"""A move that is worse by this share of what a die costs is e times less likely."""
SELDOM = 0.05
"""A move that would be less likely than this, beside the best one, is never made."""
RARE = 0.003
"""If the book makes the rival's bids less often than this, it knows too little about them."""


def _book_mix(rules: Rules, decision: Decision) -> dict[int, float]:
    """The chance of each move by its code; none where the book leaves the choice open."""
    stage, player, bids, hand = decision
    duel = duel_for(rules)
    if (solved := duel.rounds.get(stage)) is None:
        return {}
    strategy = solved.strategy(player)
    if not bids:
        return strategy.mix(0, hand)
    path = path_of(strategy.nodes, bids)
    if len(path) < len(bids) or not strategy.reach(path)[hand]:
        return {}
    quantity, face = bid_of(FIRST_BID + bids[-1])
    held = SUPPORT[int(stage.palifico), FIRST_HAND[stage.dice[player]] + hand, face]
    if len(path) == len(bids):  # the last raise is not listed
        return {} if believable(solved.shape, player)[bids[-1], held] else {DUDO: 1.0}
    mix = strategy.mix(path[-1], hand)
    # Doubting one's own dice loses for sure, so any other move will do, unless a calza hurts more.
    stakes = stakes_of(rules, stage, duel.values)
    nothing_worse = stakes[player] == stakes.worst_for(player, solved.shape)
    return {} if mix == {DUDO: 1.0} and held >= quantity and nothing_worse else mix


@functools.lru_cache(maxsize=256)
def _round_at(rules: Rules, stage: Stage) -> Bidding:
    """A round whose pay-offs are chances to win. Beyond the book's trees, it is taken as even."""
    values = duel_for(rules).values
    return bidding(shape_of(rules, stage), stakes_of(rules, stage, values), values[stage])


@functools.lru_cache(maxsize=1024)
def _book_values(rules: Rules, stage: Stage, bids: tuple[int, ...]) -> Array | None:
    """By code and hand, the chance to win against the book; None if it would hardly bid so."""
    rival = duel_for(rules).rounds[stage].strategy(1 - len(bids) % 2)
    chance, worth = rival.answers(_round_at(rules, stage), bids, leave=False)
    return worth.clip(0, 1) if chance > RARE else None


class _Scratch(threading.local):
    """The records that `weigh_for_the_win` writes to, a pair for each thread."""

    def __init__(self, rules: Rules) -> None:
        self.memory = new_record(MEMORY)
        self.outlook = thaw(outlook_for(rules).dtype, outlook_for(rules).tobytes())


_scratch = functools.lru_cache(maxsize=16)(_Scratch)


@kernel
def weigh_for_the_win(
    rules: Record, state: Record, moves: Array, values: Array, outlook: Record, memory: Record
) -> float:
    """Value each move as the expert does, but in chances to win. Returns what a die costs."""
    me = state.speaker
    shares = np.zeros(MAX_PLAYERS)
    before_the_roll(outlook, state, shares)
    memory.present = shares[me]
    for seat in range(state.players):
        if current(state).dice[seat]:
            after_change(rules, outlook, state, seat, -1, shares)
            memory.lost[seat] = shares[me]
            after_change(rules, outlook, state, seat, 1, shares)
            memory.won[seat] = shares[me]
    weigh_moves(rules, state, moves, values, True, memory)
    return max(memory.present - memory.lost[me], 1e-9)


def _expert_values(rules: Rules, state: Record, codes: Array) -> tuple[Array, float]:
    """Each move's chance to win by the expert's model, and what losing a die costs."""
    values = np.zeros(len(codes))
    scratch = _scratch(rules)
    die = weigh_for_the_win(packed(rules), state, codes, values, scratch.outlook, scratch.memory)
    return values, die


def balanced_mix(rules: Rules, state: Record, codes: Array) -> tuple[Array, Array]:
    """For each legal move of the seat to move: the chance to make it, and then to win the game."""
    decision = decision_in(state) if current_round(state)["alive"] == 2 else None
    if decision is None or not (mix := _book_mix(rules, decision)):
        values, die = _expert_values(rules, state, codes)
        appeal = np.exp((values - values.max()) / (LOOSENESS * die))
        appeal[appeal < SELDOM] = 0
        return appeal / appeal.sum(), values.clip(0, 1)
    if (known := _book_values(rules, decision.stage, decision.bids)) is None:
        values, _ = _expert_values(rules, state, codes)
    else:
        values = known[codes, decision.hand].astype(float)
    chances = np.array([mix.get(code, 0.0) for code in codes.tolist()])
    # In equilibrium the moves of a mix are equally good, and no other is better.
    level = chances @ values
    return chances, np.where(chances > 0, level, values).clip(0, min(level, 1))


def choose_in_balance(view: Any, moves: Sequence[Any], values: Array, rng: Any) -> int:
    """Draw a move from the mix."""
    codes = np.array([encode(move) for move in moves])
    chances, values[:] = balanced_mix(view.rules, view_record(view), codes)
    return int(np.searchsorted(chances.cumsum(), rng.random() * chances.sum(), "right"))
