"""The board as SVG."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from gamelab.core import checks
from gamelab.core.model.view import legal_in
from gamelab.ui.plots import colours, svg
from gamelab.ui.plots.labels import shortened

from ..game import View
from ..notation import obstacle
from ..rules.moves import Move
from ..rules.track import COLOURS, HOME_ROW, MAX_TOKENS, START, WAITING
from ..rules.twin import PlainView
from .layout import PAINT, Point, layout_for

DRAWS_RULEBOOKS = True
CELL, MARGIN, FOOT = 44, 10, 26
WIDEST = 600
SQUARE_RADIUS, TOKEN_RADIUS = 19, 15
PALE = ("yellow", "sky")
LONGEST_NAME = 11


def colours_for(names: Sequence[str], places: Sequence[int] = ()) -> list[str]:
    """Each player's colour: the one that it is named after, else its place's, else a free one."""
    wanted = [name.casefold() for name in names]
    free = [colour for colour in COLOURS if colour not in wanted]
    usual = [COLOURS[place] for place in places or range(len(names))]
    own = {seat: colour for seat, colour in enumerate(usual) if colour in free}
    own |= {seat: name for seat, name in enumerate(wanted) if name in COLOURS}
    spare = (colour for colour in free if colour not in own.values())
    return [own.get(seat) or next(spare) for seat in range(len(names))]


def _warning(x: float, y: float) -> str:
    """The sign on a token that is in danger."""
    corners = f"{x:.0f},{y - 9:.0f} {x + 9:.0f},{y + 7:.0f} {x - 9:.0f},{y + 7:.0f}"
    sign = svg.tag("polygon", points=corners, fill="white", stroke=colours.INK, stroke_width=1.3)
    return sign + svg.text(x, y + 1.5, "!", 11, fill=colours.INK, font_weight="bold")


def _arrow(tail: Point, tip: Point) -> str:
    """From the rim of one square to the rim of another."""
    length = math.dist(tail, tip) - TOKEN_RADIUS / 2
    angle = math.degrees(math.atan2(tip[1] - tail[1], tip[0] - tail[0]))
    path = f"M{TOKEN_RADIUS} 0H{length:.0f}m-10 -7l10 7l-10 7"
    placed = f"translate({tail[0]:.0f} {tail[1]:.0f}) rotate({angle:.0f})"
    return svg.tag(
        "path", d=path, transform=placed, fill="none", pointer_events="none", css="hinted"
    )


class _Painter:
    """The shapes of one position."""

    def __init__(self, view: Any, names: Sequence[str], seated: Sequence[str]) -> None:
        self.view = view
        self.names = names
        self.colours = seated
        self.starts = view.starts
        self.layout = layout_for(view.ring, view.starts)
        self.side = round(self.layout.side * CELL + 2 * MARGIN)

    def pixels(self, point: Point) -> Point:
        return MARGIN + (point[0] + 0.5) * CELL, MARGIN + (point[1] + 0.5) * CELL

    def centre(self, seat: int, position: int, token: int = 0) -> Point:
        return self.pixels(self.layout.place(self.starts[seat], position, token))

    def squares(self) -> Iterator[str]:
        """The empty board, numbered with the positions of the seat whose turn it is."""
        ring = [self.centre(0, position) for position in range(self.view.ring)]
        home = range(len(ring), len(ring) + HOME_ROW)
        path = " ".join(f"{x:.0f},{y:.0f}" for x, y in ring)
        yield svg.tag("polygon", points=path, fill="none", stroke_width=3, css="rule")
        for centre in ring:
            yield svg.circle(*centre, SQUARE_RADIUS, css="panel rule")
        for seat, paint in enumerate(map(PAINT.get, self.colours)):
            own = [self.centre(seat, position) for position in (START, *home)]
            own += [self.centre(seat, WAITING, token) for token in range(MAX_TOKENS)]
            for centre in own:
                yield svg.circle(*centre, SQUARE_RADIUS, fill=paint, fill_opacity=0.3, stroke=paint)
        for position in range(home.stop):
            yield svg.text(*self.centre(self.view.turn, position), position, 11, css="muted")

    def labels(self) -> Iterator[str]:
        """Each player's name beside its waiting tokens, the die, and what the sign means."""
        view = self.view
        names = [shortened(name, LONGEST_NAME) for name in self.names]
        for seat, name in enumerate(names):
            point = self.pixels(self.layout.label(self.starts[seat]))
            yield svg.text(*point, name, 14, font_weight="bold" if seat == view.turn else None)
        if view.die:
            yield svg.die(self.side / 2 - 18, self.side / 2 - 18, 36, view.die)
        yield _warning(MARGIN + 14, self.side + 8)
        key = f"can be hit with one die. Squares count from {names[view.turn]}'s start."
        yield svg.text(MARGIN + 30, self.side + 9, key, 12, "start", css="muted")

    def token(self, seat: int, token: int, in_danger: bool) -> str:
        x, y = self.centre(seat, self.view.tokens[seat][token], token)
        colour = self.colours[seat]
        ink = colours.INK if colour in PALE else "white"
        body = svg.circle(x, y, TOKEN_RADIUS, fill=PAINT[colour], stroke_width=1.5, css="outline")
        number = svg.text(x, y, token, 15, fill=ink, font_weight="bold")
        return body + number + (_warning(x + 13, y - 13) if in_danger else "")

    def choice(self, token: str, moves: Sequence[Move], advised: Move | None) -> Iterator[str]:
        """A token to click and where it would land. If it has several moves, click the landing."""
        seat = self.view.turn
        here = self.centre(seat, moves[0].source, moves[0].token)
        halo = svg.circle(*here, SQUARE_RADIUS + 2, css="ink mark" + " hinted" * (advised in moves))
        ring: dict[str, Any] = {"fill": "none", "pointer_events": "none", "css": "outline"}
        for move in moves:
            there = self.centre(seat, move.target, move.token)
            yield svg.circle(*there, SQUARE_RADIUS + 1, stroke_dasharray="3 3", **ring)
            if len(moves) > 1:
                mark = svg.circle(*there, SQUARE_RADIUS + 2, fill="none", css="mark")
                yield svg.button(str(move), str(move), mark)
        preview = svg.circle(*there, SQUARE_RADIUS + 1, stroke_width=4, **ring)
        label = ", or ".join(map(str, moves))
        yield svg.button(str(moves[0].token), label, halo, token, preview=preview)
        if advised and advised in moves:
            yield _arrow(here, self.centre(seat, advised.target, advised.token))


