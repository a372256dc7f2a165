"""`python -m gamelab.pickomino.remake [FILE…]` remakes the files in `data/pickomino`."""

from __future__ import annotations

import functools

import pandas as pd

from gamelab.core.files.shipped import remake
from gamelab.core.runs.simulation import simulate

from .agents.training import weights_from_nothing
from .analysis.studies import FILES, SEED, SHIPPED_GAMES, play_study
from .notation import spelled
from .rules.options import Rules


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
