"""A table to play at, and an explorer that advises on a game at a real one."""

from __future__ import annotations

from typing import Any

from matplotlib.axes import Axes

from gamelab.core.model.agents import AgentLike
from gamelab.core.wording import possessive
from gamelab.ui.plots.text import escaped
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.seating import worded_for
from gamelab.ui.widgets.table import KEYS, GameTable

from .analysis import advise
from .game import Game, agent
from .plots import plot_advice
from .rules import ARMS, COLOURS, SIX, Rules

SEATS = COLOURS[:ARMS]
EXAMPLES = (["8 23 42", "2 38 41"], ["1 30", "none"], ["0", "40 41 35"], ["14 43", "5"])
HINT_NODES = 5000
"""How far a hint looks ahead: a few milliseconds' worth, which makes it much stronger."""


class Table(GameTable):
    """A board to play on: click a token, enter a real die, see the dangers, ask for a hint.

    `seats` holds "person" or an agent for each seat. `rules` may be a `Rulebook`.
    """

    rules_type = Rules
    usual_players = ARMS
    how_to_play = (
        "Race your four tokens once round the board and into your home row. A six brings a token "
        "into play, and gives another roll. Move one token by the die; if it lands on another "
        "player's token, that one must start again. The first with all four at home wins."
    )
    keys_help = (
        f"{KEYS} A token's number moves it. Each colour counts the squares from its own start."
    )

    def adviser(self) -> AgentLike:
        compiled = isinstance(self.game, Game)
        return agent("master", nodes=HINT_NODES) if compiled else super().adviser()

    def target_of(self, key: str) -> str | None:
        return key if key.isdigit() else None

    def notes(self) -> str:
        in_danger = self.game.view().in_danger
        lines = []
        for seat in [] if self.game.over else self.sitting.people:
            if tokens := [str(token) for token, risk in enumerate(in_danger[seat]) if risk]:
                noun = "tokens" if len(tokens) > 1 else "token"
                whose = possessive(self.game.names[seat])
                lines.append(f"In danger: {whose} {noun} {', '.join(tokens)}.")
        return escaped(" ".join(lines))


def explore_advice() -> Explorer:
    """Type the tokens' positions, each from its colour's start, and see what to move."""

    def draw(ax: Axes, players: int, to_move: str, die: int, **values: Any) -> None:
        if to_move in SEATS[players:]:
            raise ValueError(f"{to_move} has no tokens in a game of {players} players")
        tokens = [values.pop(colour) for colour in SEATS][:players]
        with worded_for(of_rules):
            rules = Rules(**values)
        plot_advice(advise(tokens, die, SEATS.index(to_move), rules=rules), ax=ax)

    def switch_off_empty_seats() -> None:
        if players.value in range(2, ARMS + 1):
            for seat, box in enumerate(boxes.values()):
                box.disabled = seat >= players.value

    boxes = {
        colour: controls.text(f"{colour}'s tokens", texts[0], examples=texts, blank="none")
        for colour, texts in zip(SEATS, EXAMPLES, strict=True)
    }
    players = controls.slider("players", ARMS, 2, ARMS)
    controls.watch([players], switch_off_empty_seats)
    inputs = boxes | {
        "players": players,
        "to_move": controls.menu("to move", SEATS[0], SEATS),
        "die": controls.slider("die", 3, 1, SIX),
    }
    of_rules = controls.for_rules(Rules())
    return explore(draw, "mensch-advice", (7.5, 4.0), **inputs, **of_rules)
