"""The stored result of notebook 06's search for a strategy that fits in a sentence."""

from __future__ import annotations

import pandas as pd

from gamelab.core.files.shipped import shipped_table


def shipped(name: str) -> pd.DataFrame:
    """A stored experiment. There is one, "rules_of_thumb": the winners of notebook 06's search.

    A row for the "article" or "official" `rules` and a `length` has the winner's `styles` and
    `tactic`, and its share of wins against three of `opponent` in `games` new to the search.

    >>> shipped("rules_of_thumb")["length"].tolist()
    [1, 2, 3, 1, 2, 3]
    """
    return shipped_table("mensch", name, {"rules_of_thumb": "rules_of_thumb.csv"})
