"""Where each position lies on a drawn board, in squares from its upper left, and its paints."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Sequence

from gamelab.ui.plots import colours

from ..rules.track import ARM, ARMS, COLOURS, HOME, RING, WAITING

Point = tuple[float, float]

_PALETTE = colours.BLUE, colours.YELLOW, colours.RED, colours.GREEN
_PALETTE_FOR_MORE = colours.PURPLE, colours.INK, colours.SKY, colours.GREY
PAINT = dict(zip(COLOURS, _PALETTE + _PALETTE_FOR_MORE, strict=True))
LINE_PAINT = PAINT | {"yellow": "#C9A800"}
"""This yellow is darker than the tokens', to show as a thin line on white."""
_FIRST_ARM = [(x, 4) for x in range(5)] + [(4, y) for y in (3, 2, 1, 0)] + [(5, 0)]


class Cross:
    """The board in the box. A player is known by its `start` square."""

    side: float = 11

    def place(self, start: int, position: int, token: int = 0) -> Point:
        """A position's centre. Each token has a place of its own to wait."""
        if position == WAITING:
            return self._turned((token % 2, token // 2), start)
        if position >= HOME:
            return self._turned((1 + position - HOME, self.side // 2), start)
        return self._turned(_FIRST_ARM[position % ARM], start + position)

    def label(self, start: int) -> Point:
        """Where a player's name stands."""
        x, y = self._turned((0.5, 0.5), start)
        return x, y + (1.4 if y < self.side / 2 else -1.4)

    def _turned(self, point: Point, square: int) -> Point:
        x, y = point
        for _ in range(square // ARM % ARMS):
            x, y = self.side - 1 - y, x
        return x, y


@dataclasses.dataclass(frozen=True)
class Wheel:
    """Any other board: a circle, with the home rows as spokes and the waiting tokens between."""

    ring: int

    @property
    def radius(self) -> float:
        return max(self.ring / math.tau, 7.0)

    @property
    def side(self) -> float:
        return 2 * self.radius + 1

    def place(self, start: int, position: int, token: int = 0) -> Point:
        """A position's centre. Each token has a place of its own to wait."""
        if position == WAITING:
            x, y = self._yard(start)
            return x + token % 2 - 0.5, y + token // 2 - 0.5
        if position >= self.ring:
            return self._polar(start - 1, self.radius - 1 - position + self.ring)
        return self._polar(start + position, self.radius)

    def label(self, start: int) -> Point:
        """Where a player's name stands."""
        x, y = self._yard(start)
        return x, y + (1.3 if y < self.radius else -1.3)

    def _yard(self, start: int) -> Point:
        return self._polar(start - 1 + self.ring / 15, self.radius - 2)

    def _polar(self, square: float, radius: float) -> Point:
        angle = math.tau * (square + 1) / self.ring
        return self.radius - radius * math.cos(angle), self.radius - radius * math.sin(angle)


Layout = Cross | Wheel
CROSS = Cross()


def layout_for(ring: int, starts: Sequence[int]) -> Layout:
    """The cross if a board fits it, and otherwise a wheel."""
    fits = ring == RING and all(start % ARM == 0 for start in starts)
    return CROSS if fits else Wheel(ring)
