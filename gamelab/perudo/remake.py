"""`python -m gamelab.perudo.remake` remakes the files in `data/perudo`."""

from __future__ import annotations

import functools
from collections.abc import Iterator

import numpy as np
import pandas as pd

from gamelab.core.files.paths import atomically
from gamelab.core.files.shipped import remake
from gamelab.core.model.agents import AgentLike
from gamelab.core.native.kernels import Array
from gamelab.core.runs.run import replays
from gamelab.core.runs.simulation import simulate

from .agents import AGENTS
from .agents.balanced import hand_traits
from .agents.book import (
    BOOK_FILE,
    Effort,
    Shape,
    SolvedRound,
    Stakes,
    as_arrays,
    guessed_duel,
    nearest,
    read_book,
    solve_round,
    sweep,
)
from .agents.odds import HANDS
from .analysis.advice import fit_chips
from .analysis.exploit import exploit
from .game import agent
from .rules import Round, Rules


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


UNFINISHED = BOOK_FILE.with_suffix(".unfinished")
ROUGH = Effort(75, 1e-4, 1e-3, 5)
"""Enough to learn what a round is worth, and so what a calza in a smaller one wins."""
RULE_SETS = [
    Rules(),
    Rules(calza="off"),
    *(Rules(dice=dice) for dice in (1, 2, 3)),
    Rules(calza="off", lower_face=True),
    Rules(lower_face=True),
]


def _rough(rounds: list[SolvedRound], shape: Shape, stakes: Stakes) -> SolvedRound:
    if (solved := nearest(rounds, shape, stakes)) is None:
        solved = solve_round(shape, stakes, ROUGH)
        rounds.append(solved)
    return solved


def _fine(rounds: list[SolvedRound], shape: Shape, stakes: Stakes) -> SolvedRound:
    if (solved := nearest(rounds, shape, stakes, most_misfit=1)) is None:
        solved = solve_round(shape, stakes)
        rounds.append(solved)
        with atomically(UNFINISHED) as draft, draft.open("wb") as file:
            np.savez(file, **as_arrays(rounds))  # type: ignore[arg-type]
        print(f"{shape}: a best response gains {(solved.high - solved.low) / 2:.4f}", flush=True)
    return solved


def make_book() -> dict[str, Array]:
    """Solve every round of the duel under each of `RULE_SETS`.

    It saves after every round, and goes on from there.
    """
    rounds = read_book(UNFINISHED) if UNFINISHED.exists() else []
    rough: list[SolvedRound] = []
    for rules in RULE_SETS:
        duel = guessed_duel(rules)
        if rules.calza != "off":
            # The first guess need not know whether the face may go down.
            for _ in range(3):
                sweep(rules.replace(lower_face=False), duel, functools.partial(_rough, rough))
        for _ in range(5):
            sweep(rules, duel, functools.partial(_fine, rounds))
    UNFINISHED.unlink()
    return as_arrays(rounds)


GAMES = {2: 12_000, 3: 5000, 4: 3000, 5: 2000, 6: 1600}
"""By players. A larger table has more pairs in each game."""


def chips() -> pd.DataFrame:
    """Fit the stacks among experts that use plain ICM, so that the old file plays no part."""
    expert = agent("expert", tables="icm")
    fits = [fit_chips(players, expert, games, seed=players) for players, games in GAMES.items()]
    return pd.concat(fits)


def hands() -> pd.DataFrame:
    """Fit the worth of hands among experts."""
    return fit_hands("expert", {2: 1500, 4: 500}, seed=1)


def exploitability() -> pd.DataFrame:
    """What each agent's counter wins. For `balanced`, both the exact one and a trained one."""
    found = [exploit(name, games=1000, seed=1) for name in AGENTS if name != "best"]
    found.append(exploit("balanced", seed=1, exact=False))
    return pd.concat([each.table for each in found])


MAKERS = {
    "chips.csv": chips,
    "hands.csv": hands,
    "duels.npz": make_book,
    "exploitability.csv": exploitability,
}

if __name__ == "__main__":
    remake("perudo", MAKERS, digits=3)
