"""What dice are worth in games that are played out, as stacks for ICM."""

from __future__ import annotations

import functools

import numpy as np
import pandas as pd

from gamelab.core.files.shipped import shipped_table
from gamelab.core.native.kernels import Array

from ..rules.odds import DICE_AS_CHIPS
from ..rules.options import MAX_PLAYERS, Rules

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
