"""The figure of agents' scores."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.wording import percent
from gamelab.ui.plots import theme
from gamelab.ui.plots.colours import INK
from gamelab.ui.plots.labels import formatted

from ..analysis.random_grids import MAX_MARK, PERSONS_SCORE

MOST_BARS = 50


@theme.plot(height=4.8)
def plot_solo_scores(scores: pd.DataFrame, mark: int = PERSONS_SCORE, ax: Any = None) -> Axes:
    """A histogram for each agent of `solo_scores`, with its mean, and a score marked."""
    checks.table("scores", scores, ["agent", "game", "score"], "solo_scores")
    if scores.duplicated(["agent", "game"]).any():
        raise ValueError(
            "scores must have each agent's games once: to compare sets of rules, give their agents "
            "different names, or draw a panel for each"
        )
    mark = checks.whole("mark", mark, -MAX_MARK, MAX_MARK)
    low, high = scores["score"].min(), scores["score"].max()
    width = math.ceil((high - low + 1) / MOST_BARS)
    edges = np.arange(low - (low - mark) % width - 0.5, high + width, width)  # none spans the mark
    found = dict(list(scores.groupby("agent", sort=False)["score"]))
    heights = [np.histogram(own, edges)[0] / len(own) for own in found.values()]
    for row, (own, colour) in enumerate(
        zip(found.values(), theme.palette(len(found)), strict=True)
    ):
        top = row - 0.85 * heights[row] / np.max(heights)
        ax.stairs(top, edges, baseline=row, fill=True, color=colour, alpha=0.8)
        ax.vlines(own.mean(), row, row - 0.3, color=INK, linewidth=1.5)
        reach = percent(own.ge(mark).mean(), 1)
        words = f"mean {formatted(own.mean(), '.1f')}\n{reach} reach {formatted(mark)}"
        ax.text(1.01, row, words, transform=ax.get_yaxis_transform(), va="bottom", size=9)
    ax.axvline(mark, color=INK, linewidth=1, linestyle="--")
    ax.text(mark, -0.9, f" a person's {mark}" if mark == PERSONS_SCORE else "", va="center", size=9)
    ax.set_yticks(range(len(found)), map(theme.literal, found), va="bottom")
    ax.set_ylim(len(found) - 0.95, -1.05)
    ax.grid(axis="y")
    name, best = max(found.items(), key=lambda item: item[1].mean())
    title = f"{name} averages {formatted(best.mean(), '.1f')}, and reaches {formatted(mark)}"
    title += f" in {percent(best.ge(mark).mean(), 1)} of its games"
    return theme.finish(
        ax, title, scores, "final score", "share of games, by player", {"mark": mark}
    )
