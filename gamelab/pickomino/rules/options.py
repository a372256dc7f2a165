"""The rules that a table can set: the dice, the tiles and their worms."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Self

from gamelab.core import checks
from gamelab.core.model.rules import BaseRules, set_fields

from .pieces import MAX_DICE, MAX_TILES, MAX_TOTAL, MAX_WORMS, WORM_POINTS


def usual_worms(tile: int) -> int:
    """One worm up to tile 24, and one more for each four from there."""
    return min(max(1, (tile - 17) // 4), MAX_WORMS)


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The number of dice, the tiles, and what becomes of a returned tile that is the highest.

    `worms` gives the worms on each of `tiles`, where they are not the usual ones.

    >>> Rules(dice=6, tiles=range(16, 28)).worms_on(25)
    2
    """

    dice: int = 8
    tiles: Sequence[int] = tuple(range(21, 37))
    worms: Sequence[int] | None = None
    flip_returned: bool = False

    def __post_init__(self) -> None:
        dice = checks.whole("dice", self.dice, 1, MAX_DICE)
        given = checks.wholes("tiles", self.tiles, 1, MAX_TOTAL, fewest=1, most=MAX_TILES)
        tiles = tuple(sorted(set(given)))
        if len(tiles) < len(given):
            raise ValueError(
                f"tiles must all differ, but {max(given, key=given.count)} is repeated"
            )
        if tiles[0] > dice * WORM_POINTS:
            raise ValueError(
                f"no game can end with dice={dice}: they make at most {dice * WORM_POINTS} points, "
                f"and the lowest of tiles is {tiles[0]}"
            )
        worms = usual = tuple(map(usual_worms, tiles))
        if self.worms is not None:
            count = len(tiles)
            worms = checks.wholes("worms", self.worms, 1, MAX_WORMS, fewest=count, most=count)
            worms = tuple(worms[given.index(tile)] for tile in tiles)
        flip = checks.flag("flip_returned", self.flip_returned)
        set_fields(self, dice=dice, tiles=tiles, worms=None if worms == usual else worms)
        set_fields(self, flip_returned=flip)

    @classmethod
    def official(cls) -> Self:
        """The rules in the box, which are the defaults."""
        return cls()

    def worms_on(self, tile: int) -> int:
        """The worms on a tile."""
        tile = checked_tile("tile", tile, self)
        return usual_worms(tile) if self.worms is None else self.worms[self.tiles.index(tile)]


def checked_tile(name: str, tile: object, rules: Rules) -> int:
    """The number of one of the rules' tiles."""
    number = checks.whole(name, tile, rules.tiles[0], rules.tiles[-1])
    if number not in rules.tiles:
        raise ValueError(f"{name} must be one of the tiles {list(rules.tiles)}, not {number}")
    return number
