"""Which rules are in play: the article's, the boxed game's, or a family's own."""

from __future__ import annotations

import dataclasses
from typing import Self

from gamelab.core import checks
from gamelab.core.model.rules import BaseRules, set_fields

from .track import MAX_TOKENS

HOME_RULES = ("bounce", "stay", "exact")
SWITCHES = ("start_on_board", "must_enter", "clear_start", "three_tries", "no_jumping", "must_hit")
TRIES = 3


@dataclasses.dataclass(frozen=True)
class Rules(BaseRules):
    """The rules in play. The defaults are the article's; `Rules.official()` is the boxed game.

    >>> Rules(home="stay", no_jumping=True)
    Traceback (most recent call last):
    ValueError: home='stay' contradicts no_jumping=True: ...
    """

    home: str = "bounce"
    """"bounce": a token bounces off the end of the home row, and may bounce out again. "stay": it
    bounces on the way in, but never moves once home. "exact": it may not overshoot."""
    tokens: int = MAX_TOKENS
    """Tokens per player, 1 to 4."""
    start_on_board: bool = False
    """One token begins on the start square."""
    must_enter: bool = False
    """A six must enter a token if it can."""
    clear_start: bool = False
    """While tokens wait, the one on the start square must move if it can."""
    three_tries: bool = False
    """A player with nothing on the board that any die could move has three tries for a six."""
    no_jumping: bool = False
    """No token passes another in the home row."""
    must_hit: bool = False
    """A player who can hit must, unless `must_enter` or `clear_start` demands another move."""

    def __post_init__(self) -> None:
        set_fields(
            self,
            home=checks.choice("home", self.home, HOME_RULES),
            tokens=checks.whole("tokens", self.tokens, 1, MAX_TOKENS),
            **{name: checks.flag(name, getattr(self, name)) for name in SWITCHES},
        )
        if self.home == "stay" and self.no_jumping and self.tokens > 1:
            raise ValueError(
                "home='stay' contradicts no_jumping=True: a token that stays on the first home "
                "square would shut the others out for ever; use home='exact', or allow jumping"
            )

    @classmethod
    def official(cls) -> Self:
        """The rules in the box. Add house rules with `replace`."""
        return cls(home="exact", start_on_board=True, must_enter=True, clear_start=True)
