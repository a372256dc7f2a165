"""How much is there to choose?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import pandas as pd

from gamelab.core.model.agents import AgentLike

from ..rules.options import Rules
from ..rules.track import MAX_TOKENS
from .tally import MOVES, MOVES_OUTSIDE, ON_RING, ratio, tally_games


def choices(
    rules: Rules | None = None,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike] | None = None,
    games: int = 10_000,
    seed: int | None = None,
) -> pd.DataFrame:
    """How much a player has to choose from: a row for each `count` from 0 to 4.

    `moves` is the share of rolls that allow so many different moves, all entries counting as one.
    `moves_outside` leaves out the moves of tokens that are home. `on_ring` is the share at which
    the player has so many tokens on the ring. Arguments and intervals are those of `occupancy`.

    >>> choices(Rules(tokens=1), games=10, seed=1)["moves"].tolist()[2:]
    [0.0, 0.0, 0.0]
    """
    tally, settings = tally_games(rules, agents, games, seed)
    table = pd.DataFrame({"count": range(MAX_TOKENS + 1)})
    rolls = tally.rolls[:, MOVES].sum(axis=1)
    for name, kind in (("moves", MOVES), ("moves_outside", MOVES_OUTSIDE), ("on_ring", ON_RING)):
        shares = [ratio(counts, rolls) for counts in tally.rolls[:, kind].T]
        table[[name, f"{name}_low", f"{name}_high"]] = shares
    table.attrs = settings
    return table
