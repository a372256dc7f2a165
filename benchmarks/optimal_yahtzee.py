"""Perfect solitaire Yahtzee by dynamic programming: a yardstick that shares only the rules."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np

import gamelab
from tests.support.large_games import KEEPS, LOWER, POINTS, UPPER

BOXES = UPPER + LOWER
ROLLS = {roll: row for row, roll in enumerate(gamelab.Dice(5))}
KEPT = {kept: row for row, kept in enumerate(sorted(set(itertools.chain(*KEEPS.values()))))}
KEEPS_OF = np.array([[KEPT[kept] for kept in (KEEPS[roll] * 31)[:31]] for roll in ROLLS])
POINTS_OF = np.array([[POINTS[box, roll] for roll in ROLLS] for box in BOXES])


@functools.cache
def _chances() -> np.ndarray:
    """Of each roll after each keep."""
    chances = np.zeros((len(KEPT), len(ROLLS)), np.float32)
    for kept, row in KEPT.items():
        for rest, ways in gamelab.Dice(5 - len(kept)).items():
            chances[row, ROLLS[tuple(sorted(kept + rest))]] = ways / 6 ** len(rest)
    return chances


def _turn(to_come: np.ndarray, mask: int, upper: np.ndarray) -> tuple[Any, Any]:
    """The points to come after each box by roll, and after each keep by the rolls left."""
    boxes = {}
    for bit, box in enumerate(BOXES):
        if mask >> bit & 1:
            points = POINTS_OF[bit][:, None]
            after = np.minimum(upper + points * (box in UPPER), 63)
            gain = points + 35 * ((upper < 63) & (after == 63))
            boxes[box] = gain.astype(np.float32) + to_come[mask ^ 1 << bit][after]
    best = stopping = np.max(list(boxes.values()), axis=0)
    keeps = {}
    for rolls in (1, 2, 3):
        keeps[rolls] = _chances() @ best
        best = np.maximum(stopping, keeps[rolls][KEEPS_OF].max(axis=1)) if rolls < 3 else best
    return boxes, keeps


@functools.cache
def points_to_come() -> np.ndarray:
    """Before a turn, by the mask of the open boxes and the upper section's total."""
    to_come = np.zeros((2 ** len(BOXES), 64), np.float32)
    for mask in range(1, len(to_come)):
        to_come[mask] = _turn(to_come, mask, np.arange(64))[1][3][KEPT[()]]
    return to_come


def cost_of(state: Any, move: Any, moves: list[Any]) -> float:
    """The expected points that a move loses against the best of `moves`."""
    mask = sum(1 << BOXES.index(box) for box in state.boxes)
    boxes, keeps = _turn(points_to_come(), mask, np.array([state.upper]))
    worth = {
        each: boxes[each][ROLLS[state.dice]] if each in boxes else keeps[state.rolls][KEPT[each]]
        for each in moves
    }
    return float(max(worth.values())[0] - worth[move][0])
