"""The table as SVG: the centre, the stacks, the dice and how unusual they are."""

from __future__ import annotations

import collections
import functools
import itertools
import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gamelab.core import checks
from gamelab.core.model.engine import Seats
from gamelab.core.native.kernels import CHANCE, Array
from gamelab.core.wording import counted, percent
from gamelab.ui.plots import svg
from gamelab.ui.plots.colours import BLUE, INK, ORANGE, RED
from gamelab.ui.plots.labels import shortened

from .notation import TypedDice, read_dice, spelled
from .rules import MAX_DICE, WORM, Move, View, face_name

WIDTH = 764
MARGIN = 14
TILE_PITCH = 46
ROW_PITCH = 96
SEAT_HEIGHT = 116
BUST_HEIGHT = 26
DICE_LEFT = 70
LETTER = 8.6  # about the width of one in a name
HALOS = 8, 5.5, 3  # their widths, for the first favourite to the third
WITHIN_REACH = 0.01
# The words of the meter, whose bounds were set by hand.
RARITIES = (0.25, "ordinary"), (0.05, "a little unusual"), (0.01, "unusual"), (0, "very unusual")
ALL_KEPT = "All six faces are kept, so another roll could only bust."
TILE_WIDTH = 38
TILE_HEIGHT = 66
DIE = 36
DIE_PITCH = 40
IVORY = "#FFF8E4"
SHADE = "#2B2F36"


# Worms, dice and tiles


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


# How unusual a roll is


def _orders(counts: Iterable[int]) -> int:
    """The number of ways in which dice can fall so that their faces have these counts."""
    counts = list(counts)
    return math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))


def _counts(roll: TypedDice) -> list[int]:
    dice = read_dice("roll", roll)
    if not 1 <= len(dice) <= MAX_DICE:
        raise ValueError(
            f"roll must have 1 to {MAX_DICE} dice, but {checks.brief(roll)} has {len(dice)}"
        )
    return list(collections.Counter(dice).values())


def roll_probability(roll: TypedDice) -> float:
    """The chance of a roll, in any order.

    >>> round(1 / roll_probability("w w")), round(1 / roll_probability("w 5"))
    (36, 18)
    """
    counts = _counts(roll)
    return _orders(counts) / WORM ** sum(counts)


@functools.cache
def _all_orders(dice: int) -> Array:
    rolls = itertools.combinations_with_replacement(range(WORM), dice)
    return np.array([_orders(collections.Counter(roll).values()) for roll in rolls])


def roll_rarity(roll: TypedDice) -> float:
    """The chance of a roll that is no likelier than this one: 1 for the most ordinary.

    Any one roll of eight dice is improbable, so this is the fairer measure of surprise.

    >>> round(roll_rarity("w w"), 4), roll_rarity("w 5")
    (0.1667, 1.0)
    """
    counts = _counts(roll)
    orders = _all_orders(sum(counts))
    return float(orders[orders <= _orders(counts)].sum() / WORM ** sum(counts))


# The table


def lights(odds: pd.DataFrame | None) -> dict[int, Light]:
    """By tile, from `intentions`. The favourites are the most valued of those within reach."""
    if odds is None:
        return {}
    tiles = odds.dropna(subset="tile")
    reachable = tiles[tiles["chance"] >= WITHIN_REACH]
    favourites = reachable.sort_values(["value", "chance"], ascending=False)["tile"]
    halos = dict(zip(favourites, HALOS, strict=False))
    most = tiles["chance"].max() or 1
    return {
        int(tile): Light(chance, math.sqrt(chance / most), halos.get(tile, 0))
        for tile, chance in zip(tiles["tile"], tiles["chance"], strict=True)
    }


def _width() -> int:
    return svg.NARROW if svg.narrow.get() else WIDTH


def _tiles_a_row() -> int:
    return 8 if svg.narrow.get() else 16


