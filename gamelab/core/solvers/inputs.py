"""Any rulebook's states as the inputs of a network.

A state is taken apart into slots, such as `state.2.0` for the first entry of its third field. A
slot switches on a few named inputs: one for its value, and one in proportion to its size.
"""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import itertools
import math
import numbers
import struct
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ..model.rules import plain
from ..model.saved_rulebooks import without_addresses

Slot = tuple[str, Any]

INPUT = struct.Struct("ff")
"""An input that is on: its row in the network's first layer, and its strength."""

# Set by hand.
MAX_ROWS = 2000
FEW_VALUES = 64
"""A slot with more different values has no input for each."""
BANDS = 8


@functools.lru_cache(maxsize=4096)
def _places(path: str, count: int) -> list[str]:
    return [f"{path}.{place}" for place in range(count)]


def _name(value: Any) -> str:
    """The same for equal values, such as 1, 1.0 and True."""
    if isinstance(value, tuple):
        return f"({','.join(map(_name, value))})"
    text = repr(float(value) if isinstance(value, numbers.Real) else plain(value))
    return without_addresses(text)


@functools.lru_cache(maxsize=2**14)
def _count_of(path: str, member: Any) -> str:
    return f"{path}#{_name(member)}"


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        return tuple(_frozen(value[key]) for key in sorted(value, key=_name))
    if isinstance(value, list | tuple | np.ndarray):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value


def fields_in(path: str, value: Any) -> list[Slot]:
    """A tuple's entries or an object's attributes, by their places; none for a plain value."""
    if dataclasses.is_dataclass(value):
        value = [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
    elif isinstance(value, numbers.Number | str | enum.Enum | None) or callable(value):
        return []
    elif not isinstance(value, tuple):
        value = _frozen(value if isinstance(value, Mapping) else value.__getstate__() or ())
    return list(zip(_places(path, len(value)), value, strict=True))


def state_fields(state: Any) -> dict[str, Any]:
    """A state's fields by their slots. A plain value is its own one field."""
    return dict(fields_in("state", state) or [("state", state)])


def _parts(path: str, value: Any) -> list[Slot] | None:
    """What a collection is made of. Dice and hands also count their equal members."""
    if isinstance(value, frozenset):
        return sorted((_count_of(path, member), 1) for member in value)
    parts = fields_in(path, value)
    if not isinstance(value, tuple):
        return parts or None
    if "." in path and not any(map(isinstance, value, itertools.repeat(tuple))):
        parts += [(_count_of(path, each), value.count(each)) for each in dict.fromkeys(value)]
    return parts


def _slots(parts: Iterable[Slot]) -> Iterator[Slot]:
    for path, value in parts:
        inner = _parts(path, value)
        yield from [(path, value)] if inner is None else _slots(inner)


def _kind(values: list[Any]) -> tuple[str, float]:
    """How to read a slot, from the values that it took one after the other; and their scale."""
    sizes = [abs(float(value)) for value in values if isinstance(value, numbers.Real)]
    scale = max(filter(math.isfinite, sizes), default=0) or 1.0
    if len(set(values)) <= FEW_VALUES:
        return "few", scale
    if all(isinstance(value, int) and value >= 0 for value in values):
        nested = [a & b in (a, b) for a, b in itertools.pairwise(values) if a != b]
        if sum(nested) > 0.8 * len(nested):  # a set of bits gains some or loses some
            return "bits", scale
    return "many", scale


class Inputs:
    """Turns slots into inputs. While there is `room`, a name that is new gets the next row."""

    def __init__(self, kinds: dict[str, Any], names: list[str], width: int, room: int = 0) -> None:
        self.kinds = kinds
        self.rows = {name: row for row, name in enumerate(names)}
        self.width = width
        self.room = max(room, len(names))
        self._encoded = functools.lru_cache(maxsize=2**16)(self._encode)

    def named(self, path: str, value: Any) -> list[tuple[str, float]]:
        """The inputs that a slot switches on, with their strengths."""
        kind, scale = self.kinds.get(path, ("few", BANDS))
        if kind == "many" and isinstance(value, str):  # a board
            return [(f"{path}.{place}={letter}", 1) for place, letter in enumerate(value)]
        if not isinstance(value, numbers.Real) or not math.isfinite(value):
            return [(f"{path}={_name(value)}", 1)]
        if kind == "bits":
            bits = int(value)  # type: ignore[call-overload]
            return [(f"{path}&{bit}", 1) for bit in range(bits.bit_length()) if bits >> bit & 1]
        size = max(-4, min(float(value) / scale, 4))
        on = [(path, size)] if size and scale != 1 else []
        if kind == "many" or scale > 2 * BANDS:
            on.append((f"{path}~{round(BANDS * size)}", 1))
        return [*on, (f"{path}={_name(value)}", 1)] if kind == "few" else [(path, size), on[-1]]

    def _encode(self, path: str, value: Any) -> bytes:
        if (parts := _parts(path, value)) is not None:
            return b"".join(itertools.starmap(self._encoded, parts))
        found, rows = [], self.rows
        for name, strength in self.named(path, value):
            if name in rows or len(rows) < self.room:
                found.append(INPUT.pack(rows.setdefault(name, len(rows)), strength))
        return b"".join(found)

    def __call__(self, slots: Iterable[Slot]) -> bytes:
        """Exactly `width` inputs. States share most of their parts, which are encoded once."""
        size = self.width * INPUT.size
        return b"".join(itertools.starmap(self._encoded, slots))[:size].ljust(size, b"\0")


def fitted_inputs(positions: Collection[list[Slot]]) -> tuple[Inputs, list[float]]:
    """The inputs that suit some consecutive positions, and how often each of them was on."""
    slots = [list(_slots(position)) for position in positions]
    seen = collections.defaultdict(list)
    for path, value in itertools.chain(*slots):
        seen[path].append(value)
    kinds = {path: _kind(values) for path, values in seen.items()}
    named = functools.cache(Inputs(kinds, [], 0).named)
    on = [[name for slot in position for name, _ in named(*slot)] for position in slots]
    common = collections.Counter(itertools.chain(*on)).most_common(3 * MAX_ROWS // 4)
    room = min(3 * len(common) // 2 + 32, MAX_ROWS)  # good play goes where random play does not
    inputs = Inputs(kinds, [name for name, _ in common], 5 * max(map(len, on)) // 4 + 4, room)
    return inputs, [count / len(on) for _, count in common]
