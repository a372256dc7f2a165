"""What do agents score alone?"""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import pandas as pd

from gamelab.core import checks
from gamelab.core.model.agents import AgentLike
from gamelab.core.model.rules import checked_rules
from gamelab.core.runs.simulation import simulate
from gamelab.core.runs.spec import named_agents
from gamelab.core.wording import distinct

from ..game import Game
from ..rules.options import Rules
from .random_grids import random_scores

MAX_COMPARED = 8
MAX_GAMES = 1_000_000
FILLING = "random filling"


def by_name(agents: Any) -> dict[str, AgentLike]:
    """A user's list or dict of agents to compare, each under a name of its own."""
    players, labels = named_agents(Game.engine, agents, 1, MAX_COMPARED)
    return dict(zip(distinct(labels), players, strict=True))


def solo_scores(
    agents: Any,
    games: int | Sequence[int] = 1000,
    seed: int | None = None,
    *,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """Each agent's scores alone, all on the same dice: `agent`, `game` and `score`.

    `games` may be a list with a number for each agent. Grids filled at random come first, under the
    name "random filling".

    >>> solo_scores(["greedy"], games=10, seed=1).groupby("agent", sort=False).size().to_dict()
    {'random filling': 10, 'greedy': 10}
    """
    players = by_name(agents)
    rules = checked_rules(rules, Rules)
    seed = checks.seed(seed)
    if FILLING in players:
        raise ValueError(f"agents must not have the name {FILLING!r}, which is taken")
    if isinstance(games, numbers.Number):
        games = [checks.whole("games", games, 2, MAX_GAMES)] * len(players)
    counts = checks.wholes("games", games, 2, MAX_GAMES, fewest=len(players), most=len(players))
    scores = {FILLING: random_scores(max(counts), rules, seed)}
    for (name, player), count in zip(players.items(), counts, strict=True):
        scores[name] = simulate(rules, [player], count, seed).games["score"].to_numpy(int)
    parts = [
        pd.DataFrame({"agent": name, "game": range(len(found)), "score": found})
        for name, found in scores.items()
    ]
    table = pd.concat(parts, ignore_index=True)
    table.attrs = {"rules": repr(rules), "seed": seed}
    return table
