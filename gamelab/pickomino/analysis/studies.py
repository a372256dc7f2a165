"""The stored studies of whole games, which notebook 04 reads and can play again."""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import pandas as pd

from gamelab.core.experiments.matchups import matchup_row
from gamelab.core.files.shipped import shipped_table
from gamelab.core.runs.intervals import Interval, bounded
from gamelab.core.runs.simulation import simulate

from ..game import agent
from ..rules.options import Rules

SHIPPED_GAMES = 20_000
SEED = 5_000
LADDER = "expert", "worms", "points", "highest", "random"


class Contest(NamedTuple):
    """One agent at a table whose other seats all go to the same opponent."""

    agent: Any
    opponent: str
    players: int = 2
    flip_returned: bool = False
    begins: bool = False  # rather than taking each seat equally often


STUDIES = {
    "ladder": [Contest(*pair) for pair in itertools.combinations(LADDER, 2)],
    "stealing": [
        Contest(agent("worms", steal=weight), "worms", players)
        for players in (2, 4)
        for weight in (0, 2, 4)
    ],
    "first": [Contest("expert", "expert", players, begins=True) for players in (2, 4, 7)],
    "returned": [Contest("expert", "worms", 2, flip) for flip in (False, True)],
}
FILES = {name: f"{name}.csv" for name in STUDIES}


def _play(contest: Contest, games: int, seed: int) -> dict[str, Any]:
    rules = Rules(flip_returned=contest.flip_returned)
    seats = [contest.agent] + [contest.opponent] * (contest.players - 1)
    run = simulate(rules, seats, games, seed, shuffle_seats=not contest.begins)
    rows = run.games
    record = matchup_row(run)
    own = rows[rows["player"] == 0]
    turns = Interval.mean(rows.groupby("game")["turns"].sum())
    return {
        "agent": run.agents[0],
        "opponent": contest.opponent,
        "players": contest.players,
        "flip_returned": contest.flip_returned,
        "games": games,
        **bounded("win", Interval.of(record, "win")),
        **bounded("turns", turns),
        "margin": record["lead"],
        "steals": own["steals"].mean(),
        "p_bust": own["busts"].sum() / own["turns"].sum(),
    }


def play_study(name: str, games: int) -> pd.DataFrame:
    """A study, played afresh. Each contest has the seed after that of the one before."""
    contests = enumerate(STUDIES[name], shipped_seed(name))
    return pd.DataFrame(_play(contest, games, seed) for seed, contest in contests)


def shipped_seed(name: str) -> int:
    """The seed of a shipped study."""
    return SEED + 100 * list(STUDIES).index(name)


def shipped(name: str) -> pd.DataFrame:
    """The shipped result of "ladder", "stealing", "first" or "returned": a row per contest.

    `agent` plays at a table of `players` that is otherwise all `opponent`. `win` is its share of
    wins, `margin` its lead in worms over the best of the others, and `steals` and `p_bust` its
    steals per game and busts per turn. `turns` is the length of a game.

    >>> shipped("first")["players"].tolist()
    [2, 4, 7]
    """
    table = shipped_table("pickomino", name, FILES)
    table.attrs = {"study": name, "games": int(table["games"][0]), "seed": shipped_seed(name)}
    return table
