"""The way to the PettingZoo environments, which need the `rl` extra."""

from __future__ import annotations

from typing import Any

from ..errors import require
from ..model.rules import BaseRules


def environment(
    rules: BaseRules, players: int | None = None, render_mode: str | None = None
) -> Any:
    """A PettingZoo AEC environment for the game that `rules` are of.

    An observation is `{"observation": …, "action_mask": …}`, and holds only what its seat may see.
    The reward, at the end, is the seat's share of the win; a lone player gets the score.
    With `render_mode="ansi"`, `render` returns the position; "human" prints it after each step.
    """
    require("pettingzoo", "rl", "a PettingZoo environment")
    from .pettingzoo_env import Environment

    return Environment(rules, players, render_mode)
