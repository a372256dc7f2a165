"""The advice for a real table."""

import pytest

import gamelab
from gamelab import patchwork
from gamelab.patchwork import Rules
from tests.support.explorers import drive


@pytest.mark.slow
def test_every_control_of_the_advice_works():
    texts = {
        "circle": ["9 21"],
        "mine": ["a1-c4"],
        "theirs": ["a1-i6"],
        "buttons": ["9 0"],
        "income": ["0 1"],
        "steps": ["2 9"],
    }
    choices = ["bonus", "leather"]  # which this position does not allow
    drive(patchwork.explore_advice(), texts, may_refuse=choices, inert=choices)


def test_the_advice_says_when_it_is_not_your_turn():
    with pytest.warns(gamelab.TuningWarning):
        explorer = patchwork.explore_advice(Rules(patches=[(1, 1, 0, "##")], track=3))
    explorer.set(steps="2 1")
    assert "not your turn" in str(explorer.error)
