"""The table to play Patchwork at, and advice for a real one."""

from __future__ import annotations

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core import checks
from gamelab.core.model.game import Step
from gamelab.core.model.notation import read_numbers
from gamelab.core.model.rules import checked_rules, rulebook_of
from gamelab.core.native.kernels import CHANCE
from gamelab.ui.plots import svg
from gamelab.ui.plots.boards import seats_of
from gamelab.ui.plots.text import table_html
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.sitting import Wording
from gamelab.ui.widgets.table import KEYS, GameTable

from .analysis import advise, best_of_each
from .board import Held, draw, holding
from .notation import checked_quilt, why_not
from .plots import plot_advice
from .rules import PENALTY, Buy, Move, Rulebook, Rules, cells_of, flipped, turned

TURNS = {"turn": turned, "flip": flipped}


class Table(GameTable):
    """A Patchwork table: pick a patch, turn and flip it, and click a mark on the quilt."""

    rules_type = Rules
    wording = Wording(dice="circle", roll="Shuffle for me")
    keys_help = f"{KEYS} 1, 2 and 3 pick a patch, T turns it, F flips it, A advances."
    how_to_play = (
        "Whoever is behind on the time track moves: buy one of the next three patches with buttons "
        "and time and sew it onto your quilt, or advance past the other player for a button a "
        "step. Patches with income pay at each dot of the track. At its end each button is a "
        "point, each empty square costs 2, and the first full 7×7 earns 7."
    )

    @property
    def _held(self) -> Held | None:
        return next(iter(self.sitting.pencilled), None)

    def _hold(self, held: Held | None) -> None:
        self.sitting.pencilled[:] = [held] if held else []

    def scene(self, view: Any, moves: list[Move], hint: pd.DataFrame | None) -> svg.Drawing:
        return draw(view, moves, hint, seats_of(view, self.game), self._held)

    def hint(self) -> None:
        """Rank advancing and each patch's best place, and pick up the best the right way round."""
        self.click("hint")

    def clicked(self, target: str, moves: list[Move]) -> str | None:
        if target == "hint":
            self.sitting.hint = best_of_each(self.game.hint(self.adviser()))
            best = self.sitting.hint["move"][0]
            self._hold(holding(best) if isinstance(best, Buy) else None)
        elif target in TURNS:
            if self._held is None:
                raise ValueError(f"pick a patch first, then {target} it")
            self._hold(Held(self._held.patch, TURNS[target](self._held.cells)))
        elif target in (picks := self._picks()):
            self._pick(picks[target], moves)
        else:
            return target
        return None

    def _picks(self) -> dict[str, int]:
        offer = self.game.view().offer if self.game.players == 2 else ()  # the board is for two
        return {f"pick {number}": number for number in offer}

    def _pick(self, number: int, moves: list[Move]) -> None:
        """Take a patch in hand: as it is drawn if it fits so, or else in a way that does."""
        ways = [holding(move) for move in moves if isinstance(move, Buy) and move.patch == number]
        if not ways:
            raise ValueError(why_not(self.game.view(), number) or f"patch {number} is not for sale")
        drawn = Held(number, cells_of(self.game.rules.patches[number - 1].shape))
        self._hold(drawn if drawn in ways else ways[0])

    def target_of(self, key: str) -> str | None:
        picks = dict(zip("123", self._picks(), strict=False))
        return (picks | {"t": "turn", "f": "flip", "a": "advance"}).get(key)

    def headline(self) -> str:
        game, moves = self.game, self.sitting.moves
        if game.to_move == CHANCE:
            return "Enter the patches' numbers as they lie round the circle, from any of them on."
        if not moves or game.players > 2:
            return super().headline()
        if game.view().leather_due:
            step = "Click a mark to place your 1×1 patch."
        elif self._held is None:
            step = "Pick a patch, or advance." if len(moves) > 1 else "You can only advance."
        elif any(isinstance(move, Buy) and holding(move) == self._held for move in moves):
            step = "Point at a mark or tap it to see the patch there; click or tap again to sew it."
        else:
            step = "The patch does not fit this way round: turn or flip it."
        return f"{super().headline()} {step}"

    def tie_break(self, tied: list[int]) -> str:
        if type(rulebook_of(self.game.rules)).standings is not Rulebook.standings:
            return super().tie_break(tied)
        return "The tie goes to whoever finished first."

    def notes(self) -> str:
        """Once the game is over, what each score is made of."""
        game = self.game
        if not game.finished or game.players > 2:
            return ""
        view = game.view()
        parts = {
            "buttons": view.buttons,
            "7×7 bonus": [game.rules.bonus * (view.bonus_seat == seat) for seat in (0, 1)],
            f"empty squares, −{PENALTY} each": [-PENALTY * empty for empty in view.empty],
        }
        if game.scores != view.scores:
            parts["house rules"] = [a - b for a, b in zip(game.scores, view.scores, strict=True)]
        return table_html(pd.DataFrame(parts | {"score": game.scores}, game.names).T)

    def describe(self, step: Step) -> str:
        return "" if step.move is None else super().describe(step)


TABLE_BOXES = {  # label, placeholder, and the entries of a game that has just begun
    "circle": ("circle", "from the marker on", "21 9 24 25-33 10-20 2-7 22 1"),
    "mine": ("your quilt", "such as a1-c2 d1", "a1-d1 a2-a3"),
    "theirs": ("their quilt", "such as a1-c2 d1", "a1-d1 a2 d2"),
    "buttons": ("buttons", "yours, theirs", "4 5"),
    "income": ("income", "yours, theirs", "1 1"),
    "steps": ("steps", "yours, theirs", "4 5"),
}
EXAMPLES = {"mine": ["a1-c4 d1-f2"], "buttons": ["12 5"]}


def explore_advice(rules: Rules | None = None) -> Explorer:
    """Advice for your turn at a real table. In each pair of numbers, yours comes first."""
    rules = checked_rules(rules, Rules)

    def show_advice(ax: Axes, leather: bool, bonus: int | None, **typed: str) -> None:
        steps = read_numbers("steps", typed["steps"], whole=True)
        own, other = checks.wholes("steps", steps, 0, rules.track, fewest=2, most=2)
        if own > other and not leather:
            raise ValueError("it is not your turn: whoever is further back on the track moves")
        mine = checked_quilt("your quilt", typed["mine"])
        theirs = checked_quilt("their quilt", typed["theirs"])
        advice = advise(
            typed["circle"],
            quilts=[mine, theirs],
            buttons=typed["buttons"],
            income=typed["income"],
            positions=steps,
            to_move=0,
            leather_due=int(leather),
            bonus_seat=bonus,
            rules=rules,
        )
        plot_advice(advice, ax)

    boxes = {
        name: controls.text(label, entry, placeholder, EXAMPLES.get(name, ()))
        for name, (label, placeholder, entry) in TABLE_BOXES.items()
    }
    if rules != Rules():  # under which those entries may be impossible
        boxes["circle"].value = f"1-{len(rules.patches)}"
        boxes["income"].value = boxes["steps"].value = "0 0"
    holders = {"as the quilts show": None, "yours": 0, "theirs": 1}
    bonus = controls.menu("7×7 bonus", None, holders.items())
    leather = controls.switch("a 1×1 patch is due")
    return explore(show_advice, "patchwork-advice", (9, 3.4), **boxes, bonus=bonus, leather=leather)
