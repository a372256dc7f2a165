"""Moves as people type them."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamelab.patchwork import Advance, Buy, Game, Leather

DOMINO, BAR, CROSS = 1, 18, 21  # 2·1·0, 7·1·1 and 0·3·1
at = Game.from_position


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("buy 4 on a2 b2 a3", "not on offer; these are: 1, 18, 21"),
        ("buy 18 on a2 a3 a4 a5 a6", "costs 7 buttons, and you have 5"),
        ("buy 1 on i1 a2", "do not have the shape of patch 1"),
        ("buy 1 on a1 b1", "already covered at a1"),
        ("leather on c3", "no leather patch is due"),
        ("buy 1 on z9 a2", "from 'a1' to 'i9'"),
        ("sew", "is no move"),
        (Buy(99, (1, 2)), "from 1 to 33"),
        (Buy(1, (2, 1)), r"squares=\(1, 2\)"),
    ],
)
def test_an_illegal_move_is_told_why(move, reason):
    with pytest.raises(ValueError, match=reason):
        at([DOMINO, BAR, CROSS, 4], ["a1", ""]).play(move)


@given(st.lists(st.sampled_from(["buy", "1", "on", "a1", "b1", "leather"]) | st.text(max_size=4)))
def test_any_text_is_a_legal_move_or_a_value_error(words):
    game = at([DOMINO])
    legal = game.legal_moves()
    with contextlib.suppress(ValueError):
        game.play(" ".join(words))
    assert all(step.move in legal for step in game.history)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        *[(text, Advance()) for text in ("a", "Adv", "pass")],
        *[
            (text, Buy(1, (1, 2)))
            for text in ("1 c1 b1", "#1 B1C1", "buy 1 on b1 - c1", "1: c1-b1")
        ],
        ("21 b2-b5 a4c4", Buy(21, (10, 19, 27, 28, 29, 37))),
    ],
)
def test_a_move_has_short_forms(text, move):
    game = at([DOMINO, BAR, CROSS])
    game.play(text)
    assert game.history[0].move == move


@pytest.mark.parametrize("text", ["c3", "L c3", "1x1 at C3"])
def test_leather_has_short_forms(text):
    game = at([], positions=[20, 19], leather_due=1)
    game.play(text)
    assert game.history[0].move == Leather(20)


def test_one_button_is_not_plural():
    with pytest.raises(ValueError, match="costs 1 button, and you have 0"):
        at([2], buttons=[0, 0]).play("2 a1 b1 a2")
