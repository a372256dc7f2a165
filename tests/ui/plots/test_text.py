import math
from pathlib import Path

import pandas as pd
import pytest

import gamelab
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


@pytest.mark.parametrize("ending", ["md", "tex", None])
def test_a_year_is_no_count_and_two_heads_stay_apart(ending):
    table = pd.DataFrame({"my_agent": [1], "my agent": [2], "year": [2024], "games": [3000]})
    table = table.assign(Geburtsjahr=1987.0, play_id=12345, games_per_year=4000)
    text = table_html(table)
    if ending:
        gamelab.export(table, f"table.{ending}")
        text = Path(f"table.{ending}").read_text(encoding="utf-8").replace("\\_", "_")
    for wanted in ("my_agent", "my agent", "play id", "2024", "1987", "12345", "3,000", "4,000"):
        assert wanted in text.replace("{,}", ",")
    assert "1987." not in text


def test_a_hint_leaves_out_the_moves_that_were_not_weighed_but_for_its_choice():
    assert "third" not in hint([2, 1, math.nan])
    unweighed = hint([math.nan] * 3)
    assert "first" in unweighed
    assert "second" not in unweighed


def test_a_hint_says_so_if_its_choice_has_not_the_highest_value():
    assert "not go by these values" in hint([1, 2, 0])
    assert "not go by these values" not in hint([2, 2, 0])
