"""The stacks that dice stand for, fitted to games that are played out."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy import special

from gamelab.core import checks, progress
from gamelab.core.model.agents import AgentLike, label_of, resolve
from gamelab.core.model.rules import checked_rules
from gamelab.core.native.kernels import Array
from gamelab.core.runs.intervals import Z
from gamelab.core.runs.simulation import simulate

from ..game import Game
from ..rules.options import MAX_PLAYERS, Rules

MAX_GAMES = 1_000_000
RANDOM_TABLES = 200


def _places_from(
    rules: Rules, counts: Array, agent: AgentLike, games: int, seed: int, jobs: int
) -> Array:
    """Each seat's place in the finished games from a table, a row per game."""
    start = Game.from_position(counts.tolist(), rules=rules, dice="manual", seed=0)
    rows = simulate(rules, [agent] * len(counts), games, seed, jobs, start=start).games
    return rows["place"][rows["finished"]].to_numpy().reshape(-1, len(counts))


def fit_chips(
    players: int = 4,
    agent: AgentLike = "idm",
    games: int = 4000,
    seed: int | None = None,
    jobs: int = -1,
    *,
    rules: Rules | None = None,
) -> pd.DataFrame:
    """The `chips` that 1 to 5 `dice` stand for, if ICM is to say who outlasts whom.

    Copies of one agent play on from random tables. One die is one chip, and the others have an
    interval. If dice were chips, five dice would be five.
    """
    rules = checked_rules(rules, Rules)
    players = checks.whole("players", players, 2, MAX_PLAYERS)
    games = checks.whole("games", games, RANDOM_TABLES, MAX_GAMES)
    seed = checks.seed(seed)
    rng = np.random.default_rng(seed)
    features = []
    results = []
    first, second = np.triu_indices(players, 1)
    with progress(RANDOM_TABLES, "tables") as advance:
        for number in range(RANDOM_TABLES):
            counts = rng.integers(1, rules.dice + 1, players)
            share = len(range(number, games, RANDOM_TABLES))
            its_seed = int(rng.integers(checks.MAX_SEED))
            places = _places_from(rules, counts, agent, share, its_seed, jobs)
            indicators = np.eye(rules.dice)[counts - 1, 1:]
            features.append(indicators[first] - indicators[second])
            results.append(
                [(places[:, first] < places[:, second]).sum(axis=0), [len(places)] * len(first)]
            )
            advance(1)
    ahead, played = np.swapaxes(results, 0, 1)
    logs, errors = _logistic_fit(np.array(features), ahead, played)
    columns = {"players": players, "dice": range(1, rules.dice + 1)}
    ends = {"chips": 0, "chips_low": -Z, "chips_high": Z}
    table = pd.DataFrame(
        columns | {name: np.exp([0, *(logs + z * errors)]) for name, z in ends.items()}
    )
    table.attrs = {"agent": label_of(resolve(Game.engine, agent)), "games": games, "seed": seed}
    return table


def _logistic_fit(features: Array, ahead: Array, played: Array) -> tuple[Array, Array]:
    """Newton's method on arrays by table and pair. The errors treat a table as one draw."""
    logs = np.zeros(features.shape[-1])
    ridge = 1e-3  # keeps the fit finite when the bigger hand always wins
    for _ in range(100):
        chance = special.expit(features @ logs)
        scores = np.einsum("tp,tpf->tf", ahead - played * chance, features)
        curvature = np.einsum("tp,tpf,tpg->fg", played * chance * (1 - chance), features, features)
        inverse = np.linalg.inv(curvature + ridge * np.eye(len(logs)))
        logs += np.clip(inverse @ (scores.sum(axis=0) - ridge * logs), -1, 1)
    return logs, np.sqrt(np.diag(inverse @ scores.T @ scores @ inverse))
