"""Start-up, growth and memory of `simulate`."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import gamelab
from gamelab import mensch
from gamelab.core import wiring

from .measure import Row, memory

BATTLE = ["ad-eager", "da-eager", "ad-hedge", "da-hedge"]
FIRST_RESULT = "import gamelab; gamelab.simulate(gamelab.{}.Rules(), ['random'] * 2, 10).summary()"
FIRST_FIGURE = (
    "import io; from gamelab import pickomino\n"
    "pickomino.plot_advice(pickomino.advise('12222245')).figure.savefig(io.BytesIO())"
)


def _seconds(code: str, **environment: str) -> float:
    """From starting an interpreter until it has run some code and ended."""
    began = time.perf_counter()
    command = [sys.executable, "-c", code]
    subprocess.run(command, env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - began


def _battle_seconds(games: int) -> float:
    began = time.process_time()
    gamelab.simulate(mensch.Rules(), BATTLE, games, seed=1, jobs=1, progress=False)
    return time.process_time() - began


def speed() -> Iterator[Row]:
    """The rows of `make bench` that belong to no one game."""
    times = {g: min(_seconds(FIRST_RESULT.format(g)) for _ in range(2)) for g in list(wiring.games)}
    slowest = max(times.values())
    result = f"{min(times.values()):.1f} to {slowest:.1f} s over the five games"
    yield Row("`import gamelab` and a first run, once compiled", result, "under 3 s", slowest < 3)

    with tempfile.TemporaryDirectory() as empty:
        cold, warm = (_seconds(FIRST_FIGURE, GAMELAB_CACHE=empty) for _ in range(2))
    result = f"{cold:.1f} s with nothing compiled, then {warm:.1f} s"
    yield Row("A first figure (Pickomino advice)", result, "then under 3 s", warm < 3)

    _, small, large = map(_battle_seconds, (100, 50_000, 500_000))
    result = f"{small:.1f} s and {large:.1f} s: **{large / small:.1f}×**"
    yield Row("50,000 and 500,000 games of Mensch", result, "about 10×", large / small < 12)

    run = f"import gamelab; gamelab.simulate(gamelab.mensch.Rules(), {BATTLE}, 10**6).summary()"
    yield memory("A million games of Mensch, with their summary", run, 500)
