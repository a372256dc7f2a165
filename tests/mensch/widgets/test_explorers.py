"""The explorer for advice."""

import pytest

from gamelab import mensch
from tests.support.explorers import drive


@pytest.mark.slow
def test_every_control_of_the_advice():
    texts = {"blue": ["2 38"], "yellow": ["none"], "red": ["41, 35"], "green": ["5"]}
    inert = ["start_on_board"]
    drive(mensch.explore_advice(), texts, may_refuse=["tokens"], inert=[*inert, "tokens"])


def test_an_empty_seat_has_no_tokens_to_type_or_move():
    explorer = mensch.explore_advice()
    explorer.set(players=2, to_move="green")
    assert "green has no tokens in a game of 2 players" in str(explorer.error)
    assert [explorer.controls[name].disabled for name in ("yellow", "red")] == [False, True]
