"""A table to play at, and the advisor with controls."""

from __future__ import annotations

import re
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.ui.plots import svg
from gamelab.ui.plots.boards import seats_of
from gamelab.ui.plots.text import show as show_table
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.sitting import Wording
from gamelab.ui.widgets.table import KEYS, GameTable

from . import board
from .analysis.advice import advise
from .plots import plot_advice
from .rules import CALLS, PASS, Move, Rules


class Table(GameTable):
    """A table for people and agents. It shows a person only their own dice."""

    rules_type = Rules
    wording = Wording(
        look="show my dice", seen="These dice have been seen: Undo keeps the ones that were shown."
    )
    how_to_play = (
        "Everyone rolls five dice and hides them. In turn, bid how many dice of one face lie on "
        "the whole table, always higher than the last bid; ★ counts as any face. Or doubt the bid "
        "(dudo): whoever was wrong loses a die. Calza says that it is exact, and wins a die back "
        "if so. The last player with dice wins."
    )
    keys_help = f"{KEYS} D calls dudo, C calza, and P passes."

    def scene(self, view: Any, moves: list[Move], hint: pd.DataFrame | None) -> svg.Drawing:
        page = next(iter(self.sitting.pencilled), None) if moves else None
        return board.draw(view, moves, hint, seats_of(view, self.game), page)

    def clicked(self, target: str, moves: list[Move]) -> str | None:
        if not (page := re.fullmatch("page ([0-9])", target)):
            return target
        self.sitting.pencilled[:] = [int(page[1])]
        return None

    def hint(self) -> None:
        """Rank the moves, and turn to the best one's page of bids."""
        if self.sitting.moves:
            self.sitting.pencilled.clear()
        super().hint()

    def target_of(self, key: str) -> str | None:
        return next((call for call in CALLS if call[0] == key), None)

    def headline(self) -> str:
        if PASS in self.sitting.moves:
            return f"{self.sitting.who(self.game.to_move)} may call calza out of turn, or pass."
        return super().headline()


CHANCES = ("chance", "called", "mix")


def explore_advice() -> Explorer:
    """An advisor for a real game: type your hand, the dice and the bids."""

    def draw(
        ax: Axes,
        earlier: str,
        read: bool,
        calza: str,
        lower_face: bool,
        every: bool,
        **options: Any,
    ) -> None:
        rules = Rules(calza=calza, lower_face=lower_face)
        advice = advise(earlier=earlier if read else None, rules=rules, **options)
        plot_advice(advice, ax)
        if every:
            show_table(advice, {name: ".1%" for name in CHANCES if name in advice})

    bid = controls.text("bid", "seven 4s", "9x4, 4 pacos; blank to open", ["5x4", "4 pacos"])
    earlier = controls.text(
        "earlier bids", "", "from the opening: 4x3 5x4", ["2x3", "3x3 4x4"], blank="not given"
    )
    read = controls.switch("read the bids")
    # Earlier bids are typed in order to be read.
    earlier.observe(lambda change: setattr(read, "value", bool(change.new)), "value")
    of_rules = controls.for_rules(Rules())
    return explore(
        draw,
        "perudo-advice",
        (7.5, 4.2),
        hand=controls.text("your hand", "1 4 4 2 6", "1 is a paco", ["2 3 3 5 6", "1 1 4 4 4"]),
        dice=controls.text(
            "dice per player", "5 5 4 1", "yours first, the bidder's last", ["5 5", "5 5 5 5"]
        ),
        bid=bid,
        palifico=controls.switch("palifico"),
        payouts=controls.text(
            "payouts", "", "by place; blank for N−1, …, 0", ["1", "70 30"], blank="N−1, …, 0"
        ),
        earlier=earlier,
        read=read,
        tables=controls.menu("value tables", "icm", [("by ICM", "icm"), ("as played", "played")]),
        calza=of_rules["calza"],
        lower_face=of_rules["lower_face"],
        every=controls.switch("list every move"),
    )
