"""A rulebook's moves and states as the fixed sets of numbers that a learner needs.

A rulebook does not say which moves and states there are, so seeded random games find out, and as
much room again is kept for what they missed.
"""

from __future__ import annotations

import dataclasses
import functools
import numbers
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..model.engine import Move
from ..model.referee import Referee, shown
from ..model.rules import BaseRules, plain
from ..model.view import View
from ..native.kernels import Array
from .state_graph import wander

SURVEYED_STEPS = 20_000


@dataclasses.dataclass
class Encoding:
    """Each known move's action, the number of actions and the length of an observation."""

    actions: dict[tuple[type, Move], int]
    room: int
    length: int


def _numbers_in(value: Any) -> Iterator[float]:
    """The numbers in a value as `plain` gives it. Text counts as a checksum from 0 to 1."""
    if isinstance(value, list | dict):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _numbers_in(entry)
    elif isinstance(value, numbers.Real):
        yield float(value)
    else:
        yield -1.0 if value is None else zlib.crc32(str(value).encode()) / 2**32


@functools.lru_cache(maxsize=16)
def _encoding(rules: Any, players: int) -> Encoding:
    referee = Referee(rules, players)
    moves: dict[tuple[type, Move], None] = {}
    lengths = set()
    for _, state, seat in wander(referee, SURVEYED_STEPS):
        lengths.add(len(list(_numbers_in(plain(referee.visible(state, max(seat, 0)))))))
        if seat >= 0:
            moves |= dict.fromkeys((type(move), move) for move in referee.moves(state))
    actions = {move: action for action, move in enumerate(moves)}
    return Encoding(actions, 2 * len(actions) + 2, max(lengths) * min(len(lengths), 2))


def action_count(rules: BaseRules, players: int) -> int:
    """The size of the action space."""
    return _encoding(rules, players).room


def action_of(rules: BaseRules, players: int, move: Move) -> int:
    """A move's action. One that the survey missed gets the next free number."""
    encoding = _encoding(rules, players)
    action = encoding.actions.setdefault((type(move), move), len(encoding.actions))
    if action >= encoding.room:
        raise ValueError(f"{rules} has too many different moves for a fixed action space")
    return action


def features_of(view: View) -> Array:
    """The numbers in a visible state, with zeros after them."""
    found = list(_numbers_in(plain(view.state)))
    length = _encoding(view.rules, view.players).length
    if len(found) > length:
        raise ValueError(f"the state {shown(view.state)} outgrows an observation of {length}")
    return np.pad(np.array(found, np.float32), (0, length - len(found)))
