"""Advice with controls."""

from __future__ import annotations

from typing import Any

import pandas as pd

from gamelab.core.model.rules import checked_rules
from gamelab.core.solvers.training import TrainedAgent
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore

from ..analysis.advice import advise
from ..plots.sheets import plot_advice
from ..rules.options import USUAL, Rules

MIDGAME = "3 3 5 . . / 3 1 5 . . / 2 1 . . . / 2 . . . . / . . . . ."
ENDGAME = "11123 / 44423 / 55523 / 666.. / 12..."
ROLLS = ("1 1", "2 2", "3 3", "1 2", "2 3", "3 5", "4 6", "6 3")
ADVICE_SHOWN = 5


def explore_advice(rules: Rules | None = None, trained: TrainedAgent | None = None) -> Explorer:
    """Where a roll should go on a sheet that you type."""
    rules = checked_rules(rules, Rules)

    def draw(ax: Any, grid: str, roll: str) -> pd.DataFrame:
        advice = advise(grid, roll, rules, trained)
        plot_advice(advice, ax=ax)
        return advice.head(ADVICE_SHOWN)

    cells = ["1"] + ["."] * (rules.size**2 - 1)
    fresh = " / ".join(" ".join(cells[row :: rules.size]) for row in range(rules.size))
    usual = (rules.size, rules.faces) == (USUAL.size, USUAL.faces)
    sheets = (MIDGAME, fresh, ENDGAME) if usual else (fresh,)
    rolls = ("5 1", *ROLLS) if usual else ROLLS[: min(rules.faces, 3)]
    grid = controls.text("your sheet", sheets[0], examples=sheets, width=500)
    roll = controls.text("roll", rolls[0], examples=rolls)
    return explore(draw, "crisscross-advice", (7.5, 4.3), grid=grid, roll=roll)
