"""A rulebook's chances: dice that need no listing, and the keyed draw from any of them."""

from __future__ import annotations

import bisect
import collections
import functools
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from .. import checks
from ..native.kernels import MAX_DICE, SHARED

MAX_LISTED = 1_000_000
MAX_SHUFFLED = 1000


def subkey(key: int, part: int) -> int:
    """`chance.subkey` on Python's integers, which is quicker than a call into compiled code."""
    bits = (key + 0x9E3779B97F4A7C15 * (part + 1)) & 0xFFFFFFFFFFFFFFFF
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
    return bits ^ bits >> 31


class Throw(Mapping[tuple[int, ...], int]):
    """Chances that are drawn from without being listed."""

    count: int
    faces: int | None = None
    size: int
    """The number of outcomes, which may be too large for `len`."""

    def _draw(self, key: int) -> tuple[int, ...]:
        raise NotImplementedError

    def _list(self) -> dict[tuple[int, ...], int]:
        raise NotImplementedError

    def _weights(self) -> dict[tuple[int, ...], int]:
        if self.size > MAX_LISTED:
            raise ValueError(f"{self!r} has more outcomes than the {MAX_LISTED:,} that are listed")
        return self._list()

    def __getitem__(self, outcome: tuple[int, ...]) -> int:
        return self._weights()[outcome]

    def __iter__(self) -> Iterator[tuple[int, ...]]:
        return iter(self._weights())

    def __len__(self) -> int:
        return len(self._weights())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Throw) and vars(self) == vars(other)


class Dice(Throw):
    """The chances of `count` dice, for `Rulebook.chances`. An outcome is the faces, sorted.

    With `ordered=True` they stay as they fell or were typed, for moves that speak of a first die.

    >>> dict(Dice(2, faces=2))
    {(1, 1): 1, (1, 2): 2, (2, 2): 1}
    """

    faces: int

    def __init__(self, count: int, faces: int = 6, ordered: bool = False) -> None:
        self.count = checks.whole("count", count, 1, MAX_DICE)
        self.faces = checks.whole("faces", faces, 1, 1000)
        self.ordered = checks.flag("ordered", ordered)
        sorted_size = math.comb(self.count + self.faces - 1, self.count)
        self.size = self.faces**self.count if self.ordered else sorted_size

    def __repr__(self) -> str:
        return f"Dice({self.count}, faces={self.faces}{', ordered=True' * self.ordered})"

    def _draw(self, key: int) -> tuple[int, ...]:
        return self._outcome([1 + (subkey(key, i) * self.faces >> 64) for i in range(self.count)])

    def _outcome(self, dice: Sequence[int]) -> tuple[int, ...]:
        return tuple(dice if self.ordered else sorted(dice))

    def _list(self) -> dict[tuple[int, ...], int]:
        return (_ordered_rolls if self.ordered else sorted_rolls)(self.count, self.faces)


@functools.lru_cache(maxsize=8)
def _ordered_rolls(count: int, faces: int) -> dict[tuple[int, ...], int]:
    return dict.fromkeys(itertools.product(range(1, faces + 1), repeat=count), 1)


@functools.lru_cache(maxsize=64)
def sorted_rolls(count: int, faces: int) -> dict[tuple[int, ...], int]:
    """Every roll with its faces in order, and the number of ways to throw it."""
    return {
        roll: math.factorial(count)
        // math.prod(map(math.factorial, collections.Counter(roll).values()))
        for roll in itertools.combinations_with_replacement(range(1, faces + 1), count)
    }


class Shuffle(Throw):
    """The numbers 1 to `count` in any order, for `Rulebook.chances`.

    >>> list(Shuffle(2))
    [(1, 2), (2, 1)]
    """

    def __init__(self, count: int) -> None:
        self.count = checks.whole("count", count, 1, MAX_SHUFFLED)
        self.size = math.factorial(self.count)

    def __repr__(self) -> str:
        return f"Shuffle({self.count})"

    def _draw(self, key: int) -> tuple[int, ...]:
        return tuple(sorted(range(1, self.count + 1), key=functools.partial(subkey, key)))

    def _list(self) -> dict[tuple[int, ...], int]:
        return _orders(self.count)


@functools.lru_cache(maxsize=4)
def _orders(count: int) -> dict[tuple[int, ...], int]:
    return dict.fromkeys(itertools.permutations(range(1, count + 1)), 1)


def size_of(chances: Mapping[Any, Any]) -> int:
    """The number of outcomes, without listing them."""
    return chances.size if isinstance(chances, Throw) else len(chances)


def drawer(chances: Mapping[Any, Any]) -> Callable[[int], Any]:
    """A function that gives the outcome which a key stands for."""
    if isinstance(chances, Throw):
        return chances._draw
    outcomes = list(chances)
    *bounds, total = itertools.accumulate(map(float, chances.values()))
    scale = total * 2.0**-64
    return lambda key: outcomes[bisect.bisect(bounds, key * scale)]


def draw(chances: Mapping[Any, Any], key: int) -> Any:
    """The outcome that a key stands for."""
    return drawer(chances)(key)


class Turns:
    """Whose turn it is in a rulebook's game, which keys its dice as a compiled game's are keyed.

    A turn begins when another seat moves or rolls than the last one did, and with each move of a
    lone player.
    """

    __slots__ = ("first", "rolls", "seat", "taken")

    def __init__(self, players: int) -> None:
        self.seat = SHARED
        self.first = SHARED
        self.rolls = 0
        self.taken = [0] * (players + 1)  # the last is the table's own, as seat SHARED

    def begin(self, seat: int) -> None:
        """Begin a turn of this seat."""
        self.seat = seat
        self.rolls = 0
        self.taken[seat] += 1
        if self.first == SHARED:
            self.first = seat

    def next_key(self, dice_key: int) -> int:
        """The key of the turn's next roll."""
        self.rolls += 1
        return subkey(dice_key, (self.taken[self.seat] << 32) + (self.rolls << 8) + self.seat + 1)

    def copy(self) -> Turns:
        """An independent count."""
        twin = Turns.__new__(Turns)
        twin.seat, twin.first, twin.rolls = self.seat, self.first, self.rolls
        twin.taken = list(self.taken)
        return twin
