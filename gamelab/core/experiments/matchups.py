"""One agent against copies of another, and what going first is worth."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..model.agents import BEST, AgentLike, checked_agent, label_of
from ..model.rulebook import aim_of
from ..model.rules import BaseRules, checked_engine
from ..progress import progress as progress_bar
from ..runs.intervals import bounded, mean_interval, share_interval
from ..runs.run import Run, settings_of
from ..runs.simulation import MAX_GAMES, simulate
from ..runs.spec import named_agents
from ..wording import distinct

MAX_AGENTS = 200


def _several(value: Any) -> Any:
    """One agent or number as a list of it; a list or a dict as it is."""
    return [value] if isinstance(value, str | numbers.Number) or callable(value) else value


def _column(run: Run, name: str) -> Any:
    """A column as an array with a row for each game, and its players in their order."""
    return run.games[name].to_numpy().reshape(len(run), -1)


def matchup_row(run: Run) -> dict[str, Any]:
    """How player 0 of a run did, as `matchups` reports it."""
    scores = _column(run, "score")[_column(run, "finished")[:, 0]]
    row: dict[str, Any] = {"players": scores.shape[1], "games": len(run)}
    row |= bounded("win", share_interval(_column(run, "win")[:, 0]))
    row |= bounded("score", mean_interval(scores[:, 0]))
    rival = scores[:, 1:].max(axis=1) if scores.shape[1] > 1 else np.nan
    return row | bounded("lead", mean_interval(scores[:, 0] - rival))


def matchups(
    rules: BaseRules,
    agents: AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike],
    opponents: AgentLike | Sequence[AgentLike] = BEST,
    games: int = 1000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    players: int | Sequence[int] | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Each of `agents` alone at a table of each of `opponents`, all on the same dice.

    A row has `agent`, `opponent`, `players` and `games`, then the agent's `win` share, `score` and
    `lead` over the best of the others, each with its interval. `players` may list several sizes.

    >>> from gamelab import mensch
    >>> table = matchups(mensch.Rules(), ["ad-eager", "ad-hedge"], "random", games=100, seed=1)
    >>> bool(table["win_low"].min() > 0.5)
    True
    """
    engine = checked_engine(rules)
    entrants, labels = named_agents(engine, _several(agents), 1, MAX_AGENTS)
    given = checks.items("opponents", _several(opponents), 1, MAX_AGENTS)
    rivals = [checked_agent(engine, "opponents", rival) for rival in given]
    sizes = [None] if players is None else checks.items("players", _several(players), 1, 8)
    sizes = [engine.checked_players(size) for size in sizes]
    games = checks.whole("games", games, 2, MAX_GAMES)
    seed = checks.seed(seed)
    tables = list(itertools.product(sizes, rivals, zip(entrants, distinct(labels), strict=True)))
    rows = []
    with progress_bar(len(tables) * games, "games", checks.flag("progress", progress)) as advance:
        for size, rival, (agent, label) in tables:
            run = simulate(rules, [agent, *[rival] * (size - 1)], games, seed, jobs)
            rows.append({"agent": label, "opponent": label_of(rival)} | matchup_row(run))
            advance(games)
    table = pd.DataFrame(rows)
    table.attrs = {
        "rules": repr(rules),
        "games": games,
        "seed": seed,
        "aim": aim_of(rules, table["players"].max()),
    }
    return table


def starting_edge(run: Run) -> pd.DataFrame:
    """The `win` share and the `lead` over the others' mean score by `order`, where 1 began.

    >>> from gamelab import mensch
    >>> starting_edge(simulate(mensch.Rules(), ["random"] * 3, 100, seed=1))["order"].tolist()
    [1, 2, 3]
    """
    players = checks.instance("run", run, Run)._spec.players
    if players < 2:
        raise ValueError("run must have at least 2 players, so that one goes first, not 1")
    games = run.games
    first = games["seat"].where(games["started"], 0).groupby(games["game"]).transform("sum")
    order = (games["seat"] - first) % players + 1
    total = games["score"].groupby(games["game"]).transform("sum")
    lead = games["score"] - (total - games["score"]) / (players - 1)
    table = pd.DataFrame(
        {"order": place, "games": len(run)}
        | bounded("win", share_interval(games["win"][order == place]))
        | bounded("lead", mean_interval(lead[(order == place) & games["finished"]]))
        for place in range(1, players + 1)
    )
    table.attrs = settings_of(run) | {"agents": run.agents, "aim": run._spec.aim}
    return table
