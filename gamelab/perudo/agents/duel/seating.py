"""What lets an agent that is made for duels sit at any table."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from gamelab.core.model.adapters import compiled_view
from gamelab.core.model.agents import BEST, built_in
from gamelab.core.model.rules import engine_of
from gamelab.core.model.TRANSITION import RulebookView
from gamelab.core.native.kernels import Array

from ...rules.moves import decode
from ...rules.options import Rules


@dataclasses.dataclass(eq=False, repr=False)
class DuelAgent:
    """An agent for duels under some `rules`. Where it has no move of its own, "best" plays."""

    name: str
    rules: Rules

    def __repr__(self) -> str:
        return self.name

    def choose(self, view: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        """Its move in a compiled view in which two are left, or None."""
        raise NotImplementedError

    def __call__(self, view: Any, moves: Sequence[Any], rng: np.random.Generator) -> Any:
        compiled = compiled_view(view) if isinstance(view, RulebookView) else view
        duel = compiled is not None and np.count_nonzero(compiled.dice) == 2
        own = self.choose(compiled, moves, rng) if duel else None
        return own or built_in(engine_of(view.rules), BEST, {})(view, moves, rng)


def best_offered(codes: Array, values: Array, moves: Sequence[Any]) -> Any:
    """The move of the highest value among those that are offered."""
    ranked = (decode(code) for code in codes[np.argsort(-values, kind="stable")])
    return next((move for move in ranked if move in moves), moves[0])
