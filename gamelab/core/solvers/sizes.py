"""Telling early that a game has too many states to solve.

What these find decides which games "expert" solves, and so how saved runs replay.
"""

from __future__ import annotations

import collections
import itertools
import sys
from collections.abc import Callable, Hashable, Iterator

from ..model.referee import Referee
from ..native.kernels import CHANCE
from .merging import parts_of
from .state_graph import wander

SAMPLED_STEPS = 60_000
STAGES = (0, 1 / 3), (1 / 3, 2 / 3), (2 / 3, 1), (1 / 3, 1)
FIRST_VERDICT, LONGEST_LINE = 2**11, 2**17
LINE_BYTES = 250e6


def _estimate(referee: Referee, merged: bool, closely: bool = False, skewed: bool = False) -> float:
    """Roughly the fewest states that a game can have, from how seldom random games meet.

    This is Chao's lower bound on the number of species, with games as the samples. Games begin
    alike, and often end alike, so it is taken for several stages of them, and the largest counts.
    To look `closely` is to play longer, without the states before a roll, where they meet most.
    """
    games = collections.defaultdict(list)
    for game, state, mover in wander(referee, SAMPLED_STEPS * (4 if closely else 1), (), skewed):
        if not closely or mover != CHANCE:
            games[game].append(referee.without_points(state) if merged else state)
    bounds = []
    for start, end in STAGES:
        parts = (game[int(start * len(game)) : int(end * len(game))] for game in games.values())
        seen = collections.Counter(state for part in parts for state in set(part))
        times = collections.Counter(seen.values())
        bounds.append(len(seen) + times[1] * (times[1] - 1) / (2 * (times[2] + 1)))
    return max(bounds)


def has_far_more(referee: Referee, merged: bool, most: int) -> bool:
    """Whether random games show that there are far more than `most` states."""
    fewest = _estimate(referee, merged)
    closer = (_estimate(referee, merged, True, skewed) for skewed in (False, True))
    return fewest > 3 * most or (fewest > most / 10 and any(each > 1.2 * most for each in closer))


def _depth_first(
    start: Hashable, after: Callable[[Hashable], Iterator[Hashable]]
) -> Iterator[object]:
    seen, line = {start}, [after(start)]
    while line:
        if (state := next(line[-1], None)) is None:
            line.pop()
        elif state not in seen:
            seen.add(state)
            line.append(after(state))
            yield state


def _extent(state: object) -> tuple[int, float]:
    """A state's bytes, and the sum of the numbers in it."""
    found: dict[int, object] = {}
    level = [state]
    while level := [part for part in level if id(part) not in found]:
        found |= {id(part): part for part in level}
        level = [inner for part in level for inner in parts_of(part)]
    numbers = [abs(part) for part in found.values() if isinstance(part, int | float)]
    return sum(map(sys.getsizeof, found.values())), sum(min(part, 1e300) for part in numbers)


def endless_growth(start: Hashable, after: Callable[[Hashable], Iterator[Hashable]]) -> str | None:
    """What grows without end along one line of play, if anything does.

    It looks at a state each time that the line has doubled, and goes on while the change grows too.
    """
    states, count, size, number, change = _depth_first(start, after), 0, 0, 0.0, 0.0
    while count < LONGEST_LINE:
        ahead = max(count, 32)
        if (state := next(itertools.islice(states, ahead - 1, None), None)) is None:
            return None
        count, earlier = count + ahead, (size, number, change)
        size, number = _extent(state)
        change = abs(number - earlier[1])
        longer = size > 1.2 * earlier[0] > 0
        if longer and size * count > LINE_BYTES:
            return "its states grow as play goes on, as if they kept the history"
        if count >= FIRST_VERDICT and not longer and change <= 1.2 * earlier[2]:
            return None
    return "a number in its states keeps growing, as a counter or a running total does"
