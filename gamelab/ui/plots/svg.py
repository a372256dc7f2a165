"""Boards as SVG.

Shapes take their neutral colours from classes, so that one drawing suits both themes:
`paper`, `panel`, `muted` and `ink` fill; `outline` and `rule` stroke; `hinted` marks advice.
"""

from __future__ import annotations

import base64
import contextlib
import contextvars
import html
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .colours import INK

STYLE = Path(__file__).with_name("drawing.css").read_text(encoding="utf-8")
PIPS = {
    1: [(0, 0)],
    2: [(-1, 1), (1, -1)],
    3: [(-1, 1), (0, 0), (1, -1)],
    4: [(-1, -1), (-1, 1), (1, -1), (1, 1)],
    5: [(-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)],
    6: [(x, y) for x in (-1, 1) for y in (-1, 0, 1)],
}
NARROW = 360
"""The width of a board on a phone, where targets are at least 32 a side and text at least 11."""
KEY_HEIGHT = 34

narrow = contextvars.ContextVar("narrow", default=False)
"""Whether boards are being laid out for a phone."""


@contextlib.contextmanager
def laid_out(for_phone: bool) -> Iterator[None]:
    """Meanwhile, boards are drawn `NARROW` or at their full width."""
    token = narrow.set(for_phone)
    try:
        yield
    finally:
        narrow.reset(token)


def tag(name: str, *children: str, **attributes: Any) -> str:
    """An element. `stroke_width` stands for `stroke-width`, `css` for `class`; None is left out.

    Attribute values are escaped. Children are markup: pass words through `text`.
    """
    written = "".join(
        ' {}="{}"'.format(
            "class" if key == "css" else key.replace("_", "-"),
            f"{value:.5g}" if isinstance(value, float) else html.escape(str(value)),
        )
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def rect(x: float, y: float, width: float, height: float, **attributes: Any) -> str:
    """A rectangle from its upper left corner."""
    return tag("rect", x=x, y=y, width=width, height=height, **attributes)


def circle(x: float, y: float, radius: float, **attributes: Any) -> str:
    """A circle round a point."""
    return tag("circle", cx=x, cy=y, r=radius, **attributes)


def text(
    x: float, y: float, words: object, size: float = 14, anchor: str = "middle", **attributes: Any
) -> str:
    """Words, centred on `y`, in the theme's ink unless given a `fill`."""
    usual = {} if "fill" in attributes else {"css": "ink"}
    place = {"x": x, "y": y, "dy": "0.35em", "font_size": size, "text_anchor": anchor}
    return tag("text", html.escape(str(words)), **place | usual | attributes)


def die(x: float, y: float, size: float, face: int | str, fill: str = "white") -> str:
    """A die from its upper left corner: pips for 1 to 6, and any other face as text."""
    body = rect(x, y, size, size, rx=size / 6, fill=fill, stroke=INK, stroke_width=1.2)
    x, y = x + size / 2, y + size / 2
    if face not in PIPS:
        return body + text(x, y, face, size * 0.6, fill=INK, font_weight="bold")
    pips = [(x + dx * size / 4, y + dy * size / 4) for dx, dy in PIPS[int(face)]]
    return body + "".join(circle(*pip, size / 11, fill=INK) for pip in pips)


def titled(title: str, *shapes: str, **attributes: Any) -> str:
    """A group of shapes with a tooltip."""
    return tag("g", tag("title", html.escape(title)), *shapes, **attributes)


def key(x: float, y: float, width: float, height: float, hinted: bool = False) -> str:
    """The face of a button, from its upper left corner. That of an advised move is `hinted`."""
    return rect(x, y, width, height, rx=6, css="panel mark hinted" if hinted else "panel mark")


def button(target: str, label: str, *shapes: str, preview: str = "", confirm: bool = False) -> str:
    """Shapes that can be clicked or reached by keyboard. `Table.clicked` gets the `target`.

    Give one of them the class `mark`, which outlines it as legal. `preview` shows only under the
    pointer or the focus; with `confirm`, a finger's first tap does no more than show it. `label` is
    the tooltip, and what a screen reader says.
    """
    parts = *shapes, tag("g", preview, css="preview")
    data = {"data_target": target, "data_confirm": confirm or None}
    return titled(label, *parts, **data, tabindex=0, role="button", aria_label=label)


def labelled_button(
    target: str, label: str, x: float, y: float, width: float, hinted: bool = False
) -> str:
    """A plain button, `KEY_HEIGHT` high, from its upper left corner."""
    words = text(x + width / 2, y + KEY_HEIGHT / 2, label)
    return button(target, label, key(x, y, width, KEY_HEIGHT, hinted), words)


def moved(x: float, y: float, *shapes: str, scale: float = 1) -> str:
    """Shapes, with their origin at a point."""
    return tag("g", *shapes, transform=f"translate({x:g} {y:g}) scale({scale:.4g})")


def greyed(reason: str, *shapes: str, opacity: float | None = None) -> str:
    """Shapes that cannot be chosen now. The reason is their tooltip, and a click shows it too."""
    return titled(reason, *shapes, data_reason=reason, opacity=opacity)


class Drawing(str):
    """A whole board, as SVG markup."""

    width: float
    height: float

    def __new__(cls, width: float, height: float, shapes: Iterable[str], label: str) -> Drawing:
        ground = rect(0, 0, width, height, rx=8, css="paper")
        markup = tag(
            "svg", tag("style", STYLE), ground, *shapes, xmlns="http://www.w3.org/2000/svg",
            viewBox=f"0 0 {width} {height}", width=width, height=height, css="gamelab-drawing",
            role="group", aria_label=label,
        )  # fmt: skip
        drawing = super().__new__(cls, markup)
        drawing.width = width
        drawing.height = height
        return drawing

    def picture(self) -> str:
        """HTML that shows the board without a kernel, in an untrusted notebook too."""
        content = base64.b64encode(self.encode()).decode()
        return f'<img alt="The board" src="data:image/svg+xml;base64,{content}">'

    def _repr_html_(self) -> str:
        return self.picture()


def inset(drawing: Drawing, x: float, y: float) -> str:
    """A whole drawing as a shape of another, from its upper left corner."""
    shapes = drawing.partition("</style>")[2].removesuffix("</svg>")
    return moved(x, y, shapes)


def under_button(drawing: Drawing, target: str, label: str) -> Drawing:
    """A drawing with a button above it."""
    width = max(drawing.width, NARROW if narrow.get() else 34 + 8 * len(label))
    length = min(24 + 8 * len(label), width - 10)
    shapes = [labelled_button(target, label, 5, 5, length), inset(drawing, 0, KEY_HEIGHT + 10)]
    return Drawing(width, drawing.height + KEY_HEIGHT + 10, shapes, label)
