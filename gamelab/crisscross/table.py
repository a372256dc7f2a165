"""Sheets to play on, and advice with controls."""

from __future__ import annotations

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.experiments.post_mortem import review
from gamelab.core.model.agents import BEST, AgentLike
from gamelab.core.model.rules import checked_rules
from gamelab.core.solvers.training import TrainedAgent
from gamelab.core.wording import number_text, possessive
from gamelab.ui.plots import svg
from gamelab.ui.plots.boards import seats_of
from gamelab.ui.plots.text import escaped, table_html
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.table import GameTable

from . import board
from .agents.training import for_a_sheet
from .analysis import advise, adviser, rematch
from .game import Game
from .notation import either_way
from .plots import plot_advice
from .rules import USUAL, Place, Rules

MIDGAME = "3 3 5 . . / 3 1 5 . . / 2 1 . . . / 2 . . . . / . . . . ."
ENDGAME = "11123 / 44423 / 55523 / 666.. / 12..."
ROLLS = ("1 1", "2 2", "3 3", "1 2", "2 3", "3 5", "4 6", "6 3")
ADVICE_SHOWN = 5


class Table(GameTable):
    """Sheets to play on. Click a cell for the first die, then one for the second.

    A hint is a heatmap. At the end it shows what each person's moves cost, and what the best agent
    makes of their start symbol and rolls. An agent in `seats` that was trained for the rules gives
    the hints.
    """

    rules_type = Rules
    how_to_play = (
        "Two dice are rolled for everyone. Write them into two empty cells of your sheet that "
        "share a side. Equal numbers next to each other in a row or column score 2, 3, 8 or 10 "
        "points for a run of 2, 3, 4 or 5; a line with no run costs 5, and the shaded diagonal "
        "counts twice. The highest total wins."
    )

    def _chosen_cell(self) -> str | None:
        """Where the first die is pencilled in."""
        pencilled = self.sitting.pencilled
        return pencilled[0] if pencilled and self.sitting.moves else None

    def scene(self, view: Any, moves: list[Place], hint: pd.DataFrame | None) -> svg.Drawing:
        return board.draw(view, moves, hint, seats_of(view, self.game), self._chosen_cell())

    def clicked(self, target: str, moves: list[Place]) -> Place | None:
        view = self.game.view()
        chosen = self._chosen_cell()
        if chosen is None:
            cells = sorted(board.choices(board.placements(view, moves), view.roll, None))
            self.sitting.pencilled.append(
                checks.choice("the cell for the first die", target, cells)
            )
        elif target == chosen:
            self.sitting.pencilled.clear()
        else:
            move = Place(chosen, target)
            return move if move in moves else either_way(view, move)
        return None

    def _strongest(self) -> AgentLike:
        """An agent at the table that was trained for its rules, or else the best built-in one."""
        rules = for_a_sheet(self.game.rules)
        trained = (
            seat.agent for seat in self.sitting.seats if isinstance(seat.agent, TrainedAgent)
        )
        return next((agent for agent in trained if for_a_sheet(agent.rules) == rules), BEST)

    def adviser(self) -> AgentLike:
        compiled = isinstance(self.game, Game)
        return adviser(self.game.rules, self._strongest()) if compiled else super().adviser()

    def notes(self) -> str:
        if not self.game.finished or not isinstance(self.game, Game):
            return ""
        costs = self.sitting.once(review, self.game, self.adviser())
        people = [seat for seat in self.sitting.people if seat in costs["seat"].tolist()]
        return "".join(self._look_back(seat, costs) for seat in people)

    def _look_back(self, seat: int, costs: pd.DataFrame) -> str:
        """What a seat's moves cost, and the best agent's sheet from the same start and rolls."""
        game = self.game
        own = costs[costs["seat"] == seat]
        rolls = pd.Series([step.dice for step in game.history]).ffill()[own["step"]]
        table = own[["move", "advice", "cost"]].set_axis(["played", "best", "cost"], axis=1)
        table.insert(0, "roll", [" ".join(map(str, dice)) for dice in rolls])
        again = self.sitting.once(rematch, game, self._strongest(), seat)
        said = (
            f"{game.names[seat]} scored {number_text(game.scores[seat])}, with moves that cost "
            f"about {own['cost'].sum():.1f} points in all. {_rematch_told(game, seat, again)}"
        )
        grid = again.view().grid
        sheet = board.draw_sheet(grid, game.rules, f"Replayed from the {grid[0, 0]}", *again.scores)
        return (
            f"<p>{escaped(said)}</p>"
            '<div style="display:flex;flex-wrap:wrap;gap:24px;align-items:start">'
            f"{sheet}{table_html(table.reset_index(drop=True), {'cost': '.1f'})}</div>"
        )


def _rematch_told(game: Game, seat: int, again: Game) -> str:
    """The rematch's score, and why the other sheets on the table do not compare with it."""
    starts = game.view().grids[:, 0, 0].tolist()
    said = (
        f"From the same start symbol, {starts[seat]}, and the same rolls, the computer "
        f"would have scored {number_text(again.scores[0])}."
    )
    others = [
        f"{possessive(name)} {number_text(score)} came from starting with {start}"
        for name, score, start in zip(game.names, game.scores, starts, strict=True)
        if start != starts[seat]
    ]
    return f"{said} The start symbol matters: {'; '.join(others)}." if others else said


def explore_advice(rules: Rules | None = None, agent: AgentLike = BEST) -> Explorer:
    """Where a roll should go on a sheet that you type, as a built-in or trained agent sees it."""
    rules = checked_rules(rules, Rules)

    def draw(ax: Axes, grid: str, roll: str) -> pd.DataFrame:
        advice = advise(grid, roll, rules, agent)
        plot_advice(advice, ax=ax)
        return advice.head(ADVICE_SHOWN)

    cells = ["1"] + ["."] * (rules.size**2 - 1)
    fresh = " / ".join(" ".join(cells[row :: rules.size]) for row in range(rules.size))
    usual = (rules.size, rules.faces) == (USUAL.size, USUAL.faces)
    sheets = (MIDGAME, fresh, ENDGAME) if usual else (fresh,)
    rolls = ("5 1", *ROLLS) if usual else ROLLS[: min(rules.faces, 3)]
    grid = controls.text("your sheet", sheets[0], examples=sheets, width=500)
    roll = controls.text("roll", rolls[0], examples=rolls)
    return explore(draw, "crisscross-advice", (7.5, 4.3), grid=grid, roll=roll)
