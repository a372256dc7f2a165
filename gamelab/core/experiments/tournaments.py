"""Many agents, every table of them, every seat equally often."""

from __future__ import annotations

import dataclasses
import itertools
import math
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .. import checks
from ..model.agents import AgentLike
from ..model.rules import BaseRules, checked_engine
from ..native.kernels import Array
from ..native.loop import MAX_ENTRANTS
from ..runs.run import Run
from ..runs.simulation import MAX_GAMES, play_spec
from ..runs.spec import make_spec, named_agents
from ..wording import distinct

MAX_SEATINGS = 100_000


def _orders(players: int) -> list[list[int]]:
    """Williams's design: everyone has each seat equally often, and sits after everyone else."""
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(players)]
    rows = [[(place + shift) % players for place in zigzag] for shift in range(players)]
    return rows + [row[::-1] for row in rows] if players % 2 else rows


def schedule(entrants: int, players: int) -> Array:
    """One round: every table of `players` in balanced orders, a row of entrants per game."""
    orders: Any = list(itertools.permutations(range(players))) if players <= 3 else _orders(players)
    games = math.comb(entrants, players) * len(orders)
    if games > MAX_SEATINGS:
        raise ValueError(
            f"{entrants} agents at tables of {players} need {games:,} games for one round; "
            f"the limit is {MAX_SEATINGS:,}"
        )
    tables = np.array(list(itertools.combinations(range(entrants), players)), np.int64)
    return tables[:, np.array(orders)].reshape(-1, players)


def tournament(
    rules: BaseRules,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike],
    games: int = 1000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    players: int | None = None,
    record: int = 0,
    move_limit: int | None = None,
    on_error: str = "raise",
    checkpoint: str | os.PathLike[str] | None = None,
    progress: bool = True,
) -> Run:
    """Play every table of `players` among the agents, with `games` rounded up to whole rounds.

    The result is a `Run` for `ratings` and `head_to_head`; the other arguments are `simulate`'s.

    >>> from gamelab import mensch
    >>> run = tournament(mensch.Rules(), ["ad-eager", "ad-hedge", "random"], 100, 1, players=2)
    >>> run.summary()["games"].tolist()
    [68, 68, 68]
    """
    engine = checked_engine(rules)
    if engine.players[-1] < 2:
        raise ValueError(f"{engine.title} is for one player, so has no tournament: use matchups")
    fewest = max(engine.players[0], 2)
    entrants, labels = named_agents(engine, agents, fewest, MAX_ENTRANTS)
    most = min(engine.players[-1], len(entrants))
    if players is None:
        players = min(max(engine.usual_players, fewest), most)
    seatings = schedule(len(entrants), checks.whole("players", players, fewest, most))
    rounds = math.ceil(checks.whole("games", games, 1, MAX_GAMES) / len(seatings))
    rounds = min(rounds, MAX_GAMES // len(seatings))
    spec = make_spec(rules, entrants[:players], seed, False, move_limit)
    spec = dataclasses.replace(spec, agents=entrants, labels=distinct(labels), schedule=seatings)
    games = rounds * len(seatings)
    return play_spec(spec, games, jobs, progress, record, on_error, checkpoint, seed is not None)
