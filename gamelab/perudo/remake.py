"""`python -m gamelab.perudo.remake` remakes the files in `data/perudo`."""

from __future__ import annotations

import pandas as pd

from gamelab.core.files.shipped import remake

from .agents.catalogue import AGENTS
from .agents.duel.training import make_book
from .analysis.dice_as_chips import fit_chips
from .analysis.exploiting.exploit import exploit
from .analysis.good_hands import fit_hands
from .game import agent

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
    """What each agent's counter wins. For `balanced`, both the exact one and one that practises."""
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
