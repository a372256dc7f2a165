"""The table to play at, and the explorer of a roll."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import pandas as pd
from ipywidgets import Widget
from matplotlib.axes import Axes

from gamelab.core.model.agents import Agent, resolve_best
from gamelab.core.model.game import Step
from gamelab.core.model.notation import note_reading, read_numbers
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
from .notation import NO_DICE, RETURNED, STOLE, TOOK, TURNED, events, spelled, typed_dice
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
    for index, step in reversed(list(enumerate(game.history))):
        past.undo()
        before = past.view()
        if before.roller != after.roller or len(before.kept) > len(after.kept):
            known = step._replace(dice=()) if index in game.unknown else step
            ends.append(TurnEnd(before, known, after))
        if len(ends) == past.players:
            break
        after = before
    return ends[::-1]


def _intentions_of(planner: Agent, game: Game) -> pd.DataFrame:
    return intentions(game.view(), planner)


def _told(end: TurnEnd, names: tuple[str, ...]) -> str:
    before, step, after = end
    told = {event.words: event for event in events(before, step, after)}
    if taken := told.get(STOLE) or told.get(TOOK):
        return f"{taken.told(names)}."
    cause = "ran out of dice and " if NO_DICE in told else ""
    if step.dice:
        cause = f"rolled {spelled(step.dice)} (1 in {1 / roll_probability(step.dice):,.0f}) and "
    returned = f", returning {told[RETURNED].n}" if RETURNED in told else ""
    turned = f"; {told[TURNED].told(names)}" if TURNED in told else ""
    return f"{names[before.roller]} {cause}went bust{returned}{turned}."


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
ONLY_MOVE = {"roll": "Roll: these dice cannot stop yet.", "stop": "Stop: no dice are left."}
SPAN = re.compile(r"[-–]|to|\.\.")
"""A centre such as 21-36 is without the tiles in it that players hold."""


def explore_advice() -> Explorer:
    """The best keep for any roll on any table, or whether to roll on; and how the turn may end."""

    def plot(ax: Axes, roll: str, kept: str, centre: str, show: str, **position: Any) -> str | None:
        dice = typed_dice("roll", roll) or None
        position["kept"] = kept if typed_dice("kept", kept) else ()
        position["own_top"] = position["own_top"] or None
        if centre.strip().lower() not in ("", "all"):
            held = [position["own_top"], *position["steal"]] if SPAN.search(centre) else []
            tiles = read_numbers("centre", centre, spans=True)
            position["centre"] = [tile for tile in tiles if tile not in held]
            note_reading("centre", " · ".join(map(str, position["centre"])) or "none")
        advice = advise(dice, **position)
        if show == "tiles" or advice.empty or (not dice and (show == "totals" or len(advice) < 2)):
            plot_turn_odds(turn_odds(dice, **position), ax)
        elif show == "totals":
            plot_keep_odds(keep_odds(Problem(dice, **position)), ax)
        else:
            plot_advice(advice, ax)
        if advice.empty:
            return "The roll shows no new face: a bust." if dice else "No dice are left: a bust."
        shown = advice.drop(columns="face", errors="ignore").rename(columns=HEADINGS)
        show_table(shown, {HEADINGS["p_bust"]: ".1%"})
        if dice:
            return None
        move = str(advice["move"][0])
        return f"{move.capitalize()}." if len(advice) > 1 else ONLY_MOVE[move]

    views = [("the moves", "keeps"), ("final totals", "totals"), ("each tile's chance", "tiles")]
    tops = [(str(tile), tile) for tile in Rules().tiles]
    steal = controls.numbers("opponents' tops", "", ["26 28"], spans=True, blank="none")
    steal.placeholder = "none, or e.g. 26 28"
    inputs = {
        "roll": controls.text("roll", ROLL, "1 2 2 3 5 5 w w, or blank", OTHER_ROLLS),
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
