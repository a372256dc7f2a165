"""What can be changed about the game: the patches, the time track and the amounts."""

from __future__ import annotations

import dataclasses
from typing import Self

from gamelab.core import checks
from gamelab.core.model.rules import BaseRules, set_fields

from .patches import LEATHER_PATCH, MAX_AMOUNT, PATCHES, Patch, checked_patches

MAX_TRACK = 200
MAX_LEATHER = 20
OFFERED = 3
"""How many patches past the marker can be bought."""
PENALTY = 2
"""The points that an empty square costs."""


@dataclasses.dataclass(frozen=True, repr=False)
class Rules(BaseRules):
    """The patches, the time track from 0 to `track`, the starting `buttons` and the 7×7 `bonus`.

    Income is paid at each of `income_steps`, and a 1×1 patch lies at each of `leather_steps`.

    >>> Rules(leather_steps=[26, 32, 38, 44, 50])
    Rules(leather_steps=(26, 32, 38, 44, 50))
    """

    patches: tuple[Patch, ...] = PATCHES
    track: int = 53
    income_steps: tuple[int, ...] = (5, 11, 17, 23, 29, 35, 41, 47, 53)
    leather_steps: tuple[int, ...] = (20, 26, 32, 44, 50)
    buttons: int = 5
    bonus: int = 7

    def __post_init__(self) -> None:
        set_fields(
            self,
            patches=PATCHES if self.patches is PATCHES else checked_patches(self.patches),
            track=checks.whole("track", self.track, 1, MAX_TRACK),
            income_steps=_checked_steps("income_steps", self.income_steps, MAX_TRACK),
            leather_steps=_checked_steps("leather_steps", self.leather_steps, MAX_LEATHER),
            buttons=checks.whole("buttons", self.buttons, 0, MAX_AMOUNT),
            bonus=checks.whole("bonus", self.bonus, 0, MAX_AMOUNT),
        )

    @classmethod
    def official(cls) -> Self:
        """The rules in the box, which are also the default."""
        return cls()

    def __repr__(self) -> str:
        shown = {
            field.name: repr(getattr(self, field.name))
            for field in dataclasses.fields(self)
            if getattr(self, field.name) != field.default
        }
        if "patches" in shown:
            shown["patches"] = f"<{len(self.patches)} of your own>"
        fields = ", ".join(f"{name}={value}" for name, value in shown.items())
        return f"{type(self).__name__}({fields})"


def _checked_steps(name: str, steps: object, most: int) -> tuple[int, ...]:
    found = checks.wholes(name, steps, 1, MAX_TRACK, fewest=0, most=most)
    if len(set(found)) < len(found):
        raise ValueError(f"{name} must name each step once, not {checks.brief(found)}")
    return tuple(sorted(found))


def pieces_of(rules: Rules) -> tuple[Patch, ...]:
    """Every piece by its number: the leather patch, then the patches."""
    return LEATHER_PATCH, *rules.patches
