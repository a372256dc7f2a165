"""The advisor, with controls."""

from __future__ import annotations

from typing import Any

from gamelab.ui.plots.text import show as show_table
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore

from ..analysis.advice import advise
from ..plots.decisions import plot_advice
from ..rules.options import Rules
from .table import CALZA_CHOICES

CHANCES = ("chance", "called", "mix", "win")


def explore_advice() -> Explorer:
    """An advisor for a real game: type your hand, the dice and the bids."""

    def draw(
        ax: Any, earlier: str, read: bool, calza: str, lower_face: bool, every: bool, **options: Any
    ) -> None:
        rules = Rules(calza=calza, lower_face=lower_face)
        advice = advise(earlier=earlier if read else None, rules=rules, **options)
        plot_advice(advice, ax)
        if every:
            show_table(advice, {name: ".1%" for name in CHANCES if name in advice})

    bid = controls.text("bid", "seven 4s", "9x4, 4 pacos; blank to open", ["5x4", "4 pacos"])
    earlier = controls.text(
        "earlier bids", "", "from the opening: 4x3 5x4", ["none", "2x3", "3x3 4x4"]
    )
    read = controls.switch("read the bids")
    # Earlier bids are typed in order to be read.
    earlier.observe(lambda change: setattr(read, "value", bool(change.new)), "value")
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
        payouts=controls.text("payouts", "", "by place; blank for N−1, …, 0", ["1", "70 30"]),
        earlier=earlier,
        read=read,
        tables=controls.menu("value tables", "icm", [("by ICM", "icm"), ("as played", "played")]),
        calza=controls.menu("calza", "any", CALZA_CHOICES),
        lower_face=controls.switch("the face may go down"),
        every=controls.switch("list every move"),
    )
