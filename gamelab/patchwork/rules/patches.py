"""Patches and their shapes."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from gamelab.core import checks
from gamelab.core.files.paths import shipped
from gamelab.core.native.kernels import MAX_DICE

from .squares import MAX_TEXT, SIDE

MAX_PATCHES = MAX_DICE
MAX_AMOUNT = 99
PIECES = MAX_PATCHES + 1

LEATHER = 0
"""The number of the 1×1 leather patch among the pieces. The patches count from 1."""
EMPTY = -1
"""What a quilt has on a square that no piece covers."""
UNKNOWN = PIECES
"""What a quilt has on a square that was entered as covered."""

Cells: TypeAlias = tuple[tuple[int, int], ...]
"""A shape's (row, column) pairs in order, pushed against the bottom and the left."""


class Patch(NamedTuple):
    """A patch's price in buttons and time, its income, and its shape, such as ".#/##"."""

    buttons: int
    time: int
    income: int
    shape: str

    @property
    def area(self) -> int:
        """The number of squares that it covers."""
        return self.shape.count("#")


LEATHER_PATCH = Patch(0, 0, 0, "#")


def normalised(cells: Iterable[tuple[int, int]]) -> Cells:
    """Some cells, pushed into the corner."""
    cells = sorted(cells)
    bottom, left = cells[0][0], min(column for _, column in cells)
    return tuple((row - bottom, column - left) for row, column in cells)


def extent(cells: Cells) -> tuple[int, int]:
    """A shape's height and width."""
    return cells[-1][0] + 1, max(column for _, column in cells) + 1


def cells_of(shape: str) -> Cells:
    """The cells of a shape, whose text has the top row first."""
    rows = enumerate(reversed(shape.split("/")))
    return normalised((r, c) for r, row in rows for c, mark in enumerate(row) if mark == "#")


def turned(cells: Cells) -> Cells:
    """A shape after a quarter turn clockwise."""
    return normalised((-column, row) for row, column in cells)


def flipped(cells: Cells) -> Cells:
    """A shape's mirror image."""
    return normalised((row, -column) for row, column in cells)


@functools.lru_cache(maxsize=1024)
def orientations(shape: str) -> tuple[Cells, ...]:
    """The different ways in which a shape can lie."""
    found = [cells_of(shape)]
    for _ in range(3):
        found.append(turned(found[-1]))
    return tuple(dict.fromkeys(found + [flipped(cells) for cells in found]))


def spots(cells: Cells) -> list[tuple[int, ...]]:
    """The squares of each place where a shape, as it lies, can go on an empty quilt."""
    height, width = extent(cells)
    corners = itertools.product(range(SIDE + 1 - height), range(SIDE + 1 - width))
    return [tuple(SIDE * (row + r) + column + c for r, c in cells) for row, column in corners]


@functools.lru_cache(maxsize=256)
def placements(shape: str) -> tuple[tuple[int, ...], ...]:
    """The squares of each place where a shape can go on an empty quilt, whichever way it lies."""
    return tuple(squares for cells in orientations(shape) for squares in spots(cells))


def _connected(cells: Cells) -> bool:
    unreached, waiting = set(cells[1:]), [cells[0]]
    while waiting:
        r, c = waiting.pop()
        beside = unreached & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
        unreached -= beside
        waiting += beside
    return not unreached


def _checked_shape(shape: object) -> str:
    """A shape without empty margins, with "#" for each of its squares."""
    text = checks.instance("shape", shape, str, "text such as '.#/##'")
    said = f"the shape {checks.brief(text)}"
    if len(text) > MAX_TEXT:
        raise ValueError(f"{said} is oversized: it must fit the {SIDE}×{SIDE} quilt")
    text = re.sub(r"\s*/\s*", "/", text.strip()).lower().replace("x", "#")
    if stray := re.search(r"[^#./]", text):
        raise ValueError(
            f"{said} has {stray[0]!r}: use '#' for a square, '.' for a gap and '/' between rows"
        )
    if "#" not in text:
        raise ValueError(f"{said} is empty: it needs at least one '#'")
    if len({len(row) for row in text.split("/")}) > 1:
        raise ValueError(f"{said} has rows of different lengths: fill them up with '.'")
    cells = cells_of(text)
    height, width = extent(cells)
    if max(height, width) > SIDE:
        raise ValueError(f"{said} is oversized: {height}×{width} does not fit {SIDE}×{SIDE}")
    if not _connected(cells):
        raise ValueError(f"{said} is disconnected: its squares must join along their sides")
    rows = reversed(range(height))
    return "/".join("".join(".#"[(r, c) in cells] for c in range(width)) for r in rows)


def checked_patch(where: str, fields: Any) -> Patch:
    """A patch, from a list or dict of its fields. `where` begins any message."""
    try:
        if isinstance(fields, Mapping):
            fields = [fields.get(name) for name in Patch._fields]
        buttons, time, income, shape = checks.items("(buttons, time, income, shape)", fields, 4, 4)
        return Patch(
            checks.whole("buttons", buttons, 0, MAX_AMOUNT),
            checks.whole("time", time, 1, MAX_AMOUNT),
            checks.whole("income", income, 0, MAX_AMOUNT),
            _checked_shape(shape),
        )
    except (TypeError, ValueError) as error:
        raise type(error)(f"{where}: {error}") from None


def checked_patches(patches: object) -> tuple[Patch, ...]:
    """A patch set, from `Patch` values, or lists or dicts of their fields."""
    entries = checks.items("patches", patches, 1, MAX_PATCHES)
    return tuple(checked_patch(f"patches[{i}]", entry) for i, entry in enumerate(entries))


def _published() -> tuple[Patch, ...]:
    lines = shipped("data", "patchwork", "patches.csv").read_text(encoding="utf-8").splitlines()
    rows = (line.split(",") for line in lines[1:])
    return tuple(Patch(int(price), int(time), int(pay), shape) for price, time, pay, shape in rows)


PATCHES = _published()
"""The 33 patches of the published game. Patch number n is `PATCHES[n - 1]`."""