def _centre(view: View, y: float, lit: dict[int, Light]) -> list[str]:
    centre, turned = view.centre, view.turned
    first, pitch = (8, 43.5) if svg.narrow.get() else (MARGIN + 4, TILE_PITCH)
    shapes = []
    for i, tile in enumerate(view.rules.tiles):
        row, column = divmod(i, _tiles_a_row())
        left = first + column * pitch
        top = y + row * ROW_PITCH
        if tile in centre:
            shapes.append(draw_tile(left, top, tile, view.rules.worms_on(tile), lit.get(tile)))
        elif tile in turned:
            back = draw_slab(left, top, css="muted", opacity=0.45)
            shapes.append(svg.titled(f"Tile {tile}, turned over", back))
        else:
            shapes.append(draw_gap(left, top))
    return shapes


def _covered(tiles: Sequence[int], x: float, y: float, width: float) -> list[str]:
    """The tiles under a top one, in up to four rows."""
    columns = int(width // 19)
    words: list[int | str] = list(tiles)
    if len(words) > 4 * columns:
        words[4 * columns - 1 :] = ["…"]
    shapes = [svg.text(x, y, "covers", 11, "start", css="muted")] if words else []
    for i, word in enumerate(words):
        row, column = divmod(i, columns)
        shapes.append(svg.text(x + column * 19, y + 16 + row * 15, word, 12, "start"))
    return shapes


def _name(name: str, x: float, y: float, width: float) -> str:
    """A name cut to fit, and whole under the pointer."""
    shown = shortened(name, int(width // LETTER))
    return svg.titled(name, svg.text(x, y, shown, 13, "start", font_weight="bold"))


def _bust(roll: Sequence[int], x: float, y: float, width: float) -> str:
    """The roll that ended a seat's last turn."""
    size = min(20, 0.9 * (width - 34) / len(roll))
    words = svg.text(x, y + 10, "bust", 12, "start", fill=RED, font_weight="bold")
    dice = draw_dice(x + 34, y + 10 - size / 2, roll, size)
    label = f"The last turn ended with {spelled(roll)}, which had no new face"
    return svg.titled(label, words, dice, data_bust=spelled(roll))


def _seats(
    view: View,
    top_y: float,
    lit: dict[int, Light],
    names: Sequence[str],
    busts: Mapping[int, Sequence[int]] | None,
) -> tuple[list[str], float]:
    """Each seat's stack, two to a row on a phone; and where they end."""
    across = 2 if svg.narrow.get() else view.players
    pitch = min((_width() - 2 * MARGIN + 6) / across, 186)
    height = SEAT_HEIGHT + 8 + (0 if busts is None else BUST_HEIGHT)
    shapes = []
    for seat, (stack, worms) in enumerate(zip(view.stacks, view.worms, strict=True)):
        x, y = MARGIN + seat % across * pitch, top_y + seat // across * height
        rolling = seat == view.roller and view.to_move is not None
        edge = {"stroke": BLUE, "stroke_width": 3} if rolling else {"css": "rule"}
        worm_at = pitch - 26 - 8 * len(str(worms))
        shapes += [
            svg.rect(x, y, pitch - 6, SEAT_HEIGHT, rx=8, fill="none", **edge),
            _name(names[seat], x + 8, y + 14, worm_at - 15),
            svg.text(x + pitch - 14, y + 14, worms, 13, "end", font_weight="bold"),
            draw_worm(x + worm_at, y + 14, 14),
        ]
        if stack:
            top = stack[-1]
            shapes.append(draw_tile(x + 10, y + 29, top, view.rules.worms_on(top), lit.get(top)))
            shapes += _covered(stack[-2::-1], x + 56, y + 35, pitch - 60)
        else:
            shapes.append(draw_gap(x + 10, y + 29))
        if busts and seat in busts:
            shapes.append(_bust(busts[seat], x + 4, y + SEAT_HEIGHT + 6, pitch - 10))
    return shapes, y + height


# The dice. Each part is drawn from `y` down, and also gives the `y` at which it ends.

Part = tuple[list[str], float]


def _left() -> int:
    """Where dice begin: after their label, or on a phone at the margin."""
    return MARGIN if svg.narrow.get() else DICE_LEFT


def _label(y: float, words: str) -> list[str]:
    return (
        [] if svg.narrow.get() else [svg.text(MARGIN, y + DIE / 2, words, 14, "start", css="muted")]
    )


def _sentence(x: float, y: float, words: str, size: float = 14, **style: str) -> Part:
    lines = textwrap.wrap(words, int((_width() - x) / (0.52 * size)))
    shapes = [svg.text(x, y + 17 * i, line, size, "start", **style) for i, line in enumerate(lines)]
    return shapes, y + 17 * len(lines)


def _die_size(dice: int) -> float:
    """The size at which so many dice fit in a row."""
    return min(DIE, (_width() - _left() - MARGIN) / dice * DIE / DIE_PITCH)


def _kept(view: View, y: float) -> Part:
    reach = "no tile" if WORM in view.kept else "no worm"
    prospect = f"enough for {view.takes}" if view.takes else f"{reach} yet"
    words = f"{counted(view.total, 'point')}, {prospect}" if view.kept else "nothing yet"
    if svg.narrow.get():
        size = _die_size(max(view.rules.dice, 10))
        said = svg.text(MARGIN, y + 4, f"Kept: {words}", 14, "start")
        return [said, draw_dice(MARGIN, y + 16, view.kept, size)], y + size + 30
    after = DICE_LEFT + len(view.kept) * DIE_PITCH + 8 * bool(view.kept)
    said = svg.text(after, y + DIE / 2, words, 14, "start")
    return [*_label(y, "Kept"), draw_dice(DICE_LEFT, y, view.kept), said], y + 52


def _roll(view: View, y: float, moves: Sequence[Move], best: Move | None) -> Part:
    shapes = _label(y, "Roll")
    usual, gap = (30, 3) if svg.narrow.get() else (DIE, 8)
    size = min(usual, _die_size(max(map(view.roll.count, view.roll))))
    x: float = _left()
    for face in sorted(set(view.roll)):
        count = view.roll.count(face)
        move = Move("keep", face)
        width = count * size * DIE_PITCH / DIE + 6
        if x + width - 5 > _width():
            x, y = _left(), y + size + 16
        dice = draw_dice(x, y, [face] * count, size)
        if move in moves:
            key = svg.key(x - 5, y - 5, width, size + 10, move == best)
            shapes.append(svg.button(str(move), f"Keep {count} × {face_name(face)}", key, dice))
        elif face in view.kept:
            reason = f"The {face_name(face)}s were kept already: a face is kept once in a turn."
            shapes.append(svg.greyed(reason, dice, opacity=0.3))
        else:
            shapes.append(dice)
        x += width + gap
    meter, y = _meter(view.roll, y + size + 22)
    return shapes + meter, y


def _meter(roll: Sequence[int], y: float) -> Part:
    """A bar that fills as rolls at least as rare go from all of them to one in ten thousand."""
    rarity = roll_rarity(roll)
    x, length = _left(), 70 if svg.narrow.get() else 150
    filled = 8 + (length - 8) * min(-math.log10(rarity) / 4, 1)
    word = next(word for least, word in RARITIES if rarity > least)
    share = f"{percent(rarity)} of rolls are" if rarity > 0.1 else f"1 roll in {1 / rarity:,.0f} is"
    words = f"{word}: 1 in {1 / roll_probability(roll):,.0f}; {share} at least this rare"
    said, bottom = _sentence(x + length + 10, y, words, 13)
    return [
        svg.rect(x, y - 5, length, 10, rx=5, css="panel"),
        svg.rect(x, y - 5, filled, 10, rx=5, fill=BLUE if rarity > 0.05 else RED),
        *said,
    ], bottom


def all_faces_kept(view: View) -> bool:
    """Whether any further roll is a bust."""
    return len(set(view.kept)) == WORM


def _stop_or_roll(view: View, y: float, moves: Sequence[Move], best: Move | None) -> Part:
    """With all faces kept there is no roll to offer, unless the advice is to bust on purpose."""
    verb = "take" if view.takes in view.centre else "steal"
    left = counted(view.rules.dice - len(view.kept), "die", "dice")
    stop = f"Stop and {verb} {view.takes}" if view.takes else "Stop"
    roll = "Bust on purpose" if all_faces_kept(view) else f"Roll {left}"
    if not moves:
        return _sentence(_left(), y + DIE / 2, f"{stop}, or {roll.lower()}?")
    shapes = []
    for i, move in enumerate(moves):
        label = stop if move.action == "stop" else roll
        if move.action == "roll" and all_faces_kept(view) and move != best:
            shapes += _sentence(_left(), y + 52, ALL_KEPT, css="muted")[0]
        else:
            shapes.append(
                svg.labelled_button(str(move), label, _left() + 170 * i, y, 162, move == best)
            )
    return shapes, y + 80


def _dead_end(y: float) -> Part:
    """In place of the keys for real dice, when no roll could help."""
    reason, bottom = _sentence(_left(), y + 52, ALL_KEPT, css="muted")
    return [svg.labelled_button("bust", "End the turn", _left(), y, 136), *reason], bottom


def _keypad(view: View, y: float, tapped: Sequence[int]) -> Part:
    """The dice tapped so far, places for the rest, and a key for each face."""
    left, due = _left(), view.rules.dice - len(view.kept)
    size, pitch = _die_size(due), 46 if svg.narrow.get() else DIE_PITCH + 12
    shapes = [*_label(y, "Roll"), draw_dice(left, y, tapped, size), *_label(y + 52, "Tap")]
    for i in range(len(tapped), due):
        gap = {"fill": "none", "css": "rule", "stroke_dasharray": "3 3"}
        shapes.append(svg.rect(left + i * size * DIE_PITCH / DIE, y, size, size, rx=6, **gap))
    for face in range(1, WORM + 1):
        x = left + (face - 1) * pitch
        frame = svg.key(x - 3, y + 49, DIE + 6, DIE + 6)
        label = f"A die shows {face_name(face)}"
        shapes.append(svg.button(f"tap {face}", label, frame, draw_die(x, y + 52, face)))
    if tapped:
        shapes.append(svg.labelled_button("erase", "Erase", left + WORM * pitch, y + 53, 62))
    return shapes, y + 104


def draw(
    view: View,
    moves: Sequence[Move],
    hint: pd.DataFrame | None,
    seats: Seats,
    odds: pd.DataFrame | None = None,
    tapped: Sequence[int] | None = None,
    busts: Mapping[int, Sequence[int]] | None = None,
) -> svg.Drawing:
    """The table. `odds`, from `intentions`, lights the tiles; `tapped` shows keys for real dice.

    `busts` has the roll that ended a seat's last turn, for the seats where one did.
    """
    lit = lights(odds)
    best = None if hint is None else hint["move"].iloc[0]
    seats_y = MARGIN + math.ceil(len(view.rules.tiles) / _tiles_a_row()) * ROW_PITCH
    stacks, y = _seats(view, seats_y, lit, seats.names, busts)
    shapes = _centre(view, MARGIN, lit) + stacks
    if view.to_move is not None:
        kept, y = _kept(view, y + 6)
        dice: Part = [], y
        if view.roll:
            dice = _roll(view, y, moves, best)
        elif view.to_move != CHANCE:
            dice = _stop_or_roll(view, y, moves, best)
        elif tapped is not None:
            dice = _dead_end(y) if all_faces_kept(view) else _keypad(view, y, tapped)
        shapes, y = shapes + kept + dice[0], max(dice[1], y + 86)  # one height, so nothing jumps
    return svg.Drawing(_width(), round(y), shapes, "The Pickomino table")
