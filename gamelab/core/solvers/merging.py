"""States that are taken for one must have one future: equal ones, and those of `without_points`."""

from __future__ import annotations

import collections
import contextlib
import dataclasses
import gc
import itertools
import marshal
import math
import operator
import random
from collections.abc import Callable, Collection, Hashable
from typing import Any

from ..errors import RulebookError
from ..model.referee import Referee, shown
from ..model.rolls import draw
from ..model.rulebook import defines
from ..native.kernels import CHANCE, OVER

DEEPEST = 10
TRIED_STEPS = 3


def ways_on(referee: Referee, state: Hashable) -> tuple[int, Any, Callable[..., Hashable]]:
    """Who is to move, the moves or the chances, and the method that takes one of them."""
    mover = referee.to_move(state)
    if mover == CHANCE:
        return mover, referee.chances(state), referee.roll
    return mover, [] if mover == OVER else referee.moves(state), referee.play


def parts_of(value: object) -> Collection[object]:
    """What a state, or a part of one, is made of."""
    if isinstance(value, tuple | frozenset):
        return value
    if dataclasses.is_dataclass(type(value)):
        fields = dataclasses.fields(value)  # type: ignore[arg-type]
        return [getattr(value, field.name) for field in fields if field.compare]
    by_value = type(value).__eq__ is not object.__eq__
    return list(getattr(value, "__dict__", {}).values()) if by_value else ()


def _types_in(value: object) -> tuple[type, object]:
    gather = frozenset if isinstance(value, frozenset) else tuple
    return type(value), gather((part, _types_in(part)) for part in parts_of(value))


def may_differ(ones: list[Any], others: list[Any]) -> bool:
    """Whether some pair of states may differ, if only in a type, as `(True,)` and `(1,)` do.

    It is asked of every move and roll, so it takes many at once, with no loop in Python: as bytes
    if they hold only built-in types, and otherwise level by level.
    """
    with contextlib.suppress(ValueError):
        return marshal.dumps(ones, 2) != marshal.dumps(others, 2)  # version 2 shares no objects
    if ones != others:
        return True
    for _ in range(DEEPEST):
        apart = list(map(operator.is_not, ones, others))
        ones, others = (
            list(itertools.compress(ones, apart)),
            list(itertools.compress(others, apart)),
        )
        if list(map(type, ones)) != list(map(type, others)):
            return True
        ones, others = gc.get_referents(*ones), gc.get_referents(*others)
    return bool(ones)


class Lookalikes:
    """Pairs of states that are equal, but not of the same types."""

    def __init__(self, referee: Referee) -> None:
        self.referee = referee
        self.known: dict[Hashable, set[Hashable]] = collections.defaultdict(set)
        self.unchecked: list[tuple[Hashable, Hashable]] = []

    def add(self, one: Hashable, other: Hashable) -> None:
        """Note two equal states, if their types differ."""
        types = frozenset(() if one is other else map(_types_in, (one, other)))
        if len(types) > 1 and types not in self.known[one]:
            self.known[one].add(types)
            self.unchecked.append((one, other))

    def _future(self, state: Hashable) -> tuple[object, list[Hashable]]:
        mover, options, step = ways_on(self.referee, state)
        if mover == OVER:
            return [self.referee.per_seat(name, state) for name in ("scores", "standings")], []
        return (mover, options), [step(state, option) for option in options]

    def check(self, most: float = math.inf) -> None:
        """Follow up to `most` pairs, and those that they lead to, and refuse any that part."""
        while self.unchecked and (most := most - 1) >= 0:
            one, other = self.unchecked.pop()
            if (own := self._future(one)) != (theirs := self._future(other)):
                raise RulebookError(
                    f"{type(self.referee.rules).__name__} has the states {shown(one)} and "
                    f"{shown(other)}, which Python takes for equal, but which go on differently "
                    "(give them a field that tells them apart, or use frozen dataclasses)"
                )
            for pair in zip(own[1], theirs[1], strict=True):
                self.add(*pair)


def merges(referee: Referee) -> bool:
    """Whether the solver takes the points out of this game's states."""
    own = defines(referee.rules, "without_points")
    return own and referee.aim == "score" and not referee.engine.hides


def check_aim(referee: Referee) -> None:
    """Refuse `without_points` in a game that is played for the win."""
    if defines(referee.rules, "without_points") and referee.aim != "score":
        raise RulebookError(
            f'{type(referee.rules).__name__}.without_points needs aim = "score": for '
            f"{referee.players} players who play for the win, the points so far matter"
        )


def _gained(referee: Referee, before: Hashable, after: Hashable) -> tuple[float, ...]:
    scores = referee.per_seat("scores", after), referee.per_seat("scores", before)
    return tuple(map(operator.sub, *scores))


def split(referee: Referee, state: Hashable) -> tuple[Hashable, tuple[float, ...]]:
    """A state without its points, and each seat's points."""
    bare = referee.without_points(state)
    return bare, (0.0,) * referee.players if bare == state else _gained(referee, bare, state)


def check_merge(referee: Referee, state: Hashable, rng: random.Random) -> None:
    """Refuse a `without_points` that takes out something on which the rest of the game depends."""
    bare = referee.without_points(state)
    if bare == state:
        return
    gave = f"gave {shown(bare)}, which"
    if referee.without_points(bare) != bare:
        referee.refuse("without_points", state, f"{gave} it changes again")
    mover, options, step = ways_on(referee, state)
    if (mover, options) != ways_on(referee, bare)[:2]:
        referee.refuse("without_points", state, f"{gave} has other moves or chances")
    for _ in range(TRIED_STEPS * (mover != OVER)):
        option = draw(options, rng.getrandbits(64)) if mover == CHANCE else rng.choice(options)
        own, theirs = step(state, option), step(bare, option)
        gains = zip(_gained(referee, state, own), _gained(referee, bare, theirs), strict=True)
        alike = all(math.isclose(*pair, abs_tol=1e-9) for pair in gains)
        if not alike or referee.without_points(own) != referee.without_points(theirs):
            led = f"{shown(option)} leads to {shown(theirs)} and not to {shown(own)}"
            referee.refuse("without_points", state, f"{gave} has another future ({led})")
