"""Advice for a real table, with a box for each thing that one sees there."""

from __future__ import annotations

from typing import Any

from gamelab.core import checks
from gamelab.core.model.notation import read_numbers
from gamelab.core.model.rules import checked_rules
from gamelab.ui.widgets import controls
from gamelab.ui.widgets.explorer import Explorer, explore

from ..analysis.advice import advise
from ..plots.quilts import plot_advice
from ..rules.options import Rules
from ..rules.squares import checked_quilt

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

    def draw(ax: Any, leather: bool, bonus: int | None, **typed: str) -> None:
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
    return explore(draw, "patchwork-advice", (9, 3.4), **boxes, bonus=bonus, leather=leather)
