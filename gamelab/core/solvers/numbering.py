"""A number for each different state: quicker than a dict, and in a fifth of its memory."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from ..native.kernels import Array, kernel
from .merging import Lookalikes, may_differ

SPREAD = 0x5851F42D4C957F2D


@kernel
def look_up(wanted: Array, slots: Array, hashes: Array, count: int, found: Array) -> int:
    """Write each hash's number in row 0 of `found`, and the places of the new ones in row 1.

    These are numbered from `count` on. Returns how many they are.
    """
    fresh = 0
    for place, own in enumerate(wanted):
        slot = (own * SPREAD >> 32) & (len(slots) - 1)
        while slots[slot] >= 0 and hashes[slots[slot]] != own:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], hashes[count + fresh], found[1, fresh] = count + fresh, own, place
            fresh += 1
        found[0, place] = slots[slot]
    return fresh


@kernel
def fill(slots: Array, hashes: Array) -> None:
    """Enter each hash's number into an empty table."""
    for number, own in enumerate(hashes):
        slot = (own * SPREAD >> 32) & (len(slots) - 1)
        while slots[slot] >= 0:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = number


class Numbering:
    """States in the order in which they came. A compiled table finds them by their hashes."""

    def __init__(self, lookalikes: Lookalikes) -> None:
        self.lookalikes = lookalikes
        self.states: list[Hashable] = []
        self.hashes = np.zeros(1, np.int64)
        self.slots = np.zeros(0, np.intc)
        self.others: dict[Hashable, int] = {}
        """The states whose hash an earlier one has, as (-1,) has that of (-2,)."""

    def __call__(self, reached: list[Hashable]) -> Array:
        """The number of each state. It raises `TypeError` for None, and for what has no hash."""
        states, count = self.states, len(self.states)
        if count + len(reached) >= len(self.hashes):
            size = 1 << (count + len(reached)).bit_length()
            self.hashes.resize(size, refcheck=False)
            self.slots = np.full(2 * size, -1, np.intc)
            fill(self.slots, self.hashes[:count])
        wanted = np.fromiter(map(hash, reached), np.int64, len(reached))
        found = np.empty((2, len(reached)), np.intc)
        numbers, places = (
            found[0],
            found[1, : look_up(wanted, self.slots, self.hashes, count, found)],
        )
        states += (fresh := [reached[place] for place in places.tolist()])
        if None in fresh:
            raise TypeError("None is no state")
        if may_differ(reached, kept := [states[number] for number in numbers.tolist()]):
            for place, state in enumerate(reached):
                if state != kept[place] and state is not kept[place]:
                    numbers[place] = self.others.setdefault(state, len(states))
                    if numbers[place] == len(states):
                        self.hashes[len(states)] = wanted[place]
                        states.append(state)
                self.lookalikes.add(states[numbers[place]], state)
        return numbers
