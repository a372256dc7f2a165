"""A table to play at."""

from __future__ import annotations

from typing import Any

from gamelab.ui.widgets import controls
from gamelab.ui.widgets.sitting import Wording
from gamelab.ui.widgets.table import KEYS, GameTable

from ..rules.moves import CALLS, Call
from ..rules.options import MAX_HAND, Rules

CALZA_CHOICES = [
    ("anyone but the bidder", "any"),
    ("the next player only", "turn"),
    ("all but those two", "others"),
    ("not played", "off"),
]


class Table(GameTable):
    """A table for people and agents. It shows a person only their own dice."""

    rules_type = Rules
    wording = Wording(look="show my dice")
    keys_help = f"{KEYS} D calls dudo, C calza, and P passes."

    def rule_controls(self) -> dict[str, Any]:
        return {
            "dice": controls.slider("dice each", MAX_HAND, 1, MAX_HAND),
            "calza": controls.menu("calza", "any", CALZA_CHOICES),
            "lower_face": controls.switch("the face may go down"),
            "palifico": controls.switch("palifico"),
            "duel_calza": controls.switch("calza with two left"),
            "duel_palifico": controls.switch("palifico with two left"),
            "palifico_calza": controls.switch("calza in palifico"),
            "palifico_change": controls.switch("change of face in palifico"),
        }

    def target_of(self, key: str) -> str | None:
        return next((call for call in CALLS if call[0] == key), None)

    def headline(self) -> str:
        if Call("pass") in self.sitting.moves:
            return f"{self.sitting.who(self.game.to_move)} may call calza out of turn, or pass."
        return super().headline()
