"""The decorators that turn rules and agents into machine code, and the records that it reads."""

from __future__ import annotations

import math
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypeVar, overload

import numba
import numpy as np
from numba.core import event

from . import cache

Record: TypeAlias = Any
"""One element of a structured NumPy array. Compiled code reads its fields as attributes."""

Array: TypeAlias = np.ndarray[Any, Any]

F = TypeVar("F", bound=Callable[..., Any])


class Choice(NamedTuple):
    """What a built-in agent's kernel chooses among, and with."""

    moves: Array
    """The codes of the legal moves."""
    values: Array
    """Where it writes what it thinks of each move, higher being better."""
    weights: Array
    rng: Record


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """Compile a function on first use, without the GIL, and keep the result on disk.

    Options go to `numba.njit`. A function typed into a notebook has no file, and is not kept.
    """
    if function is None:
        return lambda function: kernel(function, **options)
    compiled = numba.njit(nogil=True, **options)(function)
    on_disk = Path(function.__code__.co_filename).is_file() and function.__module__ in sys.modules
    if on_disk and function.__module__ != "__main__":
        compiled._cache = cache.KernelCache(function)
    return compiled


def inlined(function: F) -> F:
    """A small helper that is pasted into the kernels that call it, whatever their types."""
    return numba.njit(nogil=True, inline="always")(function)


def new_record(dtype: np.dtype[Any], **fields: Any) -> Record:
    """A zeroed record with some fields set. Python reads its fields as attributes too."""
    record = np.zeros(1, np.dtype((np.record, dtype)))[0]
    for name, value in fields.items():
        record[name] = value
    return record


def thaw(dtype: np.dtype[Any], frozen: bytes) -> Record:
    """A writable record from its bytes."""
    return np.frombuffer(bytearray(frozen), dtype)[0]


def field_reader(dtype: np.dtype[Any], *names: str) -> Callable[..., tuple[Any, ...]]:
    """What reads some fields, named in the record's order, from its bytes.

    A Python agent pays for this at every move, and `struct` is several times as fast as NumPy. An
    array stays bytes, or is spread into its numbers if its name has a star, as in `"*buttons"`.
    """
    layout, end = "=", 0
    for name in names:
        kind, start = dtype.fields[name.lstrip("*")][:2]  # type: ignore[index]
        if kind.shape and not name.startswith("*"):
            code = f"{kind.itemsize}s"
        else:
            code = {1: "b", 4: "i", 8: "q"}[kind.base.itemsize] * math.prod(kind.shape)
        layout, end = f"{layout}{start - end}x{code}", start + kind.itemsize
    return struct.Struct(layout).unpack_from


int64 = numba.int64
"""In a kernel, `int64(0)` keeps numba from compiling a callee again for that one literal."""
boolean = numba.boolean


class _Announcer(event.Listener):
    """Says, once for each game, why the first call is slow."""

    def __init__(self) -> None:
        self.announced: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        package, _, rest = compilation.data["dispatcher"].py_func.__module__.partition(".")
        part = rest.partition(".")[0]
        if package == "gamelab" and part not in self.announced:
            self.announced.add(part)
            print(f"gamelab: compiling {part}; this happens only once", file=sys.stderr, flush=True)

    def on_end(self, compilation: Any) -> None:
        """There is nothing to add when it ends."""


event.register("numba:compile", _Announcer())


CHANCE = -1
"""`to_move` while the game waits for a roll."""
OVER = -2
"""`to_move` once the game has ended."""
SHARED = -1
"""The seat of a roll that belongs to the whole table."""
SPECTATOR = -1
"""The seat of someone who sees only what is public."""
SHUFFLE = 0
"""`roll_faces` of a roll that is a permutation."""

MAX_PLAYERS = 8
MAX_DICE = 64

# The columns of the table that a game's `outcome` fills, a row per seat. Places follow STANDING,
# highest first: the score, plus any tie-break. The game's own counts begin at COUNTS.
SCORE, STANDING, TURNS, COUNTS = range(4)

_HEADER = [
    ("to_move", np.int32),
    ("players", np.int32),
    ("first", np.int32),  # the seat that began
    ("roll_seat", np.int32),
    ("roll_turn", np.int32),
    ("roll_number", np.int32),
    ("roll_count", np.int32),
    ("roll_faces", np.int32),
]
HEADER = np.dtype(_HEADER, align=True)


def state_type(fields: list[Any]) -> np.dtype[Any]:
    """A game's state: the common header, then its own fields at their largest size."""
    return np.dtype(_HEADER + fields, align=True)


@inlined
def ask_roll(state: Record, seat: int, turn: int, number: int, count: int, faces: int) -> None:
    """Wait for `count` dice. They depend on the seat, its turn and the roll's number in it."""
    state.to_move = CHANCE
    state.roll_seat = seat
    state.roll_turn = turn
    state.roll_number = number
    state.roll_count = count
    state.roll_faces = faces


@inlined
def ask_shuffle(state: Record, turn: int, count: int) -> None:
    """Wait for the numbers 1 to `count` in random order."""
    ask_roll(state, SHARED, turn, 0, count, SHUFFLE)
