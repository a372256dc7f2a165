"""Moves and positions as people type them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamelab.mensch import Game, Move
from tests.mensch.positions import at


@pytest.mark.parametrize(
    ("texts", "move"),
    [
        (["1", "t1", "Token 1", "1x", "15-21", "15 > 21", "15 to 21 hits"], Move(1, 15, 21, True)),
        (["15x21", "from 15", "token 1 from 15 to 21", "15/21*"], Move(1, 15, 21, True)),
        (["enter", "IN", "2 enters", "-1 to 0"], Move(2, -1, 0)),
        (["3", "token 3 enter"], Move(3, -1, 0)),
    ],
)
def test_a_move_has_short_forms(texts, move):
    for text in texts:
        game = at([[3, 15], [1]], 6)
        game.play(text)
        assert game.history[0].move == move, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("15-20", "a 6 does not take token 1 to 20"),
        ("16-22", "no token is on 16"),
        ("token 0 from 15 to 21", "token 0 is not on 15"),
        ("0 enters", "token 0 is not waiting"),
        ("7", "is no move"),
    ],
)
def test_a_move_that_does_not_fit_is_refused_with_the_legal_ones(text, message):
    with pytest.raises(ValueError, match=f"{message}.*the moves are: token 0 from 3 to 9"):
        at([[3, 15], [1]], 6).play(text)


def test_a_position_can_be_typed():
    expected = at([[3, 18], [], [41]]).view().tokens
    for typed in ("3 18 / / 41", "3,18 | none | 41", ["3, 18", "", [41]]):
        assert Game.from_position(typed, dice="manual").view().tokens == expected
    with pytest.raises(ValueError, match=r"yellow's tokens.* from -1 to 43, not 44"):
        Game.from_position("3 / 44")


@pytest.mark.parametrize(
    ("tokens", "rules", "reason"),
    [
        ([-1, 5], {}, "it takes a six"),
        ([40, 5], {"home": "stay"}, "it is home"),
        ([42, 5], {"home": "exact"}, "a 2 would overshoot"),
        ([42, 5], {}, "bounce back"),
        ([3, 5], {}, "in the way"),
        ([9, 0], {"clear_start": True}, "demand another move"),
    ],
)
def test_a_token_that_cannot_move_says_why(tokens, rules, reason):
    with pytest.raises(ValueError, match=f"token 0 cannot move, since .*{reason}"):
        at([tokens, []], 2, **rules).play("Token 0")


@given(st.text() | st.from_regex(r"(token)? *-?\d{0,3}", fullmatch=True))
def test_any_text_is_a_move_or_a_clear_refusal(text):
    game = at([[3, 18], [1]], 3)
    try:
        game.play(text)
    except ValueError:
        assert game.history == ()
    else:
        assert len(game.history) == 1
