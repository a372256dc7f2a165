import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamelab.core.model.notation import parse_dice

WORM = {"w": 6, "worm": 6}
TYPED = ["1 2 2 w", "1,2,2,W", "122w", "{1, 2, 2, worm}", "[1; 2; 2; 6]", "⚀⚁⚁⚅", " 12 26\n"]


@pytest.mark.parametrize("dice", [*TYPED, [1, 2, 2, "w"], (1, 2, 2, 6), np.array([1, 2, 2, 6])])
def test_dice_are_read_as_people_type_them(dice):
    assert parse_dice(dice, words=WORM) == (1, 2, 2, 6)


@pytest.mark.parametrize(
    "dice",
    ["a 1, two 2s and a worm", "1 2x2 w", "1-2-2-w", "one two two worm", "one 1, 2 twos, 1 worm"],
)
def test_dice_may_be_counted_or_spelled(dice):
    assert parse_dice(dice, words=WORM) == (1, 2, 2, 6)


def test_a_number_before_a_plural_is_a_count():
    words = WORM | {"worms": 6}
    assert parse_dice("2 worms", words=words) == parse_dice("double worm", words=words) == (6, 6)
    assert parse_dice("2, worms", words=words) == parse_dice("2 worm", words=words) == (2, 6)


def test_digits_stay_together_on_dice_with_many_faces():
    assert parse_dice("12 1 2", faces=12) == (12, 1, 2)


@pytest.mark.parametrize("dice", ["1 7", "0", "1.5", "-1", "1x", [7], 122])
def test_a_face_that_the_die_lacks_is_refused(dice):
    with pytest.raises(ValueError, match="1 to 6"):
        parse_dice(dice)


@pytest.mark.parametrize("dice", [{1, 2}, None, True, [1.0], [[1]], {1: 2}, b"12"])
def test_other_things_are_not_dice(dice):
    with pytest.raises(TypeError, match="dice"):
        parse_dice(dice)


@given(st.text() | st.text("0123456789w ,;{}-."))
def test_any_text_gives_faces_or_a_value_error(text):
    with contextlib.suppress(ValueError):
        assert set(parse_dice(text, words=WORM)) <= {1, 2, 3, 4, 5, 6}
