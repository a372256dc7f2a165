"""Draw the README's picture: `python tools/overview.py`."""

from __future__ import annotations

from pathlib import Path

import seaborn as sns
from matplotlib.figure import Figure

import gamelab
from gamelab import crisscross, mensch, patchwork
from gamelab.ui.plots.labels import formatted

if __name__ == "__main__":
    gamelab.set_theme()
    figure = Figure((14, 4.4), layout="constrained")
    scores, board, quilt = figure.subplots(1, 3, gridspec_kw={"wspace": 0.08})
    grids = crisscross.score_distribution(seed=1)
    sns.histplot(grids, x="score", weights="share", discrete=True, linewidth=0, ax=scores)
    mean = formatted(grids.attrs["exact_mean"], ".1f")
    title = f"A random Criss Cross grid scores {mean} on average"
    gamelab.caption(scores, title, grids, "score", "share of grids")
    mensch.plot_board(mensch.occupancy(seed=1), "risk", ax=board)
    patchwork.plot_packing(patchwork.pack(patchwork.random_order(1), "all", "expert"), ax=quilt)
    target = Path(__file__).parents[1] / "docs" / "overview.png"
    gamelab.export(figure, target, dpi=90, overwrite=True)
