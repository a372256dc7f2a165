"""Compiled states that are set up from Python."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.model.rules import packed
from gamelab.core.native.kernels import Record

from . import compiled as kernels
from .compiled import KEPT_ROUNDS, STATE
from .options import FACES, Rules


def current_round(state: Record) -> Record:
    """The round in play, which Python can write to."""
    return state["rounds"][state["round"] % KEPT_ROUNDS]


def seat_table(
    rules: Rules, counts: Sequence[int], hands: Sequence[Any], opener: int, palifico: bool
) -> Record:
    """The state before a round's first bid. Hands that are None have not been rolled."""
    state = np.zeros(1, STATE)[0]
    state["players"] = len(counts)
    state["first"] = opener
    now = current_round(state)
    now["dice"][: len(counts)] = counts
    now["opener"] = state["speaker"] = opener
    now["palifico"] = checks.flag("palifico", palifico)
    kernels.count_dice(now)
    if palifico and not kernels.has_palifico(packed(rules), now["alive"]):
        raise ValueError(
            f"palifico must be False: these rules have none for {now['alive']} players"
        )
    if palifico and 1 not in counts:
        raise ValueError(
            f"palifico must be False unless a player has one die, as in {list(counts)}"
        )
    for seat, hand in enumerate(hands):
        if hand is not None:
            now["held"][seat] = np.bincount(hand, minlength=FACES + 1)
            state["rolled"][seat] = True
    return state
