"""Squares, quilts and moves as people type them, and why a move is not legal."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.wording import counted

from .rules import (
    EMPTY,
    LEATHER,
    MAX_TEXT,
    NAMES,
    SIDE,
    SQUARES,
    Advance,
    Buy,
    Leather,
    Move,
    View,
    named,
    normalised,
    orientations,
    placements,
    rectangle,
)

FORMS = "'advance', 'buy 1 on a1 b1' or 'leather on c3'"
NO_SQUARES = re.compile(r"\s*(none|empty|-)\s*", re.IGNORECASE)
FILLERS = ("buy", "buys", "patch", "on", "at")


def checked_square(name: str, square: object) -> int:
    """A square, from its number or its name."""
    if not isinstance(square, str):
        return checks.whole(name, square, 0, SQUARES - 1)
    if square.lower() not in NAMES:
        raise ValueError(f"{name} must be a square from 'a1' to 'i9', not {checks.brief(square)}")
    return NAMES.index(square.lower())


def squares_in(name: str, words: Iterable[str]) -> list[int]:
    """The squares in words such as "a1", "a1b1" and "a1-c2"."""
    squares = []
    for word in words:
        for part in re.split(r"(?<=[0-9])(?=[A-Za-z])", word):
            corners = [checked_square(f"each square of {name}", end) for end in part.split("-", 1)]
            squares += rectangle(corners[0], corners[-1])
    return squares


def checked_quilt(name: str, quilt: Any) -> tuple[int, ...]:
    """The covered squares of a quilt, in order.

    It is given as squares, by name or number, where "a1-c2" is a rectangle; as a 9×9 array of
    booleans; or as a picture of nine rows, the top one first, with "." for an empty square.
    """
    if getattr(quilt, "ndim", None) == 2:
        quilt = np.asarray(quilt)
        if quilt.shape != (SIDE, SIDE) or quilt.dtype != bool:
            raise ValueError(f"as an array, {name} must be 9×9 booleans, such as `board >= 0`")
        return tuple(np.flatnonzero(quilt).tolist())
    if isinstance(quilt, str):
        if len(quilt) > MAX_TEXT:
            raise ValueError(f"{name} must be at most {MAX_TEXT:,} characters, not {len(quilt):,}")
        words = re.findall(r"[^\s,;/]+", re.sub(r"\s*[-–]\s*", "-", quilt))
        if any(re.fullmatch(r"[^0-9]{5,}", word) for word in words):
            return _pictured(name, words)
        quilt = [] if NO_SQUARES.fullmatch(quilt) else squares_in(name, words)
    entries = checks.items(name, quilt, 0, SQUARES)
    squares = sorted(checked_square(f"each square of {name}", entry) for entry in entries)
    if twice := [square for square in squares if squares.count(square) > 1]:
        raise ValueError(f"{name} has the square {NAMES[twice[0]]} twice")
    return tuple(squares)


def _pictured(name: str, rows: list[str]) -> tuple[int, ...]:
    for number, row in enumerate(rows, start=1):
        if not re.fullmatch(r"[.#A-Za-z]{9}", row):
            raise ValueError(
                f"row {number} of {name} must be nine marks, '.' for an empty square and '#' or "
                f"a letter for a covered one, not {checks.brief(row)}"
            )
    if len(rows) != SIDE:
        raise ValueError(f"a picture of {name} must have nine rows, not {len(rows)}")
    return tuple(square for square, mark in enumerate("".join(reversed(rows))) if mark != ".")


def parse(view: View, text: str) -> Move:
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


def explain(view: View, move: object) -> str | None:
    """Why a move is not legal, where a rule says so."""
    if view.leather_due and not isinstance(move, Leather):
        return "the 1×1 leather patch must be placed first, as in 'leather on c3'"
    if isinstance(move, Leather):
        if not view.leather_due:
            return "no leather patch is due"
        return _obstacle(view, LEATHER, [checks.whole("square", move.square, 0, SQUARES - 1)])
    if not isinstance(move, Buy):
        return None
    number = checks.whole("patch", move.patch, 1, len(view.rules.patches))
    squares = checked_quilt("squares", move.squares)
    return (
        why_not(view, number)
        or _obstacle(view, number, squares)
        or f"write the move as {Buy(number, squares)!r}"
    )


def why_not(view: View, number: int) -> str | None:
    """What keeps the seat to move from buying a patch, if anything does."""
    patch = view.rules.patches[number - 1]
    player = view.state.seats[view.to_move]
    purse, empty = player.buttons, set(player.empty())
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


def _obstacle(view: View, piece: int, squares: Iterable[int]) -> str | None:
    cells = [divmod(square, SIDE) for square in squares]
    if piece != LEATHER:
        shape = view.rules.patches[piece - 1].shape
        if not cells or normalised(cells) not in orientations(shape):
            return f"the squares {named(squares)} do not have the shape of patch {piece}, {shape}"
    quilt = view.quilts[view.to_move]
    taken = [square for square in squares if quilt.flat[square] != EMPTY]
    return f"the quilt is already covered at {named(taken)}" if taken else None
