"""Where do tokens stand, and where do they get hit?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import AgentLike
from gamelab.core.native.kernels import Array

from ..rules.options import Rules
from ..rules.track import COLOURS, HOME, LAST, RING, SQUARE, seated_arms
from .tally import HITS, MOVES, PRESENT, STAYS, ratio, tally_games


def _measures(counts: Array, rolls: Array, games: Array) -> dict[str, float]:
    """A row of `occupancy`, from one place's counts by batch and kind."""
    found = {
        "occupancy": ratio(counts[:, PRESENT], rolls),
        "hits": ratio(counts[:, HITS], games),
        "risk": ratio(counts[:, HITS], counts[:, STAYS]),
    }
    row = {name: interval.value for name, interval in found.items()}
    row["stays"] = counts[:, STAYS].sum() / games.sum()
    for name, interval in found.items():
        row |= {f"{name}_low": interval.low, f"{name}_high": interval.high}
    return row


def occupancy(
    rules: Rules | None = None,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike] | None = None,
    games: int = 10_000,
    seed: int | None = None,
    *,
    by_colour: bool = False,
) -> pd.DataFrame:
    """A row per ring `square`, 0 to 39 clockwise from the first seat's start.

    `occupancy` is the share of rolls after which a token stands there; `hits` and `stays` count per
    game how often one is hit there and lands there; `risk` is hits per stay. `_low` and `_high`
    bound the 95% intervals. `agents` keep their seats, and are by default the article's four.
    `by_colour` gives a row for each `colour` and `position` instead, with the home rows.

    >>> table = occupancy(games=200, seed=1)
    >>> int(table["occupancy"].idxmax()) % 10
    9
    """
    by_colour = checks.flag("by_colour", by_colour)
    tally, settings = tally_games(rules, agents, games, seed)
    rolls = tally.rolls[:, MOVES].sum(axis=1)
    seated = list(enumerate(seated_arms(len(settings["agents"]))))
    if by_colour:
        table = pd.DataFrame(
            {"colour": COLOURS[seat], "position": p, "square": SQUARE[arm, p] if p < HOME else None}
            | _measures(tally.places[:, :, seat, p], rolls, tally.games)
            for seat, arm in seated
            for p in range(LAST + 1)
        ).astype({"square": "Int64"})
    else:
        ring: Any = sum(
            tally.places[:, :, seat, np.argsort(SQUARE[arm, :RING])] for seat, arm in seated
        )
        table = pd.DataFrame(
            {"square": s} | _measures(ring[..., s], rolls, tally.games) for s in range(RING)
        )
    table.attrs = settings
    return table
