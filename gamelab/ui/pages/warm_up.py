"""Compiling the games before they are needed. As a program, it ends with its server."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Sequence

import psutil

from gamelab.core import wiring

LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


def compile_games(names: Sequence[str]) -> None:
    """Use what a reader uses first: every game's table, and then its runs and post-mortems."""
    # Imported here, so that the program has lowered its priority by now.
    from gamelab.core.experiments.post_mortem import analyse
    from gamelab.core.runs.simulation import simulate

    packages = [wiring.games[name] for name in names or wiring.games]
    for package in packages:
        table = package().Table(seed=1)
        table.hint()
        table.game.play(table.game.legal_moves()[0])
    for package in packages:
        run = simulate(package().Rules(), ["random"] * 2, 1, seed=1, progress=False)
        analyse(run.replay(0))


def _end_with(server: psutil.Process) -> None:
    server.wait()
    os._exit(0)  # the cache is written a whole file at a time


if __name__ == "__main__":
    threading.Thread(target=_end_with, args=[psutil.Process(int(sys.argv[1]))], daemon=True).start()
    psutil.Process().nice(LOWEST_PRIORITY)
    compile_games(sys.argv[2:])
