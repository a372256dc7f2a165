"""Moves as people type them, and why a move is not legal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.wording import counted

from .rules.moves import Advance, Buy, Leather, Move
from .rules.patches import EMPTY, LEATHER, normalised, orientations, placements
from .rules.squares import MAX_TEXT, NAMES, SIDE, checked_quilt, checked_square, named

FORMS = "'advance', 'buy 1 on a1 b1' or 'leather on c3'"
FILLERS = ("buy", "buys", "patch", "on", "at")


def parse(view: Any, text: str) -> Move:
    """A move from its text: "a", "c3", "1 a1 b1", "1 a1b1", "10 a1-b2" and longer forms."""
    words = [word for word in re.findall(r"[^\s,;:#]+", text.lower()) if word not in FILLERS]
    if len(text) <= MAX_TEXT:
        match words:
            case ["advance" | "advances" | "adv" | "a" | "pass" | "passes" | "p"]:
                return Advance()
            case ["leather" | "l" | "1x1" | "1×1", square]:
                return Leather(checked_square("the leather's square", square))
            case [square] if view.leather_due or square in NAMES:
                return Leather(checked_square("the leather's square", square))
            case [number, *squares] if squares and re.fullmatch("[0-9]{1,3}", number):
                return Buy(int(number), checked_quilt("the move", " ".join(squares)))
    raise ValueError(f"{checks.brief(text)} is not a move: write {FORMS}")


def explain(view: Any, move: Any) -> str | None:
    """Why a move is not legal, where a rule says so."""
    if view.leather_due and not isinstance(move, Leather):
        return "the 1×1 leather patch must be placed first, as in 'leather on c3'"
    if isinstance(move, Leather):
        if not view.leather_due:
            return "no leather patch is due"
        return _obstacle(view, LEATHER, [checks.whole("square", move.square, 0, SIDE * SIDE - 1)])
    if not isinstance(move, Buy):
        return None
    number = checks.whole("patch", move.patch, 1, len(view.rules.patches))
    squares = checked_quilt("squares", move.squares)
    return (
        why_not(view, number)
        or _obstacle(view, number, squares)
        or f"write the move as {Buy(number, squares)!r}"
    )


def why_not(view: Any, number: int) -> str | None:
    """What keeps the seat to move from buying a patch, if anything does."""
    patch = view.rules.patches[number - 1]
    purse = view.buttons[view.to_move]
    empty = set(np.flatnonzero(view.quilts[view.to_move] == EMPTY).tolist())
    if view.leather_due:
        return "place the 1×1 patch first"
    if number not in view.offer:
        offer = ", ".join(map(str, view.offer)) or "none"
        return f"patch {number} is not on offer; these are: {offer}"
    if patch.buttons > purse:
        return f"patch {number} costs {counted(patch.buttons, 'button')}, and you have {purse}"
    if not any(map(empty.issuperset, placements(patch.shape))):
        return f"patch {number} does not fit your quilt"
    return None


def _obstacle(view: Any, piece: int, squares: Iterable[int]) -> str | None:
    cells = [divmod(square, SIDE) for square in squares]
    if piece != LEATHER:
        shape = view.rules.patches[piece - 1].shape
        if not cells or normalised(cells) not in orientations(shape):
            return f"the squares {named(squares)} do not have the shape of patch {piece}, {shape}"
    quilt = view.quilts[view.to_move]
    taken = [square for square in squares if quilt.flat[square] != EMPTY]
    return f"the quilt is already covered at {named(taken)}" if taken else None
