"""How long each explorer in the notebooks takes to follow a control, at its default size."""

from __future__ import annotations

import contextlib
import io
import statistics
import time
from collections.abc import Iterator
from typing import Any

from gamelab.core import wiring
from gamelab.ui.pages import notebooks
from tests.support.notebooks import Reader

from .measure import Row

REDRAWS = 7


def _milliseconds(explorer: Any) -> float:
    times = []
    for seed in range(2, 2 + REDRAWS):
        began = time.process_time()
        explorer.set(**{"seed": seed} if "seed" in explorer.controls else {})
        times.append(time.process_time() - began)
        if explorer.error:
            raise explorer.error
    return 1000 * statistics.median(times)


def _timed(notebook: str) -> dict[str, float]:
    reader = Reader(notebook)
    last = [cell for cell in reader.cells if "explore" in cell][-1:]
    with contextlib.redirect_stdout(io.StringIO()):  # what a cell prints is no row
        explorers = reader.read(until=last[0]).explorers if last else []
    return {explorer._name: _milliseconds(explorer) for explorer in explorers}


def speed() -> Iterator[Row]:
    """A row per game, with its quickest and its slowest explorer."""
    for game in wiring.games:
        names = [path.stem for path in notebooks.find([f"_{game}_"])]
        times = {name: ms for notebook in names for name, ms in _timed(notebook).items()}
        slowest = max(times, key=times.__getitem__)
        result = f"{min(times.values()):.0f} to {times[slowest]:.0f} ms (`{slowest}`)"
        work = f"A redraw of the {len(times)} explorers in the notebooks on `{game}`"
        yield Row(work, result, "about 300 ms", times[slowest] < 350)
