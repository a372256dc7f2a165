"""`python -m gamelab.pickomino.remake [FILE…]` remakes the files in `data/pickomino`."""

from __future__ import annotations

import functools
import itertools
from typing import NamedTuple

import pandas as pd

from gamelab.core.experiments.matchups import matchup_row
from gamelab.core.files.shipped import remake
from gamelab.core.model.agents import AgentLike
from gamelab.core.runs.intervals import Interval, bounded
from gamelab.core.runs.simulation import simulate

from .agents.training import weights_from_nothing
from .analysis import FILES, SEED, SHIPPED_GAMES, shipped_seed
from .game import agent
from .notation import spelled
from .rules import Rules

LADDER = "expert", "worms", "points", "highest", "random"


class Contest(NamedTuple):
    """One agent at a table whose other seats all go to the same opponent."""

    agent: AgentLike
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


def _play(contest: Contest, games: int, seed: int) -> dict[str, object]:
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


def rolls_of_a_duel() -> pd.DataFrame:
    """Every roll of one game with fair dice, by player."""
    seats = {"casual": "highest", "expert": "expert"}
    game = simulate(Rules(), seats, 1, SEED, 1, shuffle_seats=False).replay(0)
    rolls = [(list(seats)[step.seat], spelled(step.dice)) for step in game.history if step.dice]
    return pd.DataFrame(rolls, columns=["player", "dice"])


MAKERS = {"expert.npy": weights_from_nothing, "sample_rolls.csv": rolls_of_a_duel} | {
    file: functools.partial(play_study, name, SHIPPED_GAMES) for name, file in FILES.items()
}

if __name__ == "__main__":
    remake("pickomino", MAKERS)
