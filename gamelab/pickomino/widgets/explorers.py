"""The explorer of a roll."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes

from gamelab.core.model.notation import read_numbers
from gamelab.ui.plots.text import show as show_table
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore

from ..analysis.advice import advise, keep_odds
from ..analysis.tile_odds import turn_odds
from ..analysis.turn_problem import FULL, OBJECTIVES, Problem
from ..notation import typed_dice
from ..plots.turns import plot_advice, plot_keep_odds, plot_turn_odds

ROLL = "1 2 2 2 2 2 4 5"
OTHER_ROLLS = "1 2 3 3 4 4 4 w", "1 1 3 4 5 5 w w"
SHOWN = ["move", "count", "value", "cost", "p_bust", "mean_points", "then"]
HEADINGS = {"count": "dice", "p_bust": "chance of a bust", "mean_points": "mean total if no bust"}


def _table(centre: str, steal: str, own_top: int) -> dict[str, Any]:
    full = centre.strip().lower() in ("", "all")
    return {
        "centre": FULL if full else read_numbers("centre", centre, spans=True),
        "steal": read_numbers("opponents' tops", steal, spans=True) if steal.strip() else (),
        "own_top": own_top or None,
    }


def explore_advice() -> Explorer:
    """The best keep for any roll on any table, the spread of totals, and each tile's chance."""

    def draw(ax: Axes, roll: str, kept: str, objective: str, show: str, **table: Any) -> Any:
        dice = typed_dice("roll", roll)
        position = {"kept": typed_dice("kept", kept), "objective": objective, **_table(**table)}
        if not dice:
            plot_turn_odds(turn_odds(**position), ax)
            return "With no roll given, this is the outlook from the dice kept."
        advice = advise(roll, **position)
        if show == "tiles" or advice.empty:
            plot_turn_odds(turn_odds(roll, **position), ax)
        elif show == "totals":
            plot_keep_odds(keep_odds(Problem(roll, **position)), ax)
        else:
            plot_advice(advice, ax)
        if advice.empty:
            return "The roll shows no new face: a bust."
        show_table(advice[SHOWN].rename(columns=HEADINGS), {HEADINGS["p_bust"]: ".1%"})
        return None

    views = [("the keeps", "keeps"), ("final totals", "totals"), ("each tile's chance", "tiles")]
    inputs = {
        "roll": controls.text("roll", ROLL, "e.g. 1 2 2 3 5 5 w w", OTHER_ROLLS),
        "kept": controls.text("dice kept", placeholder="none, or e.g. w w 4"),
        "centre": controls.text("centre", "", "all, or e.g. 21-25 28", ["21-23", "29-36"]),
        "steal": controls.text("opponents' tops", "", "none, or e.g. 26 28", ["26 28"]),
        "own_top": controls.menu("own top tile", 0, [("none", 0), *((str(t), t) for t in FULL)]),
        "objective": controls.menu("play for", "worms", OBJECTIVES),
        "show": controls.menu("show", "keeps", views),
    }
    return explore(draw, "pickomino-roll", (7.5, 3.6), **inputs)
