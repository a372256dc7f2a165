"""A plain rulebook's state as the compiled game's record."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.native.kernels import OVER, Record, new_record

from .compiled import KEPT_ROUNDS, ROUND, STATE
from .moves import CALLS, MAX_BIDS, encode
from .options import FACES, MAX_HAND, MAX_PLAYERS


def _round(dice: Sequence[int], hands: Sequence[Any], bids: Any, palifico: bool) -> Record:
    record = new_record(ROUND, total=sum(dice), alive=np.count_nonzero(dice), palifico=palifico)
    record["dice"][: len(dice)] = dice
    for seat, hand in enumerate(hands):
        for die in hand or ():
            record["held"][seat, die] += 1
    if bids:
        record["bids"][: len(bids)] = [encode(bid) for _, bid in bids]
        record["bid_count"] = len(bids)
        record["opener"] = bids[0][0]
        record["bidder"] = bids[-1][0]
    return record


def _fits(dice: Sequence[int], hands: Sequence[Any], bids: Any) -> bool:
    """Whether a record has room for a round. A house rule may go beyond it."""
    return (
        len(dice) <= MAX_PLAYERS
        and max(dice) <= MAX_HAND
        and len(bids) <= MAX_BIDS
        and all(1 <= die <= FACES for hand in hands for die in hand or ())
        and all(1 <= bid.quantity <= sum(dice) and 1 <= bid.face <= FACES for _, bid in bids)
    )


@functools.lru_cache(maxsize=256)
def _finished(past: Any) -> Record | None:
    dice = [len(hand) for hand in past.hands]
    if not _fits(dice, past.hands, past.bids) or past.call not in CALLS:
        return None
    record = _round(dice, past.hands, past.bids, past.palifico)
    record["caller"] = past.caller
    record["call"] = CALLS.index(past.call)
    record["found"] = past.found
    return record


def record_of(rulebook: Any, state: Any) -> Record | None:
    """The record of a state; None if the compiled game has no room for it."""
    finished = [_finished(past) for past in state.past_rounds]
    if not _fits(state.dice, state.hands, state.bids) or any(past is None for past in finished):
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
    now = _round(state.dice, state.hands, state.bids, state.palifico)
    if not state.bids:
        now["opener"] = state.speaker
    for number, each in enumerate([*finished, now], state.round - len(finished)):
        record["rounds"][number % KEPT_ROUNDS] = each
    return record
