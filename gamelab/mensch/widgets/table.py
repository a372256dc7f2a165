"""The table to play at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gamelab.ui.plots.text import escaped
from gamelab.ui.widgets.table import KEYS, GameTable

from ..game import agent
from ..rules.options import Rules
from .rule_controls import rule_controls

HINT_NODES = 5000
"""How far a hint looks ahead: a few milliseconds' worth, which makes it much stronger."""


class Table(GameTable):
    """A board to play on: click a token, enter a real die, see the dangers, ask for a hint.

    `seats` holds "person" or an agent for each seat. `rules` may be a `Rulebook`.
    """

    rules_type = Rules
    rule_controls = staticmethod(rule_controls)
    keys_help = (
        f"{KEYS} A token's number moves it. Each colour counts the squares from its own start."
    )

    def __init__(
        self,
        rules: Any = None,
        seats: Sequence[Any] = ("person", "expert", "expert", "expert"),
        seed: int | None = None,
        dice: str = "random",
        start: Any = None,
        *,
        names: Sequence[str] | None = None,
        first: int | None = None,
    ) -> None:
        super().__init__(rules, seats, seed, dice, start, names=names, first=first)

    def adviser(self) -> Any:
        return agent("master", nodes=HINT_NODES)

    def target_of(self, key: str) -> str | None:
        return key if key.isdigit() else None

    def notes(self) -> str:
        in_danger = self.game.view().in_danger
        lines = []
        for seat in [] if self.game.over else self.sitting.people:
            if tokens := [str(token) for token, risk in enumerate(in_danger[seat]) if risk]:
                noun = "tokens" if len(tokens) > 1 else "token"
                lines.append(f"In danger: {self.game.names[seat]}'s {noun} {', '.join(tokens)}.")
        return escaped(" ".join(lines))
