"""The explorer of a roll."""

import pytest

from gamelab import pickomino
from tests.support.explorers import drive

TABLES = {"centre": ["21-24, 35"], "steal": ["26 30"]}


def with_few_tops(explorer):
    """The explorer with only the extremes in its long menu of tiles."""
    explorer.controls["own_top"].options = [21, 36, 0]
    explorer.set(own_top=0)
    return explorer


def title(ax):
    return " ".join(ax.get_title().split())


@pytest.mark.slow
def test_the_roll_explorer_takes_every_control_to_its_extremes():
    explorer = with_few_tops(pickomino.explore_advice())
    drive(explorer, TABLES | {"roll": ["", "wwwwwwww"], "kept": ["w"]}, ["kept"], ["kept"])
    explorer.set(roll="w 1", kept="5 5 5 4 4 4")
    assert title(explorer.figure.axes[0]).startswith("Keep the worm")
    explorer.set(roll="4 5")
    assert "a bust" in explorer._below.value


def test_the_boxes_take_none_and_all_and_show_what_they_read():
    explorer = pickomino.explore_advice()
    usual = title(explorer.figure.axes[0])
    assert "29.1%" in explorer._below.value
    explorer.set(kept="none", steal="None", centre="all")
    assert title(explorer.figure.axes[0]) == usual
    explorer.set(roll="ww122345", centre="21 - 23, 25;30 to 31")
    assert "1 2 2 3 4 5 w w" in explorer._read.value
    assert "21 · 22 · 23 · 25 · 30 · 31" in explorer._read.value
    explorer.set(centre="none")
    assert "at least one tile" in str(explorer.error)
