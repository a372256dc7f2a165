"""What taking the luck out gains, how long a post-mortem takes, and what it leaves unexplained."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any

import pandas as pd

import gamelab
from gamelab import crisscross, mensch, patchwork, perudo, pickomino

from .measure import Row

# A game, its number of players, the games to play, and the least gain per game.
TABLES: dict[str, tuple[Any, int, int, float | None]] = {
    "Criss Cross": (crisscross, 1, 2000, 5),
    "Mensch": (mensch, 4, 1000, 8),
    "Perudo": (perudo, 2, 1000, None),
    "Pickomino": (pickomino, 2, 1000, 5),
}
# A game, the rule of thumb that both players follow, and the games to analyse.
CASUAL: dict[str, tuple[Any, str, int]] = {
    "Criss Cross": (crisscross, "greedy", 100),
    "Mensch": (mensch, "ad-hedge", 100),
    "Patchwork": (patchwork, "greedy", 10),
    "Perudo": (perudo, "idm", 100),
    "Pickomino": (pickomino, "points", 100),
}


def _timed(work: Any, *arguments: Any, **options: Any) -> tuple[Any, float]:
    began = time.process_time()
    return work(*arguments, **options), time.process_time() - began


def _gain(title: str, game: Any, players: int, games: int, least: float | None) -> Row:
    table = game.Rules(), ["expert"] * players
    gamelab.simulate(*table, 20, 1, 1, luck=True)
    _, plain = _timed(gamelab.simulate, *table, games, 2026, 1)
    run, lucky = _timed(gamelab.simulate, *table, games, 2026, 1, luck=True)
    summary = run.summary()
    raw, adjusted = (
        ((summary[f"{measure}_high"] - summary[f"{measure}_low"]) ** 2).sum()
        for measure in ("win" if players > 1 else "score", "adjusted")
    )
    gain = raw / adjusted
    result = f"**{gain:.1f}×** per game; {gain * plain / lucky:.1f}× per second"
    work = f"{title}, {players} × `expert`: variance without `luck=True` against with it"
    return Row(work, result) if least is None else Row(work, result, f"{least}×", gain >= least)


def _unexplained(title: str, game: Any, agent: str, games: int) -> Row:
    run = gamelab.simulate(game.Rules(), [agent] * 2, games, 2026, record=games)
    players = pd.concat(gamelab.analyse(run.replay(number)).players for number in range(games))
    mean = 100 * players[["unexplained", "own", "luck"]].abs().mean()
    work = f"{title}, 2 × `{agent}`: mean size of `unexplained`, in percentage points"
    beside = f"`own` {mean['own']:.0f}, `luck` {mean['luck']:.0f}; {games} games"
    return Row(work, f"**{mean['unexplained']:.1f}**; {beside}")


def speed() -> Iterator[Row]:
    """The rows of `make bench` for luck."""
    for title, table in TABLES.items():
        yield _gain(title, *table)
    for title, (game, *_) in (TABLES | {"Patchwork": (patchwork,)}).items():
        players = game.Game().players
        run = gamelab.simulate(game.Rules(), ["expert"] * players, 2, 2026, record=2)
        _, seconds = [_timed(gamelab.analyse, run.replay(number)) for number in (0, 1)][-1]
        most = 10 if game is patchwork else 2
        work = f"{title}: the post-mortem of a game for {players}"
        yield Row(work, f"{seconds:.2f} s", f"under {most} s", seconds < most)
    for title, casual in CASUAL.items():
        yield _unexplained(title, *casual)
