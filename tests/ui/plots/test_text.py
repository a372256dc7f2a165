import math

import pandas as pd

from gamelab.core.wording import ChanceUnit
from gamelab.ui.plots.text import hint_html, table_html


def hint(values, unit="points"):
    table = pd.DataFrame({"move": ["first", "second", "third"], "value": values})
    table.attrs["unit"] = unit
    return hint_html(table)


def test_a_format_is_stated_and_never_guessed_from_a_name():
    assert "%" not in table_html(pd.DataFrame({"chances taken": [0.5]}))
    assert "%" not in hint([0.5, 0.2, 0.1], "chances left")
    assert "50.0%" in hint([0.5, 0.2, 0.1], ChanceUnit("odds of winning"))


def test_a_hint_leaves_out_the_moves_that_were_not_weighed_but_for_its_choice():
    assert "third" not in hint([2, 1, math.nan])
    unweighed = hint([math.nan] * 3)
    assert "first" in unweighed
    assert "second" not in unweighed


def test_a_hint_says_so_if_its_choice_has_not_the_highest_value():
    assert "not go by these values" in hint([1, 2, 0])
    assert "not go by these values" not in hint([2, 2, 0])
