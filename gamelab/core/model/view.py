"""What one seat can see."""

from __future__ import annotations

from typing import Any

import numpy as np

from .. import checks, wiring
from ..native.kernels import OVER, SPECTATOR
from .engine import Move
from .rules import rulebook_of


class View:
    """A read-only position as one seat sees it. The attributes of its `state` are its own too.

    A game's subclass sets `__slots__ = ()`, and documents each thing to see as a `state_field` or
    a property. It reads `state` alone, and so is the same under `Rules` and `Rulebook`.
    """

    __slots__ = ("_adapter", "_seat", "_seen", "_state", "_to_move")

    def __init__(self, adapter: Any, seen: Any, seat: int, to_move: int, state: Any = None) -> None:
        self._adapter = adapter
        self._seen = seen
        self._seat = seat
        self._to_move = to_move
        self._state = state

    @property
    def rules(self) -> Any:
        """The rules in play."""
        return self._adapter.rules

    @property
    def players(self) -> int:
        """The number of seats."""
        return self._adapter.players

    @property
    def seat(self) -> int | None:
        """Whose view this is; None for a spectator's."""
        return None if self._seat == SPECTATOR else self._seat

    @property
    def to_move(self) -> int | None:
        """The seat to move, `gamelab.CHANCE` before a roll, or None once the game is over."""
        return None if self._to_move == OVER else self._to_move

    @property
    def state(self) -> Any:
        """The rulebook's state, without what this seat cannot see."""
        if self._state is None:  # an agent that looks only at its moves does not pay for it
            self._state = self._adapter.state(self._seen)
        return self._state

    @property
    def _rulebook(self) -> Any:
        """The rules in play as a rulebook, whose methods a property may call."""
        return rulebook_of(self.rules)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "state" or not hasattr(self.state, name):
            raise AttributeError(f"neither the view nor its state has an attribute {name!r}")
        return getattr(self.state, name)

    def _legal(self) -> list[Move]:
        return self._adapter.legal(self._seen, self._seat) if self._to_move >= 0 else []

    def sample(self, rng: np.random.Generator) -> Any:
        """A playable `Game` from here, with fresh dice and the hidden parts drawn anew."""
        checks.instance("rng", rng, np.random.Generator, "a numpy.random.Generator")
        seed, adapter = int(rng.integers(checks.MAX_SEED)), self._adapter
        position = adapter.redrawn(self._seen, self._seat, seed)
        return adapter.engine.game._at(adapter, position, None, seed, 0, "random")

    def __repr__(self) -> str:
        kind = type(self)
        unsaid = {"rules"} if kind is View else {"rules", "state"}
        names = [n for n in dir(kind) if n[0] != "_" and isinstance(getattr(kind, n), property)]
        fields = (f"{name}={getattr(self, name)!r}" for name in names if name not in unsaid)
        return f"View({', '.join(fields)})"

    def _repr_html_(self) -> str | None:
        return wiring.board_html(self, None)


def state_field(name: str, meaning: str) -> Any:
    """A view's property that shows a field of its state as it is."""
    return property(lambda view: getattr(view.state, name), doc=meaning)


def legal_in(view: View) -> list[Move]:
    """The legal moves in the view of the seat to move."""
    return view._legal()
