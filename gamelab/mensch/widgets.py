"""The table to play at."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from gamelab.ui.table import BaseTable

from .game import Game
from .rules import Rules


class Table(BaseTable):
    """A board to play on: click a token, enter a real die, see the dangers, ask for a hint."""

    def __init__(
        self,
        rules: Rules | None = None,
        seats: Sequence[Any] = ("person", "expert", "expert", "expert"),
        seed: int | None = None,
        dice: str = "random",
        start: Game | None = None,
    ) -> None:
        super().__init__(Game._checked(rules), seats, seed, dice, start)
