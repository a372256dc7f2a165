"""A table to play at, and the advisor with controls."""

from __future__ import annotations

import contextlib
import re
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from gamelab.core.model.rules import rule_names
from gamelab.ui.plots import svg
from gamelab.ui.plots.boards import seats_of
from gamelab.ui.plots.text import show as show_table
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore
from gamelab.ui.widgets.sitting import Wording
from gamelab.ui.widgets.table import KEYS, GameTable

from . import board
from .analysis.advice import advise
from .notation import parse_bids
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
BIDDERS = ("second", "third", "fourth", "fifth")
RENAMED = {"dice": "dice_each", "palifico": "with_palifico"}
"""The controls of those rules whose names the position has too."""


def explore_advice() -> Explorer:
    """An advisor for a real game: type your hand, the dice and the bids."""

    def draw(ax: Axes, bids: str, read: bool, bidder: int, every: bool, **options: Any) -> None:
        rules = Rules(**{name: options.pop(RENAMED.get(name, name)) for name in rule_names(Rules)})
        said = parse_bids(bids, "bids")
        advice = advise(
            bid=said[-1] if said else None,
            earlier=said[:-1] if read else None,
            bidder=bidder if said and bidder else None,
            rules=rules,
            **options,
        )
        plot_advice(advice, ax)
        if every:
            show_table(advice, {name: ".1%" for name in CHANCES if name in advice})

    def read_several() -> None:
        with contextlib.suppress(ValueError):  # which the redraw reports
            read.value = len(parse_bids(bids.value, "bids")) > 1

    examples = ["5x4", "4 pacos", "5x4 6x4 7x4"]
    bids = controls.text(
        "bids", "seven 4s", "5x4 6x4 4 pacos; blank to open", examples, blank="none"
    )
    read = controls.switch("the bids are from the opening")
    controls.watch([bids], read_several)
    bidders = [(f"the {nth} in the list", place) for place, nth in enumerate(BIDDERS, start=1)]
    of_rules = controls.for_rules(Rules())
    of_rules["palifico"].description = "the rules have palifico"
    return explore(
        draw,
        "perudo-advice",
        (7.5, 4.2),
        hand=controls.text("your hand", "1 4 4 2 6", "1 is a paco", ["2 3 3 5 6", "1 1 4 4 4"]),
        dice=controls.text(
            "dice per player", "5 5 4 1", "yours first, then clockwise", ["5 5", "5 5 5 5"]
        ),
        bids=bids,
        bidder=controls.menu("who bid last", 0, [("the player before you", 0), *bidders]),
        read=read,
        palifico=controls.switch("this round is palifico"),
        payouts=controls.text(
            "payouts", "", "by place; blank for N−1, …, 0", ["1", "70 30"], blank="N−1, …, 0"
        ),
        tables=controls.menu("value tables", "icm", [("by ICM", "icm"), ("as played", "played")]),
        every=controls.switch("list every move"),
        **{RENAMED.get(name, name): control for name, control in of_rules.items()},
    )
