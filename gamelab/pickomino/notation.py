"""Dice, moves and tiles as people type and read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from gamelab.core import checks
from gamelab.core.model.notation import is_nothing, note_reading, parse_dice

from .rules import MOVES, WORM, Move, View, face_name

TypedDice: TypeAlias = str | Iterable[int | str]
"""Text such as "1 2 w" or "12w", or a list of faces."""

FACES = {"w": WORM, "worm": WORM, "worms": WORM}
MAX_MOVE = 100  # characters
MAX_ROLLS = 100_000
KEEP = re.compile(r"(?:(?:keep|k)\s*)?(?:the\s+)?([1-6]|w|worm)(?:'?s)?")
ACTIONS = {"roll": "roll", "r": "roll", "roll on": "roll", "stop": "stop", "s": "stop"}


def spelled(dice: Sequence[int]) -> str:
    """Dice as people type them."""
    return " ".join(face_name(face)[0] for face in sorted(dice))


def read_dice(name: str, dice: TypedDice) -> tuple[int, ...]:
    """Dice as people type them, as sorted numbers."""
    return tuple(sorted(parse_dice(dice, WORM, FACES, name)))


def typed_dice(name: str, text: str) -> tuple[int, ...]:
    """The dice in an explorer's box, which shows how they were read."""
    dice = () if is_nothing(text) else read_dice(name, text)
    if dice:
        note_reading(name, spelled(dice))
    return dice


def parse(view: View, text: str) -> Move:
    """A move as people say it: "4", "w", "keep worms", "keep the 4s", "roll", "s"."""
    said = " ".join(text.lower().split()) if len(text) <= MAX_MOVE else ""
    if keep := KEEP.fullmatch(said):
        return Move("keep", FACES.get(keep[1]) or int(keep[1]))
    if said in ACTIONS:
        return Move(ACTIONS[said])
    raise ValueError(
        f"{checks.brief(text)} is no move: say 'roll', 'stop', or 'keep' and 1 to 5 or worm"
    )


def explain(view: View, move: object) -> str | None:
    """Why a move is not legal."""
    if not (isinstance(move, Move) and isinstance(move.face, int | None) and move in MOVES):
        return None
    if move.face and move.face in view.kept:
        return f"the {face_name(move.face)}s were kept already: a face is kept only once in a turn"
    if not view.roll:
        return "there is no roll to keep from: stop, or roll again"
    if move.face:
        return f"the roll {spelled(view.roll)} shows no {face_name(move.face)}"
    return f"a face of the roll {spelled(view.roll)} must be kept first"
