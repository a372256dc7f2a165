"""The figure of advice for a player who faces a bid."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.wording import percent
from gamelab.ui.plots import charts, theme
from gamelab.ui.plots.colours import GREY

from .rules import CALLS

LISTED_RAISES = 8


@theme.plot(height=4.2)
def plot_advice(advice: pd.DataFrame, ax: Any = None) -> Axes:
    """The calls and the best raises of `advise`, beside the balanced mix if that is known."""
    checks.table("advice", advice, ["move", "value"], "advise")
    if advice["move"].duplicated().any():
        raise ValueError("advice must be for one position and one set of rules, but repeats a move")
    mixed = advice.reindex(columns=["move", "mix"]).query("mix > 0")
    mixed = mixed.sort_values("mix", ascending=False)
    if advice["value"].isna().all():
        raise ValueError("advice must be that of an agent which values its moves")
    if mixed.empty:
        title = f"The best move is {_draw_values(ax, advice)}"
    elif "chance" not in advice:
        title = f"Balanced play: {_draw_mix(ax, mixed)}"
    else:
        left, right = theme.panels(ax, 1, 2, width_ratios=[3, 2])
        title = f"Against an ordinary table: {_draw_values(left, advice)}."
        title += f" Against one who studies you: {_draw_mix(right, mixed)}"
    return theme.finish(ax, title, advice)


def _colours(moves: Iterable[object]) -> list[str]:
    dudo, calza, bid = theme.palette(3)
    return [{"dudo": dudo, "calza": calza, "pass": GREY}.get(str(move), bid) for move in moves]


def _draw_mix(ax: Axes, mixed: pd.DataFrame) -> str:
    """Bars for how often to make each move. Returns the commonest, in words."""
    shown = mixed.head(LISTED_RAISES + 2)
    moves = list(map(str, shown["move"]))
    charts.bars(ax, moves, shown["mix"], ".0%", _colours(moves))
    ax.set(xlim=(0, 1.15), ylim=(max(len(moves), 4) - 0.4, -0.6), xticks=[0, 0.5, 1])
    ax.set_xlabel("how often, in balanced play")
    charts.shares(ax.xaxis)
    move = (
        moves[0] if moves[0] == "pass" else f"{'call' if moves[0] in CALLS else 'bid'} {moves[0]}"
    )
    share = shown["mix"].iloc[0]
    return f"always {move}" if len(mixed) == 1 else f"{move} in {percent(share)} of such rounds"


def _draw_values(ax: Axes, advice: pd.DataFrame) -> str:
    """Bars for the values. Returns the best move, in words."""
    rows = advice.reindex(columns=["value", "chance"]).assign(move=advice["move"].map(str))
    call = rows["move"].isin(CALLS)
    shown = rows[call | ((~call).cumsum() <= LISTED_RAISES)]
    present = advice.attrs.get("present", 0.0)
    labels = [
        move if np.isnan(chance) else f"{move} ({percent(chance)})"
        for move, chance in zip(shown["move"], shown["chance"], strict=True)
    ]
    charts.bars(ax, labels, shown["value"], ",.3f", _colours(shown["move"]), start=present)
    if "chance" in advice:
        ax.set_xlabel(f"expected payout; the line is that before the round, {present:,.3f}")
        ax.set_ylabel("move (chance of being right)")
    else:
        ax.set(xlabel=advice.attrs.get("unit", "value"), ylabel="move")
    move, chance = shown[["move", "chance"]].iloc[0]
    return move if np.isnan(chance) else f"{move}, which is right {percent(chance)} of the time"
