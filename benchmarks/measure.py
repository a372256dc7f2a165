"""How a figure is measured, and the rows that a benchmark reports."""

from __future__ import annotations

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import gamelab
from gamelab.core.runs.intervals import Interval

ROUNDS = 3
SECONDS = 0.4


class Row(NamedTuple):
    """A line of the report. `met` is None where there is no target."""

    work: str
    result: str
    target: str = ""
    met: bool | None = None


def rate(work: Callable[[], float]) -> float:
    """Units a second on one core, where `work()` does some units and returns how many.

    It counts the processor time of all threads, so other programs disturb it little.
    """
    units, began = 0.0, time.process_time()
    while (spent := time.process_time() - began) < SECONDS:
        units += work()
    return units / spent


def race(
    work: str,
    ours: Callable[[], float],
    peer_name: str,
    peer: Callable[[], float],
    at_least: float | None,
) -> Row:
    """Our rate beside a peer's: the best of some alternating rounds, after a call to warm up."""
    ours(), peer()
    rounds = [(rate(ours), rate(peer)) for _ in range(ROUNDS)]
    mine, theirs = (max(rates) for rates in zip(*rounds, strict=True))
    ratio = mine / theirs
    result = f"{_round(mine)} a second; {peer_name} {_round(theirs)}: **{_round(ratio)}×**"
    if at_least is None:
        return Row(work, result)
    return Row(work, result, f"{_round(at_least)}×", ratio >= at_least)


def _round(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"


def peak_megabytes(code: str) -> float:
    """The most memory that a new interpreter holds while it runs some code, once compiled."""
    # Linux hands ru_maxrss on from the parent, so the process's own high-water mark is read.
    report = "print([l.split()[1] for l in open('/proc/self/status') if l.startswith('VmHWM')][0])"
    command = [sys.executable, "-c", f"{code}\n{report}"]
    peaks = [subprocess.check_output(command, text=True).split()[-1] for _ in range(2)]
    return int(peaks[-1]) * 1024 / 1e6


def memory(work: str, code: str, at_most: float) -> Row:
    """The peak memory of some code, in MB."""
    peak = peak_megabytes(code)
    return Row(work, f"{peak:.0f} MB", f"under {at_most:.0f} MB", peak < at_most)


def strength(
    work: str,
    rules: Any,
    agents: list[Any],
    games: int,
    seed: int,
    at_least: float | None = None,
    measure: str = "win",
) -> Row:
    """The first agent's share of wins or mean score. Use a seed that it was not tuned on."""
    first = gamelab.simulate(rules, agents, games, seed).summary().iloc[0]
    found = Interval.of(first, measure)
    style = ".1%" if measure == "win" else ".2f"
    result = f"**{found:{style}}**, {games:,} games"
    if at_least is None:
        return Row(work, result)
    return Row(work, result, format(at_least, style), found.value >= at_least)
