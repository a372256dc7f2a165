"""The shipped studies."""

import numpy as np
import pandas as pd
import pytest

import gamelab
from gamelab import pickomino
from gamelab.pickomino.analysis.studies import STUDIES, play_study


@pytest.mark.parametrize("name", STUDIES)
def test_a_shipped_study_agrees_with_a_small_live_run(name):
    shipped, live = pickomino.shipped(name), play_study(name, 60)
    labels = ["agent", "opponent", "players", "flip_returned"]
    pd.testing.assert_frame_equal(shipped[labels], live[labels])
    assert list(shipped) == list(live)
    spread = np.sqrt(shipped["win"] * (1 - shipped["win"]) / 60)
    assert (abs(live["win"] - shipped["win"]) < 3.3 * spread + 1 / 60).all()
    assert (abs(live["turns"] - shipped["turns"]) < live["turns_high"] - live["turns_low"]).all()


@pytest.mark.parametrize(
    ("agent", "below", "games"),
    [("highest", "random", 30), ("points", "highest", 200)],
)
def test_a_low_rung_of_the_ladder_beats_the_next_in_fresh_games(agent, below, games):
    # Notebook 04's verdicts do the same for the upper rungs.
    duels = gamelab.matchups(pickomino.Rules(), agent, below, games, seed=3, jobs=1)
    assert duels["win_low"][0] > 0.5
