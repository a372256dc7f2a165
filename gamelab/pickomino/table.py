"""The table to play at, and the explorer of a roll."""

from __future__ import annotations

from typing import Any, NamedTuple

import pandas as pd
from ipywidgets import Widget
from matplotlib.axes import Axes

from gamelab.core.model.agents import Agent, resolve_best
from gamelab.core.model.game import Step
from gamelab.core.model.notation import read_numbers
from gamelab.core.model.rules import rulebook_of
from gamelab.core.native.kernels import CHANCE
from gamelab.core.wording import percent
from gamelab.ui.plots import svg
from gamelab.ui.plots.boards import seats_of
from gamelab.ui.plots.text import escaped
from gamelab.ui.plots.text import show as show_table
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.table import KEYS, GameTable

from .analysis import OBJECTIVES, PLANNERS, Problem, advise, intentions, keep_odds, turn_odds
from .board import ALL_KEPT, all_faces_kept, draw, roll_probability
from .game import Game, agent
from .notation import spelled, typed_dice
from .plots import plot_advice, plot_keep_odds, plot_turn_odds
from .rules import WORM, Move, Rulebook, Rules, View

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
    how_to_play = (
        "Roll eight dice and keep all of one face that you have not kept yet; then roll the rest, "
        "or stop. A worm counts 5, and you need one to stop and take the tile of your total, or "
        "the next lower; an exact total steals a top tile. A roll with no new face is a bust, and "
        "costs your top tile. Most worms win."
    )

    def extras(self) -> list[Widget]:
        self._lit = controls.snug(controls.switch("show the program's intentions", True))
        return [self._lit]

    def scene(self, view: Any, moves: list[Move], hint: pd.DataFrame | None) -> svg.Drawing:
        tapped = self.sitting.pencilled if self.sitting.entering else None
        busts = {end.before.roller: end.step.dice for end in self._ends() if end.step.dice}
        return draw(view, moves, hint, seats_of(view, self.game), self._intentions(), tapped, busts)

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
            return f"No face is left for {self.sitting.who(view.roller)} to keep."
        return super().headline()

    def tie_break(self, tied: list[int]) -> str:
        if type(rulebook_of(self.game.rules)).standings is not Rulebook.standings:
            return super().tie_break(tied)
        highest = max(self.game.view().stacks[self.game.winners[0]], default=0)
        return f"The worms are level, so the highest tile decides: {highest}."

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


ROLL = "1 2 2 2 2 2 4 5"
OTHER_ROLLS = "1 2 3 3 4 4 4 w", "1 1 3 4 5 5 w w"
HEADINGS = {"count": "dice", "p_bust": "chance of a bust", "mean_points": "mean total if no bust"}


def explore_advice() -> Explorer:
    """The best keep for any roll on any table, the spread of totals, and each tile's chance."""

    def plot(ax: Axes, roll: str, kept: str, centre: str, show: str, **position: Any) -> str | None:
        dice = typed_dice("roll", roll)
        position["kept"] = typed_dice("kept", kept)
        position["own_top"] = position["own_top"] or None
        if centre.strip().lower() not in ("", "all"):
            position["centre"] = read_numbers("centre", centre, spans=True)
        if not dice:
            plot_turn_odds(turn_odds(**position), ax)
            return "With no roll given, this is the outlook from the dice kept."
        advice = advise(roll, **position)
        if show == "tiles" or advice.empty:
            plot_turn_odds(turn_odds(roll, **position), ax)
        elif show == "totals":
            plot_keep_odds(keep_odds(Problem(roll, **position)), ax)
        else:
            plot_advice(advice, ax)
        if advice.empty:
            return "The roll shows no new face: a bust."
        show_table(
            advice.drop(columns="face").rename(columns=HEADINGS), {HEADINGS["p_bust"]: ".1%"}
        )
        return None

    views = [("the keeps", "keeps"), ("final totals", "totals"), ("each tile's chance", "tiles")]
    tops = [(str(tile), tile) for tile in Rules().tiles]
    steal = controls.numbers("opponents' tops", "", ["26 28"], spans=True, blank="none")
    steal.placeholder = "none, or e.g. 26 28"
    inputs = {
        "roll": controls.text("roll", ROLL, "e.g. 1 2 2 3 5 5 w w", OTHER_ROLLS),
        "kept": controls.text("dice kept", placeholder="none, or e.g. w w 4", blank="none"),
        "centre": controls.text(
            "centre", "", "all, or e.g. 21-25 28", ["21-23", "29-36"], blank="all"
        ),
        "steal": steal,
        "own_top": controls.menu("own top tile", 0, [("none", 0), *tops]),
        "objective": controls.menu("play for", "worms", OBJECTIVES),
        "show": controls.menu("show", "keeps", views),
    }
    return explore(plot, "pickomino-roll", (7.5, 3.6), **inputs)