def draw(
    view: Any,
    moves: Sequence[Move] = (),
    hint: pd.DataFrame | None = None,
    names: Sequence[str] | None = None,
    places: Sequence[int] = (),
) -> svg.Drawing:
    """The board, with the tokens of `moves` to click on and the first move of `hint` marked.

    The players' `names`, and their `places` at a table, decide their colours.
    """
    checks.instance("view", view, View | PlainView, "a mensch.View")
    names = names or [colour.capitalize() for colour in view.colours]
    painter = _Painter(view, names, colours_for(names, places))
    advised = None if hint is None else hint["move"].iloc[0]
    movable = {move.token for move in legal_in(view)} if moves else None
    shapes = [*painter.squares(), *painter.labels()]
    choices: list[str] = []
    for seat, dangers in enumerate(view.in_danger):
        for token, in_danger in enumerate(dangers):
            shape = painter.token(seat, token, in_danger)
            offered = [move for move in moves if move.token == token]
            if seat == view.turn and offered:
                choices += painter.choice(shape, offered, advised)
            elif seat == view.turn and movable and token not in movable:
                shapes.append(svg.greyed(obstacle(view, token), shape))
            else:
                shapes.append(shape)
    scale = min(1, WIDEST / painter.side)
    whole = svg.tag("g", *shapes, *choices, transform=f"scale({scale:.4g})")
    width, height = round(scale * painter.side), round(scale * (painter.side + FOOT))
    return svg.Drawing(width, height, [whole], "Mensch ärgere Dich nicht")
