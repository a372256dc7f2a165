"""Worms, dice and tiles as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from gamelab.core.wording import counted, percent
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import INK, ORANGE, RED

from ..rules.pieces import WORM

TILE_WIDTH = 38
TILE_HEIGHT = 66
DIE = 36
DIE_PITCH = 40
IVORY = "#FFF8E4"
SHADE = "#2B2F36"


class Light(NamedTuple):
    """How a tile is lit: the chance that the turn takes it, its brightness and its halo's width."""

    chance: float
    brightness: float
    halo: float


def draw_worm(x: float, y: float, length: float) -> str:
    """A worm round a point."""
    step = length / 3
    body = f"M{x - length / 2:.1f} {y:.1f} q{step / 2:.1f} {-step * 0.7:.1f} {step:.1f} 0"
    body += f" t{step:.1f} 0 t{step:.1f} 0"
    line = {"fill": "none", "stroke": RED, "stroke_width": length / 6, "stroke_linecap": "round"}
    return svg.tag("path", d=body, **line) + svg.circle(x + length / 2, y, length / 8, fill=RED)


def draw_die(x: float, y: float, face: int, size: float = DIE) -> str:
    """A die from its upper left corner."""
    if face != WORM:
        return svg.die(x, y, size, face)
    return svg.die(x, y, size, "") + draw_worm(x + size * 0.47, y + size / 2, size * 0.62)


def draw_dice(x: float, y: float, faces: Sequence[int], size: float = DIE) -> str:
    """Dice in a row."""
    pitch = size * DIE_PITCH / DIE
    return "".join(draw_die(x + i * pitch, y, face, size) for i, face in enumerate(faces))


def draw_slab(x: float, y: float, **style: Any) -> str:
    """The outline of a tile."""
    return svg.rect(x, y, TILE_WIDTH, TILE_HEIGHT, rx=5, **style)


def draw_tile(x: float, y: float, tile: int, worms: int, light: Light | None) -> str:
    """A tile, with the chance of taking it underneath if it is lit."""
    middle = x + TILE_WIDTH / 2
    shapes = []
    if light and light.halo:
        shapes.append(draw_slab(x, y, fill=ORANGE, stroke=ORANGE, stroke_width=light.halo + 1.2))
    shapes += [
        draw_slab(x, y, fill=IVORY, stroke=INK, stroke_width=1.2),
        svg.text(middle, y + 14, tile, 17, fill=INK, font_weight="bold"),
    ]
    if worms <= 4:
        shapes += [
            draw_worm(middle - 1, y + 45 + 9 * (i - (worms - 1) / 2), 19) for i in range(worms)
        ]
    else:
        shapes += [
            svg.text(middle, y + 39, f"{worms}×", 13, fill=INK),
            draw_worm(middle, y + 54, 19),
        ]
    if light:
        shapes.append(draw_slab(x, y, fill=SHADE, opacity=0.5 * (1 - light.brightness)))
        shapes.append(svg.text(middle, y + TILE_HEIGHT + 13, percent(light.chance), 11))
    label = f"Tile {tile}, with {counted(worms, 'worm')}"
    return svg.titled(label, *shapes, data_tile=tile, data_halo=(light and light.halo) or None)


def draw_gap(x: float, y: float) -> str:
    """Where a tile could lie."""
    return draw_slab(x, y, fill="none", css="rule", stroke_dasharray="3 3")
