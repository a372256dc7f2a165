"""The table to play at."""

from __future__ import annotations

from typing import Any, NamedTuple

import pandas as pd

from gamelab.core.model.agents import Agent, resolve_best
from gamelab.core.model.game import Step
from gamelab.core.native.kernels import CHANCE
from gamelab.core.wording import percent
from gamelab.ui.plots import svg
from gamelab.ui.plots.text import escaped
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.table import KEYS, GameTable

from ..analysis.fairness import roll_probability
from ..analysis.tile_odds import PLANNERS, intentions
from ..game import Game, View, agent
from ..notation import spelled
from ..plots.board import ALL_KEPT, all_faces_kept, draw
from ..rules.options import Rules
from ..rules.pieces import WORM, Move

TARGETS = {str(face): str(Move("keep", face)) for face in range(1, WORM + 1)}
TARGETS |= {"w": "keep worm", "r": "roll", "s": "stop"}


class TurnEnd(NamedTuple):
    """The last step of a turn, with the views before and after it."""

    before: View
    step: Step
    after: View


def _last_turns(game: Game) -> list[TurnEnd]:
    """How each seat's latest turn ended, in the order of play."""
    past = game.copy()
    after = past.view()
    ends = []
    for step in reversed(game.history):
        past.undo()
        before = past.view()
        if before.roller != after.roller or len(before.kept) > len(after.kept):
            ends.append(TurnEnd(before, step, after))
        if len(ends) == past.players:
            break
        after = before
    return ends[::-1]


def _intentions_of(planner: Agent, game: Game) -> pd.DataFrame:
    return intentions(game.view(), planner)


def _told(end: TurnEnd, names: tuple[str, ...]) -> str:
    before, step, after = end
    who = names[before.roller]
    had, has = before.stacks[before.roller], after.stacks[before.roller]
    if len(has) > len(had):
        owners = [names[seat] for seat, stack in enumerate(before.stacks) if has[-1] in stack]
        return f"{who} stole {has[-1]} from {owners[0]}." if owners else f"{who} took {has[-1]}."
    cause = "ran out of dice"
    if step.dice:
        cause = f"rolled {spelled(step.dice)} (1 in {1 / roll_probability(step.dice):,.0f})"
    returned = f", returning {had[-1]}" if len(has) < len(had) else ""
    turned = "".join(f"; {t} was turned over" for t in after.turned if t not in before.turned)
    return f"{who} {cause} and went bust{returned}{turned}."


class Table(GameTable):
    """Pickomino against agents or other people, with rolled dice or with `dice="manual"` real ones.

    While a program plays, each tile is lit by its chance of taking it, and its three favourites
    have halos. A hint does the same for a person.
    """

    rules_type = Rules
    keys_help = f"{KEYS} 1 to 5 and W keep a face or enter a die, R rolls, S stops."

    def extras(self) -> list[Any]:
        self._lit = controls.snug(controls.switch("show the program's intentions", True))
        return [self._lit]

    def scene(self, view: View, moves: list[Move], hint: pd.DataFrame | None) -> svg.Drawing:
        tapped = self.sitting.pencilled if self.sitting.entering else None
        busts = {end.before.roller: end.step.dice for end in self._ends() if end.step.dice}
        return draw(view, moves, hint, self._intentions(), tapped, self.game.names, busts)

    def _ends(self) -> list[TurnEnd]:
        return self.sitting.once(_last_turns, self.game)

    def _intentions(self) -> pd.DataFrame | None:
        """What lights the tiles. The solver knows nothing of a rulebook's house rules."""
        game = self.game
        if game.over or not isinstance(game, Game):
            return None
        planner = self.sitting.agents[game.view().roller] if self._lit.value else None
        if self.sitting.hint is not None:
            planner = agent(self.adviser())
        planner = resolve_best(planner, game.rules, game.players)
        if not (isinstance(planner, Agent) and planner.name in PLANNERS):
            return None
        return self.sitting.once(_intentions_of, planner, game)

    def click(self, target: str) -> None:
        """Act as if a button of the drawing had been clicked: a move, or a key for real dice."""
        if isinstance(target, str) and target == "bust":
            self.enter()
        else:
            super().click(target)

    def clicked(self, target: str, moves: list[Move]) -> str:
        hint = self.sitting.hint
        advised = hint is not None and str(hint["move"].iloc[0]) == target
        if target == "roll" and all_faces_kept(self.game.view()) and not advised:
            raise ValueError(f"{ALL_KEPT} Stop, or type roll to bust on purpose.")
        return target

    def target_of(self, key: str) -> str | None:
        return TARGETS.get(key)

    def headline(self) -> str:
        view = self.game.view()
        if view.to_move == CHANCE and all_faces_kept(view):
            return f"{self.sitting.who(view.roller)} has no face left to keep."
        return super().headline()

    def notes(self) -> str:
        lines = [_told(end, self.game.names) for end in self._ends()]
        if (odds := self._intentions()) is not None:
            risk = percent(odds.attrs["p_bust"])
            lines.append(
                f"Under each tile is the chance that {odds.attrs['agent']} takes it from here, and "
                f"halos mark its favourites. Its chance of a bust is {risk}."
            )
        return "".join(f"<div>{escaped(line)}</div>" for line in lines)

    def describe(self, step: Step) -> str:
        if step.dice is None or step.seat is None:
            return super().describe(step)
        return f"{self.game.names[step.seat]} rolled {spelled(step.dice)}"
