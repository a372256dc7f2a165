"""The book of solved rounds in `data/perudo/duels.npz`, and a whole duel made of them."""

from __future__ import annotations

import functools
import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gamelab.core.files.paths import shipped

from ...rules.options import Rules
from .rounds import Shape, Stage, Stakes, shape_of, stages, stakes_of
from .solve_round import SMALL, SolvedRound, solve_round

BOOK_FILE = shipped("data", "perudo", "duels.npz")
ALIKE = {2: 0.004, 3: 0.03, 4: 0.1}
"""By the dice in play: how near stakes must be to share a solution. Beyond those, 0.2."""
ODDS_PER_DIE = 2.4
"""A first guess at how a lead of one die multiplies the odds of winning."""


def as_arrays(rounds: list[SolvedRound]) -> dict[str, Any]:
    """A book as its file holds it: a JSON index, and the packed strategies one after another."""
    index = [[r.shape, r.stakes, r.low, r.high, list(map(len, r.packed))] for r in rounds]
    contents = {
        "index": json.dumps(index).encode(),
        "strategies": b"".join(packed for each in rounds for packed in each.packed),
    }
    return {name: np.frombuffer(content, np.uint8) for name, content in contents.items()}


def read_book(path: Path) -> list[SolvedRound]:
    """The rounds in a book's file."""
    with np.load(path) as arrays:
        index = json.loads(arrays["index"].tobytes())
        stream = io.BytesIO(arrays["strategies"].tobytes())
    return [
        SolvedRound(
            Shape(tuple(dice), *switches),
            Stakes(*stakes),
            low,
            high,
            tuple(map(stream.read, sizes)),
        )
        for (dice, *switches), stakes, low, high, sizes in index
    ]


@functools.cache
def _shipped_rounds() -> list[SolvedRound]:
    return read_book(BOOK_FILE)


def _misfit(solved: SolvedRound, stakes: Stakes) -> float:
    """How far a round's prizes for calza lie from these, where 1 is as good as the same.

    Without calza a round is simply won or lost, and one solution serves for all stakes.
    """
    allowed = ALIKE.get(sum(solved.shape.dice), 0.2)
    gaps = (
        abs(a - b) / max(1, abs(b)) for a, b in zip(solved.stakes, stakes.scaled(), strict=True)
    )
    return max(gaps) / allowed if solved.shape.calza else 0.0


def nearest(
    rounds: Iterable[SolvedRound], shape: Shape, stakes: Stakes, most_misfit: float = np.inf
) -> SolvedRound | None:
    """The round of this shape that was solved for the most similar stakes, if any is near."""
    alike = [r for r in rounds if r.shape == shape and _misfit(r, stakes) <= most_misfit]
    return min(alike, key=lambda solved: _misfit(solved, stakes), default=None)


class Duel(NamedTuple):
    """For each stage: the opener's chance to win with best play, and the round to play."""

    values: dict[Stage, float]
    rounds: dict[Stage, SolvedRound]


def guessed_duel(rules: Rules) -> Duel:
    """Rough values to start from, and no rounds yet."""
    leads = {stage: stage.dice[0] - stage.dice[1] for stage in stages(rules)}
    return Duel({stage: 1 / (1 + ODDS_PER_DIE**-lead) for stage, lead in leads.items()}, {})


def sweep(rules: Rules, duel: Duel, round_for: Callable[[Shape, Stakes], SolvedRound]) -> None:
    """Choose and value each stage's round, from the fewest dice up.

    Calza leads back to more dice, whose values are still those of the sweep before.
    """
    for stage in stages(rules):
        stakes = stakes_of(rules, stage, duel.values)
        solved = duel.rounds[stage] = round_for(shape_of(rules, stage), stakes)
        duel.values[stage] = stakes.opener_loses + stakes.swing * (solved.low + solved.high) / 2


_on_the_spot = functools.lru_cache(maxsize=256)(solve_round)


def _from_book(shape: Shape, stakes: Stakes, most_misfit: float) -> SolvedRound:
    small = sum(shape.dice) <= SMALL
    if solved := nearest(_shipped_rounds(), shape, stakes, most_misfit if small else np.inf):
        return solved
    return _on_the_spot(shape, Stakes(*(round(250 * each) / 250 for each in stakes.scaled())))


@functools.lru_cache(maxsize=64)
def duel_for(rules: Rules) -> Duel:
    """The duel under some rules. A small round is solved anew if the book has other stakes."""
    duel = guessed_duel(rules)
    # The stakes settle on the book's rounds first, so that few rounds are solved anew.
    for most_misfit in (*[np.inf] * 5, 2, 2):
        sweep(rules, duel, functools.partial(_from_book, most_misfit=most_misfit))
    return duel
