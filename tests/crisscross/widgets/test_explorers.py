"""The explorers."""

from gamelab import crisscross
from tests.support.explorers import drive

FRESH = "1.... / ..... / ..... / ..... / ....."


def test_grids_and_rolls_can_be_typed():
    drive(crisscross.explore_advice(), {"grid": [FRESH], "roll": ["66", "b, c"]})
