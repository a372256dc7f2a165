"""Any rulebook's board: what its `draw` gives, and a button for each move."""

from __future__ import annotations

import base64
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import pandas as pd

from . import svg
from .labels import shortened

MARGIN = 12
LINE = 20
LETTER = 8.5
BUTTON_ROW = svg.KEY_HEIGHT + 6
MOST_BUTTONS = 60
ON_A_PHONE = svg.NARROW - 2 * MARGIN
SMALLEST = 11 / 14
"""How far text shrinks to fit a phone, before its lines are broken."""
LONGEST_LINE = 84
LONGEST_LABEL = 60
USUAL_SIDES = (400.0, 300.0)
IS_SVG = re.compile(r"\s*(<\?xml.*?>\s*)?(<!.*?>\s*)*<svg", re.DOTALL)
FIXED_WIDTH = "white-space:pre;font-family:ui-monospace,'DejaVu Sans Mono',monospace"


def position(drawn: str) -> svg.Drawing:
    """SVG or text as a board."""
    shapes, width, height = _picture(drawn) if IS_SVG.match(drawn) else _lines(drawn)
    width = max(width, ON_A_PHONE) if svg.narrow.get() else width
    return svg.Drawing(width + 2 * MARGIN, height + 2 * MARGIN, shapes, "The board")


def _sides(opening: str) -> tuple[float, float]:
    """The width and height that an opening `svg` tag asks for."""
    number = r"(\d+(?:\.\d+)?)"
    box = re.search(rf"""viewBox=["']\s*\S+?[\s,]+\S+?[\s,]+{number}[\s,]+{number}""", opening)
    across, down = (float(box[1]), float(box[2])) if box else USUAL_SIDES
    wide = re.search(rf"""\swidth=["']{number}(?:px|pt)?["']""", opening)
    high = re.search(rf"""\sheight=["']{number}(?:px|pt)?["']""", opening)
    width = float(wide[1]) if wide else max(across, svg.NARROW)
    return width, float(high[1]) if high else width * down / (across or 1)


def _picture(markup: str) -> tuple[list[str], float, float]:
    """SVG as an image, in which no script runs, on white since it knows no theme."""
    markup = markup[markup.index("<svg") :]
    opening = markup.partition(">")[0]
    width, height = _sides(opening)
    if svg.narrow.get() and width > ON_A_PHONE:
        width, height = ON_A_PHONE, height * ON_A_PHONE / width
    if "xmlns=" not in opening:
        markup = markup.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    address = f"data:image/svg+xml;base64,{base64.b64encode(markup.encode()).decode()}"
    image = svg.tag("image", href=address, x=MARGIN, y=MARGIN, width=width, height=height)
    return [svg.rect(MARGIN, MARGIN, width, height, fill="white"), image], width, height


def _lines(text: str) -> tuple[list[str], float, float]:
    """Text in a fixed-width font."""
    longest = int(ON_A_PHONE / LETTER / SMALLEST) if svg.narrow.get() else LONGEST_LINE
    lines = []
    for line in text.expandtabs().splitlines():
        lines += textwrap.wrap(line, longest) if len(line) > longest else [line]
    shapes = [
        svg.text(0, (row + 0.5) * LINE, line, anchor="start", style=FIXED_WIDTH)
        for row, line in enumerate(lines)
    ]
    width = LETTER * max(map(len, lines), default=0)
    scale = ON_A_PHONE / max(width, ON_A_PHONE) if svg.narrow.get() else 1
    whole = svg.moved(MARGIN, MARGIN, *shapes, scale=scale)
    return [whole], scale * width, scale * LINE * len(lines)


def with_buttons(
    board: svg.Drawing, moves: Sequence[Any], hint: pd.DataFrame | None
) -> svg.Drawing:
    """A board, and under it the first `MOST_BUTTONS` moves. A hint's choice is outlined."""
    if not moves:
        return board
    advised = None if hint is None else str(hint["move"].iloc[0])
    width = max(board.width, svg.NARROW)
    shapes = [svg.inset(board, 0, 0)]
    x, y = float(MARGIN), board.height
    for move in map(str, moves[:MOST_BUTTONS]):
        label = shortened(move, (ON_A_PHONE - 24) // 8 if svg.narrow.get() else LONGEST_LABEL)
        length = 24 + 8 * len(label)
        if x > MARGIN and x + length > width - MARGIN:
            x, y = MARGIN, y + BUTTON_ROW
        shapes.append(svg.labelled_button(f"move {move}", label, x, y, length, move == advised))
        width = max(width, length + 2 * MARGIN)
        x += length + 6
    if len(moves) > MOST_BUTTONS:
        y += BUTTON_ROW
        more = f"and {len(moves) - MOST_BUTTONS:,} more, which can be typed"
        shapes.append(svg.text(MARGIN, y + 12, more, 13, "start", css="muted"))
    return svg.Drawing(width, y + BUTTON_ROW + 4, shapes, "The board and the moves")
