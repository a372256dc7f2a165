"""Moves, rolls and grids as people type them."""

from __future__ import annotations

import numbers
import re
from typing import Any

import numpy as np

from gamelab.core import checks
from gamelab.core.model.notation import parse_dice
from gamelab.core.native.kernels import Array

from .files import LETTERS, from_lines, from_text
from .rules.options import Rules
from .rules.sheet import EMPTY, Place, cell_name


def either_way(view: Any, move: Place) -> Place:
    """A double is the same move both ways round: this is the way that the rules list."""
    names = [cell_name(cell, view.rules.size) for cell in range(view.rules.size**2)]
    if len(set(view.roll)) == 1 and all(isinstance(n, str) and n in names for n in move):
        return Place(*sorted(move, key=names.index))
    return move


def parse(view: Any, text: str) -> Place:
    """Two cells, however they are parted: "b1 c1", "B1-C1", "b1c1"."""
    found = re.fullmatch(r"([a-z][0-9]+)[\s,;+-]*([a-z][0-9]+)", text.strip().lower())
    if not found:
        raise ValueError(
            f"a move is a cell for each die, such as 'b1 c1', not {checks.brief(text)}"
        )
    return either_way(view, Place(*found.groups()))


def explain(view: Any, move: Any) -> str | None:
    """Why a placement is not legal."""
    if not isinstance(move, Place):
        return None
    size = view.rules.size
    symbols = {cell_name(cell, size): s for cell, s in enumerate(view.grids[view.to_move].flat)}
    for name in move:
        if not isinstance(name, str) or name not in symbols:
            return f"{checks.brief(name)} is no cell: they run from a1 to {list(symbols)[-1]}"
        if symbols[name] != EMPTY:
            return f"{name} is not empty"
    if move.first == move.second:
        return f"the two dice cannot both go in {move.first}"
    if view.rules.placement == "adjacent" and np.abs(np.diff(move.cells, axis=0)).sum() != 1:
        return f"{move.first} and {move.second} must share a side"
    return f"a double is listed only one way round: play {either_way(view, move)}"


def checked_roll(roll: Any, rules: Rules) -> tuple[int, ...]:
    """Two dice, as people type them."""
    dice = parse_dice(roll, rules.faces, LETTERS, "roll")
    if len(dice) != 2:
        raise ValueError(f"roll must be two dice, but {checks.brief(roll)} has {len(dice)}")
    return dice


def checked_grids(value: Any, rules: Rules, name: str = "grid") -> Array:
    """One grid or any array of grids, as whole numbers. Text is read as a file's is."""
    size = rules.size
    if isinstance(value, str):
        return from_text(value, rules, name)
    if isinstance(value, list | tuple) and value and all(isinstance(v, str) for v in value):
        several = any(mark in value[0].strip() for mark in "/\n")
        if several:
            return np.array([from_text(text, rules, name) for text in value])
        return from_lines(value, rules, name)
    if not isinstance(value, list | tuple) and not getattr(value, "shape", ()):
        raise TypeError(
            f"{name} must be text, a list of rows or an array, not {checks.brief(value)}"
        )
    grids = _numbers(value, size, name)
    if grids.shape[-2:] != (size, size):
        raise ValueError(f"{name} must be {size} × {size}, as the rules say, not {grids.shape}")
    broken = grids.dtype.kind == "f" and (grids != np.floor(grids)).any()
    if broken or grids.min(initial=0) < 0 or grids.max(initial=0) > rules.faces:
        spot = tuple(np.argwhere(~np.isin(grids, range(rules.faces + 1)))[0])
        raise ValueError(
            f"{name}, row {spot[-2] + 1} has {checks.brief(grids[spot])}; "
            f"a cell must be a symbol from 1 to {rules.faces}, or 0 if it is empty"
        )
    return grids.astype(np.uint8, copy=False)


def _numbers(value: Any, size: int, name: str) -> Array:
    """Nested lists or an array, as an array of real numbers."""
    grids = np.array(value, object) if isinstance(value, list | tuple) else np.asarray(value)
    if grids.dtype.kind in "iuf":
        return grids
    for position, cell in enumerate(grids.flat):
        if isinstance(cell, list | tuple | np.ndarray) and np.ndim(cell) and len(cell) != size:
            raise ValueError(
                f"{name}, row {position % size + 1} has {len(cell)} cells, but the rules' size is "
                f"{size}"
            )
    for cell in grids.flat:
        if not isinstance(cell, numbers.Real) or isinstance(cell, bool):
            raise TypeError(f"{name} must hold whole numbers, not {checks.brief(cell)}")
        checks.number(f"a cell of {name}", cell)
    whole = all(isinstance(cell, numbers.Integral) for cell in grids.flat)
    return grids.astype(np.int64 if whole else float)


def checked_grid(value: Any, rules: Rules, name: str = "grid") -> Array:
    """Exactly one grid."""
    grid = checked_grids(value, rules, name)
    if grid.ndim != 2:
        raise ValueError(f"{name} must be one grid, not an array of shape {grid.shape}")
    return grid.astype(np.uint8)
