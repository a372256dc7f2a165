"""How much a good hand helps, for the luck of a roll."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pandas as pd

from gamelab.core.model.agents import AgentLike
from gamelab.core.runs.run import replays
from gamelab.core.runs.simulation import simulate

from ..agents.estimate import hand_traits
from ..rules.hands import HANDS
from ..rules.options import Rules
from ..rules.rulebook import Round


def _rounds(agent: AgentLike, players: int, games: int, seed: int) -> Iterator[Round]:
    run = simulate(Rules(), [agent] * players, games, seed, record=games)
    for game in replays(run, games):
        yield from (past for past in game.view().past_rounds if not past.palifico)


def fit_hands(agent: AgentLike, games: dict[int, int], seed: int) -> pd.DataFrame:
    """By `dice`: how much less often a duel's round is lost per `paco`, and per die `alike`.

    It is a least-squares fit to `games` by number of players. At a table of n, a hand is taken to
    matter 2/n as much.
    """
    traits = dict(zip(HANDS, hand_traits(), strict=True))
    rows = []
    for players, count in games.items():
        for past in _rounds(agent, players, count, seed):
            alive = sum(map(bool, past.hands))
            for seat, hand in enumerate(past.hands):
                safer = 1 / alive - (seat == past.loser)
                rows.append((len(hand), safer, *traits[hand] * 2 / alive))
    seen = pd.DataFrame(rows, columns=["dice", "safer", "paco", "alike"]).query("dice > 0")
    fits = [
        (dice, *np.linalg.lstsq(hands[["paco", "alike"]], hands["safer"], rcond=1e-6)[0])
        for dice, hands in seen.groupby("dice")
    ]
    return pd.DataFrame(fits, columns=["dice", "paco", "alike"])
