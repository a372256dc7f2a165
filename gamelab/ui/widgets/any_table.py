"""The table for any rules."""

from __future__ import annotations

from typing import Any

from gamelab.core import wiring
from gamelab.core.model.agents import BEST
from gamelab.core.model.rules import BaseRules, checked_engine

from .sitting import PERSON
from .table import GameTable


class Table(GameTable):
    """A table to play at, under any rulebook. A game's `Rules()` give that game's own table.

    `seats` holds "person" or an agent for each seat; by default a person faces "best". `names` are
    the players' own. With `dice="manual"` it asks for real dice, and with `start` it goes on from
    that game. `game` is the game in progress, and `error` what the latest action raised.
    """

    usual_players = None

    def __new__(cls, rules: BaseRules, seats: Any = None, *given: Any, **named: Any) -> Any:
        engine = checked_engine(rules)
        package = engine.board and wiring.games.get(rules._engine.name)
        if cls is not Table or not package:
            return super().__new__(cls)
        if seats is None and named.get("start", given[2] if len(given) > 2 else None) is None:
            seats = [PERSON] + [BEST] * (engine.usual_players - 1)
        return package().Table(rules, seats, *given, **named)
