"""The explorer that advises on a game at a real table."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes

from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore

from ..analysis.advice import advise
from ..plots.advice import plot_advice
from ..rules.options import Rules
from ..rules.track import ARMS, COLOURS, SIX
from .rule_controls import rule_controls

SEATS = COLOURS[:ARMS]
EXAMPLES = (["8 23 42", "2 38 41"], ["1 30", "none"], ["0", "40 41 35"], ["14 43", "5"])


def explore_advice() -> Explorer:
    """Type the tokens' positions, each from its colour's start, and see what to move."""

    def draw(ax: Axes, players: int, to_move: str, die: int, **values: Any) -> None:
        if to_move in SEATS[players:]:
            raise ValueError(f"{to_move} has no tokens in a game of {players} players")
        tokens = [values.pop(colour) for colour in SEATS][:players]
        plot_advice(advise(tokens, die, SEATS.index(to_move), rules=Rules(**values)), ax=ax)

    def switch_off_empty_seats() -> None:
        if players.value in range(2, ARMS + 1):
            for seat, box in enumerate(boxes.values()):
                box.disabled = seat >= players.value

    boxes = {
        colour: controls.text(f"{colour}'s tokens", texts[0], "none", texts)
        for colour, texts in zip(SEATS, EXAMPLES, strict=True)
    }
    players = controls.slider("players", ARMS, 2, ARMS)
    controls.watch([players], switch_off_empty_seats)
    inputs = boxes | {
        "players": players,
        "to_move": controls.menu("to move", SEATS[0], SEATS),
        "die": controls.slider("die", 3, 1, SIX),
    }
    return explore(draw, "mensch-advice", (7.5, 4.0), **inputs, **rule_controls())
